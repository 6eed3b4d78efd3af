//! The trend analysis's inputs and its part of a snapshot.

use std::sync::Arc;

use tornado_base::Result;
use tornado_trend::Timeline;

use crate::{Part, Snapshot};

/// History up to the base, under the names that files have on disk.
pub struct Trend {
    pub timeline: Timeline,
    pub typical_file: Option<u32>,
}

impl Snapshot {
    pub fn trend(&self) -> Result<Arc<Trend>> {
        self.get()
    }
}

impl Part for Trend {
    fn compute(snapshot: &Snapshot, _: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let history = snapshot.history()?;
        // A bare repository has a history and no current change.
        let timeline = match snapshot.current() {
            Ok(current) => Timeline::until(current.landed.clone(), history.changes.len()),
            Err(_) => Timeline::new(history),
        };
        Ok(Arc::new(Self { typical_file: timeline.typical_file(), timeline }))
    }
}
