//! Which clusters are being made: those that the current change or the last few created or grew.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use tornado_base::{History, HistoryEnd, RelPath, Result};
use tornado_workspace::{Id, Snapshot};

use crate::rules::Cluster;

const RECENT_CHANGES: usize = 20;
/// A first commit of more files than this brings in a project that was made earlier.
const LARGEST_START: usize = 100;

pub(super) struct Recent<'s> {
    snapshot: &'s Snapshot,
    landed: Arc<History>,
    /// The commit before the recent changes. None if the whole project is recent.
    before: Option<Id>,
    /// When the first of them landed.
    since: i64,
    touched: FxHashSet<RelPath>,
    /// What was in and below each folder before, once asked for.
    earlier_files: BTreeMap<RelPath, FxHashSet<RelPath>>,
}

impl<'s> Recent<'s> {
    pub fn read(snapshot: &'s Snapshot) -> Result<Self> {
        let (history, landed) = (snapshot.history()?, snapshot.landed()?);
        let mut older = history.changes.len().saturating_sub(RECENT_CHANGES);
        if let Some(first) = history.changes.first().filter(|_| older == 0) {
            let (repo, root) = (snapshot.repo()?, RelPath::root());
            let is_start = history.end == HistoryEnd::Root
                && repo.files_at(repo.resolve(&first.id)?, &root)?.len() <= LARGEST_START;
            older = usize::from(!is_start);
        }
        let before = history.changes[..older].last();
        let before = before.map(|change| snapshot.repo()?.resolve(&change.id)).transpose()?;
        let recent = landed.changes.get(older..).unwrap_or_default();
        let files = recent.iter().flat_map(|change| change.files.iter().chain(&change.uncounted));
        Ok(Self {
            snapshot,
            before,
            since: recent.first().map_or(i64::MAX, |change| change.time),
            touched: files.map(|&file| landed.file(file).path.clone()).collect(),
            earlier_files: BTreeMap::new(),
            landed,
        })
    }

    /// A member that was only renamed is not new, nor is one whose whole folder moved.
    pub fn new_members(&mut self, cluster: &Cluster) -> Result<usize> {
        let Some(before) = self.before else { return Ok(cluster.members.len()) };
        let touched = || cluster.members.iter().filter(|member| self.touched.contains(*member));
        if touched().next().is_none() {
            return Ok(0);
        }
        if !self.earlier_files.contains_key(&cluster.folder) {
            let files = self.snapshot.repo()?.files_at(before, &cluster.folder)?;
            let files = files.into_iter().map(|(path, _)| path).collect();
            self.earlier_files.insert(cluster.folder.clone(), files);
        }
        let then = &self.earlier_files[&cluster.folder];
        if then.is_empty() {
            let files = touched().filter_map(|member| self.landed.find(member));
            let created = files.filter_map(|file| self.landed.file(file).created);
            return Ok(created.filter(|time| *time >= self.since).count());
        }
        let listing = self.snapshot.listing()?;
        let has_left = |file: &&RelPath| {
            !listing.contains(file)
                && file.folder() == cluster.folder
                && cluster.could_hold(file.name())
        };
        let came = touched().filter(|member| !then.contains(*member)).count();
        Ok(if came == 0 { 0 } else { came.saturating_sub(then.iter().filter(has_left).count()) })
    }
}
