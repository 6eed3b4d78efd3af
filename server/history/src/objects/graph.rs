//! Merge bases and ranges: gix's searches, over commits as this repository rewrites them.

use std::cell::RefCell;
use std::io::Write;

use gix::objs::{Data, Find, Kind};
use gix::oid;
use gix::traverse::commit::Simple;
use gix::traverse::commit::simple::Sorting;
use tornado_base::{Error, Result};

use super::Reader;
use crate::Id;

impl Reader<'_> {
    /// Of `one` and a merge of `others`. None if they share no commit.
    pub fn merge_base(&mut self, one: Id, others: &[Id]) -> Result<Option<Id>> {
        let mut graph = gix::revwalk::Graph::new(Outlines(RefCell::new(self)), None);
        let bases = gix::revision::plumbing::merge_base(one, others, &mut graph);
        let bases = bases.map_err(|error| failed("find a merge base", &error))?;
        Ok(bases.map(|bases| *bases.first()))
    }

    /// The newest commits that `heads` have and `base` lacks, newest first.
    pub fn commits_since(&mut self, heads: &[Id], base: Id, limit: usize) -> Result<Vec<Id>> {
        let mut list = || {
            let walk = Simple::new(heads.iter().copied(), Outlines(RefCell::new(self)));
            let walk = walk.sorting(Sorting::ByCommitTime(Default::default()))?.hide([base])?;
            walk.take(limit).map(|commit| Ok(commit?.id)).collect::<gix::Result<_>>()
        };
        list().map_err(|error| failed("list a branch's commits", &error))
    }
}

fn failed(to: &str, error: &gix::Error) -> Error {
    Error::new(format!("cannot {to}: {}", error.probable_cause()))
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
