//! What a person can do about a goal.

use tornado_base::Action;
use tornado_workspace::action;

use crate::commands::draft::DraftFrame;
use crate::commands::rules::{
    AcknowledgeFlag, AddUnit, AdmitMove, ApproveFrame, CloseRun, CommitMove, EstimateUnit,
    MakeClaim, PromoteUnit, Read, RecordCheckIn, RecordIntrospection, Repair, ResolveFlag,
    ShowStatus, WaiveFlag,
};
use crate::commands::store::Switch;
use crate::rules::state::{FRAME_SCOPE, MOVE_SCOPE, UnitKind};
use crate::rules::status::Due;
use crate::rules::wording::own_label;
use crate::rules::{GoalStatus, Remedy};

pub(crate) fn draft() -> Action {
    action!("Draft a goal…", DraftFrame, asks aim.metric, aim.path)
}

pub(crate) fn check_step(run: &str) -> Action {
    action!("Check a step…", AdmitMove { which.run: run }, asks request.key, request.project)
}

pub(crate) fn of(run: &str, remedy: &Remedy) -> Action {
    match remedy {
        Remedy::Show => action!(format!("Show the goal {run}"), ShowStatus { which.run: run }),
        Remedy::Measure => action!("Measure now", Read { which.run: run }),
        Remedy::Enter(metric) => action!(
            format!("Enter {}…", own_label(metric)),
            Read { which.run: run, request.metric: metric },
            asks request.value
        ),
        Remedy::Resolve(flag) => {
            action!(about("Resolve", flag), ResolveFlag { which.run: run, request.flag: flag })
        }
        Remedy::Waive(flag) => {
            action!(about("Waive", flag), WaiveFlag { which.run: run, request.flag: flag })
        }
        Remedy::Acknowledge(flag) => {
            action!(about("Acknowledge", flag), AcknowledgeFlag { which.run: run, request.flag: flag })
        }
        Remedy::Admit(key) => action!(
            format!("Check the step {key}…"),
            AdmitMove { which.run: run, request.key: key },
            asks request.project
        ),
        Remedy::Commit(key) => {
            action!(format!("Mark the step {key} as done"), CommitMove { which.run: run, request.key: key })
        }
        Remedy::Fund(id) => action!(
            format!("Add the question {id}…"),
            AddUnit { which.run: run, request.kind: UnitKind::Dkr, request.id: id },
            asks request.budget.minutes
        ),
        Remedy::Estimate(unit) => action!(
            format!("Estimate {unit}…"),
            EstimateUnit { which.run: run, request.unit: unit },
            asks request.effort.minutes
        ),
        Remedy::Promote(unit) => {
            action!(format!("Start {unit}"), PromoteUnit { which.run: run, request.unit: unit })
        }
        Remedy::Claim(unit) => action!(
            format!("Answer the question {unit}…"),
            MakeClaim { which.run: run, request.unit: unit },
            asks request.conclusion, request.confidence, request.evidence
        ),
        Remedy::CheckIn => action!("Check in…", RecordCheckIn { which.run: run }),
        Remedy::Introspect => {
            action!("Record a challenge…", RecordIntrospection { which.run: run })
        }
        Remedy::Approve => action!("Approve the goal", ApproveFrame { which.run: run }),
        Remedy::Redraft => action!("Change the goal", DraftFrame { run: run }),
        Remedy::Close => action!("Close the goal", CloseRun { which.run: run }),
        Remedy::Stop => action!("Stop the goal…", CloseRun { which.run: run }, asks request.stop),
        Remedy::Repair => action!("Repair the records", Repair { which.run: run }),
        Remedy::Switch => action!("Move the goal to this branch", Switch { which.run: run }),
    }
}

/// A goal may have several warnings, so this names the metric or the work item in a flag's id.
fn about(verb: &str, flag: &str) -> String {
    match flag.split_once(':') {
        Some((_, scope)) => {
            let scope = scope.trim_start_matches(MOVE_SCOPE).split(':').next().unwrap_or_default();
            let scope =
                if scope == FRAME_SCOPE { "the definition".into() } else { own_label(scope) };
            format!("{verb} the warning about {scope}…")
        }
        None => format!("{verb} the warning…"),
    }
}

pub(crate) fn for_due(run: &str, due: &Due) -> Vec<Action> {
    due.remedies.iter().map(|remedy| of(run, remedy)).collect()
}

/// Those for what is due, then those that a goal always has.
pub(super) fn all(goal: &GoalStatus) -> Vec<Action> {
    let mut remedies: Vec<_> = goal.due.iter().flat_map(|due| due.remedies.clone()).collect();
    if !goal.is_open() {
        return remedies.iter().map(|it| of(&goal.run, it)).chain([draft()]).collect();
    }
    let is_ready_to_close = remedies.contains(&Remedy::Close);
    remedies.extend(goal.steps_under_way.iter().cloned().map(Remedy::Commit));
    if goal.sources.values().any(|source| !source.is_manual()) {
        remedies.push(Remedy::Measure);
    }
    let manual = goal.sources.iter().filter(|(_, source)| source.is_manual());
    remedies.extend(manual.map(|(id, _)| Remedy::Enter(id.clone())));
    if goal.approved_via.is_none() {
        remedies.push(Remedy::Approve);
    }
    remedies.push(Remedy::Redraft);
    if !is_ready_to_close {
        remedies.push(Remedy::Stop);
    }

    let mut actions: Vec<Action> = Vec::new();
    for action in remedies.iter().map(|remedy| of(&goal.run, remedy)).chain([check_step(&goal.run)])
    {
        if !actions.contains(&action) {
            actions.push(action);
        }
    }
    actions
}
