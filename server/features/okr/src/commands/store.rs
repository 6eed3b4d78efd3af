//! Looking at the store, and looking after it.

use serde_json::json;
use tornado_base::{Result, text};
use tornado_workspace::{Arguments, Choice, Command, Context, Effect};

use super::{Which, decide};
use crate::part;
use crate::rules::{Refusal, Status};
use crate::view::{Answer, Checkup, Sweep};

/// Show a goal: its objective, walls, flags and board, and what is due next
#[derive(clap::Args)]
pub struct ShowStatus {
    #[command(flatten)]
    pub which: Which,
}

impl Command for ShowStatus {
    const WORDS: &str = "okr status";
    const TITLE: Option<&str> = Some("Show the Goal");
    const EXAMPLES: &[&str] = &["", "--run billing"];
    const ASKS_WHICH: Option<&str> = Some("run");
    const EFFECT: Effect = Effect::Reads;
    type Output = Status;

    fn run(self, context: &Context) -> Result<Status> {
        let snapshot = context.snapshot()?;
        Ok(part::goal_status(snapshot, &part::okr_store(snapshot)?.load(&self.which.id(context)?)?))
    }

    fn suggest(argument: &str, known: &Arguments, context: &Context) -> Result<Vec<Choice>> {
        super::suggest(argument, known, context)
    }
}

/// Check that no record, frame or pointer of a run was changed or lost
#[derive(clap::Args)]
pub struct Verify {
    #[command(flatten)]
    pub which: Which,
}

impl Command for Verify {
    const WORDS: &str = "okr verify";
    const TITLE: Option<&str> = Some("Verify the Goal's Store");
    const EXAMPLES: &[&str] = &["--run billing"];
    const ASKS_WHICH: Option<&str> = Some("run");
    const EFFECT: Effect = Effect::Reads;
    type Output = Answer;

    fn run(self, context: &Context) -> Result<Answer> {
        let run = part::okr_store(context.snapshot()?)?.verify(&self.which.id(context)?)?;
        let records = run.record_count();
        let state = if run.faults.is_empty() {
            format!("intact: {}", text::count(records as usize, "record"))
        } else {
            "damaged".into()
        };
        let refusals = run.faults.iter().map(Refusal::from).collect();
        let detail =
            json!({"intact": run.faults.is_empty(), "records": records, "damage": run.faults});
        Ok(Answer {
            run: run.id.clone(),
            ..Answer::new(format!("Run {} is {state}", run.id), refusals, detail)
        })
    }

    fn suggest(argument: &str, known: &Arguments, context: &Context) -> Result<Vec<Choice>> {
        super::suggest(argument, known, context)
    }
}

/// Mend a torn line, a fork or an edited frame, keeping the originals
#[derive(clap::Args)]
pub struct Repair {
    #[command(flatten)]
    pub which: Which,
}

impl Command for Repair {
    const WORDS: &str = "okr repair";
    const TITLE: Option<&str> = Some("Repair the Goal's Store");
    const EXAMPLES: &[&str] = &["--run billing"];
    const EFFECT: Effect = Effect::Records;
    const ASKS_WHICH: Option<&str> = Some("run");
    type Output = Answer;

    fn run(self, context: &Context) -> Result<Answer> {
        let run = self.which.id(context)?;
        Ok(decide::decide(context, |store, setting| store.repair(&run, setting))?.0)
    }

    fn suggest(argument: &str, known: &Arguments, context: &Context) -> Result<Vec<Choice>> {
        super::suggest(argument, known, context)
    }
}

/// Go on with a run on this git branch, where it was last written on another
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
        let message =
            format!("Run {run} goes on in {branch}. Merge it before writing from another");
        Ok(Answer { run, ..message.into() })
    }
}

/// Review every run's size and health
#[derive(clap::Args)]
pub struct Doctor {}

impl Command for Doctor {
    const WORDS: &str = "okr doctor";
    const TITLE: Option<&str> = Some("Review the Goals' Store");
    const EXAMPLES: &[&str] = &[""];
    const EFFECT: Effect = Effect::Reads;
    type Output = Checkup;

    fn run(self, context: &Context) -> Result<Checkup> {
        Ok(Checkup { runs: part::okr_store(context.snapshot()?)?.health()? })
    }
}

/// Show the spare files of a run that has ended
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
        Ok(match part::okr_store(snapshot)?.clean_up(&run, self.apply.then(|| snapshot.now())) {
            Ok(cleanup) => Sweep::Planned { run, cleanup },
            Err(stop) => Sweep::Refused(Answer { run, ..decide::refused(stop)? }),
        })
    }

    fn suggest(_: &str, _: &Arguments, context: &Context) -> Result<Vec<Choice>> {
        let runs = part::runs(context.snapshot()?)?;
        Ok(runs
            .all
            .values()
            .filter(|run| run.terminal.is_some())
            .map(|run| Choice::new(&run.id, &run.frame.intent))
            .collect())
    }
}
