//! What a merge brings in: one topic, another project, or a branch that work had been landing on.
//!
//! The last is a release from `develop`, or the mainline itself where someone merged it the wrong
//! way round. It stands for all the changes that landed there.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use tornado_base::{FileKind, MergeStyle, Result, SetAside};

use super::line::Line;
use super::walk::Ancestors;
use super::{Step, glance, import, mainline};
use crate::Id;
use crate::commit::Commit;
use crate::objects::Reader;

/// A merge of fewer files misleads nobody, and is not worth reading the commits behind it,
/// unless it is a release.
const FEWEST_FILES: usize = 5;
/// How many steps before a merge show whether the mainline takes in work of its own.
const HABIT: usize = 10;
const NESTING_LIMIT: usize = 16;

/// A commit, with the reason to set it aside where only the graph shows one.
type Part = (Id, Option<SetAside>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Side {
    Topic,
    Import,
    /// Newest first.
    Changes(Vec<Part>),
    /// More of the branch that the merge before took in: either a release, or a topic's sequel.
    Resumed(Vec<Part>),
}

/// What is known of a merged branch before its commits are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Prior {
    Unknown,
    /// Merged now and then into a mainline that takes in its own work, which it mostly repeats.
    Maintenance,
    LongLived,
}

impl Prior {
    /// None for a step that is not worth looking into. The `older` ones are newest first.
    pub fn of(step: &Step, older: &[Arc<Step>]) -> Option<Self> {
        let touches = &step.edits.touches;
        if step.looks_like == Some(SetAside::SyncMerge) {
            let own = older.iter().take(HABIT).filter(|it| it.looks_like.is_none()).count();
            let prior = if 2 * own > HABIT { Self::Maintenance } else { Self::LongLived };
            touches.iter().any(|it| FileKind::of(&it.path).counts()).then_some(prior)
        } else {
            let is_wide = step.style == MergeStyle::Merge && touches.len() >= FEWEST_FILES;
            is_wide.then_some(Self::Unknown)
        }
    }
}

impl Side {
    /// `mainline` holds the mainline's commits, as far as they have been read.
    pub fn of(
        reader: &mut Reader,
        step: &Step,
        prior: Prior,
        mainline: &FxHashSet<Id>,
    ) -> Result<Self> {
        let (Some(id), Some(before)) = (step.id, step.parent) else { return Ok(Self::Topic) };
        let merge = reader.commit(id)?;
        let &[first, second] = &merge.parents[..] else { return Ok(Self::Topic) };
        let tip = reader.commit(if before == first { second } else { first })?;
        if tip.tree != merge.tree && step.edits.touches.len() < FEWEST_FILES {
            return Ok(Self::Topic);
        }
        if tip.tree != merge.tree && glance::is_another_project(reader, step, &tip, mainline)? {
            return Ok(Self::Import);
        }
        // A mainline that only takes releases has nothing of its own to add to them.
        let last_release = match tip.tree == merge.tree {
            true => Some(reader.commit(before)?).filter(|it| it.parents.len() > 1),
            false => None,
        };
        let last_release = last_release.filter(|it| it.time <= tip.time);
        let may_be_a_topic = match prior {
            Prior::Unknown => true,
            Prior::Maintenance => tip.tree != merge.tree,
            Prior::LongLived => false,
        };
        if may_be_a_topic
            && glance::is_plainly_a_topic(reader, step, &tip, last_release.as_ref(), mainline)?
        {
            return Ok(Self::Topic);
        }
        if import::place(reader, &merge)?.is_some() {
            return Ok(Self::Import);
        }
        let mut landed = Ancestors::of(reader, before)?;
        let line = Line::since(reader, tip, &mut landed)?;
        if line.fork.is_none() {
            return Ok(if is_import(&merge, &line) { Self::Import } else { Self::Topic });
        }
        let side = match last_release {
            _ if prior != Prior::Unknown || line.takes_in_work() => Self::Changes,
            Some(last) if resumes(reader, &line, &last)? => Self::Resumed,
            _ => return Ok(Self::Topic),
        };
        let mut changes = Vec::new();
        unfold(reader, line, &mut landed, 0, &mut changes)?;
        changes.reverse();
        Ok(if changes.is_empty() { Self::Topic } else { side(changes) })
    }
}

/// Another project has a first commit of its own, and is added to what was there.
fn is_import(merge: &Commit, line: &Line) -> bool {
    line.fork.is_none()
        && line.commits.last().is_some_and(|oldest| !oldest.is_cut)
        && line.commits[0].tree != merge.tree
}

/// Whether `line` carries on the branch that `last` merged. A stacked topic also grows from the one
/// under it, but was mostly written before that one landed.
fn resumes(reader: &mut Reader, line: &Line, last: &Commit) -> Result<bool> {
    let (Some(fork), &[mainline, merged]) = (&line.fork, &last.parents[..]) else {
        return Ok(false);
    };
    let later = line.commits.iter().filter(|commit| commit.time >= last.time).count();
    Ok(2 * later > line.commits.len()
        && reader.commit(merged)?.tree == last.tree
        && Ancestors::of(reader, merged)?.include(reader, fork)?
        && !Ancestors::of(reader, mainline)?.include(reader, fork)?)
}

/// Adds the line's changes, oldest first. Its merges of what had landed already are none.
fn unfold(
    reader: &mut Reader,
    line: Line,
    landed: &mut Ancestors,
    depth: usize,
    changes: &mut Vec<Part>,
) -> Result<()> {
    let own: FxHashSet<_> = line.commits.iter().map(|commit| commit.id).collect();
    for commit in line.commits.iter().rev() {
        match commit.parents[..] {
            [first, second] if depth < NESTING_LIMIT => {
                let tip = reader.commit(second)?;
                let inner = Line::since(reader, tip, landed)?;
                let is_sync = commit.message().next().is_some_and(|it| mainline::is_sync(&it));
                let is_many = is_sync
                    || inner.commits.is_empty()
                    || inner.takes_in_work()
                    || repeats_landed_work(reader, &inner, first, &own)?;
                if is_import(commit, &inner)
                    || (is_many && import::place(reader, commit)?.is_some())
                {
                    changes.push((commit.id, Some(SetAside::Import)));
                } else if is_many {
                    unfold(reader, inner, landed, depth + 1, changes)?;
                } else {
                    changes.push((commit.id, None));
                }
            }
            _ => changes.push((commit.id, None)),
        }
        landed.meet(reader, commit.id)?;
    }
    Ok(())
}

/// Whether a topic grew from, or caught up with, landed work that `target` lacks. Its merge would
/// then count that work again. `own` are commits that are known to be no such work.
fn repeats_landed_work(
    reader: &mut Reader,
    topic: &Line,
    target: Id,
    own: &FxHashSet<Id>,
) -> Result<bool> {
    for &id in topic.caught_up_with.iter().chain(topic.fork.as_ref().map(|fork| &fork.id)) {
        if !own.contains(&id) {
            let commit = reader.commit(id)?;
            if !Ancestors::of(reader, target)?.include(reader, &commit)? {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
