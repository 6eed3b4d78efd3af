//! Hotspots: the source files where work and fixes pile up.
//!
//! Other features start from [`hotspots`], and ask it about a file with [`Ranking::of`].

mod command;
mod metric;
mod part;
mod rules;
mod view;

pub use part::hotspots;
pub use rules::{Partner, RankedFile, Ranking, is_fix, recent};
use tornado_base::Result;
use tornado_workspace::metric::Gauge;
use tornado_workspace::{Entry, Feature, Reply, Section, Snapshot};

pub struct HotspotsFeature;

impl Feature for HotspotsFeature {
    fn title(&self) -> &'static str {
        "Hotspots"
    }

    fn commands(&self) -> &'static [Entry] {
        const { &[Entry::of::<command::Show>()] }
    }

    fn section(&self, snapshot: &Snapshot) -> Result<Option<Section>> {
        if snapshot.repo().is_err() {
            return Ok(None);
        }
        Ok(Some(view::section(&*hotspots(snapshot)?)))
    }

    fn gauges(&self) -> &'static [Gauge] {
        metric::GAUGES
    }

    fn backtest(&self, snapshot: &Snapshot, at: Option<&str>) -> Result<Option<Box<dyn Reply>>> {
        Ok(Some(Box::new(view::Replayed { hotspots: part::replay(snapshot, at)? })))
    }
}
