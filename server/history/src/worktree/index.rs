//! git's index, and the names that its files may have on disk.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use bstr::ByteSlice;
use gix::index::entry::{Flags, Stage, Stat, stat};
use gix::index::{Entry, State};
use rustc_hash::FxHashMap;
use tornado_base::{Context, RelPath, Result};

use super::Listing;
use crate::Repo;

pub struct Index {
    pub(crate) state: State,
    /// Whether the file system can be believed about which files are executable.
    pub(super) heeds_modes: bool,
    /// How the file system takes two spellings for one name, as on macOS and Windows.
    ignores_case: bool,
    composes_accents: bool,
    /// Each entry's place, by its folded path.
    by_folded: OnceLock<FxHashMap<Vec<u8>, usize>>,
    /// Where the last entry was found. Files are mostly asked for in order, which spares a search.
    last_found: AtomicUsize,
}

impl Index {
    pub(super) fn read(repo: Option<&Repo>) -> Result<Self> {
        let state = repo.map_or(Ok(State::new(gix::hash::Kind::Sha1)), read_state)?;
        let is_set = |key| repo.is_some_and(|repo| repo.is_set(key));
        let file_mode = repo.and_then(|it| it.local().config_snapshot().boolean("core.fileMode"));
        Ok(Self {
            state,
            heeds_modes: cfg!(unix) && file_mode != Some(false),
            ignores_case: is_set("core.ignoreCase"),
            // git heeds this on macOS alone.
            composes_accents: cfg!(target_os = "macos") && is_set("core.precomposeUnicode"),
            by_folded: OnceLock::new(),
            last_found: AtomicUsize::new(0),
        })
    }

    pub(super) fn path(&self, entry: &Entry) -> RelPath {
        RelPath::new(entry.path(&self.state))
    }

    pub(super) fn entry(&self, path: &RelPath) -> Option<&Entry> {
        let (entries, path) = (self.state.entries(), path.as_bytes().as_bstr());
        let is_it =
            |entry: &Entry| entry.stage() == Stage::Unconflicted && entry.path(&self.state) == path;
        let last = self.last_found.load(Relaxed);
        let near = [last + 1, last].into_iter().find(|&it| entries.get(it).is_some_and(is_it));
        let place = near.or_else(|| Some(self.state.entry_range(path)?.start))?;
        self.last_found.store(place, Relaxed);
        entries.get(place)
    }

    pub(super) fn below(&self, folder: &RelPath) -> &[Entry] {
        if folder.is_root() {
            return self.state.entries();
        }
        self.state.prefixed_entries(folder.join("").as_bytes().as_bstr()).unwrap_or_default()
    }

    /// The entry for a file that has this name on disk, however the index spells it.
    pub(super) fn entry_on_disk(&self, path: &RelPath) -> Option<&Entry> {
        let entries = self.state.entries();
        let fold_all = || entries.iter().map(|it| self.fold(&self.path(it))).zip(0..).collect();
        self.entry(path).or_else(|| {
            let folds = self.ignores_case || self.composes_accents;
            let by_folded = folds.then(|| self.by_folded.get_or_init(fold_all))?;
            by_folded.get(&self.fold(path)).map(|&place| &entries[place])
        })
    }

    /// Whether a file's size and times show that it still holds what is staged.
    pub(super) fn is_untouched(&self, entry: &Entry, on_disk: Stat) -> bool {
        let options = stat::Options { use_nsec: true, ..Default::default() };
        on_disk.matches(&entry.stat, options)
            && !entry.stat.is_racy(self.state.timestamp(), options)
            && entry.stage() == Stage::Unconflicted
    }

    /// Whether it has this file, or anything in this folder.
    pub fn tracks(&self, path: &RelPath) -> bool {
        self.entry_on_disk(path).is_some() || !self.below(path).is_empty()
    }

    /// The outermost files and folders that a sparse checkout keeps off the disk.
    pub fn left_out(&self, listing: &Listing) -> Vec<RelPath> {
        let mut left_out: Vec<RelPath> = Vec::new();
        for entry in
            self.state.entries().iter().filter(|it| it.flags.contains(Flags::SKIP_WORKTREE))
        {
            let path = RelPath::new(entry.path(&self.state).trim_end_with(|c| c == '/'));
            if left_out.last().is_none_or(|last| !last.contains(&path)) && !listing.contains(&path)
            {
                let outermost = listing.unlisted_above(&path).last();
                left_out.push(outermost.map_or_else(|| path.clone(), RelPath::new));
            }
        }
        left_out
    }

    /// The ignored folders that hold tracked files.
    pub fn unlisted_folders(&self, listing: &Listing) -> BTreeSet<RelPath> {
        let (mut unlisted, mut previous) = (BTreeSet::new(), None);
        for entry in
            self.state.entries().iter().filter(|it| !it.flags.contains(Flags::SKIP_WORKTREE))
        {
            let folder = entry.path(&self.state).rsplit_once_str("/").map(|(folder, _)| folder);
            if std::mem::replace(&mut previous, folder) != folder {
                unlisted.extend(listing.unlisted_above(&self.path(entry)).map(RelPath::new));
            }
        }
        unlisted
    }

    fn fold(&self, path: &RelPath) -> Vec<u8> {
        let composed = self.composes_accents.then(|| path.composed());
        let bytes = composed.as_deref().unwrap_or(path).as_bytes();
        if self.ignores_case { bytes.to_ascii_lowercase() } else { bytes.into() }
    }
}

pub(super) fn stat_on_disk(file: &Path) -> io::Result<Stat> {
    Stat::from_fs(&gix::index::fs::Metadata::from_path_no_follow(file)?).map_err(io::Error::other)
}

/// A bare repository has no index, and gets one that equals HEAD.
fn read_state(repo: &Repo) -> Result<State> {
    let local = repo.local();
    let index = match repo.is_bare().then(|| repo.head_tree()).transpose()?.flatten() {
        Some(tree) => local.index_from_tree(&tree),
        None if local.index_path().exists() => local.open_index(),
        None => return Ok(State::new(local.object_hash())),
    };
    Ok(index.context("cannot read git's index")?.into())
}
