//! How goals look.

mod actions;
mod answer;
mod draft;
mod findings;
mod library;
pub(crate) mod since;
mod status;
pub(crate) mod summary;
mod upkeep;

pub use answer::Answer;
pub use draft::{Drafted, draft_fingerprint};
use jiff::Timestamp;
pub use library::Library;
pub use summary::paired_read;
use tornado_base::{Finding, Result, text};
use tornado_workspace::{Document, Lens, Row, Section, Snapshot, Switch, Tone, action};
pub use upkeep::{Checkup, Sweep};

use crate::commands::frame::DraftFrame;
use crate::part;
use crate::rules::Status;

pub(crate) const LENSES: &[Switch] =
    &[Switch { name: draft::LENS, about: "The action that records a goal's draft" }];

pub(crate) fn findings(snapshot: &Snapshot) -> Result<Vec<Finding>> {
    findings::all(snapshot)
}

pub(crate) fn section(snapshot: &Snapshot) -> Result<Option<Section>> {
    let (goals, runs) = (part::goals(snapshot)?, part::runs(snapshot)?);
    let Some(newest) = goals.0.first() else {
        let standing = runs.prior_walls.iter().filter(|prior| prior.is_standing).count();
        let left = if standing == 0 {
            String::new()
        } else {
            format!("; {}", text::count(standing, "standing wall"))
        };
        let action = Some(action!("Draft a goal", DraftFrame));
        return Ok(Some(Section {
            summary: format!("none is open{left}"),
            action,
            ..Section::default()
        }));
    };
    let troubled = goals.0.iter().find(|goal| summary::tone(goal) == Tone::Bad).unwrap_or(newest);
    let others = if goals.0.len() == 1 {
        String::new()
    } else {
        format!(" (and {})", text::count(goals.0.len() - 1, "other goal"))
    };
    Ok(Some(Section {
        summary: format!("{}{others}", paired_read(troubled)),
        tone: summary::tone(troubled),
        brief: Some(summary::brief(troubled)),
        rows: goals.0.iter().flat_map(rows).collect(),
        action: Some(actions::show(&troubled.run)),
    }))
}

pub(crate) fn expires(snapshot: &Snapshot) -> Option<Timestamp> {
    part::goals(snapshot).ok()?.0.iter().filter_map(Status::expires).min()
}

pub(crate) fn lenses(snapshot: &Snapshot, document: &Document) -> Vec<Lens> {
    Vec::from_iter(draft::lens(snapshot, document))
}

pub(crate) fn typed_findings(document: &Document) -> Option<Vec<Finding>> {
    draft::findings(document)
}

fn rows(goal: &Status) -> Vec<Row> {
    let row = |label: &str, detail, tone| Row {
        label: label.into(),
        detail,
        tone,
        path: None,
        action: Some(actions::show(&goal.run)),
    };
    let objective = row(&goal.intent, summary::objective(goal), summary::tone(goal));
    let walls = goal
        .walls
        .iter()
        .map(|wall| row(wall.name(), summary::wall_words(wall), summary::wall_tone(wall)));
    let due = goal.due.iter().map(|due| Row {
        action: actions::for_due(&goal.run, due).into_iter().next(),
        ..row("Due", due.text.clone(), Tone::Warning)
    });
    [objective].into_iter().chain(walls).chain(due).collect()
}
