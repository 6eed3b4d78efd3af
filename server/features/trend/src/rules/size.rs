//! How many lines a change adds and removes, beside the changes before it.

use tornado_base::{Edits, FileEdit, Unread};

use crate::rules::current::{COMPARED, NEARLY_ALL};
use crate::rules::rule::FEWEST_CHANGES;
use crate::rules::stats::{median, quantile};

/// However small the other changes are, so few lines are never worth a remark.
const ALWAYS_SMALL: u32 = 100;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    pub added: u32,
    pub removed: u32,
    /// The files whose lines could not be counted.
    pub unread: usize,
}

impl Size {
    pub fn of<'e>(edits: impl IntoIterator<Item = &'e FileEdit>) -> Self {
        let mut size = Self::default();
        for edit in edits {
            match edit {
                Ok(edit) => {
                    size.added = size.added.saturating_add(edit.added);
                    size.removed = size.removed.saturating_add(edit.removed);
                }
                Err(_) => size.unread += 1,
            }
        }
        size
    }

    pub fn lines(self) -> u32 {
        self.added.saturating_add(self.removed)
    }
}

/// The lines of each of the newest changes.
pub struct Usual(Vec<u32>);

impl Usual {
    /// None with too few whose contents this clone has.
    pub fn of(edits: &Edits) -> Option<Self> {
        let measured = edits.moments().rev().filter(|&at| edits.history.changes[at].is_measured());
        let read = measured.take(COMPARED).map(|moment| &edits.by_moment[&moment]);
        let whole = read.filter(|edits| !edits.contains(&Err(Unread::Absent)));
        let lines: Vec<_> = whole.map(|edits| Size::of(edits).lines()).collect();
        (lines.len() >= FEWEST_CHANGES).then_some(Self(lines))
    }

    pub fn lines(&self) -> u32 {
        median(&self.0)
    }

    /// For a size above nearly all of them: how many are smaller, and how many there are.
    pub fn rank_if_large(&self, size: Size) -> Option<(usize, usize)> {
        let is_large = size.lines() > quantile(&self.0, NEARLY_ALL).max(ALWAYS_SMALL);
        let smaller = self.0.iter().filter(|&&lines| lines < size.lines()).count();
        is_large.then_some((smaller, self.0.len()))
    }
}
