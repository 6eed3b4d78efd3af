//! Hands the rules the history, the source files and the current change's edits.

mod explain;
mod replay;
mod sources;

use std::sync::Arc;

use jiff::Timestamp;
pub use replay::replay;
use rustc_hash::FxHashMap;
use sources::{Traces, sources};
use tornado_base::{Change, FileId, History, RelPath, Result, text};
use tornado_scatter::{Decision, Scatter, Standing, scatter};
use tornado_workspace::{Part, Snapshot, keep_if_equal};

use crate::rules::{self, Given, Habits, Holders, Setting, Sources, WIDEST_PAIRING, can_pair};
use crate::{Example, Partner, Partners};

/// How many partners a briefing has, and how many of them a past change should have had.
const RANKED: usize = 10;
const IN_EXAMPLE: usize = 2;

impl Part for Habits {
    fn compute(snapshot: &Snapshot, _: Option<Arc<Self>>) -> Result<Arc<Self>> {
        // Under the names that files have on disk, if the work tree can be read.
        let history = snapshot.history()?;
        let end = history.changes.len();
        Ok(Arc::new(Self::new(snapshot.landed().unwrap_or(history), end)))
    }
}

impl Part for Partners {
    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let current = snapshot.current()?;
        // A source file that does not count was only renamed.
        let others = current.uncounted.iter().filter(|file| !snapshot.kind_of(file).counts());
        let files: Vec<_> = current.files.iter().chain(others).cloned().collect();
        Ok(keep_if_equal(rank(snapshot, &files, 0)?, earlier))
    }
}

/// The hints for the current change.
pub fn missing(snapshot: &Snapshot) -> Result<Arc<Partners>> {
    snapshot.get()
}

/// The likeliest partners of these files, given what the current change has done to them.
pub fn partners(snapshot: &Snapshot, files: &[RelPath]) -> Result<Partners> {
    rank(snapshot, files, RANKED)
}

/// The hints for one file, by history alone. It reads no file.
pub fn usual_partners(snapshot: &Snapshot, file: &RelPath) -> Result<Vec<Partner>> {
    Ok(by_history(snapshot, &*snapshot.get()?, std::slice::from_ref(file)).ranked)
}

pub fn by_history(snapshot: &Snapshot, habits: &Habits, files: &[RelPath]) -> Partners {
    let given = given(snapshot, habits, files, &Traces::default());
    let (sources, holders) = (&Sources::default(), &Holders::default());
    let setting = Setting { past: habits.now(), sources, holders, decisions: &[] };
    let ranked = explain::all(snapshot, &setting, &given, &[], 0);
    Partners { ranked, gap: too_wide(&given) }
}

fn rank(snapshot: &Snapshot, files: &[RelPath], most: usize) -> Result<Partners> {
    let habits = snapshot.get::<Habits>()?;
    let (past, mut traces) = (habits.now(), Traces::default());
    let mut given = self::given(snapshot, &habits, files, &traces);
    if given.is_empty() || given.len() > WIDEST_PAIRING {
        return Ok(Partners { ranked: Vec::new(), gap: too_wide(&given) });
    }
    if !snapshot.repo()?.is_bare() {
        traces = Traces::of(snapshot, files)?;
        given = self::given(snapshot, &habits, files, &traces);
    }
    // The source and the decisions take time to read, so they wait until an edit calls for them.
    let has_clues = given.iter().any(|it| !it.trace.clues.is_empty());
    let sources = if has_clues { sources(snapshot, past)? } else { Sources::default() };
    let holders = Holders::find(given.iter().flat_map(|it| it.trace.wanted()), &sources);
    let is_threading = !rules::threads(&given, past, &holders).is_empty();
    let scatter = if is_threading { scatter(snapshot)? } else { Arc::default() };
    let (decisions, ids) = decisions(&scatter, &habits.history);
    let setting = Setting { past, sources: &sources, holders: &holders, decisions: &ids };
    let unread = text::list(&traces.absent, 2);
    Ok(Partners {
        ranked: explain::all(snapshot, &setting, &given, &decisions, most),
        gap: (!unread.is_empty()).then(|| format!("this clone lacks what {unread} held before")),
    })
}

fn too_wide(given: &[Given]) -> Option<String> {
    (given.len() > WIDEST_PAIRING)
        .then(|| format!("a change of over {WIDEST_PAIRING} files is too wide to judge"))
}

fn given(snapshot: &Snapshot, habits: &Habits, files: &[RelPath], traces: &Traces) -> Vec<Given> {
    let history = &habits.history;
    // A file that the current change deletes is found in no other way.
    let later = history.changes[habits.now().end..].iter();
    let later = later.flat_map(|change| change.files.iter().chain(&change.uncounted));
    let later: FxHashMap<_, _> = later.map(|file| (&history.file(*file).path, *file)).collect();
    let given = |path: &RelPath| Given {
        path: path.clone(),
        id: history.find(path).or_else(|| later.get(path).copied()),
        trace: traces.by_path.get(path).cloned().unwrap_or_default(),
    };
    files.iter().filter(|path| can_pair(snapshot.kind_of(path))).map(given).collect()
}

/// Those that still have to be followed, and the files of each.
fn decisions<'s>(scatter: &'s Scatter, history: &History) -> (Vec<&'s Decision>, Vec<Vec<FileId>>) {
    let ids = |it: &Decision| it.files.iter().map(|file| history.find(file)).collect::<Option<_>>();
    let standing = scatter.decisions.iter().filter(|it| it.standing != Standing::Gathered);
    standing.filter_map(|decision| Some((decision, ids(decision)?))).unzip()
}

/// Past changes to these files and their likeliest partners.
pub fn examples(snapshot: &Snapshot, files: &[RelPath], of: &Partners) -> Result<Vec<Example>> {
    let habits = snapshot.get::<Habits>()?;
    let history = &habits.history;
    let given: Vec<_> = files.iter().filter_map(|file| history.find(file)).collect();
    let partners = of.ranked.iter().take(IN_EXAMPLE).filter_map(|it| history.find(&it.path));
    // The briefing's checklist says why, if they cannot be found.
    let scatter = scatter(snapshot).unwrap_or_default();
    let decisions = scatter.decisions.iter().filter(|it| files.iter().any(|file| it.is_at(file)));
    let models: Vec<_> = decisions.flat_map(|it| &it.changes).map(|it| &it.id).collect();
    let is_model = |change: &Change| models.contains(&&change.id);
    let example = |moment: usize| {
        let (change, files) = (&history.changes[moment], habits.pairing(moment).iter());
        let mut files: Vec<_> = files.map(|file| history.file(*file).path.clone()).collect();
        files.sort();
        Example {
            id: change.id.clone(),
            time: Timestamp::from_second(change.time).unwrap_or_default(),
            subject: change.subject.clone(),
            files,
        }
    };
    let moments = rules::examples(habits.now(), &given, &Vec::from_iter(partners), is_model);
    Ok(moments.into_iter().map(example).collect())
}
