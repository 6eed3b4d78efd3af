//! How many lines some versions of files have.

use rustc_hash::FxHashMap;
use tornado_base::{BlobId, Result, Unread};
use tornado_workspace::Snapshot;

#[derive(Default)]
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
            match self.of(id) {
                Err(Unread::Absent) => unread.push(id),
                known => _ = lengths.insert(id, known),
            }
        }
        if !unread.is_empty() {
            snapshot.repo()?.with_blobs(|blobs| {
                for id in unread {
                    lengths.entry(id).or_insert_with(|| blobs.lines(id));
                }
                Ok(())
            })?;
        }
        Ok(Self(lengths))
    }

    pub fn of(&self, id: BlobId) -> Result<u32, Unread> {
        self.0.get(&id).copied().unwrap_or(Err(Unread::Absent))
    }
}
