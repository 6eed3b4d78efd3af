//! History indexed by path: which changes touched each file and folder.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use tornado_base::{Change, Edits, FileId, History, HistoryEnd, MergeStyle, RelPath};

use crate::rules::cause::{Account, Causes};
use crate::rules::rule::MEMORY;

/// A change's index in [`History::changes`].
pub type Moment = usize;

#[derive(Clone, Debug)]
pub struct Timeline {
    history: Arc<History>,
    end: Moment,
    pub(crate) causes: Arc<Causes>,
    /// Without them, no repair is proved.
    pub(crate) edits: Arc<Edits>,
    /// Files that are gone today, but were not yet at its end.
    deleted_later: FxHashSet<FileId>,
    index: Arc<Index>,
}

/// Of the whole history, so that timelines with different ends can share it.
#[derive(Debug)]
struct Index {
    /// Every change that was not set aside, even one of no counted file.
    by_file: Vec<Vec<Moment>>,
    /// The measured changes with a counted file in or below each folder.
    by_folder: FxHashMap<RelPath, Vec<Moment>>,
}

impl Index {
    fn of(history: &History) -> Self {
        let mut by_file = vec![Vec::new(); history.files.len()];
        let mut folders = Folders::default();
        let mut folder_of = vec![None; history.files.len()];
        for (moment, change) in
            history.changes.iter().enumerate().filter(|(_, change)| change.set_aside.is_none())
        {
            for file in touched(history, change) {
                by_file[file.index()].push(moment);
            }
            for &file in &change.files {
                let folder = folder_of[file.index()]
                    .get_or_insert_with(|| folders.holding(&history.file(file).path));
                folders.touch(*folder, moment);
            }
        }
        Self { by_file, by_folder: folders.into_map() }
    }
}

impl Timeline {
    pub fn new(history: Arc<History>) -> Self {
        let end = history.changes.len();
        Self::until(history, end)
    }

    /// Leaves out the changes from `end` on, but knows files by the names that those gave them.
    pub fn until(history: Arc<History>, end: Moment) -> Self {
        Self {
            index: Arc::new(Index::of(&history)),
            history,
            end,
            causes: Arc::default(),
            edits: Arc::default(),
            deleted_later: FxHashSet::default(),
        }
    }

    /// Without causes, no rise is explained.
    #[must_use]
    pub fn explained_by(self, causes: Arc<Causes>) -> Self {
        Self { causes, ..self }
    }

    /// This timeline when it ended earlier, with the files that it had then.
    pub(crate) fn as_it_was(&self, end: Moment) -> Self {
        let later = self.history.changes[end..].iter().flat_map(|change| &change.files).copied();
        let deleted_later = later.filter(|&file| !self.history.file(file).exists).collect();
        Self { end, deleted_later, edits: Arc::default(), ..self.clone() }
    }

    fn before_end<'m>(&self, moments: &'m [Moment]) -> &'m [Moment] {
        &moments[..moments.partition_point(|&moment| moment < self.end)]
    }

    fn in_folder(&self, folder: &RelPath) -> &[Moment] {
        self.index.by_folder.get(folder).map_or(&[], |moments| self.before_end(moments))
    }

    pub(crate) fn exists(&self, file: FileId) -> bool {
        self.history.file(file).exists || self.deleted_later.contains(&file)
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// Those before its end, indexed by [`Moment`].
    pub fn changes(&self) -> &[Change] {
        &self.history.changes[..self.end]
    }

    /// The whole width of each measured change that touched a file or folder, through renames.
    pub fn series(&self, path: &RelPath) -> Series {
        self.series_of(self.moments_of(path))
    }

    /// Where the changes after a commit begin or, if a rebase took it away, those after its time.
    pub fn moment_after(&self, commit: Option<&str>, time: i64) -> Moment {
        let changes = self.changes();
        let last_before = changes.iter().rposition(|change| Some(&*change.id) == commit);
        let last_before =
            last_before.or_else(|| changes.iter().rposition(|change| change.time <= time));
        last_before.map_or(0, |moment| moment + 1)
    }

    pub(crate) fn moments_of(&self, path: &RelPath) -> &[Moment] {
        match self.history.find(path) {
            Some(file) => self.touching(file),
            None => self.in_folder(path),
        }
    }

    pub(crate) fn series_of(&self, moments: &[Moment]) -> Series {
        let changes = moments.iter().map(|&moment| (moment, &self.history.changes[moment]));
        let (moments, widths, bundled): (Vec<_>, _, _) = changes
            .filter(|(_, change)| change.is_measured())
            .map(|(moment, change)| {
                (moment, change.width() as u32, change.style != MergeStyle::Direct)
            })
            .collect();
        let accounts = moments.iter().map(|&moment| self.causes.account(moment)).collect();
        Series { moments, widths, bundled, accounts }
    }

    pub(crate) fn touching(&self, file: FileId) -> &[Moment] {
        self.before_end(&self.index.by_file[file.index()])
    }

    /// Every folder that a measured change touched, the root included, in no order.
    pub fn folders(&self) -> impl Iterator<Item = (&RelPath, &[Moment])> {
        let all = self.index.by_folder.iter();
        all.map(|(folder, moments)| (folder, self.before_end(moments)))
            .filter(|it| !it.1.is_empty())
    }

    /// Whether this is a shallow clone that lacks changes which the alarm looks back over.
    pub fn is_cut_short(&self) -> bool {
        self.history.end == HistoryEnd::Shallow && self.measured().len() < MEMORY
    }

    /// Every measured change.
    pub(crate) fn measured(&self) -> &[Moment] {
        self.in_folder(&RelPath::root())
    }
}

/// The files that a change edited. A source file that is uncounted was only renamed.
pub(crate) fn touched<'a>(
    history: &'a History,
    change: &'a Change,
) -> impl Iterator<Item = FileId> + 'a {
    let others = change.uncounted.iter().filter(|&&file| !history.file(file).kind.counts());
    change.files.iter().chain(others).copied()
}

/// Some of the measured changes, oldest first.
#[derive(Clone, Debug, Default)]
pub struct Series {
    pub moments: Vec<Moment>,
    pub widths: Vec<u32>,
    pub(crate) bundled: Vec<bool>,
    pub(crate) accounts: Vec<Account>,
}

impl Series {
    pub(crate) fn only(&self, indexes: impl IntoIterator<Item = usize>) -> Self {
        let change = |index: usize| {
            (self.moments[index], self.widths[index], self.bundled[index], self.accounts[index])
        };
        let (moments, widths, bundled, accounts) = indexes.into_iter().map(change).collect();
        Self { moments, widths, bundled, accounts }
    }
}

/// The folder tree while it is being filled, so that a file's path is hashed only once.
#[derive(Default)]
struct Folders<'a> {
    ids: FxHashMap<&'a [u8], usize>,
    parents: Vec<Option<usize>>,
    moments: Vec<Vec<Moment>>,
}

impl<'a> Folders<'a> {
    fn holding(&mut self, file: &'a RelPath) -> usize {
        self.id(&mut file.folders()).unwrap_or_default()
    }

    fn id(&mut self, upwards: &mut impl Iterator<Item = &'a [u8]>) -> Option<usize> {
        let folder = upwards.next()?;
        if let Some(&id) = self.ids.get(folder) {
            return Some(id);
        }
        let parent = self.id(upwards);
        self.ids.insert(folder, self.parents.len());
        self.parents.push(parent);
        self.moments.push(Vec::new());
        Some(self.parents.len() - 1)
    }

    fn touch(&mut self, folder: usize, moment: Moment) {
        let mut next = Some(folder);
        while let Some(folder) = next.filter(|&folder| self.moments[folder].last() != Some(&moment))
        {
            self.moments[folder].push(moment);
            next = self.parents[folder];
        }
    }

    fn into_map(mut self) -> FxHashMap<RelPath, Vec<Moment>> {
        let entry = |(folder, id): (&[u8], usize)| {
            (RelPath::new(folder), std::mem::take(&mut self.moments[id]))
        };
        self.ids.into_iter().map(entry).collect()
    }
}
