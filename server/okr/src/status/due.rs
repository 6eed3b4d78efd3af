//! What is due next, most pressing first.

use super::*;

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

pub(super) fn list(run: &Run, status: &Status) -> Vec<Due> {
    let mut due = Vec::new();
    let mut add =
        |kind, subject: &str, text: String| due.push(Due { kind, subject: subject.into(), text });
    for fault in run.faults.iter().take(3) {
        add(DueKind::Repair, "", format!("{fault}. {}", fault.next_step()));
    }
    if !run.is_open() {
        return due;
    }
    let causes = run.causes();
    for flag in status.flags.iter().filter(|flag| flag.is_unresolved()) {
        let remains = causes.iter().any(|cause| cause.is_about(flag));
        let next = if remains {
            run.remedy(flag).into()
        } else {
            format!("Answer it with `tornado okr flag resolve {}`", flag.id)
        };
        add(
            DueKind::Flag,
            &flag.id,
            format!("{} is {}: {}. {next}", flag.id, flag.status, flag.cause),
        );
    }
    let objective = &status.objective;
    let readings = status
        .walls
        .iter()
        .map(|wall| (&wall.metric, &wall.reading))
        .chain([(&objective.metric, &objective.reading)]);
    for (id, reading) in readings.filter(|(id, _)| run.frame.metrics.contains_key(*id)) {
        let is_lag_over =
            *id == objective.metric && objective.next_read_at.is_some_and(|at| at <= status.as_of);
        let why = match reading.freshness {
            Freshness::Fresh if reading.record.is_none() => continue,
            Freshness::Fresh if run.is_outdated(id, reading) => {
                "was last read before the last move".into()
            }
            Freshness::Fresh if is_lag_over => "has had time to show the finished work".into(),
            Freshness::Fresh => continue,
            freshness => format!(
                "is {freshness}{}",
                reading.note.as_ref().map(|note| format!(" ({note})")).unwrap_or_default()
            ),
        };
        let is_manual = matches!(run.frame.metrics[id].source, crate::frame::Source::Manual(_));
        add(
            if is_manual { DueKind::Enter } else { DueKind::Read },
            id,
            format!("{id} {why}. {}", run.how_to_read(id)),
        );
    }
    for (metric, dkr) in run.coverage_gaps() {
        add(
            DueKind::Fund,
            dkr,
            format!(
                "The wall {metric} cannot be read. Fund its DKR with `tornado okr unit add dkr --id {dkr}`"
            ),
        );
    }
    if let Some(why) = run.check_in_due(status.as_of) {
        add(DueKind::CheckIn, "", format!("A check-in is due: {why}. Run `tornado okr checkin`"));
    }
    if run.is_introspection_due() {
        add(DueKind::Introspect, "", "Introspection is due. Run `tornado okr introspect`".into());
    }
    if status.win
        && objective.verdict == Progress::Reached
        && !status.flags.iter().any(Flag::is_unresolved)
    {
        add(
            DueKind::Close,
            "",
            "The target is reached, and the walls held. Run `tornado okr close`".into(),
        );
    }
    if run.frame.delegated && run.frame.approval.is_none() {
        add(
            DueKind::Approve,
            "",
            "No person has approved the frame. Run `tornado okr frame approve`".into(),
        );
    }
    due
}
