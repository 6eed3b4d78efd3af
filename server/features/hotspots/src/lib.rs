//! Hotspots: the source files where work and fixes pile up.
//!
//! Other features start from [`hotspots`], and ask it about a file with [`Ranking::of`].

mod briefing;
mod chapter;
mod commands;
mod concerns;
mod diagnostics;
mod metric;
mod part;
mod review;
mod rules;
mod view;

pub use part::hotspots;
pub use rules::{Partner, RankedFile, Ranking, is_fix, recent};
use tornado_base::{Diagnostic, Finding, RelPath, Result};
use tornado_workspace::metric::Gauge;
use tornado_workspace::{
    Chapter, Concern, Condition, Entry, Feature, Reply, Review, Section, Settings, Snapshot, Topic,
};

pub struct HotspotsFeature;

impl Feature for HotspotsFeature {
    fn title(&self) -> &'static str {
        "Hotspots"
    }

    fn commands(&self) -> &'static [Entry] {
        const { &[Entry::of::<commands::Show>(), Entry::of::<commands::Accept>()] }
    }

    fn command_groups(&self) -> &'static [(&'static str, &'static str)] {
        &[("hotspot", "Accept a hotspot that you will not split")]
    }

    fn settings(&self) -> Option<Settings> {
        Some(Settings::at::<rules::Config>("hotspots"))
    }

    fn diagnostics(&self) -> &'static [&'static Diagnostic] {
        diagnostics::ALL
    }

    fn findings(&self, snapshot: &Snapshot) -> Result<Vec<Finding>> {
        // History can be ranked even where the work tree cannot be read.
        if snapshot.current_edits().is_ok() { review::findings(snapshot) } else { Ok(Vec::new()) }
    }

    fn conditions(&self) -> &'static [Condition] {
        review::CONDITIONS
    }

    fn review(&self, review: &mut Review, snapshot: &Snapshot) -> Result<()> {
        review::add(review, snapshot)
    }

    fn section(&self, snapshot: &Snapshot) -> Result<Option<Section>> {
        if snapshot.repo().is_err() {
            return Ok(None);
        }
        Ok(Some(view::section(&*hotspots(snapshot)?)))
    }

    fn briefing(&self, snapshot: &Snapshot, files: &[RelPath]) -> Result<Vec<Topic>> {
        Ok(vec![briefing::topic(snapshot, files)?])
    }

    fn concerns(&self, snapshot: &Snapshot) -> Result<Vec<Concern>> {
        Ok(concerns::of(&*hotspots(snapshot)?))
    }

    fn chapter(&self) -> Option<Chapter> {
        Some(chapter::CHAPTER)
    }

    fn gauges(&self) -> &'static [Gauge] {
        metric::GAUGES
    }

    fn backtest(&self, snapshot: &Snapshot, at: Option<&str>) -> Result<Option<Box<dyn Reply>>> {
        Ok(Some(Box::new(view::Replayed { hotspots: part::replay(snapshot, at)? })))
    }
}
