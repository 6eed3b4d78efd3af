//! Clusters: the modules that flat folders hide.

mod chapter;
mod commands;
mod diagnostics;
mod gate;
pub mod part;
mod review;
pub mod rules;
mod view;

use tornado_base::{Diagnostic, Finding, RelPath, Result};
use tornado_workspace::metric::{Builtin, Gauge};
use tornado_workspace::{
    Chapter, Command, Concern, Condition, Entry, Feature, Review, Section, Settings, Since,
    Snapshot,
};

pub struct TopologyFeature;

impl Feature for TopologyFeature {
    fn title(&self) -> &'static str {
        "Clusters"
    }

    fn commands(&self) -> &'static [Entry] {
        commands::COMMANDS
    }

    fn command_groups(&self) -> &'static [(&'static str, &'static str)] {
        commands::GROUPS
    }

    fn settings(&self) -> Option<Settings> {
        Some(Settings::at::<rules::Config>("topology"))
    }

    fn misfit_settings(&self, snapshot: &Snapshot, text: &str) -> Vec<Finding> {
        part::missing_roots(snapshot, text)
    }

    fn rule_files(&self) -> &'static [&'static str] {
        &[rules::Descriptors::SCOPE, rules::Descriptors::IGNORE]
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
        view::concerns::of(snapshot)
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
        const CLUSTERS: Gauge = Gauge::new(Builtin::Clusters, part::count_clusters);
        &[Gauge { repair: Some(commands::moving::Move::WORDS), ..CLUSTERS }]
    }
}
