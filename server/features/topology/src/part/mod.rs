//! Hands the topology rules their folders and history, and keeps each folder's result until it changes.

mod census;
mod growth;
mod hidden;
pub(crate) mod moves;
mod past;
mod reading;
mod roots;
mod scope;
pub(crate) mod unmoved;

use std::sync::Arc;

pub(crate) use census::count_clusters;
pub use past::clusters_at;
use rayon::prelude::*;
pub(crate) use roots::missing_roots;
use tornado_base::{Cache, Error, RelPath, Result, cache};
use tornado_workspace::{Folder, LeftOut, Part, Snapshot};

use self::growth::Recent;
use self::reading::Reading;
use crate::rules::{
    Config, Entry, FolderScan, Inventory, Listing, Request, Scan, Scope, Unreadable, examine,
};

/// Every folder, examined.
pub struct Survey {
    pub scope: Arc<Scope>,
    /// In order of path.
    folders: Cache<RelPath, Examined>,
}

#[derive(Clone)]
struct Examined {
    folder: Arc<Folder>,
    scan: Arc<FolderScan>,
}

pub struct Clusters {
    pub scan: Scan,
    /// Why new clusters cannot be told from old ones, if history was asked for.
    pub no_history: Option<Error>,
}

/// The clusters of the configured scope.
pub fn clusters(snapshot: &Snapshot) -> Result<Arc<Clusters>> {
    snapshot.get()
}

/// Examines the folders as a command asks. Nothing is kept.
pub fn survey(snapshot: &Snapshot, request: &Request) -> Result<Survey> {
    Survey::take(snapshot, Arc::new(scope::read(snapshot, request)?), None)
}

impl Survey {
    fn take(snapshot: &Snapshot, scope: Arc<Scope>, earlier: Option<&Self>) -> Result<Self> {
        let (read_head, listing) = (snapshot.head_reader(), snapshot.listing()?);
        scope.check_roots(listing.folders().keys())?;
        let earlier = earlier.filter(|earlier| earlier.scope == scope);
        let (earlier, now) = (earlier.map(|earlier| &earlier.folders), listing.folders());
        let examined = |&path: &&RelPath| {
            tracing::trace!("looking for clusters in {path}");
            let scan = examine(&listed(path, &now[path]), &scope, &read_head);
            Examined { folder: now[path].clone(), scan: Arc::new(scan) }
        };
        let folders = cache::renew(
            earlier,
            now.keys().cloned(),
            |path, then| Arc::ptr_eq(&then.folder, &now[path]),
            |paths| Ok(paths.par_iter().map(examined).collect()),
        )?;
        Ok(Self { scope, folders })
    }

    /// How many source files' names were compared.
    pub fn examined(&self) -> usize {
        self.folders.values().map(|examined| examined.scan.examined).sum()
    }

    /// See [`FolderScan::open_the_rest`].
    pub fn open_the_rest(&mut self, snapshot: &Snapshot) {
        let head = snapshot.head_reader();
        self.folders.iter_mut().par_bridge().for_each(|(path, Examined { folder, scan })| {
            Arc::make_mut(scan).open_the_rest(&listed(path, folder), &self.scope, &head);
        });
    }

    /// The folders in which contents settle some cluster's level.
    fn to_read(&self) -> impl Iterator<Item = (&RelPath, &FolderScan)> {
        let scans = self.folders.iter().map(|(path, examined)| (path, &*examined.scan));
        scans.filter(|(_, scan)| scan.to_read().next().is_some())
    }

    /// From names and contents, without history.
    pub fn clusters(&self, snapshot: &Snapshot) -> Clusters {
        self.clusters_by(snapshot, || Reading::of(self, snapshot, None).map(Arc::new))
    }

    fn clusters_by(
        &self,
        snapshot: &Snapshot,
        read: impl Fn() -> Result<Arc<Reading>>,
    ) -> Clusters {
        let reading = self.to_read().next().map(|_| read());
        let graded = |(path, scan): (_, &FolderScan)| match &reading {
            Some(Ok(reading)) => (path, reading.graded(path)),
            _ => (path, Arc::new(scan.without_contenders())),
        };
        let graded: Cache<&RelPath, _> = self.to_read().map(graded).collect();
        let folders = self
            .folders
            .iter()
            .map(|(path, examined)| (path, &**graded.get(path).unwrap_or(&examined.scan)));
        let mut scan = Scan::of(folders, &self.scope, snapshot.config().of::<Config>());
        scan.unfinished = reading.and_then(Result::err);
        for (path, Examined { folder, .. }) in &self.folders {
            if let Some(problem) = folder.problem.as_ref().filter(|_| self.scope.reaches(path)) {
                scan.unreadable
                    .push(Unreadable { file: path.clone(), detail: problem.to_string() });
            }
        }
        let left_out = snapshot.get::<LeftOut>();
        let mut left_out = left_out.iter().flat_map(|it| &it.0).filter(|it| self.scope.reaches(it));
        if let Some(first) = left_out.next() {
            let more = left_out.count();
            let others = if more == 0 { "it is".into() } else { format!("it and {more} more are") };
            let detail = format!("{others} in git, but not checked out");
            scan.unreadable.push(Unreadable { file: first.clone(), detail });
        }
        Clusters { scan, no_history: None }
    }

    pub fn inventory(&self) -> Inventory {
        let mut inventory = Inventory::default();
        for (path, Examined { folder, scan }) in &self.folders {
            inventory.add(&listed(path, folder), scan, &self.scope);
        }
        inventory
    }
}

impl Clusters {
    /// Adds which clusters are being made. With no cluster, no history is read.
    #[must_use]
    pub fn with_history(mut self, snapshot: &Snapshot) -> Self {
        if !self.scan.detections.is_empty() {
            self.no_history = self.count_new_members(snapshot).err();
        }
        self
    }

    fn count_new_members(&mut self, snapshot: &Snapshot) -> Result<()> {
        let mut recent = Recent::read(snapshot)?;
        for found in &mut self.scan.detections {
            found.new_members = Some(recent.new_members(&found.cluster)?);
        }
        Ok(())
    }
}

impl Part for Survey {
    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        Self::take(snapshot, snapshot.get()?, earlier.as_deref()).map(Arc::new)
    }
}

impl Part for Clusters {
    fn compute(snapshot: &Snapshot, _: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let clusters = snapshot.get::<Survey>()?.clusters_by(snapshot, || snapshot.get());
        Ok(Arc::new(clusters.with_history(snapshot)))
    }
}

fn listed<'f>(path: &'f RelPath, folder: &'f Folder) -> Listing<'f> {
    let files = folder.files.iter();
    Listing {
        folder: path,
        files: files.map(|file| Entry { name: file.path.name(), is_link: file.is_link }).collect(),
        subfolders: folder.folders.iter().map(RelPath::name).collect(),
    }
}
