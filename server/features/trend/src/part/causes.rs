//! Why wide changes are wide, read only once some rise needs explaining.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tornado_base::{BlobId, Edits, History, Result};
use tornado_workspace::{Part, Snapshot};

use crate::rules::Causes;

/// Those of the usual history.
#[derive(Serialize, Deserialize)]
struct Usual {
    causes: Arc<Causes>,
    history: u64,
}

impl Part for Usual {
    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let history = snapshot.history_fingerprint()?;
        let known = earlier.or_else(|| snapshot.recall());
        if let Some(known) = known.filter(|known| known.history == history) {
            return Ok(known);
        }
        let usual = Arc::new(Self { causes: from_edits(snapshot, &*snapshot.edits()?)?, history });
        snapshot.keep(&usual);
        Ok(usual)
    }
}

/// With the current change landed.
struct Landed(Arc<Causes>);

impl Part for Landed {
    fn compute(snapshot: &Snapshot, _: Option<Arc<Self>>) -> Result<Arc<Self>> {
        if Arc::ptr_eq(&snapshot.landed()?, &snapshot.history()?) {
            return Ok(Arc::new(Self(snapshot.get::<Usual>()?.causes.clone())));
        }
        Ok(Arc::new(Self(from_edits(snapshot, &*snapshot.landed_edits()?)?)))
    }
}

pub(crate) fn landed(snapshot: &Snapshot) -> Result<Arc<Causes>> {
    Ok(snapshot.get::<Landed>()?.0.clone())
}

pub(super) fn of_history(
    snapshot: &Snapshot,
    history: &Arc<History>,
) -> Result<(Arc<Causes>, Arc<Edits>)> {
    let edits = snapshot.edits_of(history)?;
    if snapshot.history().is_ok_and(|usual| Arc::ptr_eq(&usual, history)) {
        return Ok((snapshot.get::<Usual>()?.causes.clone(), edits));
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
