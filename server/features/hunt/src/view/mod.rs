//! How the hunt analysis looks.

mod findings;
mod lens;
mod next;
mod recorded;
pub(crate) mod report;
pub(crate) mod since;
mod statistics;
pub(crate) mod words;

pub(crate) use findings::{as_typed, unreadable};
pub use next::{BugCounts, Next};
pub use recorded::{Done, Recorded};
pub use report::Report;
use tornado_base::text::count;
use tornado_base::{Action, Finding, Result};
use tornado_workspace::{Document, Lens, Row, Section, Snapshot, Switch, Tone, action};
pub use words::standing;

use crate::commands::next::WhatNext;
use crate::commands::status::ShowHunt;
use crate::part;
use crate::rules::AreaStatus;

pub(crate) const LENSES: &[Switch] = &[Switch {
    name: lens::KIND,
    about: "Whether a file's area has been reviewed enough for bugs",
}];

pub(crate) fn findings(snapshot: &Snapshot) -> Result<Vec<Finding>> {
    findings::all(snapshot)
}

pub(crate) fn section(snapshot: &Snapshot) -> Result<Option<Section>> {
    let hunt = part::hunt(snapshot)?;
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
        brief: (finds > 0).then(|| count(finds, "open bug")),
        rows: areas.into_iter().map(row).collect(),
        action: Some(command),
    }))
}

pub(crate) fn lenses(snapshot: &Snapshot, document: &Document) -> Vec<Lens> {
    lens::of(snapshot, document).into_iter().collect()
}

fn row(status: &AreaStatus) -> Row {
    Row {
        label: words::area(&status.area).into(),
        detail: standing(status),
        tone: if status.open_finds > 0 { Tone::Warning } else { words::tone(status.state) },
        path: status.path.clone(),
        action: Some(status_action(Some(&status.area))),
        ..Row::default()
    }
}

pub(crate) fn status_action(area: Option<&str>) -> Action {
    match area {
        Some(area) => {
            action!(
                format!("Show the reviews and bugs of {}", words::area(area)),
                ShowHunt { area: area }
            )
        }
        None => action!("Show every area's reviews and bugs", ShowHunt),
    }
}

fn next_action() -> Action {
    action!("Show where to look for bugs next", WhatNext)
}
