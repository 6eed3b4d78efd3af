//! What each file on disk holds: git's index, overlaid with the files that differ from it.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use bstr::ByteSlice;
use gix::index::Entry;
use gix::index::entry::{Flags, Mode, Stat};
use gix::index::fs::Metadata;
use rayon::prelude::*;
use tornado_base::{BlobId, RelPath, Result};

use super::hashing::{SIZE_LIMIT, id_on_disk};
use super::index::Index;
use super::{Listing, staged};
use crate::objects::Reader;
use crate::tree::Difference;
use crate::{Id, Repo};

#[derive(Clone)]
enum Overlay {
    Deleted,
    /// Perhaps only in its mode.
    Modified(Id),
    /// A large file whose size shows that it differs. Hashed only when asked for.
    Resized(Arc<OnceLock<Option<Id>>>),
    /// Hashed only when asked for, since there may be very many.
    Untracked(Arc<OnceLock<Option<Id>>>),
}

pub struct Contents {
    root: PathBuf,
    repo: Option<Arc<Repo>>,
    index: Arc<Index>,
    overlay: BTreeMap<RelPath, Overlay>,
}

impl Contents {
    pub fn read(root: &Path, repo: Option<Arc<Repo>>, listing: &Listing) -> Result<Self> {
        if let Some(index) = repo.as_ref().and_then(|repo| repo.staged.clone()) {
            return Ok(Self { root: root.into(), repo, index, overlay: BTreeMap::new() });
        }
        let index = Arc::new(Index::read(repo.as_deref())?);
        let mut contents = Self { root: root.into(), repo, index, overlay: BTreeMap::new() };
        if !listing.folders().is_empty() {
            contents.examine(&RelPath::root(), listing);
        }
        Ok(contents)
    }

    /// These contents after something happened to each of `touched`, and perhaps to the index.
    pub fn updated(
        &self,
        repo: Option<Arc<Repo>>,
        listing: &Listing,
        touched: &BTreeSet<RelPath>,
        index_changed: bool,
    ) -> Result<Self> {
        let index = if index_changed {
            Arc::new(Index::read(repo.as_deref())?)
        } else {
            self.index.clone()
        };
        let mut stale = touched.clone();
        let tracked = touched.iter().filter_map(|path| index.entry_on_disk(path));
        stale.extend(tracked.map(|entry| index.path(entry)));
        if index_changed {
            stale.extend(staged::changed_entries(&self.index.state, &index.state));
            stale.extend(
                self.overlay
                    .iter()
                    .filter(|(_, overlay)| !matches!(overlay, Overlay::Untracked(_)))
                    .map(|(path, _)| path.clone()),
            );
        }
        stale.extend(
            touched
                .iter()
                .filter(|path| matches!(path.name(), b".gitignore" | b".gitattributes" | b".git"))
                .map(RelPath::folder),
        );
        let mut next = Self { root: self.root.clone(), repo, index, overlay: self.overlay.clone() };
        let is_covered = |path: &RelPath| path.folders().any(|folder| stale.contains(folder));
        next.overlay.retain(|path, _| !stale.contains(path) && !is_covered(path));
        for path in stale.iter().filter(|path| !is_covered(path)) {
            next.examine(path, listing);
        }
        Ok(next)
    }

    pub fn index(&self) -> &Index {
        &self.index
    }

    /// The id that git gives the content of `path` as it is on disk, or None if there is no such file.
    pub fn id(&self, path: &RelPath) -> Option<Id> {
        match self.overlay.get(path) {
            None => self.index.entry(path).map(|entry| entry.id),
            Some(Overlay::Deleted) => None,
            Some(Overlay::Modified(id)) => Some(*id),
            Some(Overlay::Untracked(id) | Overlay::Resized(id)) => {
                *id.get_or_init(|| id_on_disk(&self.root, self.repo.as_deref(), path, None))
            }
        }
    }

    /// The size of a file on disk, where git's index is known to have it right.
    pub fn known_size(&self, file: &RelPath) -> Option<u64> {
        let entry = self.index.entry(file).filter(|_| !self.overlay.contains_key(file))?;
        let is_known = entry.stat.size != 0 && !entry.flags.contains(Flags::SKIP_WORKTREE);
        is_known.then_some(entry.stat.size.into())
    }

    /// Whether git would store the file as one that can be run.
    pub fn is_executable(&self, path: &RelPath) -> bool {
        if self.index.heeds_modes && self.overlay.contains_key(path) {
            let file = Metadata::from_path_no_follow(&path.on_disk(&self.root));
            return file.is_ok_and(|file| is_executable(&file));
        }
        self.index.entry(path).is_some_and(|entry| entry.mode == Mode::FILE_EXECUTABLE)
    }

    /// Leaves out the edits that git has been told to overlook, which no commit would take.
    pub(crate) fn drop_hidden_edits(&self, differences: &mut Vec<Difference>) {
        differences.retain_mut(|difference| {
            let hiding = Flags::SKIP_WORKTREE | Flags::ASSUME_VALID;
            let entry = self.index.entry(&difference.path);
            if let Some(entry) = entry.filter(|entry| entry.flags.intersects(hiding)) {
                difference.new = Some(entry.id);
            }
            difference.old != difference.new
        });
    }

    /// What the current change makes of a file that was `old`: what is on disk, or else what is staged.
    pub(crate) fn id_in_change(&self, path: &RelPath, old: Option<BlobId>) -> Option<BlobId> {
        let staged = self.index.entry(path).map(|entry| entry.id);
        let ids = [self.id(path), staged].into_iter().flatten();
        ids.map(|id| BlobId::new(id.as_bytes())).find(|id| Some(*id) != old).or(old)
    }

    /// Every file that has an [`id`](Self::id). Unlike a listing, it has the tracked files that are
    /// ignored or outside a sparse checkout. One in conflict comes more than once.
    pub fn files(&self) -> impl Iterator<Item = RelPath> {
        let untracked = self.overlay.iter().filter(|it| matches!(it.1, Overlay::Untracked(_)));
        self.tracked_below(&RelPath::root()).chain(untracked.map(|(path, _)| path.clone()))
    }

    /// Whether it is one of [`Self::files`].
    pub fn has(&self, file: &RelPath) -> bool {
        match self.overlay.get(file) {
            Some(overlay) => !matches!(overlay, Overlay::Deleted),
            None => self.index.entry(file).is_some_and(|entry| !entry.mode.is_sparse()),
        }
    }

    /// The only files in which the two can differ, if that is known without going through all.
    pub fn may_differ_from(&self, other: &Self) -> Option<BTreeSet<RelPath>> {
        let overlaid = || self.overlay.keys().chain(other.overlay.keys()).cloned().collect();
        Arc::ptr_eq(&self.index, &other.index).then(overlaid)
    }

    /// Those of [`Self::files`] that git tracks below a folder, in order of path.
    pub fn tracked_below<'c>(
        &'c self,
        folder: &RelPath,
    ) -> impl Iterator<Item = RelPath> + use<'c> {
        let tracked = self.index.below(folder).iter().filter(|entry| !entry.mode.is_sparse());
        let tracked = tracked.map(|entry| self.index.path(entry));
        tracked.filter(|path| !matches!(self.overlay.get(path), Some(Overlay::Deleted)))
    }

    /// How the files on disk, or else what is staged, differ from `tree`. Untracked files are left
    /// unread, under a null id, unless they could be where a deleted file went.
    pub(crate) fn differences_from(
        &self,
        reader: &mut Reader,
        tree: Option<Id>,
    ) -> Result<Vec<Difference>> {
        let mut found = staged::differences(reader, tree, &self.index.state)?;
        for path in self.overlay.keys() {
            let staged = self.index.entry(path).map(|entry| entry.id);
            found.entry(path.clone()).or_insert((staged, staged));
        }
        let is_gone = |path, new: &Option<Id>| {
            self.overlay
                .get(path)
                .map_or(new.is_none(), |overlay| matches!(overlay, Overlay::Deleted))
        };
        let any_gone = found.iter().any(|(path, (old, new))| old.is_some() && is_gone(path, new));
        let unread = Some(Id::null(self.index.state.object_hash()));
        let difference = |(path, &(old, staged)): (&RelPath, &(Option<Id>, Option<Id>))| {
            let on_disk = match self.overlay.get(path) {
                Some(Overlay::Untracked(_))
                    if old.is_none() && (!any_gone || self.is_large(path)) =>
                {
                    unread
                }
                Some(Overlay::Resized(_)) if old == staged => unread,
                Some(_) => self.id(path),
                None => staged,
            };
            let new = if on_disk == old && old.is_some() { staged.or(old) } else { on_disk };
            (old != new).then(|| Difference { path: path.clone(), old, new })
        };
        Ok(found.iter().filter_map(difference).collect())
    }

    fn is_large(&self, path: &RelPath) -> bool {
        path.on_disk(&self.root).symlink_metadata().is_ok_and(|file| file.len() > SIZE_LIMIT)
    }

    /// Compares what is at or below `path` with the index.
    fn examine(&mut self, path: &RelPath, listing: &Listing) {
        let entries =
            self.index.below(path).par_iter().with_min_len(256).chain(self.index.entry(path));
        let mut found: Vec<_> = entries.filter_map(|entry| self.compare(entry)).collect();
        for file in listing.files_below(path) {
            if self.index.entry_on_disk(&file.path).is_none() {
                found.push((file.path.clone(), Overlay::Untracked(Arc::default())));
            }
            // What a link leads to is not what the folder in its place once held.
            let replaced = if file.is_link { self.index.below(&file.path) } else { &[] };
            found.extend(replaced.iter().map(|entry| (self.index.path(entry), Overlay::Deleted)));
        }
        self.overlay.extend(found);
    }

    fn compare(&self, entry: &Entry) -> Option<(RelPath, Overlay)> {
        if entry.mode == Mode::COMMIT || entry.mode.is_sparse() {
            return None;
        }
        let name = entry.path(&self.index.state);
        let file = Metadata::from_path_no_follow(&self.root.join(name.to_path_lossy()));
        // As in git, a file in a folder that cannot be entered has not changed.
        if file.as_ref().is_err_and(|error| error.kind() == ErrorKind::PermissionDenied) {
            return None;
        }
        // A sparse checkout keeps it off the disk.
        if entry.flags.contains(Flags::SKIP_WORKTREE) && file.is_err() {
            return None;
        }
        let is_remoded = self.index.heeds_modes
            && file
                .as_ref()
                .is_ok_and(|it| is_executable(it) != (entry.mode == Mode::FILE_EXECUTABLE));
        let stat = file.ok().and_then(|file| Stat::from_fs(&file).ok());
        if !is_remoded && stat.is_some_and(|stat| self.index.is_untouched(entry, stat)) {
            return None;
        }
        let path = RelPath::new(name);
        // git records a size of 0 where it does not trust the one that it saw.
        let is_resized = stat.is_some_and(|stat| ![0, stat.size].contains(&entry.stat.size));
        if is_resized && self.is_large(&path) {
            return Some((path, Overlay::Resized(Arc::default())));
        }
        match id_on_disk(&self.root, self.repo.as_deref(), &path, Some(entry.id)) {
            Some(id) if id == entry.id && !is_remoded => None,
            Some(id) => Some((path, Overlay::Modified(id))),
            None => Some((path, Overlay::Deleted)),
        }
    }
}

fn is_executable(file: &Metadata) -> bool {
    !file.is_symlink() && !file.is_dir() && file.is_executable()
}
