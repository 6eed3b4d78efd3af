//! The files that changes took from their paths, and where each went.

use tornado_base::{Movement, Result};

use crate::objects::Objects;
use crate::renames::{Edit, Edits};
use crate::{Branch, Contents, Id, Log, Repo, current};

impl Repo {
    /// From a commit to the files on disk, as one change. None if there is no such commit.
    pub fn movement_since(&self, revision: &str, contents: &Contents) -> Result<Option<Movement>> {
        let Some(commit) = self.find_commit(revision)? else { return Ok(None) };
        let objects = Objects::open(self)?;
        let mut disk = current::Disk { repo: self, contents, reader: objects.reader() };
        Ok(Some(movement(None, i64::MAX, &disk.edits_since(Some(commit), &Default::default())?)))
    }
}

impl Branch {
    /// For each of its commits, and then each change of `log`: newest first.
    pub fn movements(&self, log: &Log) -> Vec<Movement> {
        let steps = self.commits.iter().chain(&log.steps.newest_first);
        steps.map(|step| movement(step.id, step.time, &step.edits)).collect()
    }
}

fn movement(id: Option<Id>, time: i64, edits: &Edits) -> Movement {
    let (mut left, mut added) = (Vec::new(), Vec::new());
    for touch in &edits.touches {
        match &touch.edit {
            Edit::Renamed { from, .. } => left.push((from.clone(), Some(touch.path.clone()))),
            Edit::Deleted => left.push((touch.path.clone(), None)),
            Edit::Added => added.push(touch.path.clone()),
            Edit::Modified => {}
        }
    }
    Movement { id: id.map(|id| id.to_string()), time, left, added }
}
