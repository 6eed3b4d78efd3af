//! Merge bases: gix's search, over commits as this repository rewrites them.

use std::cell::RefCell;
use std::io::Write;

use gix::objs::{Data, Find, Kind};
use gix::oid;
use tornado_base::{Error, Result};

use super::Reader;
use crate::Id;

impl Reader<'_> {
    /// Of `one` and a merge of `others`. None if they share no commit.
    pub fn merge_base(&mut self, one: Id, others: &[Id]) -> Result<Option<Id>> {
        let mut graph = gix::revwalk::Graph::new(Outlines(RefCell::new(self)), None);
        let bases = gix::revision::plumbing::merge_base(one, others, &mut graph);
        let failed = |error: gix::Error| {
            Error::new(format!("cannot find a merge base: {}", error.probable_cause()))
        };
        Ok(bases.map_err(failed)?.map(|bases| *bases.first()))
    }
}

/// Hands gix each commit with only what the search needs, and with its grafted parents.
struct Outlines<'r, 'o>(RefCell<&'r mut Reader<'o>>);

impl Find for Outlines<'_, '_> {
    fn try_find<'b>(&self, id: &oid, outline: &'b mut Vec<u8>) -> gix::Result<Option<Data<'b>>> {
        let commit = self.0.borrow_mut().commit(id.to_owned()).map_err(gix::Error::from_error)?;
        outline.clear();
        _ = writeln!(outline, "tree {}", commit.tree);
        commit.parents.iter().for_each(|parent| _ = writeln!(outline, "parent {parent}"));
        _ = writeln!(outline, "author - <> 0 +0000\ncommitter - <> {} +0000\n", commit.time);
        Ok(Some(Data { kind: Kind::Commit, object_hash: id.kind(), data: outline }))
    }
}
