//! What a person can do about a goal.

use tornado_base::Action;
use tornado_workspace::action;

use crate::commands::frame::DraftFrame;
use crate::commands::rules::{
    AcknowledgeFlag, AddUnit, ApproveFrame, CloseRun, Read, RecordCheckIn, RecordIntrospection,
    Repair, ResolveFlag, ShowStatus, WaiveFlag,
};
use crate::rules::GoalStatus;
use crate::rules::state::UnitKind;
use crate::rules::status::{Due, DueKind};

pub(super) fn show(run: &str) -> Action {
    action!(format!("Show the goal {run}"), ShowStatus { which.run: run })
}

pub(super) fn read(run: &str) -> Action {
    action!("Read every automatic metric", Read { which.run: run })
}

pub(super) fn repair(run: &str) -> Action {
    action!(format!("Repair the store of {run}"), Repair { which.run: run })
}

fn approve(run: &str) -> Action {
    action!("Approve the frame", ApproveFrame { which.run: run })
}

pub(super) fn for_due(run: &str, Due { kind, subject, .. }: &Due) -> Vec<Action> {
    let action = match kind {
        DueKind::Repair => repair(run),
        DueKind::Approve => approve(run),
        DueKind::Flag => return answers_to_flag(run, subject),
        DueKind::Read => {
            action!(format!("Read {subject}"), Read { which.run: run, request.metric: subject })
        }
        DueKind::Enter => action!(
            format!("Enter a value for {subject}…"),
            Read { which.run: run, request.metric: subject },
            asks request.value
        ),
        DueKind::Fund => action!(
            format!("Fund the DKR {subject}…"),
            AddUnit { which.run: run, request.kind: UnitKind::Dkr, request.id: subject },
            asks request.budget.minutes
        ),
        DueKind::CheckIn => action!(
            "Check in…",
            RecordCheckIn { which.run: run },
            asks request.hallucination, request.missing_context, request.unexpected,
                request.violation, request.why, request.problem, request.learned,
                request.alternatives, request.assumptions, request.dkr_decision
        ),
        DueKind::Introspect => action!(
            "Record an introspection…",
            RecordIntrospection { which.run: run },
            asks request.rate
        ),
        DueKind::Close => action!("Close the goal", CloseRun { which.run: run }),
    };
    vec![action]
}

fn answers_to_flag(run: &str, flag: &str) -> Vec<Action> {
    let title = |verb| format!("{verb} {flag}…");
    vec![
        action!(title("Resolve"), ResolveFlag { which.run: run, request.flag: flag }),
        action!(title("Acknowledge"), AcknowledgeFlag { which.run: run, request.flag: flag }),
        action!(title("Waive"), WaiveFlag { which.run: run, request.flag: flag }),
    ]
}

/// Those for what is due, then those that any open goal has.
pub(super) fn all(goal: &GoalStatus) -> Vec<Action> {
    let run = &goal.run;
    let mut actions: Vec<_> = goal.due.iter().flat_map(|due| for_due(run, due)).collect();
    actions.dedup();
    if goal.is_open() {
        if goal.approved_via.is_none() && !actions.contains(&approve(run)) {
            actions.push(approve(run));
        }
        actions.push(read(run));
        actions.push(action!("Draft a change to the frame", DraftFrame { run: run }));
    }
    actions
}
