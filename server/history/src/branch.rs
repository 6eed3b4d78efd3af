//! What HEAD and the mainline have each committed since the base. None of it depends on the files
//! on disk, so it outlasts any number of saves.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use tornado_base::{RelPath, Result};

use crate::log::Step;
use crate::objects::Objects;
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
    pub(crate) is_merging: bool,
    since_on_mainline: Vec<Difference>,
}

impl Branch {
    pub fn read(repo: &Repo, head: &Head, base: Option<&Base>) -> Result<Self> {
        let Some(base) = base else { return Ok(Self::default()) };
        let is_merging = !head.merging.is_empty();
        let head = head.commit.filter(|_| base.on_branch);
        let tips: BTreeSet<_> = base.tips.iter().filter(|tip| **tip != base.commit).collect();
        if head.is_none() && tips.is_empty() {
            return Ok(Self { base: Some(base.commit), ..Self::default() });
        }
        let objects = Objects::open(repo)?;
        let mut reader = objects.reader();
        let commits = head.map(|head| Steps::of_branch(&mut reader, head, base.commit));
        let commits = commits.transpose()?.unwrap_or_default();
        let mut since_on_mainline = Vec::new();
        for &tip in tips {
            let (old, new) = (reader.commit(base.commit)?.tree, reader.commit(tip)?.tree);
            since_on_mainline.append(&mut tree::differences(&mut reader, Some(old), new)?);
        }
        Ok(Self { base: Some(base.commit), head, commits, is_merging, since_on_mainline })
    }

    /// A branch that was squashed, or whose fix was picked, still differs from its old base.
    pub(crate) fn already_on_mainline(&self, contents: &Contents) -> FxHashSet<&RelPath> {
        let changed = self.since_on_mainline.iter();
        changed.filter(|it| it.new == contents.id(&it.path)).map(|it| &it.path).collect()
    }
}
