//! Drafting a frame, and recording it.

use std::path::PathBuf;

use tornado_base::{Error, RelPath, Result, store, text};
use tornado_workspace::metric::{self, Aim, Builtin, Mark};
use tornado_workspace::{Answers, Choice, Command, Context, Effect, Question, outside};

use super::{Which, decide};
use crate::part;
use crate::part::Runs;
use crate::rules::Frame;
use crate::rules::frame::{Draft, Proposal, draft_text};
use crate::store::DRAFT_ONE;
use crate::view::{Answer, Drafted};

const DRAFT_LIMIT: u64 = 256 << 10;

/// Draft a goal with today's values, outside the repository
#[derive(clap::Args)]
pub struct DraftFrame {
    #[command(flatten)]
    pub aim: Aim,
    /// What the goal is for
    #[arg(long, value_parser = tornado_base::text::prose)]
    pub intent: Option<String>,
    /// For a loop that agents run, which requires the full record
    #[arg(long)]
    pub delegated: bool,
    /// The run to start, or an open one whose frame is to change
    #[arg(long, value_name = "ID")]
    pub run: Option<String>,
}

impl Command for DraftFrame {
    const WORDS: &str = Aim::WORDS;
    const TITLE: Option<&str> = Some("Draft a Goal");
    const EXAMPLES: &[&str] =
        &["src/billing", "src --metric clusters", "--metric other --intent 'Ship weekly'"];
    const ASKS: &[&str] = &["metric", "path"];
    const EFFECT: Effect = Effect::Writes;
    type Output = Drafted;

    fn run(self, context: &Context) -> Result<Drafted> {
        let snapshot = context.snapshot()?;
        let runs = part::runs(snapshot)?;
        let path =
            self.aim.path.map(|path| context.existing_path(path)).transpose()?.unwrap_or_default();
        let proposal = Proposal {
            intent: self.intent,
            objective: self.aim.metric,
            delegated: self.delegated,
            today: &|builtin, path| {
                Some(metric::measure(snapshot, builtin, path, &Mark::default()).ok()?.value)
            },
            usual: metric::usual(snapshot, Builtin::FilesPerChange, &path),
            path: path.clone(),
            prior: &runs.prior_walls,
        };
        let frame = match self.run.as_ref().and_then(|id| runs.get(id)) {
            Some(run) if run.is_open() => run.frame.clone(),
            _ => proposal.frame(),
        };
        let run = crate::rules::id(&self.run.unwrap_or_else(|| new_run_id(&frame, &runs)))?;
        let root = snapshot.root().to_string_lossy();
        let text = format!("# A goal for {}\n{}", text::printable(&root), draft_text(&frame, &run));
        // An earlier draft may hold edits, so this one goes beside it.
        let folder = outside::folder(snapshot.root())?.join("drafts");
        let is_free = |file: &PathBuf| {
            store::read_text(file, DRAFT_LIMIT).is_ok_and(|old| old.is_none_or(|old| old == text))
        };
        let file = numbered(&run)
            .map(|name| folder.join(format!("{name}.okr.toml")))
            .find(is_free)
            .ok_or_else(|| Error::new(format!("cannot write a draft in {}", folder.display())))?;
        store::create_once(&file, text.as_bytes())?;
        Ok(Drafted { run, file, text })
    }

    fn questions(_: &Answers, context: &Context) -> Result<Vec<Question>> {
        let root = context.snapshot()?.root();
        let file = context.cursor.as_ref().and_then(|place| RelPath::within(root, &place.file));
        let folders = file.iter().flat_map(RelPath::folders).map(RelPath::new);
        let folders = folders.filter(|folder| !folder.is_root()).chain([RelPath::root()]);
        Ok(vec![
            Question::new("metric", ""),
            Question::new("path", "").suggesting(folders.map(|folder| Choice::new(folder, ""))),
        ])
    }
}

fn numbered(name: &str) -> impl Iterator<Item = String> {
    std::iter::once(name.to_owned())
        .chain((2..10_000).map(move |number| format!("{name}-{number}")))
}

fn new_run_id(frame: &Frame, runs: &Runs) -> String {
    let words = frame.objective.metric.split(|c: char| !c.is_ascii_alphanumeric());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let name = if words.is_empty() { "goal".into() } else { words.join("-") };
    numbered(&name[name.len().saturating_sub(80)..])
        .find(|id| runs.get(id).is_none())
        .unwrap_or_default()
}

/// Record a draft as a run's frame, starting the run if it is new
#[derive(clap::Args)]
pub struct RecordFrame {
    /// The draft, a TOML file
    pub draft: PathBuf,
    /// Why the frame changes; a first frame needs none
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
        let (name, runs) = (self.draft.display(), part::runs(context.snapshot()?)?);
        let text = store::read_text(&context.file(&self.draft), DRAFT_LIMIT)?;
        let text = text.ok_or_else(|| Error::new(format!("there is no {name}")).next(DRAFT_ONE))?;
        if self.shown.is_some_and(|shown| shown != crate::view::draft_fingerprint(&text)) {
            return Err(Error::new("the draft has changes that are not saved")
                .next("Save it, and record it again"));
        }
        let Draft { frame, run } = Draft::parse(&text).map_err(|problems| {
            let placed = problems.iter().map(|problem| format!("{name}:{problem}"));
            Error::new(placed.collect::<Vec<_>>().join("; "))
        })?;
        let run = match self.which.run.clone().or(run) {
            Some(run) => run,
            None if runs.all.values().any(|run| run.is_open()) => self.which.id(context)?,
            None => new_run_id(&frame, &runs),
        };
        decide::write(context, &run, |turn| {
            turn.record_frame(frame.clone(), self.reason.as_deref(), &runs.prior_walls)
        })
    }

    fn questions(_: &Answers, context: &Context) -> Result<Vec<Question>> {
        let open_file =
            context.cursor.iter().map(|place| Choice::new(place.file.display(), "the open file"));
        Ok(vec![Question::new("draft", "").suggesting(open_file)])
    }
}
