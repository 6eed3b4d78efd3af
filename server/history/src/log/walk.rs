//! The orders in which commits are visited.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};
use tornado_base::{Error, Grain, HistoryEnd, RelPath, Result};

use super::import::Imports;
use super::mainline;
use crate::Id;
use crate::commit::Commit;
use crate::objects::{Objects, Reader};

/// A commit that is a change, with the parent that it is compared with and that parent's tree.
/// Last comes the folder that its files have since been imported into, or the root.
pub(super) type Visit<'v> = dyn FnMut(&Commit, Option<(Id, Id)>, RelPath) + 'v;

pub(super) struct Walk<'w> {
    pub objects: &'w Objects<'w>,
    pub grain: Grain,
    pub limit: usize,
    /// The branch to stay on where a merge put it second. None keeps to first parents, as git does.
    pub mainline: Option<&'w str>,
    pub finds_imports: bool,
}

impl Walk<'_> {
    /// Newest first from `start`. At the change grain, it ends early before a commit that `is_known`.
    pub fn run(
        &self,
        reader: &mut Reader,
        start: Id,
        is_known: &dyn Fn(Id) -> bool,
        visit: &mut Visit,
    ) -> Result<HistoryEnd> {
        match self.grain {
            Grain::Change => self.steps(reader, start, is_known, visit),
            Grain::Commit => self.commits(reader, start, visit),
        }
    }

    fn steps(
        &self,
        reader: &mut Reader,
        start: Id,
        is_known: &dyn Fn(Id) -> bool,
        visit: &mut Visit,
    ) -> Result<HistoryEnd> {
        let mut seen = self.objects.rewrites.may_loop().then(FxHashSet::default);
        let mut commit = reader.commit(start)?;
        for _ in 0..self.limit {
            if is_known(commit.id) {
                break;
            }
            if seen.as_mut().is_some_and(|seen| !seen.insert(commit.id)) {
                return Err(Error::new(format!("commit {} is its own ancestor", commit.id))
                    .next("Remove the graft or the replace reference that makes it so"));
            }
            let side = match self.mainline {
                Some(branch) if mainline::is_second_parent(reader, &commit, branch)? => 1,
                _ => 0,
            };
            let Some(&parent) = commit.parents.get(side) else {
                visit(&commit, None, RelPath::root());
                return Ok(if commit.is_cut { HistoryEnd::Shallow } else { HistoryEnd::Root });
            };
            let parent = reader.commit(parent)?;
            visit(&commit, Some((parent.id, parent.tree)), RelPath::root());
            commit = parent;
        }
        Ok(HistoryEnd::Limit)
    }

    fn commits(&self, reader: &mut Reader, start: Id, visit: &mut Visit) -> Result<HistoryEnd> {
        let mut ancestors = Ancestors::of(reader, start)?;
        let mut imports = self.finds_imports.then(Imports::default);
        let (mut left, mut end) = (self.limit, HistoryEnd::Root);
        while left > 0 {
            let Some(commit) = ancestors.next(reader)? else { return Ok(end) };
            if commit.is_cut {
                end = HistoryEnd::Shallow;
            }
            let folder = match &mut imports {
                Some(imports) => imports.folder_of(reader, &commit)?,
                None => Some(RelPath::root()),
            };
            if let Some(folder) = folder.filter(|_| commit.parents.len() < 2) {
                let parent = commit.parents.first().map(|id| (*id, ancestors.trees[id]));
                visit(&commit, parent, folder);
                left -= 1;
            }
        }
        Ok(if ancestors.newest_time().is_some() { HistoryEnd::Limit } else { end })
    }
}

/// A commit and all before it, in `git log`'s order: by time, and by discovery where that ties.
pub(crate) struct Ancestors {
    order: BinaryHeap<(i64, Reverse<usize>)>,
    waiting: FxHashMap<usize, Commit>,
    /// The tree of every commit met so far.
    trees: FxHashMap<Id, Id>,
}

impl Ancestors {
    pub fn of(reader: &mut Reader, start: Id) -> Result<Self> {
        let mut ancestors = Self {
            order: BinaryHeap::new(),
            waiting: FxHashMap::default(),
            trees: FxHashMap::default(),
        };
        ancestors.meet(reader, start)?;
        Ok(ancestors)
    }

    /// Whether `commit` is among them, looking no further back than its time.
    pub fn include(&mut self, reader: &mut Reader, commit: &Commit) -> Result<bool> {
        while !self.trees.contains_key(&commit.id) {
            if self.newest_time().is_none_or(|time| time < commit.time) {
                return Ok(false);
            }
            self.next(reader)?;
        }
        Ok(true)
    }

    fn newest_time(&self) -> Option<i64> {
        self.order.peek().map(|&(time, _)| time)
    }

    fn next(&mut self, reader: &mut Reader) -> Result<Option<Commit>> {
        let commit = self.order.pop().and_then(|(_, Reverse(number))| self.waiting.remove(&number));
        for &parent in commit.iter().flat_map(|commit| &commit.parents) {
            self.meet(reader, parent)?;
        }
        Ok(commit)
    }

    /// Adds a commit, and so all before it.
    pub fn meet(&mut self, reader: &mut Reader, id: Id) -> Result<()> {
        if !self.trees.contains_key(&id) {
            let (commit, number) = (reader.commit(id)?, self.trees.len());
            self.trees.insert(id, commit.tree);
            self.order.push((commit.time, Reverse(number)));
            self.waiting.insert(number, commit);
        }
        Ok(())
    }
}
