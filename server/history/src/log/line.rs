//! A branch's own first-parent commits, and whether they show work landing on it.

use rustc_hash::FxHashSet;
use tornado_base::Result;

use super::walk::Ancestors;
use super::{mainline, subject};
use crate::Id;
use crate::commit::Commit;
use crate::objects::Reader;

/// Only a graft that loops makes a longer one.
const LENGTH_LIMIT: usize = 100_000;
/// No topic takes in this many pull requests.
pub(crate) const ESTABLISHED: usize = 10;

pub(crate) struct Line {
    /// Newest first.
    pub commits: Vec<Commit>,
    /// For each of them, whether it is a merged topic or a squashed pull request.
    pub is_landing: Vec<bool>,
    /// The landed commits that it merged in.
    pub caught_up_with: Vec<Id>,
    /// The commit that it grew from. None if it has a first commit of its own.
    pub fork: Option<Commit>,
}

impl Line {
    /// From `tip` back to the first commit that is among `landed`.
    pub fn since(reader: &mut Reader, tip: Commit, landed: &mut Ancestors) -> Result<Self> {
        let (mut commits, mut next) = (Vec::new(), Some(tip));
        while let Some(commit) = next.as_ref().filter(|_| commits.len() < LENGTH_LIMIT) {
            if landed.include(reader, commit)? {
                break;
            }
            let parent = commit.parents.first().map(|id| reader.commit(*id)).transpose()?;
            commits.extend(std::mem::replace(&mut next, parent));
        }
        let (mut requests, mut caught_up_with) = (FxHashSet::default(), Vec::new());
        let mut is_landing = vec![false; commits.len()];
        for (commit, is_landing) in commits.iter().zip(&mut is_landing).rev() {
            let merged = commit.parents.get(1).map(|id| reader.commit(*id)).transpose()?;
            match merged {
                Some(merged) if landed.include(reader, &merged)? => caught_up_with.push(merged.id),
                Some(_) => *is_landing = landing_mark(commit).is_some(),
                // A topic's commits may all name its issue.
                None => *is_landing = landing_mark(commit).is_some_and(|it| requests.insert(it)),
            }
        }
        Ok(Self { commits, is_landing, caught_up_with, fork: next })
    }

    pub fn landings(&self) -> usize {
        count(&self.is_landing)
    }

    /// Whether it is several landings and nothing else, as a merge queue is.
    pub fn is_only_landings(&self) -> bool {
        self.commits.len() > 1 && self.landings() == self.commits.len()
    }

    pub fn takes_in_work(&self) -> bool {
        takes_in_work(&self.is_landing)
    }
}

pub(crate) fn count(is_landing: &[bool]) -> usize {
    is_landing.iter().filter(|&&it| it).count()
}

/// Whether commits like these make a branch that work lands on, and not a topic.
pub(crate) fn takes_in_work(is_landing: &[bool]) -> bool {
    match count(is_landing) {
        0 | 1 => false,
        2 => is_landing.len() == 2,
        landings => landings >= ESTABLISHED || 4 * landings >= is_landing.len(),
    }
}

/// Some if the commit alone looks like a landing, with a squashed pull request's number.
pub(crate) fn landing_mark(commit: &Commit) -> Option<String> {
    let headline = commit.message().next().unwrap_or_default();
    if commit.parents.len() > 1 {
        return (!mainline::is_pull(&headline)).then(String::new);
    }
    let number = &headline[subject::without_request_number(&headline).len()..];
    (!number.is_empty()).then(|| number.into())
}
