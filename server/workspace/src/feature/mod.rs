//! What a feature is. Status, the gate, the report and every front end ask through this alone.

mod board;
mod briefing;
mod concern;
mod fix_first;
mod gate;
pub mod metric;
mod review;
mod since;
mod switched_off;
mod view;

pub use board::Board;
pub use briefing::{ToEdit, Topic, briefing_action};
pub use concern::{Concern, Urgency};
pub use fix_first::{FixFirst, Item};
pub use gate::{Condition, Gate, Unjudged};
use jiff::Timestamp;
pub use review::Review;
pub use since::Since;
use tornado_base::{Diagnostic, Finding, RelPath, Result};
pub use view::{Chapter, Document, Lens, LensRank, Row, Section, Switch};

use crate::{Entry, Reply, Settings, Snapshot};

/// One question that tornado answers. All but its title is optional.
///
/// The methods that take a [`Document`] answer requests, so they only look things up: in parts
/// that [`Self::findings`] or [`Self::section`] have asked for, which the worker has then computed.
pub trait Feature: Sync {
    /// The heading of its section.
    fn title(&self) -> &'static str;

    /// In the order that help lists them.
    fn commands(&self) -> &'static [Entry] {
        &[]
    }

    /// The words that only lead to further commands, and what each is about.
    fn command_groups(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    fn settings(&self) -> Option<Settings> {
        None
    }

    /// Its settings in this text of `tornado.toml` that read well, but do not fit the project.
    /// This runs on every keystroke in that file.
    fn misfit_settings(&self, _: &Snapshot, _text: &str) -> Vec<Finding> {
        Vec::new()
    }

    /// Files besides `tornado.toml` that bear on all its results, and are watched even if ignored.
    fn rule_files(&self) -> &'static [&'static str] {
        &[]
    }

    /// The kinds of lens that it shows.
    fn lens_switches(&self) -> &'static [Switch] {
        &[]
    }

    fn diagnostics(&self) -> &'static [&'static Diagnostic] {
        &[]
    }

    /// An error here or from [`Self::section`] shows as "unknown", with its cause.
    fn findings(&self, _: &Snapshot) -> Result<Vec<Finding>> {
        Ok(Vec::new())
    }

    /// Its part of `status`, of VS Code's side view and of the status line.
    fn section(&self, _: &Snapshot) -> Result<Option<Section>> {
        Ok(None)
    }

    /// A kind of finding that its section's summary counts, though no row stands for one.
    fn counted_in_summary(&self) -> Option<&'static Diagnostic> {
        None
    }

    /// What it puts forward for the list of what to fix first, the worst first.
    fn concerns(&self, _: &Snapshot) -> Result<Vec<Concern>> {
        Ok(Vec::new())
    }

    /// When its findings or its section next change with nothing but the clock.
    fn expires(&self, _: &Snapshot) -> Option<Timestamp> {
        None
    }

    fn lens_rank(&self) -> LensRank {
        LensRank::Further
    }

    fn lenses(&self, _: &Snapshot, _: &Document) -> Vec<Lens> {
        Vec::new()
    }

    /// For a file that is checked as it is typed: its findings, which replace those of the saved
    /// file, and whose paths are ignored. This runs on every keystroke, so decide by name first.
    fn typed_findings(&self, _: &Snapshot, _: &Document) -> Option<Vec<Finding>> {
        None
    }

    /// Its findings in a file that is being edited, moved to where their code now is. They replace
    /// the saved file's findings of the same codes. This too runs on every keystroke.
    fn moved_findings(&self, _: &Snapshot, _: &Document) -> Vec<Finding> {
        Vec::new()
    }

    /// What `tornado check` can fail on.
    fn conditions(&self) -> &'static [Condition] {
        &[]
    }

    /// Adds what the current change does, for `tornado check`. An error shows as "not reviewed".
    fn review(&self, _: &mut Review, _: &Snapshot) -> Result<()> {
        Ok(())
    }

    /// Adds what has got better and worse within a path, for `status --since`.
    fn compare(&self, _: &mut Since, _: &Snapshot, _: &RelPath) -> Result<()> {
        Ok(())
    }

    /// What someone about to edit these files should know, for `context`. They are sorted.
    fn briefing(&self, _: &Snapshot, _files: &[RelPath]) -> Result<Vec<Topic>> {
        Ok(Vec::new())
    }

    fn chapter(&self) -> Option<Chapter> {
        None
    }

    /// The built-in metrics that it measures for goals.
    fn gauges(&self) -> &'static [metric::Gauge] {
        &[]
    }

    /// How it would have done on this history, or on that up to a revision. The keys of its JSON
    /// and the blocks of its page join those of the other features.
    fn backtest(&self, _: &Snapshot, _at: Option<&str>) -> Result<Option<Box<dyn Reply>>> {
        Ok(None)
    }
}

/// Every feature, in the order of its lens, its section and its commands.
#[derive(Clone, Copy)]
pub struct Features(pub &'static [&'static dyn Feature]);

impl Features {
    pub fn iter(self) -> impl Iterator<Item = &'static dyn Feature> + Clone {
        self.0.iter().copied()
    }

    pub fn commands(self) -> impl Iterator<Item = &'static Entry> {
        self.iter().flat_map(Feature::commands)
    }

    /// The commands that make sense in an editor.
    pub fn editor_commands(self) -> impl Iterator<Item = &'static Entry> {
        self.commands().filter(|entry| entry.in_editors)
    }

    pub fn diagnostics(self) -> impl Iterator<Item = &'static Diagnostic> {
        self.iter().flat_map(Feature::diagnostics).copied()
    }

    pub(crate) fn settings(self) -> impl Iterator<Item = Settings> {
        self.iter().filter_map(Feature::settings)
    }
}
