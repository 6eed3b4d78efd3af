//! Following a file or a folder through the changes that added, renamed and deleted files.

use std::collections::{BTreeMap, BTreeSet};

use tornado_base::{Movement, RelPath};

use crate::rules::moves::rebased;
use crate::rules::own_files::{base, covers};
use crate::rules::{Mention, Tree, own_files, tree};

/// A folder with more than this many files for each one that was moved in is another folder.
const GROWTH: usize = 4;

/// A change goes by its age, which is its place in the list.
pub struct Trail<'t> {
    newest_first: &'t [Movement],
    pub(super) tree: &'t Tree,
    /// Every path that a file has left, in order.
    left: Vec<RelPath>,
}

impl<'t> Trail<'t> {
    pub fn new(newest_first: &'t [Movement], tree: &'t Tree) -> Self {
        let left = newest_first.iter().flat_map(|change| &change.left);
        let left: BTreeSet<_> = left.map(|(old, _)| old.clone()).collect();
        Self { newest_first, tree, left: left.into_iter().collect() }
    }

    pub fn has_left(&self, path: &RelPath) -> bool {
        tree::below(&self.left, |file| file, path).next().is_some()
    }

    /// How many changes came after a record: by its commit, or if that is none of them, its time.
    pub(super) fn changes_after(&self, mention: &Mention) -> Option<usize> {
        let head = mention.head.as_deref().filter(|head| !head.is_empty())?;
        let is_head = |change: &Movement| change.id.as_ref().is_some_and(|id| id.starts_with(head));
        self.newest_first.iter().position(is_head).or_else(|| {
            let time = mention.time?;
            Some(self.newest_first.iter().take_while(|change| change.time > time).count())
        })
    }

    /// The files that were added after a record, newest first.
    pub fn added_after(&self, mention: &Mention) -> impl Iterator<Item = &'t RelPath> + use<'t> {
        let later = &self.newest_first[..self.changes_after(mention).unwrap_or(0)];
        later.iter().flat_map(|change| &change.added)
    }

    /// The ages of the changes that took the last files from `path`, newest first.
    pub(super) fn emptyings(&self, path: &RelPath) -> Vec<usize> {
        if !self.has_left(path) {
            return Vec::new();
        }
        let (mut files, mut ages) = (self.tree.below(path).collect::<BTreeSet<_>>(), Vec::new());
        for (age, change) in self.newest_first.iter().enumerate() {
            let renamed = change.left.iter().filter_map(|(_, new)| new.as_ref());
            for arrival in change.added.iter().chain(renamed) {
                files.remove(arrival);
            }
            let left: Vec<_> = change.left.iter().filter(|(old, _)| covers(path, old)).collect();
            let stayed = left.iter().filter_map(|it| it.1.as_ref()).any(|new| covers(path, new));
            if files.is_empty() && !left.is_empty() && !stayed {
                ages.push(age);
            }
            files.extend(left.iter().map(|(old, _)| old));
        }
        ages
    }

    /// Where `path` is now, which the change of this age emptied. It goes with most of its files.
    pub(super) fn destination(&self, path: &RelPath, age: usize) -> Option<RelPath> {
        let left = self.newest_first[age].left.iter().filter(|(old, _)| covers(path, old));
        let (left, from) = (left.collect::<Vec<_>>(), base(path));
        let mut arrivals: BTreeMap<RelPath, usize> = BTreeMap::new();
        for (old, new) in &left {
            let depth = old.folders().count() - from.folders().count();
            let Some(new) = new else { continue };
            if let Some(to) = [new.as_bytes()].into_iter().chain(new.folders()).nth(depth) {
                *arrivals.entry(RelPath::new(to)).or_default() += 1;
            }
        }
        let (to, arrived) = arrivals.into_iter().max_by_key(|(_, files)| *files)?;
        let to = if own_files::folder_of(path).is_some() { to.join(path.name()) } else { to };
        let kept = left.iter().filter(|(_, new)| new.is_some()).count();
        let is_split = 4 * arrived < 3 * kept || 2 * arrived < left.len();
        if is_split || self.tree.below(&to).count() > GROWTH * arrived {
            return None;
        }
        let next = self.emptyings(&to).into_iter().rfind(|&later| later < age);
        let onward = next.and_then(|later| self.destination(&to, later));
        onward.or_else(|| self.tree.has(&to).then_some(to))
    }

    /// Where a path that the project lacks has gone.
    pub(super) fn follow(&self, path: &RelPath) -> Option<RelPath> {
        let last = |path: &RelPath| self.destination(path, *self.emptyings(path).first()?);
        // A file that changed too much to be recognised still goes with its folder.
        last(path).or_else(|| {
            let mut gone = path.folders().map(RelPath::new).take_while(|it| !self.tree.has(it));
            let moved = gone.find_map(|folder| Some(rebased(path, &folder, &last(&folder)?)));
            moved.filter(|moved| self.tree.has(moved))
        })
    }

    /// Today's files that left `path` after a record, or with the last change that emptied it.
    pub(super) fn survivors(&self, mention: &Mention) -> BTreeSet<RelPath> {
        let emptied = self.emptyings(&mention.path).first().map_or(0, |age| age + 1);
        let later = self.changes_after(mention).unwrap_or(self.newest_first.len()).max(emptied);
        let mut files = BTreeSet::new();
        for change in self.newest_first[..later].iter().rev() {
            let mut arrived = Vec::new();
            for (old, new) in &change.left {
                if files.remove(old) || covers(&mention.path, old) {
                    arrived.extend(new);
                }
            }
            files.extend(arrived);
        }
        files.into_iter().filter(|file| self.tree.has_file(file)).cloned().collect()
    }
}
