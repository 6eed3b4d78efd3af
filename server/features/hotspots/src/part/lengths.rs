//! How many lines some versions of files have.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tornado_base::{BlobId, Result, Unread};
use tornado_workspace::Snapshot;

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Lengths(FxHashMap<BlobId, Result<u32, Unread>>);

impl Lengths {
    /// Those of `wanted` alone. Only what is new, or was absent, is read.
    pub fn updated(
        &self,
        snapshot: &Snapshot,
        wanted: impl Iterator<Item = BlobId>,
    ) -> Result<Self> {
        let (mut lengths, mut unread) = (FxHashMap::default(), Vec::new());
        for id in wanted {
            let known = self.of(id);
            if lengths.insert(id, known).is_none() && known == Err(Unread::Absent) {
                unread.push(id);
            }
        }
        lengths.extend(
            snapshot.repo()?.in_batches(&unread, |blobs, &id| Some((id, blobs.lines(id))))?,
        );
        Ok(Self(lengths))
    }

    pub fn of(&self, id: BlobId) -> Result<u32, Unread> {
        self.0.get(&id).copied().unwrap_or(Err(Unread::Absent))
    }
}
