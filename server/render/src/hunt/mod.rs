//! How the hunt analysis looks.

mod findings;
mod lens;
mod next;
mod recorded;
pub(crate) mod report;
pub(crate) mod words;

pub(crate) use findings::unreadable;
pub use next::{BugCounts, Next};
pub use recorded::{Done, Recorded};
pub use report::Report;
use serde_json::json;
use tornado_base::text::count;
use tornado_base::{Action, Finding, Result};
use tornado_hunt::AreaStatus;
use tornado_workspace::Snapshot;
pub use words::standing;

use crate::{Document, Lens, Row, Section, Switch, Tone, View};

pub(crate) struct HuntView;

impl View for HuntView {
    fn title(&self) -> &'static str {
        "Hazard areas"
    }

    fn lens_switches(&self) -> &'static [Switch] {
        &[Switch { name: lens::KIND, about: "Whether a file's area has been searched enough" }]
    }

    fn diagnostic_switches(&self) -> &'static [Switch] {
        &[
            Switch { name: findings::OPEN_FIND, about: "A find that is neither fixed nor refuted" },
            Switch { name: findings::INVALID_LEDGER, about: "An unreadable line in .forward/" },
        ]
    }

    fn findings(&self, snapshot: &Snapshot) -> Result<Vec<Finding>> {
        findings::all(snapshot)
    }

    fn moved_findings(&self, snapshot: &Snapshot, document: &Document) -> Vec<Finding> {
        findings::as_typed(snapshot, document)
    }

    fn section(&self, snapshot: &Snapshot) -> Result<Option<Section>> {
        let hunt = snapshot.hunt()?;
        // The lens reads it.
        drop(snapshot.history());
        let areas = report::in_order(&hunt);
        let finds = hunt.open_finds.len();
        let tone = if hunt.ledger.may_hide_a_find() {
            Tone::Unknown
        } else if finds > 0 || areas.iter().any(|area| words::tone(area.state) == Tone::Warning) {
            Tone::Warning
        } else if areas.iter().any(|area| area.released) && areas.iter().all(|it| it.is_settled()) {
            Tone::Good
        } else {
            Tone::Plain
        };
        let command = if areas.is_empty() { next_action() } else { status_action(None) };
        Ok(Some(Section {
            summary: words::summary(&hunt),
            tone,
            brief: (finds > 0).then(|| count(finds, "open find")),
            rows: areas.into_iter().map(row).collect(),
            action: Some(command),
        }))
    }

    fn lenses(&self, snapshot: &Snapshot, document: &Document) -> Vec<Lens> {
        lens::of(snapshot, document).into_iter().collect()
    }
}

fn row(status: &AreaStatus) -> Row {
    Row {
        label: status.area.clone(),
        detail: standing(status),
        tone: words::tone(status.state),
        path: status.path.clone(),
        action: Some(status_action(Some(&status.area))),
    }
}

fn status_action(area: Option<&str>) -> Action {
    match area {
        Some(area) => {
            Action::new(format!("Show the hunt in {area}"), "hunt status", json!({"area": area}))
        }
        None => Action::new("Show every hazard area", "hunt status", json!({})),
    }
}

fn next_action() -> Action {
    Action::new("Show where to hunt next", "hunt next", json!({}))
}
