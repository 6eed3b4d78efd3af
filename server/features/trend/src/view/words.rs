//! The sentences that diagnostics, cards and pages share.

use jiff::Timestamp;
use tornado_base::{RelPath, text};
use tornado_workspace::page::{code, dim};
use tornado_workspace::{Line, Tone, line};

use crate::rules::rule::RECOVERY;
use crate::rules::{Alarm, AlarmKind, Partner, Repair, RepairState, Sample, Standing};

pub(super) const SHALLOW: &str =
    "history is cut, since this is a shallow clone (git fetch --unshallow gets the rest)";

pub fn place(path: &RelPath) -> String {
    if path.is_root() { "this repository".into() } else { path.to_string() }
}

pub(crate) fn alarm(alarm: &Alarm) -> String {
    let Alarm { path, series, changes, .. } = alarm;
    let digits = if (alarm.recent - alarm.baseline).abs() < 0.1 { 3 } else { 1 };
    let (recent, baseline) =
        (format!("{:.digits$}", alarm.recent), format!("{:.digits$}", alarm.baseline));
    let whose = match series {
        _ if series == path => String::new(),
        _ if series.is_root() => " in the repository".into(),
        _ => format!(" in {series}"),
    };
    match alarm.kind {
        AlarmKind::Climb => format!(
            "Changes in {} are getting wider: the last {changes}{whose} typically touch {recent} files, up from {baseline}",
            place(path)
        ),
        AlarmKind::Ceiling => format!(
            "Changes in {} are steady and wide, not climbing: the last {changes} typically touch {recent} files, above the ceiling of {baseline}",
            place(path)
        ),
    }
}

pub(super) fn repair(repair: &Repair) -> (Tone, String) {
    let (later, level, baseline) =
        (repair.later_changes, repair.level.unwrap_or_default(), repair.hand_off.baseline.get());
    let figures =
        format!("later changes touch {level:.1} files, against a baseline of {baseline:.1}");
    match repair.state {
        RepairState::Waiting => (
            Tone::Unknown,
            format!(
                "unverified: {later} of the {RECOVERY} later changes needed to judge it against {baseline:.1} files"
            ),
        ),
        RepairState::StillWide => {
            (Tone::Warning, format!("unverified: the alarm is still on, and {figures}"))
        }
        RepairState::Verified => (Tone::Good, format!("verified: {figures}")),
        RepairState::Settled => (Tone::Warning, format!("settled at a higher level: {figures}")),
        RepairState::Accepted => (Tone::Plain, format!("accepted at a higher level: {figures}")),
    }
}

pub(super) fn standing(standing: &Standing) -> String {
    let Standing { change, narrower, compared, usual, .. } = standing;
    let subject = match change.id.get(..8) {
        Some(id) => format!("Commit {id} on this branch"),
        None => "The current change".into(),
    };
    let rank = match 100 * narrower / compared {
        0 => "no more than nearly all".into(),
        100 => "more than any".into(),
        percent => format!("more than {percent}%"),
    };
    format!(
        "{subject} touches {}, {rank} of the last {compared} changes, whose median is {usual}",
        text::count(change.files, "file")
    )
}

/// To be followed by the partner's path.
pub(super) fn partnership(partner: &Partner, place: &str) -> String {
    format!("{} of the last {} changes {place} also changed ", partner.together, partner.changes)
}

pub(super) fn change(change: &Sample) -> Line {
    let day = Timestamp::from_second(change.time).unwrap_or_default().strftime("%F");
    let why = change.set_aside.map(|reason| format!(", {}", reason.describe())).unwrap_or_default();
    line![
        code(change.id.get(..8).unwrap_or_default()),
        format!(" {}: {} ", text::count(change.files, "file"), text::shorten(&change.subject, 72)),
        dim(format!("({day}{why})"))
    ]
}
