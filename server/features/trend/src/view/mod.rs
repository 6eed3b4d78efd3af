//! How the trend analysis looks.

mod answer;
pub mod backtest;
mod chart;
mod checks;
pub(crate) mod concerns;
mod findings;
mod left_out;
mod lens;
mod report;
mod scan;
mod section;
pub(crate) mod since;
mod usual;
pub mod words;

pub use answer::Answer;
pub use report::TrendReport;
pub use scan::ScanReport;
use tornado_base::{Finding, Result};
use tornado_workspace::{Document, Lens, Section, Snapshot, Switch};

use crate::part;

pub(crate) const LENSES: &[Switch] =
    &[Switch { name: lens::KIND, about: "How many files a change to this file usually touches" }];

pub(crate) fn findings(snapshot: &Snapshot) -> Result<Vec<Finding>> {
    Ok(findings::of(&*part::trend(snapshot)?))
}

pub(crate) fn section(snapshot: &Snapshot) -> Result<Option<Section>> {
    Ok(Some(section::of(
        &*part::trend(snapshot)?,
        snapshot.current().map(|current| current.width()),
    )))
}

pub(crate) fn lenses(snapshot: &Snapshot, document: &Document) -> Vec<Lens> {
    document.path.iter().filter_map(|path| lens::of(snapshot, path)).collect()
}
