//! Goals: an objective to move, and walls that must hold.

mod briefing;
mod chapter;
pub mod commands;
mod diagnostics;
mod gate;
pub mod part;
pub mod rules;
pub mod store;
mod view;

use jiff::Timestamp;
use tornado_base::{Diagnostic, Finding, RelPath, Result};
use tornado_workspace::{
    Chapter, Condition, Document, Entry, Feature, Lens, LensRank, Section, Since, Snapshot, Switch,
    Topic,
};

pub struct OkrFeature;

impl Feature for OkrFeature {
    fn title(&self) -> &'static str {
        "Goal"
    }

    fn commands(&self) -> &'static [Entry] {
        commands::COMMANDS
    }

    fn command_groups(&self) -> &'static [(&'static str, &'static str)] {
        commands::GROUPS
    }

    fn lens_switches(&self) -> &'static [Switch] {
        view::LENSES
    }

    fn diagnostics(&self) -> &'static [&'static Diagnostic] {
        diagnostics::ALL
    }

    fn findings(&self, snapshot: &Snapshot) -> Result<Vec<Finding>> {
        view::findings::all(snapshot)
    }

    fn section(&self, snapshot: &Snapshot) -> Result<Option<Section>> {
        view::section(snapshot)
    }

    fn expires(&self, snapshot: &Snapshot) -> Option<Timestamp> {
        part::goals(snapshot).ok()?.0.iter().filter_map(rules::GoalStatus::expires).min()
    }

    fn lens_rank(&self) -> LensRank {
        LensRank::Own
    }

    fn lenses(&self, snapshot: &Snapshot, document: &Document) -> Vec<Lens> {
        Vec::from_iter(view::draft::lens(snapshot, document))
    }

    fn typed_findings(&self, _: &Snapshot, document: &Document) -> Option<Vec<Finding>> {
        view::draft::findings(document)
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
}
