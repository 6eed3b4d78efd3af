//! Why wide changes are wide, read only once some rise needs explaining.

use std::sync::Arc;

use tornado_base::{BlobId, Edits, History, Result};
use tornado_workspace::{Part, Snapshot};

use crate::rules::Causes;

impl Part for Causes {
    fn compute(snapshot: &Snapshot, _: Option<Arc<Self>>) -> Result<Arc<Self>> {
        from_edits(snapshot, &*snapshot.edits()?)
    }
}

pub(super) fn of_history(
    snapshot: &Snapshot,
    history: &Arc<History>,
) -> Result<(Arc<Causes>, Arc<Edits>)> {
    let edits = snapshot.edits_of(history)?;
    if snapshot.history().is_ok_and(|usual| Arc::ptr_eq(&usual, history)) {
        return Ok((snapshot.get()?, edits));
    }
    Ok((from_edits(snapshot, &edits)?, edits))
}

pub(crate) fn from_edits(snapshot: &Snapshot, edits: &Edits) -> Result<Arc<Causes>> {
    snapshot.repo()?.with_blobs(|blobs| {
        Ok(Arc::new(Causes::of(edits, |blob: BlobId, name| {
            Some(name.find_in(blobs.text(blob).ok()?.as_ref())?.1)
        })))
    })
}
