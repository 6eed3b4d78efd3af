//! Partners: the files that a change may have forgotten.
//!
//! Other features start from [`usual_partners`].

mod briefing;
mod command;
mod diagnostics;
mod part;
mod partner;
mod rules;
mod view;

pub use part::usual_partners;
pub use partner::{Example, Partner, Partners, Record};
use tornado_base::{Diagnostic, Finding, RelPath, Result};
use tornado_workspace::{
    Document, Entry, Feature, Lens, Reply, Review, Section, Snapshot, Switch, Topic,
};

pub struct PartnersFeature;

impl Feature for PartnersFeature {
    fn title(&self) -> &'static str {
        "Partners"
    }

    fn commands(&self) -> &'static [Entry] {
        const { &[Entry::of::<command::Show>()] }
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
        let listing = snapshot.listing()?;
        Ok(view::findings(&*part::missing(snapshot)?, |file| listing.contains(file)))
    }

    fn section(&self, snapshot: &Snapshot) -> Result<Option<Section>> {
        if snapshot.repo().is_err() {
            return Ok(None);
        }
        Ok(view::section(&*part::missing(snapshot)?))
    }

    fn lenses(&self, snapshot: &Snapshot, document: &Document) -> Vec<Lens> {
        let lens = |path| view::lens(path, &usual_partners(snapshot, path).ok()?);
        Vec::from_iter(document.path.as_ref().and_then(lens))
    }

    fn review(&self, review: &mut Review, snapshot: &Snapshot) -> Result<()> {
        review.findings.append(&mut self.findings(snapshot)?);
        Ok(())
    }

    fn briefing(&self, snapshot: &Snapshot, files: &[RelPath]) -> Result<Vec<Topic>> {
        briefing::topics(snapshot, files)
    }

    fn backtest(&self, snapshot: &Snapshot, at: Option<&str>) -> Result<Option<Box<dyn Reply>>> {
        Ok(Some(Box::new(view::Replayed { partners: part::replay(snapshot, at)? })))
    }
}
