//! What `tornado check` makes of the alarm and of a wide change.

use std::sync::Arc;

use tornado_base::{Error, Finding, Result, text};
use tornado_workspace::{Base, Condition, Gate, Part, Position, Snapshot, Unjudged};

use crate::diagnostics::{ALARM, WIDE_CHANGE};
use crate::part::{self, Contents, Trend};
use crate::rules::rule::{AlarmState, MEMORY};
use crate::rules::{self, Offence, Timeline};
use crate::view::words;

pub(crate) const CONDITIONS: &[Condition] = &[
    Condition {
        name: "alarm",
        aliases: &[],
        help: "The alarm, which is always included",
        is_default: true,
        failures: alarms,
    },
    Condition {
        name: "wide",
        aliases: &["wide-change"],
        help: "A current change that is wider than nearly all before it",
        is_default: false,
        failures: wide_change,
    },
];

const DEEPEN: &str =
    "Fetch the whole history. In CI that is fetch-depth: 0 on GitHub, or GIT_DEPTH: 0 on GitLab";

fn alarms(gate: &Gate) -> Result<Vec<Finding>, Unjudged> {
    let mut found = if gate.judges_history { gate.findings_of(ALARM) } else { Vec::new() };
    if gate.judges_branch {
        found.extend_from_slice(&gate.snapshot.get::<Offences>()?.0);
    }
    if found.is_empty() {
        require_judgeable_history(gate.snapshot)?;
    }
    Ok(found)
}

fn wide_change(gate: &Gate) -> Result<Vec<Finding>, Unjudged> {
    gate.snapshot.current()?;
    let found = gate.findings_of(WIDE_CHANGE);
    if found.is_empty() {
        require_judgeable_history(gate.snapshot)?;
        gate.snapshot.require_every_folder_listed()?;
    }
    Ok(found)
}

/// Why the absence of an alarm would mean nothing here.
pub(crate) fn require_judgeable_history(snapshot: &Snapshot) -> Result<(), Unjudged> {
    let trend = part::trend(snapshot)?;
    let (changes, needed) =
        (trend.assessment.changes, trend.assessment.thresholds.changes_needed());
    let error = if trend.timeline.is_cut_short() {
        Error::new(format!("this shallow clone has {changes} of the {MEMORY} changes that the alarm looks back over")).next(DEEPEN).in_terminal("git fetch --unshallow")
    } else if trend.assessment.repository.verdict == AlarmState::InsufficientHistory {
        Error::new(format!(
            "the alarm needs {needed} changes to go by, and this history has {changes}"
        ))
        .next("Until it has more, let nothing fail the check")
        .in_terminal("tornado check --fail-on none")
    } else {
        return Ok(());
    };
    Err(Unjudged::ShortHistory(error))
}

/// What the current change would do to the alarm.
pub(crate) struct Offences(pub Vec<Finding>);

impl Part for Offences {
    fn compute(snapshot: &Snapshot, _: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let Position { head, base } = &*snapshot.position()?;
        let is_mainline =
            |base: &Base| !base.on_branch && head.branch.is_some() && base.is_followed_by(head);
        let whole =
            if base.as_ref().is_some_and(is_mainline) { "This change" } else { "This branch" };
        Ok(Arc::new(Self(offences(snapshot)?.iter().map(|it| offence(it, whole)).collect())))
    }
}

fn offences(snapshot: &Snapshot) -> Result<Vec<Offence>> {
    let (trend, landed) = (part::trend(snapshot)?, Timeline::new(snapshot.landed()?));
    let judge = |landed: &Timeline, base: &Trend| {
        rules::offences(landed, &base.timeline, &base.assessment, &base.config)
    };
    if trend.contents == Contents::NotNeeded && judge(&landed, &trend).is_empty() {
        return Ok(Vec::new());
    }
    let causes = part::causes::landed(snapshot)?;
    Ok(judge(&landed.explained_by(causes), &trend.explained(snapshot)))
}

fn offence(offence: &Offence, whole: &str) -> Finding {
    let (alarm, said) = match offence {
        Offence::Starts(alarm) => (alarm, format!("{whole} would start an alarm")),
        Offence::WideInside(alarm, change) => {
            let what = if change.id.is_empty() {
                whole.into()
            } else {
                format!("Commit {:.8}", change.id)
            };
            (
                alarm,
                format!(
                    "{what} touches {} where an alarm is on",
                    text::count(change.files, "file")
                ),
            )
        }
    };
    let message = format!(
        "{said}. {}. Make it narrower, or give a reason for its commit under history.dismissed in tornado.toml",
        words::alarm_with_cause(alarm)
    );
    Finding::new(ALARM, alarm.path.clone(), message).about("the current change")
}
