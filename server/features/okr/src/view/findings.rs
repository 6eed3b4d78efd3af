//! What about the goals needs attention.

use tornado_base::{Action, Finding, Reach, RelPath, Result, Severity, Span, text};
use tornado_workspace::metric::Builtin;
use tornado_workspace::page::with_names;
use tornado_workspace::{Snapshot, action};

use super::{actions, summary};
use crate::commands::draft::DraftFrame;
use crate::commands::walls::RetireWall;
use crate::diagnostics::{DAMAGE, FLAG, STALE, STANDING, WALL};
use crate::part;
use crate::rules::state::{FlagKind, Log, PriorWall};
use crate::rules::status::{DueKind, Freshness, WallVerdict};
use crate::rules::wording::{capital, place};
use crate::rules::{GoalStatus, Remedy, Run};
use crate::store::Store;

pub(crate) fn all(snapshot: &Snapshot) -> Result<Vec<Finding>> {
    let (runs, goals) = (part::runs(snapshot)?, part::goals(snapshot)?);
    let mut findings: Vec<_> = runs.all.values().filter_map(damage).collect();
    // The goals are these runs, in the same order.
    let live = runs.all.values().filter(|run| run.needs_attention());
    findings.extend(live.zip(&goals.0).flat_map(|(run, goal)| of_goal(run, goal)));
    let is_unwatched = |prior: &&PriorWall| {
        let is_watched = runs.all.values().any(|run| prior.is_watched_by(run));
        prior.is_standing && !prior.wall.guards.is_empty() && !is_watched
    };
    let unwatched: Vec<_> = runs.prior_walls.iter().filter(is_unwatched).collect();
    if !unwatched.is_empty() {
        findings.append(&mut of_standing_walls(snapshot, &unwatched)?);
    }
    Ok(findings)
}

fn of_standing_walls(snapshot: &Snapshot, unwatched: &[&PriorWall]) -> Result<Vec<Finding>> {
    let listing = snapshot.listing()?;
    let is_gone = |path: &&RelPath| {
        !listing.contains(path)
            && !snapshot.is_ignored(path)
            && snapshot.require_checked_out(&path.to_text()).is_ok()
    };
    let lost = |prior: &&PriorWall| Some(unguarded(prior, prior.wall.guards.iter().find(is_gone)?));
    let mut findings: Vec<_> = unwatched.iter().filter_map(lost).collect();
    // Without git there is no current change, and so no edit to speak of.
    let Ok(current) = snapshot.current() else { return Ok(findings) };
    let mut listed = Vec::new();
    for file in current.files.iter().chain(&current.uncounted) {
        let walls: Vec<_> =
            unwatched.iter().copied().filter(|prior| prior.wall.guards(file)).collect();
        let reach = if listed.contains(&walls) { Reach::WhileOpen } else { Reach::Everywhere };
        findings.extend(standing(&walls, file).map(|finding| Finding { reach, ..finding }));
        if reach == Reach::Everywhere {
            listed.push(walls);
        }
    }
    Ok(findings)
}

/// One for each run, since one repair mends all that can be mended.
fn damage(run: &Run) -> Option<Finding> {
    let fault = run.faults.first()?;
    let message =
        format!("The goal {} has damaged records: {}. {}.", run.id, fault.cause, fault.next_step());
    Some(Finding {
        span: fault.line.map(|line| Span::line(line - 1)),
        actions: vec![actions::of(&run.id, &Remedy::Repair)],
        ..with_names(Finding::new(DAMAGE, fault.path.clone(), message))
    })
}

fn of_goal(run: &Run, goal: &GoalStatus) -> Vec<Finding> {
    let finding = |code, severity, message: &str, mut actions: Vec<Action>| {
        actions.push(actions::of(&run.id, &Remedy::Show));
        let file = Store::path_of(&run.id, &run.frame_file);
        let message = format!("Goal {}: {}.", run.id, capital(message));
        Finding { actions, ..Finding::new(code, file, message).graded(severity) }
    };
    let mut findings = Vec::new();
    for due in &goal.due {
        let (code, severity) = match due.kind {
            DueKind::Flag => (FLAG, Severity::Error),
            DueKind::Read | DueKind::Enter
                if run.last_read(&due.subject, goal.as_of).freshness == Freshness::Stale =>
            {
                (STALE, Severity::Warning)
            }
            DueKind::Read | DueKind::Enter => (STALE, Severity::Information),
            _ => continue,
        };
        findings.push(finding(code, severity, &due.text, actions::for_due(&run.id, due)));
    }
    for wall in goal.walls.iter().filter(|wall| goal.is_open() && !wall.is_integrity()) {
        let breach = (FlagKind::Breaking, wall.metric.as_str());
        let is_flagged = || goal.unresolved_flags().any(|flag| flag.subject() == breach);
        if wall.near || (wall.verdict == WallVerdict::Breached && !is_flagged()) {
            let message =
                format!("{}. Bring it back before going on", summary::wall_sentence(wall));
            let measure = run.how_to_read(&wall.metric).1.map(|it| actions::of(&run.id, &it));
            findings.push(finding(WALL, Severity::Warning, &message, Vec::from_iter(measure)));
        }
    }
    findings
}

fn standing(walls: &[&PriorWall], file: &RelPath) -> Option<Finding> {
    let first = walls.first()?;
    let guarded = first.wall.guards.iter().find(|guarded| guarded.contains(file))?;
    let names = text::list(walls.iter().map(|prior| prior.label()), 3);
    let message = format!(
        "The goal {} left limits on {names} to protect {}, and nothing measures them now. Draft a follow-up goal, which takes them over, or end them.",
        first.run,
        place(guarded)
    );
    let metrics = walls.iter().filter_map(|prior| prior.metric.as_ref());
    let walled: Vec<_> = metrics.filter_map(|metric| metric.source.builtin()).collect();
    let free = Builtin::ALL.iter().find(|builtin| !walled.contains(builtin));
    let objective = free.map_or("other", |builtin| builtin.word());
    let successor = action!(format!("Draft a follow-up goal for {}", place(guarded)), DraftFrame { aim.metric: objective, aim.path: guarded });
    let actions = [successor].into_iter().chain(walls.iter().copied().map(retire)).collect();
    Some(Finding { actions, ..Finding::new(STANDING, file.clone(), message) })
}

/// No edit can be under a path that was renamed or deleted, so its wall would never speak again.
fn unguarded(prior: &PriorWall, gone: &RelPath) -> Finding {
    let message = format!(
        "The goal {} left a limit on {} to protect {gone}, which is gone. Draft a follow-up goal where that code is now, or end the limit.",
        prior.run,
        prior.label()
    );
    let ledger = Store::path_of(&prior.run, &Log::Ledger.to_string());
    Finding { actions: vec![retire(prior)], ..Finding::new(STANDING, ledger, message) }
}

fn retire(prior: &PriorWall) -> Action {
    action!(format!("End the limit on {}…", prior.label()), RetireWall { request.metric: prior.wall.metric })
}
