//! What HEAD and the mainline have each committed since the base. None of it depends on the files
//! on disk, so it outlasts any number of saves.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use tornado_base::{RelPath, Result};

use crate::commit::Commit;
use crate::log::line::Line;
use crate::log::walk::Ancestors;
use crate::log::{Step, read_step};
use crate::objects::{Objects, Reader};
use crate::queue::Queue;
use crate::tree::{self, Difference};
use crate::{Base, Contents, Head, Id, Repo, Steps};

#[derive(Default, PartialEq, Eq)]
pub struct Branch {
    /// None before the first commit.
    pub(crate) base: Option<Id>,
    /// None unless it has commits of its own.
    pub(crate) head: Option<Id>,
    /// Newest first, less its merges.
    pub(crate) commits: Vec<Arc<Step>>,
    /// Newest first, where it is a merge queue: nothing but pull requests as they will land.
    pub(crate) queued: Vec<Arc<Step>>,
    pub(crate) is_merging: bool,
    /// Where the mainline has got to, if it has moved on from the base.
    pub(crate) tips: Vec<Id>,
    since_on_mainline: Vec<Difference>,
}

impl Branch {
    pub fn read(repo: &Repo, head: &Head, base: Option<&Base>) -> Result<Self> {
        let Some(base) = base else { return Ok(Self::default()) };
        let tips: BTreeSet<_> =
            base.tips.iter().copied().filter(|tip| *tip != base.commit).collect();
        let mut branch = Self {
            base: Some(base.commit),
            head: head.commit.filter(|_| base.on_branch),
            is_merging: !head.merging.is_empty(),
            tips: tips.into_iter().collect(),
            ..Self::default()
        };
        if branch.head.is_none() && branch.tips.is_empty() {
            return Ok(branch);
        }
        let objects = Objects::open(repo)?;
        let mut reader = objects.reader();
        if base.on_branch {
            branch.commits = Steps::of_branch(&mut reader, &head.parents(), base.commit)?;
        }
        if let Some(tip) = branch.head.filter(|_| !branch.is_merging) {
            branch.queued = queued(repo, &mut reader, head, tip, base)?;
        }
        for &tip in &branch.tips {
            let (old, new) = (reader.commit(base.commit)?.tree, reader.commit(tip)?.tree);
            branch.since_on_mainline.append(&mut tree::differences(&mut reader, Some(old), new)?);
        }
        Ok(branch)
    }

    /// A branch that was squashed, or whose fix was picked, still differs from its old base.
    pub(crate) fn already_on_mainline(&self, contents: &Contents) -> FxHashSet<&RelPath> {
        let changed = self.since_on_mainline.iter();
        changed.filter(|it| it.new == contents.id(&it.path)).map(|it| &it.path).collect()
    }
}

fn queued(
    repo: &Repo,
    reader: &mut Reader,
    head: &Head,
    tip: Id,
    base: &Base,
) -> Result<Vec<Arc<Step>>> {
    let (tip, mut landed) = (reader.commit(tip)?, Ancestors::of(reader, base.commit)?);
    for &mainline in &base.tips {
        landed.meet(reader, mainline)?;
    }
    let line = Line::since(reader, tip, &mut landed)?;
    // GitHub's queue may rebase, which leaves no mark on the commits. It lands them as they are.
    let is_githubs = head.branch.as_deref().map(Queue::by_name) == Some(Queue::GitHubs);
    // A topic's commits may each name an issue, but it is their authors who commit them.
    let is_by_hand = |commit: &Commit| commit.parents.len() == 1 && commit.is_committed_by_author();
    let is_queue = is_githubs
        || (line.is_only_landings()
            && (!line.commits.iter().any(is_by_hand) || is_named_as_a_queue(repo, head)?));
    if !is_queue {
        return Ok(Vec::new());
    }
    line.commits.iter().map(|commit| read_step(reader, commit.id).map(Arc::new)).collect()
}

fn is_named_as_a_queue(repo: &Repo, head: &Head) -> Result<bool> {
    let is_queue = |branch: &str| Queue::by_name(branch) >= Queue::Perhaps;
    if let Some(branch) = &head.branch {
        return Ok(is_queue(branch));
    }
    let remote = repo.references_below("refs/remotes/")?;
    Ok(remote.iter().any(|it| Some(it.commit) == head.commit && is_queue(it.branch())))
}
