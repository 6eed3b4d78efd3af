//! Recording a draft as a run's frame.

use std::path::{Path, PathBuf};

use tornado_base::{Error, Result, store};
use tornado_workspace::{Answers, Choice, Command, Context, Effect, Question, outside};

use super::draft::{DRAFT_LIMIT, DRAFTS, new_run_id};
use super::{Which, decide};
use crate::part;
use crate::part::Runs;
use crate::rules::frame::Draft;
use crate::rules::{Frame, Remedy};
use crate::view::{Answer, actions, draft_fingerprint};

/// Record a draft, which starts a new goal or changes an open one
#[derive(clap::Args)]
pub struct RecordFrame {
    /// The draft, a TOML file
    pub draft: PathBuf,
    /// Why the goal changes; a new goal needs no reason
    #[arg(long, value_parser = tornado_base::text::prose)]
    pub reason: Option<String>,
    /// Set by an editor: the fingerprint of the text that it shows
    #[arg(long, hide = true)]
    pub shown: Option<String>,
    #[command(flatten)]
    pub which: Which,
}

impl Command for RecordFrame {
    const WORDS: &str = "okr frame record";
    const TITLE: Option<&str> = Some("Record a Goal's Draft");
    const EXAMPLES: &[&str] =
        &["goal.okr.toml --run billing", "goal.okr.toml --reason 'CI got slower machines'"];
    const EFFECT: Effect = Effect::Records;
    type Output = Answer;

    fn run(self, context: &Context) -> Result<Answer> {
        let runs = part::runs(context.snapshot()?)?;
        let Draft { frame, run } = read_draft(&self.draft, self.shown.as_deref(), context)?;
        let run = meant_run(self.which.run.or(run), &frame, &runs, context)?;
        let answer = decide::write(context, &run, |turn| {
            turn.record_frame(frame.clone(), self.reason.as_deref(), &runs.prior_walls)
        })?;
        let remedies = if answer.refusals.is_empty() { vec![Remedy::Show] } else { Vec::new() };
        Ok(Answer { remedies, ..answer })
    }

    fn questions(known: &Answers, context: &Context) -> Result<Vec<Question>> {
        let which = Question::new("draft", "Which draft do you want to record?");
        let Some(file) = known.text("draft") else {
            return Ok(vec![which.suggesting(drafts(context)?)]);
        };
        let runs = part::runs(context.snapshot()?)?;
        let Draft { frame, run } = read_draft(file.as_ref(), known.text("shown"), context)?;
        let Ok(run) = meant_run(known.text("run").map(Into::into).or(run), &frame, &runs, context)
        else {
            let open = runs.all.values().filter(|run| run.is_open());
            let open = open.map(|run| Choice::new(&run.id, &run.frame.intent));
            let words = "Which goal does the draft change? For a new goal, type a name.";
            return Ok(vec![Question::new("run", words).suggesting(open).needed()]);
        };
        let is_change = runs
            .get(&run)
            .is_some_and(|run| run.is_open() && run.is_changed_by(&frame, &runs.prior_walls));
        let reason = Question::new("reason", format!("Why does the goal {run} change?"));
        Ok(vec![if is_change { reason.needed() } else { reason.never() }])
    }
}

/// `shown` is the fingerprint of what an editor showed, which it may since have closed unsaved.
fn read_draft(typed: &Path, shown: Option<&str>, context: &Context) -> Result<Draft> {
    let (name, file) = (typed.display(), context.file(typed));
    let text = store::read_text(&file, DRAFT_LIMIT)?;
    let text =
        text.ok_or_else(|| Error::new(format!("there is no {name}")).offer(actions::draft()))?;
    // A lens may be a few keystrokes old, so the open text comes first.
    let open = context.host.open_text(&file).map(|text| draft_fingerprint(&text));
    if open.as_deref().or(shown).is_some_and(|shown| shown != draft_fingerprint(&text)) {
        return Err(Error::new("the draft has changes that are not saved")
            .next("Save it, and record it again"));
    }
    Draft::parse(&text).map_err(|problems| {
        let placed = problems.iter().map(|problem| format!("{name}:{problem}"));
        Error::new(placed.collect::<Vec<_>>().join("; "))
    })
}

/// The goal that is named, or else the open one, or else a new one.
fn meant_run(
    named: Option<String>,
    frame: &Frame,
    runs: &Runs,
    context: &Context,
) -> Result<String> {
    match named {
        Some(run) => Ok(run),
        None if runs.all.values().any(|run| run.is_open()) => Which { run: None }.id(context),
        None => Ok(new_run_id(frame, runs)),
    }
}

/// The open file if it is a draft, then the project's drafts, the newest first.
fn drafts(context: &Context) -> Result<Vec<Choice>> {
    let folder = outside::location(context.snapshot()?.root())?.join(DRAFTS);
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut files: Vec<_> = entries.map(|entry| entry.path()).collect();
    files.sort_by_cached_key(|file| {
        std::cmp::Reverse(file.metadata().and_then(|it| it.modified()).ok())
    });
    if let Some(open) = &context.cursor {
        files.retain(|file| *file != open.file);
        files.insert(0, open.file.clone());
    }
    let choice = |file: PathBuf| {
        let draft = Draft::parse(&store::read_text(&file, DRAFT_LIMIT).ok()??).ok()?;
        Some(Choice::new(file.display(), draft.frame.intent))
    };
    Ok(files.into_iter().filter_map(choice).collect())
}
