//! How goals look.

mod actions;
mod answer;
mod draft;
mod findings;
mod library;
mod status;
pub(crate) mod summary;
mod upkeep;

pub use answer::Answer;
pub use draft::{Drafted, draft_action, draft_fingerprint};
pub use findings::{DAMAGE, FLAG};
use jiff::Timestamp;
pub use library::Library;
use serde_json::json;
pub use summary::paired_read;
use tornado_base::{Action, Finding, Result, text};
use tornado_okr::Status;
use tornado_workspace::Snapshot;
pub use upkeep::{Checkup, Sweep};

use crate::{Document, Lens, Row, Section, Switch, Tone, View};

pub(crate) struct OkrView;

impl View for OkrView {
    fn title(&self) -> &'static str {
        "Goal"
    }

    fn lens_switches(&self) -> &'static [Switch] {
        &[Switch { name: draft::LENS, about: "The action that records a goal's draft" }]
    }

    fn diagnostic_switches(&self) -> &'static [Switch] {
        &[
            Switch { name: draft::MISTAKE, about: "A mistake in a goal's draft" },
            Switch { name: findings::FLAG, about: "An unresolved flag of a goal" },
            Switch { name: findings::WALL, about: "A goal's wall that is breached, or nearly" },
            Switch { name: findings::STALE, about: "A goal's metric that needs a new read" },
            Switch {
                name: findings::STANDING,
                about: "An edit under a wall that an ended goal left standing",
            },
            Switch { name: findings::DAMAGE, about: "Damage to a goal's records" },
        ]
    }

    fn findings(&self, snapshot: &Snapshot) -> Result<Vec<Finding>> {
        findings::all(snapshot)
    }

    fn section(&self, snapshot: &Snapshot) -> Result<Option<Section>> {
        let (goals, runs) = (snapshot.goals()?, snapshot.runs()?);
        let Some(newest) = goals.0.first() else {
            let standing = runs.prior_walls.iter().filter(|prior| prior.is_standing).count();
            let left = if standing == 0 {
                String::new()
            } else {
                format!("; {}", text::count(standing, "standing wall"))
            };
            let action = Some(Action::new("Draft a goal", "okr frame draft", json!({})));
            return Ok(Some(Section {
                summary: format!("none is open{left}"),
                action,
                ..Section::default()
            }));
        };
        let troubled =
            goals.0.iter().find(|goal| summary::tone(goal) == Tone::Bad).unwrap_or(newest);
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

    fn expires(&self, snapshot: &Snapshot) -> Option<Timestamp> {
        snapshot.goals().ok()?.0.iter().filter_map(Status::expires).min()
    }

    fn lenses(&self, snapshot: &Snapshot, document: &Document) -> Vec<Lens> {
        Vec::from_iter(draft::lens(snapshot, document))
    }

    fn typed_findings(&self, _: &Snapshot, document: &Document) -> Option<Vec<Finding>> {
        draft::findings(document)
    }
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
