//! How the trend analysis looks.

mod answer;
mod backtest;
mod chart;
mod checks;
mod findings;
mod lens;
mod partners;
mod report;
mod scan;
mod section;
pub(crate) mod words;

pub use answer::Answer;
pub use backtest::BacktestReport;
pub use findings::{ALARM, MISSING_PARTNER, SETTLED, WIDE_CHANGE};
pub use partners::PartnerList;
pub use report::TrendReport;
pub use scan::ScanReport;
use tornado_base::{Finding, Result};
use tornado_workspace::Snapshot;

use crate::{Document, Lens, Section, Switch, View};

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

    fn diagnostic_switches(&self) -> &'static [Switch] {
        &[
            Switch { name: ALARM, about: "Changes are getting wider" },
            Switch { name: SETTLED, about: "An alarm that was handed on ended with no repair" },
            Switch {
                name: WIDE_CHANGE,
                about: "The current change is wider than nearly all before it",
            },
            Switch {
                name: MISSING_PARTNER,
                about: "A file that usually changes with this one has not",
            },
        ]
    }

    fn findings(&self, snapshot: &Snapshot) -> Result<Vec<Finding>> {
        Ok(findings::of(&*snapshot.trend()?))
    }

    fn section(&self, snapshot: &Snapshot) -> Result<Option<Section>> {
        Ok(Some(section::of(
            &*snapshot.trend()?,
            snapshot.current().map(|current| current.width()),
        )))
    }

    fn lenses(&self, snapshot: &Snapshot, document: &Document) -> Vec<Lens> {
        document.path.iter().filter_map(|path| lens::of(snapshot, path)).collect()
    }
}
