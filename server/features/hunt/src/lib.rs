//! The hazard hunt: whether an area has been searched for bugs long enough, and where to look next.

mod briefing;
mod chapter;
mod commands;
mod diagnostics;
mod gate;
pub mod ledger;
mod metric;
pub mod part;
pub mod rules;
mod view;

use tornado_base::{Diagnostic, Finding, RelPath, Result};
use tornado_workspace::metric::Gauge;
use tornado_workspace::{
    Chapter, Condition, Document, Entry, Feature, Lens, LensRank, Section, Settings, Since,
    Snapshot, Switch, Topic,
};

pub struct HuntFeature;

impl Feature for HuntFeature {
    fn title(&self) -> &'static str {
        "Hazard areas"
    }

    fn commands(&self) -> &'static [Entry] {
        commands::COMMANDS
    }

    fn command_groups(&self) -> &'static [(&'static str, &'static str)] {
        commands::GROUPS
    }

    fn settings(&self) -> Option<Settings> {
        Some(Settings::at::<rules::HuntConfig>("hunt"))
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

    fn counted_in_summary(&self) -> Option<&'static Diagnostic> {
        Some(diagnostics::OPEN_FIND)
    }

    fn lens_rank(&self) -> LensRank {
        LensRank::Figure
    }

    fn lenses(&self, snapshot: &Snapshot, document: &Document) -> Vec<Lens> {
        view::lenses(snapshot, document)
    }

    fn moved_findings(&self, snapshot: &Snapshot, document: &Document) -> Vec<Finding> {
        view::as_typed(snapshot, document)
    }

    fn conditions(&self) -> &'static [Condition] {
        gate::CONDITIONS
    }

    fn compare(&self, since: &mut Since, snapshot: &Snapshot, path: &RelPath) -> Result<()> {
        view::since::compare(since, snapshot, path)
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
}
