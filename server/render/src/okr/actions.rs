//! What a person can do about a goal.

use serde_json::{Value, json};
use tornado_base::Action;
use tornado_okr::Status;
use tornado_okr::status::{Due, DueKind};

/// What a delegated run's check-in has to say.
const CHECK_IN_FIELDS: [&str; 10] = [
    "hallucination",
    "missing_context",
    "unexpected",
    "violation",
    "why",
    "problem",
    "learned",
    "alternatives",
    "assumptions",
    "dkr_decision",
];

/// An argument that is null is asked for.
fn on_run(
    run: &str,
    title: impl Into<String>,
    command: &'static str,
    mut arguments: Value,
) -> Action {
    arguments["run"] = json!(run);
    Action::new(title.into(), command, arguments)
}

pub(super) fn show(run: &str) -> Action {
    on_run(run, format!("Show the goal {run}"), "okr status", json!({}))
}

pub(super) fn read(run: &str) -> Action {
    on_run(run, "Read every automatic metric", "okr read", json!({}))
}

pub(super) fn repair(run: &str) -> Action {
    on_run(run, format!("Repair the store of {run}"), "okr repair", json!({}))
}

fn approve(run: &str) -> Action {
    on_run(run, "Approve the frame", "okr frame approve", json!({}))
}

pub(super) fn for_due(run: &str, Due { kind, subject, .. }: &Due) -> Vec<Action> {
    let answer = |verb, command| {
        on_run(run, format!("{verb} {subject}…"), command, json!({"flag": subject}))
    };
    let (title, command, arguments) = match kind {
        DueKind::Repair => return vec![repair(run)],
        DueKind::Approve => return vec![approve(run)],
        DueKind::Flag => {
            return vec![
                answer("Resolve", "okr flag resolve"),
                answer("Acknowledge", "okr flag acknowledge"),
                answer("Waive", "okr flag waive"),
            ];
        }
        DueKind::Read => (format!("Read {subject}"), "okr read", json!({"metric": subject})),
        DueKind::Enter => {
            let arguments = json!({"metric": subject, "value": null});
            (format!("Enter a value for {subject}…"), "okr read", arguments)
        }
        DueKind::Fund => {
            let arguments = json!({"kind": "dkr", "id": subject, "minutes": null});
            (format!("Fund the DKR {subject}…"), "okr unit add", arguments)
        }
        DueKind::CheckIn => {
            let arguments = CHECK_IN_FIELDS.map(|name| (name, Value::Null));
            ("Check in…".into(), "okr checkin", Value::from_iter(arguments))
        }
        DueKind::Introspect => {
            ("Record an introspection…".into(), "okr introspect", json!({"rate": null}))
        }
        DueKind::Close => ("Close the goal".into(), "okr close", json!({})),
    };
    vec![on_run(run, title, command, arguments)]
}

/// Those for what is due, then those that any open goal has.
pub(super) fn all(goal: &Status) -> Vec<Action> {
    let run = &goal.run;
    let mut actions: Vec<_> = goal.due.iter().flat_map(|due| for_due(run, due)).collect();
    actions.dedup();
    if goal.is_open() {
        if goal.approved_via.is_none() && !actions.contains(&approve(run)) {
            actions.push(approve(run));
        }
        actions.push(read(run));
        actions.push(on_run(run, "Draft a change to the frame", "okr frame draft", json!({})));
    }
    actions
}
