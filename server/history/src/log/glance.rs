//! Cheap looks at a merged branch. Finding exactly which of its commits are new can take thousands
//! of reads, so that is kept for the few merges that these cannot settle.

use rustc_hash::FxHashSet;
use tornado_base::Result;

use super::{Step, line};
use crate::Id;
use crate::commit::Commit;
use crate::objects::Reader;
use crate::renames::Edit;
use crate::tree::{self, Tree};

/// A branch that work lands on has a landing among this many commits, or more behind a wide merge.
const PATIENCE: usize = 5;
const LENGTH_LIMIT: usize = 5000;

/// Whether the branch shows neither landings nor that it carries on from `last_release`.
pub(super) fn is_plainly_a_topic(
    reader: &mut Reader,
    merge: &Step,
    tip: &Commit,
    last_release: Option<&Commit>,
    mainline: &FxHashSet<Id>,
) -> Result<bool> {
    let (mut commit, mut marks, mut misses) = (tip.clone(), Vec::new(), 0);
    while marks.len() < LENGTH_LIMIT {
        if let Some(last) = last_release
            && was_released(reader, &commit, last)?
        {
            return Ok(false);
        }
        let Some(&parent) = commit.parents.first() else { return Ok(true) };
        let is_landing =
            line::landing_mark(&commit).is_some() && is_part_of(reader, &commit, merge)?;
        marks.push(is_landing);
        if mainline.contains(&parent) {
            return Ok(!line::takes_in_work(&marks));
        }
        if is_landing && line::count(&marks) > 1 {
            return Ok(false);
        }
        let is_since_release = last_release.is_some_and(|last| commit.time >= last.time);
        misses = if is_landing || is_since_release { 0 } else { misses + 1 };
        if misses >= PATIENCE.max(merge.edits.touches.len() / 4) {
            return Ok(true);
        }
        commit = reader.commit(parent)?;
    }
    Ok(false)
}

/// Whether `release` merged this commit, or a few more on top of it.
fn was_released(reader: &mut Reader, commit: &Commit, release: &Commit) -> Result<bool> {
    let mut next = release.parents.get(1).copied().filter(|_| commit.time <= release.time);
    for _ in 0..PATIENCE {
        let Some(id) = next.filter(|id| *id != commit.id) else { break };
        let later = reader.commit(id)?;
        next = later.parents.first().copied().filter(|_| later.time >= commit.time);
    }
    Ok(next == Some(commit.id))
}

/// Whether the merge changed most of the files that this commit did. If not, it had landed before.
fn is_part_of(reader: &mut Reader, commit: &Commit, merge: &Step) -> Result<bool> {
    let merged: FxHashSet<_> = merge.edits.touches.iter().map(|it| it.path.as_bytes()).collect();
    let before = reader.commit(commit.parents[0])?.tree;
    let (mut files, mut shared) = (0, 0);
    tree::diff(reader, Some(before), Some(commit.tree), &mut |path, _, _| {
        files += 1;
        shared += usize::from(merged.contains(path));
    })?;
    Ok(2 * shared > files)
}

/// Whether the merge adds nearly all the files that the branch has, and the branch never meets the
/// mainline.
pub(super) fn is_another_project(
    reader: &mut Reader,
    merge: &Step,
    tip: &Commit,
    mainline: &FxHashSet<Id>,
) -> Result<bool> {
    let added = merge.edits.touches.iter().filter(|touch| touch.edit == Edit::Added).count();
    if 2 * added <= merge.edits.touches.len()
        || !holds_at_most(reader, tip.tree, added + added / 2)?
    {
        return Ok(false);
    }
    let mut commit = tip.clone();
    for _ in 0..LENGTH_LIMIT {
        match commit.parents.first() {
            Some(parent) if mainline.contains(parent) => return Ok(false),
            Some(&parent) => commit = reader.commit(parent)?,
            None => break,
        }
    }
    Ok(!commit.is_cut)
}

fn holds_at_most(reader: &mut Reader, root: Id, limit: usize) -> Result<bool> {
    let (mut waiting, mut files) = (vec![root], 0);
    while let Some(id) = waiting.pop() {
        for entry in Tree::read(reader, Some(&id))?.entries()? {
            match entry.is_folder() {
                true => waiting.push(entry.id.to_owned()),
                false => files += 1,
            }
            // git keeps no empty folder.
            if files + waiting.len() > limit {
                return Ok(false);
            }
        }
    }
    Ok(true)
}
