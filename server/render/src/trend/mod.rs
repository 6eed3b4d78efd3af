//! How the trend analysis looks.

mod chart;
mod lens;

use tornado_base::{Finding, Result};
use tornado_workspace::Snapshot;

use crate::{Document, Lens, Switch, View};

pub(crate) struct TrendView;

impl View for TrendView {
    fn title(&self) -> &'static str {
        "Files per change"
    }

    fn lens_switches(&self) -> &'static [Switch] {
        &[Switch {
            name: lens::KIND,
            about: "How many files a change to this file usually touches",
        }]
    }

    fn findings(&self, snapshot: &Snapshot) -> Result<Vec<Finding>> {
        snapshot.trend().map(|_| Vec::new())
    }

    fn lenses(&self, snapshot: &Snapshot, document: &Document) -> Vec<Lens> {
        document.path.iter().filter_map(|path| lens::of(snapshot, path)).collect()
    }
}
