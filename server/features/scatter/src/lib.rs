//! Scattered decisions: files into which new names keep being threaded together.
//!
//! Other features start from [`scatter`], and read its [`Decision`]s.

mod briefing;
mod chapter;
mod commands;
mod decision;
pub mod diagnostics;
mod metric;
mod part;
mod review;
mod rules;
mod view;

pub use decision::{Decision, Instance, Place, Scatter, Standing};
pub use part::{replayed_changes, scatter, scatter_at};
pub use rules::Form;
use tornado_base::{Diagnostic, Finding, RelPath, Result};
use tornado_workspace::metric::Gauge;
use tornado_workspace::{
    Chapter, Concern, Document, Entry, Feature, Lens, Reply, Review, Section, Settings, Snapshot,
    Switch, Topic,
};

pub struct ScatterFeature;

impl Feature for ScatterFeature {
    fn title(&self) -> &'static str {
        "Scatter"
    }

    fn commands(&self) -> &'static [Entry] {
        const { &[Entry::of::<commands::Show>(), Entry::of::<commands::Accept>()] }
    }

    fn command_groups(&self) -> &'static [(&'static str, &'static str)] {
        &[("decision", "Accept a scattered decision that has to stay as it is")]
    }

    fn settings(&self) -> Option<Settings> {
        Some(Settings::at::<rules::Config>("scatter"))
    }

    fn lens_switches(&self) -> &'static [Switch] {
        view::LENSES
    }

    fn diagnostics(&self) -> &'static [&'static Diagnostic] {
        diagnostics::ALL
    }

    fn findings(&self, snapshot: &Snapshot) -> Result<Vec<Finding>> {
        if snapshot.repo().is_err() {
            return Ok(Vec::new());
        }
        Ok(view::findings(&*scatter(snapshot)?))
    }

    fn section(&self, snapshot: &Snapshot) -> Result<Option<Section>> {
        if snapshot.repo().is_err() {
            return Ok(None);
        }
        Ok(view::section(&*scatter(snapshot)?))
    }

    fn concerns(&self, snapshot: &Snapshot) -> Result<Vec<Concern>> {
        Ok(view::concerns::of(&*scatter(snapshot)?))
    }

    fn lenses(&self, snapshot: &Snapshot, document: &Document) -> Vec<Lens> {
        let lens = |path| view::lens(&*scatter(snapshot).ok()?, path);
        Vec::from_iter(document.path.as_ref().and_then(lens))
    }

    fn review(&self, review: &mut Review, snapshot: &Snapshot) -> Result<()> {
        review::add(review, snapshot)
    }

    fn briefing(&self, snapshot: &Snapshot, files: &[RelPath]) -> Result<Vec<Topic>> {
        Ok(vec![briefing::topic(snapshot, files)?])
    }

    fn chapter(&self) -> Option<Chapter> {
        Some(chapter::CHAPTER)
    }

    fn gauges(&self) -> &'static [Gauge] {
        metric::GAUGES
    }

    fn backtest(&self, snapshot: &Snapshot, at: Option<&str>) -> Result<Option<Box<dyn Reply>>> {
        Ok(Some(Box::new(part::replay(snapshot, at)?)))
    }
}
