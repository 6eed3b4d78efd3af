//! The contents of many files, with the packs opened once.

use gix::objs::Kind;
use rayon::prelude::*;
use tornado_base::{RelPath, Result, kind};

use super::{Objects, Reader};
use crate::{Id, Repo, tree};

pub struct Blobs<'o>(pub(crate) Reader<'o>);

impl Repo {
    /// Lends `read` a reader. Opening one is the dear part, so ask it for a whole batch.
    pub fn with_blobs<T>(&self, read: impl FnOnce(&mut Blobs) -> Result<T>) -> Result<T> {
        read(&mut Blobs(Objects::open(self)?.reader()))
    }

    /// What `read` makes of each item, in order, using every core.
    pub fn in_batches<I: Sync, O: Send>(
        &self,
        items: &[I],
        read: impl Fn(&mut Blobs, &I) -> Option<O> + Sync,
    ) -> Result<Vec<O>> {
        let batches = items.par_chunks(items.len().div_ceil(rayon::current_num_threads()).max(1));
        let batches = batches.map(|batch| {
            self.with_blobs(|blobs| {
                Ok(Vec::from_iter(batch.iter().filter_map(|it| read(blobs, it))))
            })
        });
        Ok(batches.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }
}

impl Blobs<'_> {
    /// Each saved answer in a commit, with its content.
    pub fn answers_at(&mut self, commit: Id) -> Result<Vec<(RelPath, Vec<u8>)>> {
        let answers = self.0.answers_at(commit)?.into_iter();
        answers.map(|(file, id)| Ok((file, self.0.read(&id, Kind::Blob)?.to_vec()))).collect()
    }

    /// A file's content in a commit, or None if it was not there.
    pub fn at(&mut self, commit: Id, path: &RelPath) -> Result<Option<Vec<u8>>> {
        let root = self.0.commit(commit)?.tree;
        match tree::find(&mut self.0, root, path)? {
            Some((id, false)) => Ok(Some(self.0.read(&id, Kind::Blob)?.to_vec())),
            _ => Ok(None),
        }
    }
}

impl Reader<'_> {
    pub(crate) fn answers_at(&mut self, commit: Id) -> Result<Vec<(RelPath, Id)>> {
        let (root, folder) = (self.commit(commit)?.tree, RelPath::new(kind::ANSWERS));
        let Some((id, true)) = tree::find(self, root, &folder)? else { return Ok(Vec::new()) };
        let tree = tree::Tree::read(self, Some(&id))?;
        let files = tree.entries()?.into_iter().filter(|entry| !entry.is_folder());
        let files = files.map(|entry| (folder.join(entry.name), entry.id.to_owned()));
        Ok(files.filter(|(file, _)| kind::is_answer(file)).collect())
    }
}
