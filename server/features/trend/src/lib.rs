//! Files per change: whether changes are getting wider, and why.

mod chapter;
mod commands;
pub mod diagnostics;
mod gate;
mod metric;
pub mod part;
mod review;
pub mod rules;
pub mod view;

use tornado_base::{Diagnostic, Finding, RelPath, Result};
use tornado_workspace::metric::Gauge;
use tornado_workspace::{
    Chapter, Concern, Condition, Document, Entry, Feature, Lens, LensRank, Reply, Review, Section,
    Settings, Since, Snapshot, Switch,
};

pub struct TrendFeature;

impl Feature for TrendFeature {
    fn title(&self) -> &'static str {
        "Files per change"
    }

    fn commands(&self) -> &'static [Entry] {
        commands::COMMANDS
    }

    fn command_groups(&self) -> &'static [(&'static str, &'static str)] {
        commands::GROUPS
    }

    fn settings(&self) -> Option<Settings> {
        Some(Settings::at::<rules::config::Config>("trend"))
    }

    fn lens_switches(&self) -> &'static [Switch] {
        view::LENSES
    }

    fn diagnostics(&self) -> &'static [&'static Diagnostic] {
        diagnostics::ALL
    }

    fn findings(&self, snapshot: &Snapshot) -> Result<Vec<Finding>> {
        view::findings(snapshot)
    }

    fn section(&self, snapshot: &Snapshot) -> Result<Option<Section>> {
        view::section(snapshot)
    }

    fn concerns(&self, snapshot: &Snapshot) -> Result<Vec<Concern>> {
        Ok(view::concerns::of(&*part::trend(snapshot)?))
    }

    fn lens_rank(&self) -> LensRank {
        LensRank::Figure
    }

    fn lenses(&self, snapshot: &Snapshot, document: &Document) -> Vec<Lens> {
        view::lenses(snapshot, document)
    }

    fn conditions(&self) -> &'static [Condition] {
        gate::CONDITIONS
    }

    fn review(&self, review: &mut Review, snapshot: &Snapshot) -> Result<()> {
        review::add(review, snapshot)
    }

    fn compare(&self, since: &mut Since, snapshot: &Snapshot, path: &RelPath) -> Result<()> {
        view::since::compare(since, snapshot, path)
    }

    fn chapter(&self) -> Option<Chapter> {
        Some(chapter::CHAPTER)
    }

    fn gauges(&self) -> &'static [Gauge] {
        metric::GAUGES
    }

    fn backtest(&self, snapshot: &Snapshot, at: Option<&str>) -> Result<Option<Box<dyn Reply>>> {
        Ok(Some(Box::new(view::backtest::replay(snapshot, at)?)))
    }
}
