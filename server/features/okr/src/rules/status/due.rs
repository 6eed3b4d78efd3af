//! What is due next, most pressing first.

use std::collections::HashSet;

use tornado_base::words;

use super::*;
use crate::rules::Remedy;
use crate::rules::frame::Source;
use crate::rules::state::{FlagKind, FlagStatus};
use crate::rules::wording::capital;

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
    /// What is the matter, if anything, and then the advice.
    pub text: String,
    #[serde(skip)]
    pub advice: String,
    /// The likeliest first.
    #[serde(skip)]
    pub remedies: Vec<Remedy>,
}

impl Due {
    fn new(
        kind: DueKind,
        subject: &str,
        advice: &str,
        remedies: impl IntoIterator<Item = Remedy>,
    ) -> Self {
        let (text, remedies) = (advice.into(), Vec::from_iter(remedies));
        Self { kind, subject: subject.into(), text, advice: advice.into(), remedies }
    }

    fn because(self, matter: String) -> Self {
        Self { text: format!("{matter}. {}", self.advice), ..self }
    }

    /// Without acknowledging, which leaves it due.
    pub fn main_remedies(&self) -> impl Iterator<Item = &Remedy> {
        self.remedies.iter().filter(|remedy| !matches!(remedy, Remedy::Acknowledge(_)))
    }
}

pub(super) fn list(run: &Run, status: &GoalStatus) -> Vec<Due> {
    let repair = |fault: &Fault| Due::new(DueKind::Repair, "", &fault.advice(), fault.remedy());
    let mut due: Vec<_> = run.faults.iter().take(MOST_FAULTS).map(repair).collect();
    if run.is_open() {
        due.extend(flags(run, status));
        due.extend(reads(run, status));
        for (metric, dkr) in run.coverage_gaps() {
            let label = capital(&run.frame.label(metric));
            let text =
                format!("{label} cannot be measured yet. Add the question that finds out how");
            due.push(Due::new(DueKind::Fund, dkr, &text, [Remedy::Fund(dkr.into())]));
        }
        due.extend(steps(run, status));
    }
    for Flag { id, cause, .. } in run.flags_since_the_end() {
        let text = format!(
            "The goal ended without knowing that {cause}. Look into it, then waive the warning"
        );
        due.push(Due::new(DueKind::Flag, &id, &text, [Remedy::Waive(id.clone())]));
    }
    due
}

/// Resolving is offered only where it would be accepted.
fn flags(run: &Run, status: &GoalStatus) -> Vec<Due> {
    let causes = run.causes();
    let remaining: HashSet<_> = causes.iter().map(Flag::subject).collect();
    let answer = |flag @ Flag { id, kind, cause, .. }: &Flag| {
        let wall =
            status.walls.iter().find(|it| flag.subject() == (FlagKind::Breaking, &it.metric));
        let is_on_record = remaining.contains(&flag.subject());
        let is_gone = match wall {
            // Resolving puts a live value on record first.
            Some(wall) => {
                wall.verdict == WallVerdict::Held
                    && (!is_on_record || wall.reading.record.is_none())
            }
            None => !is_on_record,
        };
        let (next, mut remedies) = if is_gone {
            ("That is over now, so resolve the warning", vec![Remedy::Resolve(id.clone())])
        } else {
            run.way_out(flag)
        };
        if flag.status == FlagStatus::Open && !is_gone {
            remedies.push(Remedy::Acknowledge(id.clone()));
        }
        Due::new(DueKind::Flag, id, next, remedies)
            .because(format!("{}: {cause}", capital(kind.meaning())))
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
            (Freshness::Stale, Some(note)) => format!("is out of date ({note})"),
            (Freshness::Stale, None) => "is out of date".into(),
            (Freshness::Unread, Some(note)) => format!("has not been measured ({note})"),
            (Freshness::Unread, None) => "has not been measured".into(),
        };
        let kind = if is_manual { DueKind::Enter } else { DueKind::Read };
        let (label, (how, remedy)) = (capital(&run.frame.label(id)), run.how_to_read(id));
        // A built-in metric is measured all the time, so trying again is no way out.
        let is_built_in = matches!(run.frame.metrics.get(id)?.source, Source::Builtin(..));
        let due = if is_built_in && reading.freshness == Freshness::Unread && reading.note.is_some()
        {
            let remedies = remedy.into_iter().chain([Remedy::Redraft]);
            Due::new(kind, id, "Put that right and measure again, or change the goal", remedies)
        } else {
            Due::new(kind, id, &how, remedy)
        };
        Some(due.because(format!("{label} {why}")))
    };
    let walls = status.walls.iter().map(|wall| (&wall.metric, &wall.reading));
    walls.chain([(&aim.metric, &aim.reading)]).filter_map(read).collect()
}

/// What is due of the run as a whole.
fn steps(run: &Run, status: &GoalStatus) -> Vec<Due> {
    let mut due = Vec::new();
    let mut add = |kind, text: &str, remedy| due.push(Due::new(kind, "", text, [remedy]));
    if let Some(why) = run.check_in_due(status.as_of) {
        add(DueKind::CheckIn, &format!("A check-in is due: {why}"), Remedy::CheckIn);
    }
    if run.is_introspection_due() {
        add(
            DueKind::Introspect,
            "It is time for someone to challenge the approach",
            Remedy::Introspect,
        );
    }
    let is_reached = status.win && status.objective.verdict == Progress::Reached;
    if is_reached && status.unresolved_flags().next().is_none() {
        add(DueKind::Close, "You can close the goal", Remedy::Close);
    }
    if run.frame.delegated && run.frame.approval.is_none() {
        add(DueKind::Approve, "No person has approved the goal yet", Remedy::Approve);
    }
    due
}
