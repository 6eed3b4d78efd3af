//! A file as it is now: on disk or, for a look at the next commit, in git's index.

use std::io;
use std::sync::Arc;

use gix::index::entry::{Flags, Mode, Stage};
use tornado_base::kind::MARKER_WINDOW;
use tornado_base::{Context, Error, RelPath, Result, store};

use super::Index;
use super::index::stat_on_disk;
use crate::Repo;

impl Repo {
    /// The same repository, with what is staged in the place of the files on disk.
    pub fn into_staged(mut self) -> Result<Self> {
        let mut index = Index::read(Some(&self))?;
        let entries = index.state.entries();
        if let Some(entry) = entries.iter().find(|entry| entry.stage() != Stage::Unconflicted) {
            return Err(Error::new(format!(
                "{} has a conflict, so nothing can be committed",
                index.path(entry)
            ))
            .next("Resolve it, and stage it with git add"));
        }
        // `git add --intent-to-add` stages a name, which no commit gets.
        index.state.remove_entries(|_, _, entry| entry.flags.contains(Flags::INTENT_TO_ADD));
        self.staged = Some(Arc::new(index));
        Ok(self)
    }

    /// Whether [`Self::file_now`] reads the disk: it is neither bare nor staged.
    pub fn reads_disk(&self) -> bool {
        !self.is_bare() && self.staged.is_none()
    }

    /// A file's content on disk, in the index or, for a bare repository, in HEAD. None if it is not there.
    pub fn file_now(&self, path: &RelPath, limit: u64) -> Result<Option<Vec<u8>>> {
        if self.reads_disk() {
            return store::read(&path.on_disk(self.root()), limit);
        }
        let doing = format_args!("cannot read git's copy of {path}");
        let copy = match &self.staged {
            Some(index) => match index.entry(path) {
                // A link is followed, as it is on disk.
                Some(entry) if entry.mode == Mode::SYMLINK => {
                    return store::read(&path.on_disk(self.root()), limit);
                }
                Some(entry) => Some(self.local().find_blob(entry.id).context(doing)?.take_data()),
                None => None,
            },
            None => match self.head()?.commit {
                Some(head) => self.with_blobs(|blobs| blobs.at(head, path))?,
                None => None,
            },
        };
        if copy.as_ref().is_some_and(|copy| copy.len() as u64 > limit) {
            return Err(store::over(limit)).context(doing);
        }
        Ok(copy)
    }

    /// As much of a regular file's start as can hold a generated marker.
    pub fn head_now(&self, path: &RelPath) -> io::Result<Vec<u8>> {
        let file = path.on_disk(self.root());
        if let Some(index) = &self.staged {
            let is_file = |mode| mode == Mode::FILE || mode == Mode::FILE_EXECUTABLE;
            let entry = index.entry(path).filter(|entry| is_file(entry.mode));
            let entry = entry.ok_or(io::ErrorKind::NotFound)?;
            // The disk is far quicker, where it has the same.
            if !stat_on_disk(&file).is_ok_and(|stat| index.is_untouched(entry, stat)) {
                let mut head =
                    self.local().find_blob(entry.id).map_err(io::Error::other)?.take_data();
                head.truncate(MARKER_WINDOW);
                return Ok(head);
            }
        }
        // A link could lead out of the repository, and a pipe would never answer.
        if !file.symlink_metadata()?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        store::read_head(&file)
    }
}
