//! The files that changes took from their paths, and where each went.

use tornado_base::{RelPath, Result};

use crate::objects::Objects;
use crate::renames::{Edit, Edits};
use crate::{Branch, Contents, Log, Repo, current};

/// Each old path with its new one, or with None for a file that was deleted.
type Departures = Vec<(RelPath, Option<RelPath>)>;

impl Repo {
    /// From a commit to the files on disk, as one change.
    pub fn departures_since(&self, revision: &str, contents: &Contents) -> Result<Departures> {
        let Some(commit) = self.find_commit(revision)? else { return Ok(Vec::new()) };
        let objects = Objects::open(self)?;
        let mut disk = current::Disk { repo: self, contents, reader: objects.reader() };
        Ok(departures(&disk.edits_since(Some(commit), &Default::default())?))
    }
}

impl Branch {
    /// For each of its commits, and then each change of `log`, that has any: newest first.
    pub fn departures(&self, log: &Log) -> Vec<Departures> {
        let steps = self.commits.iter().chain(&log.steps.newest_first);
        steps.map(|step| departures(&step.edits)).filter(|files| !files.is_empty()).collect()
    }
}

fn departures(edits: &Edits) -> Departures {
    let departures = edits.touches.iter().filter_map(|touch| match &touch.edit {
        Edit::Renamed { from, .. } => Some((from.clone(), Some(touch.path.clone()))),
        Edit::Deleted => Some((touch.path.clone(), None)),
        Edit::Added | Edit::Modified => None,
    });
    departures.collect()
}
