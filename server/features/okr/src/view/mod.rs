//! How goals look.

pub(crate) mod actions;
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
pub use status::GoalPage;
pub use summary::paired_read;
use tornado_base::{Result, text};
use tornado_workspace::{Row, Section, Snapshot, Switch, Tone};
pub use upkeep::{Checkup, Sweep};

use crate::part;
use crate::rules::state::TARGET_REACHED;
use crate::rules::wording::{capital, ending};
use crate::rules::{GoalStatus, Remedy, Run};

const ENDED_SHOWN: usize = 5;

pub(crate) const LENSES: &[Switch] =
    &[Switch { name: draft::LENS, about: "The action that records a goal's draft" }];

pub(crate) fn section(snapshot: &Snapshot) -> Result<Option<Section>> {
    let (goals, runs) = (part::goals(snapshot)?, part::runs(snapshot)?);
    let ended: Vec<_> = runs.ended().into_iter().filter(|run| !run.needs_attention()).collect();
    let ended_rows = ended.iter().take(ENDED_SHOWN).map(|run| ended_row(run));
    let last = ended.first().map(|run| format!("{} {}", run.id, ended_row(run).detail));
    let Some(newest) = goals.0.first() else {
        let mut summary =
            last.map_or("no goal is open".into(), |last| format!("{last}, and none is open"));
        let standing = runs.prior_walls.iter().filter(|prior| prior.is_standing).count();
        if standing > 0 {
            summary += &format!("; {} still in place", text::count(standing, "limit"));
        }
        let (rows, action) = (ended_rows.collect(), Some(actions::draft()));
        return Ok(Some(Section { summary, rows, action, ..Section::default() }));
    };
    let troubled = goals.0.iter().find(|goal| summary::tone(goal) == Tone::Bad).unwrap_or(newest);
    let mut summary = paired_read(troubled);
    if goals.0.len() > 1 {
        summary += &format!(" (and {})", text::count(goals.0.len() - 1, "other goal"));
    }
    if let Some(last) = last {
        summary += &format!(". The goal {last}");
    }
    Ok(Some(Section {
        summary,
        tone: summary::tone(troubled),
        brief: Some(summary::brief(troubled)),
        rows: goals.0.iter().flat_map(rows).chain(ended_rows).collect(),
        action: Some(actions::of(&troubled.run, &Remedy::Show)),
    }))
}

fn row(run: &str, label: &str, detail: String, tone: Tone) -> Row {
    Row {
        label: label.into(),
        detail,
        tone,
        action: Some(actions::of(run, &Remedy::Show)),
        ..Row::default()
    }
}

fn rows(goal: &GoalStatus) -> Vec<Row> {
    let run = &goal.run;
    let mut rows = vec![row(run, &goal.intent, summary::objective(goal), summary::tone(goal))];
    for wall in summary::walls(goal) {
        rows.push(row(
            run,
            &capital(&wall.label),
            summary::wall_state(wall),
            summary::wall_tone(wall),
        ));
    }
    for due in &goal.due {
        let tone = if due.remedies == [Remedy::Close] { Tone::Good } else { Tone::Warning };
        let next = row(run, "Next", due.text.clone(), tone);
        let action = actions::for_due(run, due).into_iter().next().or(next.action.clone());
        rows.push(Row { action, ..next });
    }
    rows.iter_mut().skip(1).for_each(|row| row.is_nested = true);
    rows
}

fn ended_row(run: &Run) -> Row {
    let state = run.terminal.as_ref().map_or("", |end| &end.state);
    let (detail, tone) = match state {
        _ if !run.faults.is_empty() => {
            ("has ended, and its records are damaged".into(), Tone::Unknown)
        }
        TARGET_REACHED => (ending(state), Tone::Good),
        _ => (ending(state), Tone::Plain),
    };
    let outcome = if tone == Tone::Good { "Reached" } else { "Ended" };
    row(&run.id, &format!("{outcome}: {}", run.frame.intent), detail, tone)
}
