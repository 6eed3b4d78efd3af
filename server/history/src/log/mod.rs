//! From commits to changes: walk, compare trees, pair renames, follow files, set look-alikes aside.

mod follow;
mod glance;
mod import;
pub(crate) mod line;
mod lookalike;
mod mainline;
pub(crate) mod pipeline;
mod raw;
mod side;
mod steps;
mod subject;
mod unfold;
pub(crate) mod walk;

use std::sync::Arc;

use bstr::ByteSlice;
pub use raw::{RawChange, read_raw};
use rustc_hash::FxHashSet;
pub use steps::{CommitsRead, Steps};
pub(crate) use steps::{Step, read_step};
use tornado_base::{Change, FileId, FileRecord, Grain, History, RelPath, Result, SetAside};

use crate::config::Config;
use crate::{Base, Id, Kinds, Repo, dismissals};

/// How many of the newest changes are read unless a command asks otherwise.
pub const DEFAULT_LIMIT: usize = 5000;
const IGNORE_REVS: &str = ".git-blame-ignore-revs";
const IGNORE_REVS_LIMIT: u64 = 16 << 20;

/// Which changes to read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Query {
    /// The newest commit. None before the first one.
    pub base: Option<Base>,
    pub grain: Grain,
    pub limit: usize,
}

/// A history, with the steps that it was made from.
#[derive(Clone)]
pub struct Log {
    pub history: Arc<History>,
    pub steps: Arc<Steps>,
}

/// One change, under the names that its files had then.
pub struct Row<'l> {
    pub change: &'l Change,
    pub paths: Vec<&'l RelPath>,
    pub pairing_skipped: bool,
}

impl Log {
    pub fn new(repo: &Repo, steps: Arc<Steps>, config: &Config, kinds: &mut Kinds) -> Result<Self> {
        let history = assemble(repo, &steps, &steps.newest_first, config, kinds)?;
        Ok(Self { history: Arc::new(history), steps })
    }

    /// Oldest first.
    pub fn rows(&self) -> Vec<Row<'_>> {
        let followed = follow::files(&self.steps.newest_first);
        let steps = self.steps.newest_first.iter().zip(followed.touched).rev();
        let rows = self.history.changes.iter().zip(steps).map(|(change, (step, files))| {
            let counted = step
                .edits
                .touches
                .iter()
                .zip(files)
                .filter(|(_, file)| change.files.binary_search(file).is_ok());
            Row {
                change,
                paths: counted.map(|(touch, _)| &touch.path).collect(),
                pairing_skipped: step.edits.pairing_skipped,
            }
        });
        rows.collect()
    }
}

/// The history that `newest_first` make, of the grain and with the end of `read`.
pub(crate) fn assemble(
    repo: &Repo,
    read: &Steps,
    newest_first: &[Arc<Step>],
    config: &Config,
    kinds: &mut Kinds,
) -> Result<History> {
    let follow::Followed { mut files, touched } = follow::files(newest_first);
    kinds.learn(repo, config, files.iter().map(|file| &file.path))?;
    for file in &mut files {
        file.kind = kinds.of(&file.path);
    }
    let blame_ignored = blame_ignored(repo)?;
    let self_dismissed = dismissals::in_history(repo, newest_first, config)?;
    let change = |(step, touched): (&Arc<Step>, Vec<FileId>)| {
        let mut change = count_files(step, &touched, &files);
        change.set_aside = set_aside(step, &change, config, &self_dismissed, &blame_ignored);
        change
    };
    let changes = newest_first.iter().zip(touched).rev().map(change).collect();
    Ok(History::new(changes, files, read.query.grain, read.end))
}

fn count_files(step: &Step, touched: &[FileId], files: &[FileRecord]) -> Change {
    let mut change = Change {
        id: step.id.map(|id| id.to_string()).unwrap_or_default(),
        time: step.time,
        author: step.author.clone(),
        subject: step.subject.clone(),
        style: step.style,
        ..Change::default()
    };
    let mut counted = Vec::new();
    for (touch, &file) in step.edits.touches.iter().zip(touched) {
        if touch.counts(files[file.index()].kind) {
            counted.push((file, touch));
        } else {
            change.uncounted.push(file);
        }
    }
    counted.sort_unstable_by_key(|(file, _)| *file);
    counted.dedup_by_key(|(file, _)| *file);
    (change.files, change.versions) =
        counted.into_iter().map(|(file, touch)| (file, touch.versions())).unzip();
    change
}

fn set_aside(
    step: &Step,
    change: &Change,
    config: &Config,
    self_dismissed: &FxHashSet<Id>,
    blame_ignored: &FxHashSet<Id>,
) -> Option<SetAside> {
    let Change { id, author, subject, .. } = change;
    let is_among = |ids: &FxHashSet<Id>| step.id.is_some_and(|id| ids.contains(&id));
    if config.dismisses(id) || is_among(self_dismissed) {
        Some(SetAside::Dismissed)
    } else if config.count.holds(id, author, subject) {
        // What the boundary changed is unknown, whatever config wishes.
        step.looks_like.filter(|reason| *reason == SetAside::ShallowBoundary)
    } else if config.set_aside.holds(id, author, subject) {
        Some(SetAside::Configured)
    } else if is_among(blame_ignored) {
        Some(SetAside::BlameIgnored)
    } else {
        step.looks_like
    }
}

fn blame_ignored(repo: &Repo) -> Result<FxHashSet<Id>> {
    let list = repo.file_now(&RelPath::new(IGNORE_REVS), IGNORE_REVS_LIMIT)?.unwrap_or_default();
    let list = list.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&list);
    let id = |line: &[u8]| Id::from_hex(line.split_str("#").next()?.trim()).ok();
    Ok(list.lines().filter_map(id).collect())
}
