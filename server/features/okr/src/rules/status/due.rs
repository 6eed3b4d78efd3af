//! What is due next, most pressing first.

use std::collections::HashSet;

use tornado_base::words;

use super::*;

const MOST_FAULTS: usize = 3;

words!(DueKind {
    Repair = "repair",
    Flag = "flag",
    Read = "read",
    /// A read of a manual metric.
    Enter = "enter",
    Fund = "fund",
    CheckIn = "checkin",
    Introspect = "introspect",
    Close = "close",
    Approve = "approve",
});

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Due {
    pub kind: DueKind,
    /// The flag's id or the metric, if it is about one.
    pub subject: String,
    pub text: String,
}

impl Due {
    fn new(kind: DueKind, subject: &str, text: impl Into<String>) -> Self {
        Self { kind, subject: subject.into(), text: text.into() }
    }
}

pub(super) fn list(run: &Run, status: &GoalStatus) -> Vec<Due> {
    let repair = |fault: &Fault| Due::new(DueKind::Repair, "", fault.advice());
    let mut due: Vec<_> = run.faults.iter().take(MOST_FAULTS).map(repair).collect();
    if run.is_open() {
        due.extend(flags(run, status));
        due.extend(reads(run, status));
        due.extend(run.coverage_gaps().map(|(metric, dkr)| {
            let how = format!("Fund its DKR with `tornado okr unit add dkr --id {dkr}`");
            Due::new(DueKind::Fund, dkr, format!("The wall {metric} cannot be read. {how}"))
        }));
        due.extend(steps(run, status));
    }
    for Flag { id, cause, .. } in run.flags_since_the_end() {
        let text = format!(
            "The run ended without knowing of the flag {id}: {cause}. Look into it, then run \
             `tornado okr flag waive {id} --run {} --reason TEXT`",
            run.id
        );
        due.push(Due::new(DueKind::Flag, &id, text));
    }
    due
}

fn flags(run: &Run, status: &GoalStatus) -> Vec<Due> {
    let causes = run.causes();
    let remaining: HashSet<_> = causes.iter().map(Flag::subject).collect();
    let answer = |flag @ Flag { id, status, cause, .. }: &Flag| {
        let next = if remaining.contains(&flag.subject()) {
            run.remedy(flag).into()
        } else {
            format!("Answer it with `tornado okr flag resolve {id}`")
        };
        Due::new(DueKind::Flag, id, format!("{id} is {status}: {cause}. {next}"))
    };
    status.unresolved_flags().map(answer).collect()
}

fn reads(run: &Run, status: &GoalStatus) -> Vec<Due> {
    let aim = &status.objective;
    let is_lag_over = aim.next_read_at.is_some_and(|at| at <= status.as_of);
    let read = |(id, reading): (&String, &Reading)| {
        let is_manual = run.frame.metrics.get(id)?.source.is_manual();
        let why = match (reading.freshness, &reading.note) {
            (Freshness::Fresh, _) if reading.record.is_none() => return None,
            (Freshness::Fresh, _) if reading.outdated.is_some() => {
                reading.outdated?.describe().into()
            }
            (Freshness::Fresh, _) if *id == aim.metric && is_lag_over => {
                "has had time to show the finished work".into()
            }
            (Freshness::Fresh, _) => return None,
            (freshness, Some(note)) => format!("is {freshness} ({note})"),
            (freshness, None) => format!("is {freshness}"),
        };
        let kind = if is_manual { DueKind::Enter } else { DueKind::Read };
        Some(Due::new(kind, id, format!("{id} {why}. {}", run.how_to_read(id))))
    };
    let walls = status.walls.iter().map(|wall| (&wall.metric, &wall.reading));
    walls.chain([(&aim.metric, &aim.reading)]).filter_map(read).collect()
}

/// What is due of the run as a whole.
fn steps(run: &Run, status: &GoalStatus) -> Vec<Due> {
    let mut due = Vec::new();
    let mut add = |kind, why: &str, command| {
        due.push(Due::new(kind, "", format!("{why}. Run `tornado okr {command}`")));
    };
    if let Some(why) = run.check_in_due(status.as_of) {
        add(DueKind::CheckIn, &format!("A check-in is due: {why}"), "checkin");
    }
    if run.is_introspection_due() {
        add(DueKind::Introspect, "Introspection is due", "introspect");
    }
    let is_reached = status.win && status.objective.verdict == Progress::Reached;
    if is_reached && status.unresolved_flags().next().is_none() {
        add(DueKind::Close, "The target is reached, and the walls held", "close");
    }
    if run.frame.delegated && run.frame.approval.is_none() {
        add(DueKind::Approve, "No person has approved the frame", "frame approve");
    }
    due
}
