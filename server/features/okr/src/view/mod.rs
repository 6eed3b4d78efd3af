//! How goals look.

mod actions;
mod answer;
pub(crate) mod draft;
pub(crate) mod findings;
mod library;
pub(crate) mod since;
mod status;
pub(crate) mod summary;
mod upkeep;

pub use answer::Answer;
pub use draft::{Drafted, draft_fingerprint};
pub use library::Library;
pub use summary::paired_read;
use tornado_base::{Result, text};
use tornado_workspace::{Row, Section, Snapshot, Switch, Tone, action};
pub use upkeep::{Checkup, Sweep};

use crate::commands::frame::DraftFrame;
use crate::part;
use crate::rules::GoalStatus;

pub(crate) const LENSES: &[Switch] =
    &[Switch { name: draft::LENS, about: "The action that records a goal's draft" }];

pub(crate) fn section(snapshot: &Snapshot) -> Result<Option<Section>> {
    let (goals, runs) = (part::goals(snapshot)?, part::runs(snapshot)?);
    let Some(newest) = goals.0.first() else {
        let summary = match runs.prior_walls.iter().filter(|prior| prior.is_standing).count() {
            0 => "none is open".into(),
            standing => format!("none is open; {}", text::count(standing, "standing wall")),
        };
        let action = Some(action!("Draft a goal", DraftFrame));
        return Ok(Some(Section { summary, action, ..Section::default() }));
    };
    let troubled = goals.0.iter().find(|goal| summary::tone(goal) == Tone::Bad).unwrap_or(newest);
    let mut summary = paired_read(troubled);
    if goals.0.len() > 1 {
        summary += &format!(" (and {})", text::count(goals.0.len() - 1, "other goal"));
    }
    Ok(Some(Section {
        summary,
        tone: summary::tone(troubled),
        brief: Some(summary::brief(troubled)),
        rows: goals.0.iter().flat_map(rows).collect(),
        action: Some(actions::show(&troubled.run)),
    }))
}

fn rows(goal: &GoalStatus) -> Vec<Row> {
    let row = |label: &str, detail, tone| Row {
        label: label.into(),
        detail,
        tone,
        path: None,
        action: Some(actions::show(&goal.run)),
    };
    let mut rows = vec![row(&goal.intent, summary::objective(goal), summary::tone(goal))];
    for wall in &goal.walls {
        rows.push(row(wall.name(), summary::wall_words(wall), summary::wall_tone(wall)));
    }
    for due in &goal.due {
        let action = actions::for_due(&goal.run, due).into_iter().next();
        rows.push(Row { action, ..row("Due", due.text.clone(), Tone::Warning) });
    }
    rows
}
