//! The list of features, and what spans them.

pub mod annotations;
mod backtest;
mod changes;
mod check;
mod config;
mod context;
mod diagnostics;
mod init;
mod report;
mod schema;
mod setup;
mod status;
mod stop_hook;

use tornado_base::{Diagnostic, Finding, Result};
use tornado_workspace::command::Open;
use tornado_workspace::{Document, Entry, Feature, Features, Snapshot};

pub const FEATURES: Features = Features(&[
    &Project,
    &tornado_trend::TrendFeature,
    &tornado_partners::PartnersFeature,
    &tornado_scatter::ScatterFeature,
    &tornado_hotspots::HotspotsFeature,
    &tornado_topology::TopologyFeature,
    &tornado_hunt::HuntFeature,
    &tornado_okr::OkrFeature,
    &tornado_sensitivity::SensitivityFeature,
    &Tools,
]);

/// The commands that a user starts with, and the mistakes in `tornado.toml`.
struct Project;

impl Feature for Project {
    fn title(&self) -> &'static str {
        "Configuration"
    }

    fn commands(&self) -> &'static [Entry] {
        const {
            &[
                Entry::of::<status::ShowOverview>(),
                Entry::of::<check::Check>(),
                Entry::of::<context::ShowContext>(),
                Entry::of::<changes::Changes>(),
            ]
        }
    }

    fn diagnostics(&self) -> &'static [&'static Diagnostic] {
        tornado_workspace::config::diagnostics::ALL
    }

    fn findings(&self, snapshot: &Snapshot) -> Result<Vec<Finding>> {
        Ok(config::findings(snapshot))
    }

    fn typed_findings(&self, snapshot: &Snapshot, document: &Document) -> Option<Vec<Finding>> {
        config::typed_findings(snapshot, document)
    }
}

/// The commands that help lists last.
struct Tools;

impl Feature for Tools {
    fn title(&self) -> &'static str {
        "Tools"
    }

    fn commands(&self) -> &'static [Entry] {
        const {
            &[
                Entry::of::<backtest::Backtest>(),
                Entry::of::<report::Report>(),
                Entry::of::<setup::SetupHelix>(),
                Entry::of::<setup::SetupClaude>(),
                Entry::of::<setup::SetupCodex>(),
                Entry::of::<setup::SetupCursor>(),
                Entry::of::<stop_hook::StopHook>(),
                Entry::of::<init::Init>(),
                Entry::of::<schema::Schema>(),
                Entry::of::<Open>(),
            ]
        }
    }

    fn command_groups(&self) -> &'static [(&'static str, &'static str)] {
        setup::GROUPS
    }

    fn diagnostics(&self) -> &'static [&'static Diagnostic] {
        diagnostics::ALL
    }
}
