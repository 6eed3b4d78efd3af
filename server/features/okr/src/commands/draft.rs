//! Drafting a goal.

use std::path::PathBuf;

use tornado_base::{Error, RelPath, Result, store, text};
use tornado_workspace::metric::{self, Aim, Builtin, Mark};
use tornado_workspace::{
    Answers, Board, Choice, Command, Context, Effect, Question, action, outside,
};

use super::frame::RecordFrame;
use crate::part;
use crate::part::Runs;
use crate::rules::Frame;
use crate::rules::frame::{Proposal, draft_text};
use crate::rules::wording::place;
use crate::view::Drafted;

pub(super) const DRAFT_LIMIT: u64 = 256 << 10;
pub(super) const DRAFTS: &str = "drafts";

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
        if let Some(builtin) = self.aim.metric.filter(|it| needs_a_figure(*it)) {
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
            if needs_a_figure(builtin) {
                metric::measure(context.snapshot()?, builtin, &place, &Mark::default())?;
            }
        }
        let path = path.suggesting(places(builtin, context)?);
        Ok(vec![aim, if is_of_a_file(builtin) { path.needed() } else { path }])
    }
}

/// Whether a place that has no figure today is a mistake. Changes and reviews may be yet to come.
fn needs_a_figure(builtin: Builtin) -> bool {
    is_of_a_file(builtin) || builtin == Builtin::Clusters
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

pub(super) fn new_run_id(frame: &Frame, runs: &Runs) -> String {
    let words = frame.objective.metric.split(|c: char| !c.is_ascii_alphanumeric());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let name = if words.is_empty() { "goal".into() } else { words.join("-") };
    numbered(&name[name.len().saturating_sub(80)..])
        .find(|id| runs.get(id).is_none())
        .unwrap_or_default()
}
