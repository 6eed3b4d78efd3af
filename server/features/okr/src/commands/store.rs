//! Looking at the store, and looking after it.

use serde_json::json;
use tornado_base::{Result, text};
use tornado_workspace::{Answers, Command, Context, Effect, Question};

use super::Which;
use super::questions::{self, Goals};
use crate::part;
use crate::rules::Refusal;
use crate::view::{Answer, Checkup, Sweep};

pub(super) fn verify(context: &Context, id: &str) -> Result<Answer> {
    let run = part::okr_store(context.snapshot()?)?.verify(id)?;
    let (records, intact) = (run.record_count(), run.faults.is_empty());
    let message = if intact {
        format!("The records of {id} are intact: {}", text::count(records as usize, "record"))
    } else {
        format!("The records of {id} are damaged")
    };
    let refusals = run.faults.iter().map(Refusal::from).collect();
    let detail = json!({"intact": intact, "records": records, "damage": run.faults});
    Ok(Answer { run: run.id, ..Answer::new(message, refusals, detail) })
}

/// Move a goal to this git branch, if it was last written on another
#[derive(clap::Args)]
pub struct Switch {
    #[command(flatten)]
    pub which: Which,
}

impl Command for Switch {
    const WORDS: &str = "okr switch";
    // In an editor, the write itself asks.
    const TITLE: Option<&str> = None;
    const EXAMPLES: &[&str] = &["--run billing"];
    const EFFECT: Effect = Effect::Records;
    type Output = Answer;

    fn run(self, context: &Context) -> Result<Answer> {
        let (snapshot, run) = (context.snapshot()?, self.which.id(context)?);
        let branch = snapshot.repo()?.head()?.name();
        part::okr_store(snapshot)?.switch(&run, &branch)?;
        let message = format!(
            "The goal {run} goes on in the branch {branch}. Merge that before you work on the goal from another"
        );
        Ok(Answer { run, ..message.into() })
    }
}

/// Show how large each goal's records are, and whether they are intact
#[derive(clap::Args)]
pub struct Doctor {}

impl Command for Doctor {
    const WORDS: &str = "okr doctor";
    const TITLE: Option<&str> = Some("Show the Goals' Records");
    const EXAMPLES: &[&str] = &[""];
    const EFFECT: Effect = Effect::Reads;
    type Output = Checkup;

    fn run(self, context: &Context) -> Result<Checkup> {
        Ok(Checkup { runs: part::okr_store(context.snapshot()?)?.health()? })
    }
}

/// Show the spare files of a goal that has ended
#[derive(clap::Args)]
pub struct CleanUp {
    /// Remove them
    #[arg(long)]
    pub apply: bool,
    #[command(flatten)]
    pub which: Which,
}

impl Command for CleanUp {
    const WORDS: &str = "okr cleanup";
    const TITLE: Option<&str> = Some("Clean Up an Ended Goal");
    const EXAMPLES: &[&str] = &["--run billing", "--run billing --apply"];
    const ASKS: &[&str] = &["run"];
    const EFFECT: Effect = Effect::Records;
    type Output = Sweep;

    fn run(self, context: &Context) -> Result<Sweep> {
        let (snapshot, run) = (context.snapshot()?, self.which.id(context)?);
        Ok(match part::okr_store(snapshot)?.clean_up(&run, self.apply.then(|| snapshot.now()))? {
            Ok(cleanup) => Sweep::Planned { run, cleanup },
            Err(refusal) => Sweep::Refused(Answer { run, ..refusal.into() }),
        })
    }

    fn questions(known: &Answers, context: &Context) -> Result<Vec<Question>> {
        Goals::Ended.ask(questions::nothing, known, context)
    }
}
