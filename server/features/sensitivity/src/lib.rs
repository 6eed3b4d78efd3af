//! Sensitivity: which of a model's assumptions moves its answer.

mod chapter;
mod commands;
mod diagnostics;
mod part;
pub mod rules;
mod view;
mod workbook;

use tornado_base::{Diagnostic, Finding, Result};
use tornado_workspace::{
    Chapter, Document, Entry, Feature, Lens, LensRank, Section, Snapshot, Switch,
};

pub struct SensitivityFeature;

impl Feature for SensitivityFeature {
    fn title(&self) -> &'static str {
        "Sensitivity"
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
        view::findings(snapshot)
    }

    fn section(&self, snapshot: &Snapshot) -> Result<Option<Section>> {
        view::section(snapshot)
    }

    fn lens_rank(&self) -> LensRank {
        LensRank::Own
    }

    fn lenses(&self, snapshot: &Snapshot, document: &Document) -> Vec<Lens> {
        view::lenses(snapshot, document)
    }

    fn typed_findings(&self, snapshot: &Snapshot, document: &Document) -> Option<Vec<Finding>> {
        view::typed_findings(snapshot, document)
    }

    fn chapter(&self) -> Option<Chapter> {
        Some(chapter::CHAPTER)
    }
}
