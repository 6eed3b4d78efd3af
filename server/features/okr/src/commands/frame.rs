//! Drafting a frame, and recording it.

use std::path::{Path, PathBuf};

use tornado_base::{Error, RelPath, Result, store, text};
use tornado_workspace::metric::{self, Aim, Builtin, Mark};
use tornado_workspace::{
    Answers, Board, Choice, Command, Context, Effect, Question, action, outside,
};

use super::{Which, decide};
use crate::part;
use crate::part::Runs;
use crate::rules::Frame;
use crate::rules::Remedy;
use crate::rules::frame::{Draft, Proposal, draft_text};
use crate::rules::wording::place;
use crate::view::{Answer, Drafted, actions, draft_fingerprint};

const DRAFT_LIMIT: u64 = 256 << 10;
const DRAFTS: &str = "drafts";

/// Draft a goal from today's figures, in a file outside the repository
#[derive(clap::Args)]
pub struct DraftFrame {
    #[command(flatten)]
    pub aim: Aim,
    /// What the goal is for
    #[arg(long, value_parser = tornado_base::text::prose)]
    pub intent: Option<String>,
    /// For a goal that agents work on; more commands are listed once there is one
    #[arg(long)]
    pub delegated: bool,
    /// A name for the new goal, or that of an open one to change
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
        // A goal for a place where it cannot be measured could never be reached.
        if let Some(builtin) = self.aim.metric.filter(|it| is_of_a_file(*it)) {
            metric::measure(snapshot, builtin, &path, &Mark::default())?;
        }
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
        let about = "# This is a draft. Change what you like, save it, and record it.";
        let text = format!(
            "# A goal for {}\n{about}\n{}",
            text::printable(&root),
            draft_text(&frame, &run)
        );
        // An earlier draft may hold edits, so this one goes beside it.
        let folder = outside::folder(snapshot.root())?.join(DRAFTS);
        let is_free = |file: &PathBuf| {
            store::read_text(file, DRAFT_LIMIT).is_ok_and(|old| old.is_none_or(|old| old == text))
        };
        let file = numbered(&run)
            .map(|name| folder.join(format!("{name}.okr.toml")))
            .find(is_free)
            .ok_or_else(|| Error::new(format!("cannot write a draft in {}", folder.display())))?;
        store::create_once(&file, text.as_bytes())?;
        let record = match runs.get(&run) {
            _ if context.host.keeps_pages_open() => None,
            Some(_) => Some(action!("Record it…", RecordFrame { draft: file }, asks reason)),
            None => Some(action!("Record it", RecordFrame { draft: file })),
        };
        Ok(Drafted { run, file, text, record })
    }

    fn questions(known: &Answers, context: &Context) -> Result<Vec<Question>> {
        let aims = [
            (Builtin::FilesPerChange, "Make changes touch fewer files"),
            (Builtin::Spread, "Keep a scattered decision in fewer files"),
            (Builtin::Lines, "Split a long file"),
            (Builtin::Clusters, "Give each cluster of files its own folder"),
            (Builtin::UnreleasedAreas, "Review the code until no more bugs turn up"),
            (Builtin::OpenFinds, "Fix the bugs that reviews have found"),
        ];
        let aims = aims.map(|(builtin, detail)| Choice::new(builtin, detail));
        let other = Choice::new("other", "Something that you measure yourself");
        let aim = Question::new("metric", "What should the goal improve?")
            .among(aims.into_iter().chain([other]));
        let Some(named) = known.text("metric") else { return Ok(vec![aim]) };
        let path = Question::new("path", "Which file or folder is the goal about?");
        let Some(builtin) = Builtin::parse(named) else {
            let intent = Question::new("intent", "What is the goal for, in a few words?");
            return Ok(vec![aim, path.never(), intent.needed()]);
        };
        if let Some(typed) = known.text("path") {
            let place = context.existing_path(typed)?;
            if is_of_a_file(builtin) {
                metric::measure(context.snapshot()?, builtin, &place, &Mark::default())?;
            }
        }
        let path = path.suggesting(places(builtin, context)?);
        Ok(vec![aim, if is_of_a_file(builtin) { path.needed() } else { path }])
    }
}

fn is_of_a_file(builtin: Builtin) -> bool {
    matches!(builtin, Builtin::Lines | Builtin::Spread)
}

/// Where that metric is a concern, and then around the cursor.
fn places(builtin: Builtin, context: &Context) -> Result<Vec<Choice>> {
    let (snapshot, mut choices) = (context.snapshot()?, Vec::<Choice>::new());
    let mut offer = |path: &RelPath, detail: &str| {
        let choice = Choice::new(path, detail);
        if choices.iter().all(|offered| offered.value != choice.value) {
            choices.push(choice);
        }
    };
    for concern in snapshot.get::<Board>()?.concerns.iter().filter(|it| it.metric == builtin) {
        offer(&concern.path, &concern.name);
    }
    let file = context.cursor.as_ref().and_then(|at| RelPath::within(snapshot.root(), &at.file));
    if builtin == Builtin::Lines {
        file.iter().for_each(|file| offer(file, "the open file"));
    } else if builtin != Builtin::Spread {
        let folders = file.iter().flat_map(RelPath::folders).map(RelPath::new);
        folders.filter(|it| !it.is_root()).for_each(|it| offer(&it, "around the open file"));
        offer(&RelPath::root(), &place(&RelPath::root()));
    }
    Ok(choices)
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

/// `shown` is the fingerprint of what an editor shows, if it has said.
fn read_draft(typed: &Path, shown: Option<&str>, context: &Context) -> Result<Draft> {
    let (name, file) = (typed.display(), context.file(typed));
    let text = store::read_text(&file, DRAFT_LIMIT)?;
    let text =
        text.ok_or_else(|| Error::new(format!("there is no {name}")).offer(actions::draft()))?;
    let open = || context.host.open_text(&file).map(|text| draft_fingerprint(&text));
    if shown
        .map(Into::into)
        .or_else(open)
        .is_some_and(|shown: String| shown != draft_fingerprint(&text))
    {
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
