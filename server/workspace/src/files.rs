//! The parts of a snapshot that come from the files on disk.

use std::sync::Arc;

use tornado_base::Result;
use tornado_history::{Contents, Listing};

use crate::{Events, Part, Snapshot};

impl Snapshot {
    /// The files that git does not ignore, folder by folder.
    pub fn listing(&self) -> Result<Arc<Listing>> {
        self.get()
    }

    /// The id of what each file holds.
    pub fn contents(&self) -> Result<Arc<Contents>> {
        self.get()
    }
}

impl Part for Listing {
    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let (root, events) = (snapshot.root(), snapshot.events());
        match earlier.filter(|_| !events.is_everything()) {
            Some(earlier) if events.paths.is_empty() => Ok(earlier),
            Some(earlier) => earlier.updated(root, &events.paths).map(Arc::new),
            None => Self::read(root, snapshot.repo().ok().as_deref()).map(Arc::new),
        }
    }

    fn is_touched(events: &Events) -> bool {
        !events.paths.is_empty()
    }
}

impl Part for Contents {
    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let (repo, listing, events) =
            (snapshot.repo().ok(), snapshot.listing()?, snapshot.events());
        match earlier.filter(|_| !events.is_everything()) {
            Some(earlier) => earlier.updated(repo, &listing, &events.paths, events.git),
            None => Self::read(snapshot.root(), repo, &listing),
        }
        .map(Arc::new)
    }

    fn is_touched(events: &Events) -> bool {
        events.git || !events.paths.is_empty()
    }
}
