//! The contents of many files, with the packs opened once.

use gix::objs::Kind;
use tornado_base::{RelPath, Result};

use super::{Objects, Reader};
use crate::{Id, Repo, tree};

pub struct Blobs<'o>(pub(crate) Reader<'o>);

impl Repo {
    /// Lends `read` a reader. Opening one is the dear part, so ask it for a whole batch.
    pub fn with_blobs<T>(&self, read: impl FnOnce(&mut Blobs) -> Result<T>) -> Result<T> {
        read(&mut Blobs(Objects::open(self)?.reader()))
    }
}

impl Blobs<'_> {
    /// A file's content in a commit, or None if it was not there.
    pub fn at(&mut self, commit: Id, path: &RelPath) -> Result<Option<Vec<u8>>> {
        let root = self.0.commit(commit)?.tree;
        match tree::find(&mut self.0, root, path)? {
            Some((id, false)) => Ok(Some(self.0.read(&id, Kind::Blob)?.to_vec())),
            _ => Ok(None),
        }
    }
}
