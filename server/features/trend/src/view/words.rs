//! The sentences that diagnostics, cards and pages share.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use jiff::Timestamp;
use tornado_base::{RelPath, text};
use tornado_workspace::page::{commit, dim};
use tornado_workspace::{Line, Tone, line};

use crate::rules::rule::RECOVERY;
use crate::rules::{
    Alarm, AlarmKind, Cause, Evidence, Explained, Proof, Repair, RepairState, Sample, Standing,
};

const NAMED: usize = 3;
pub(super) const SHALLOW: &str = "history is incomplete, since this is a shallow clone (fetch the whole history to see the rest)";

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
        _ if series.is_root() => " in this repository".into(),
        _ => format!(" in {series}"),
    };
    match alarm.kind {
        AlarmKind::Climb => format!(
            "Changes in {} are getting wider: the last {changes}{whose} average {recent} files, up from {baseline}",
            place(path)
        ),
        AlarmKind::Ceiling => format!(
            "Changes in {} are wide, though not getting wider: the last {changes} average {recent} files, and the alarm goes off above {baseline}",
            place(path)
        ),
    }
}

/// The alarm, and what its wide changes have in common.
pub fn alarm_with_cause(found: &Alarm) -> String {
    let mut sentences = vec![alarm(found)];
    sentences.extend(common_ground(&found.evidence));
    sentences.extend(absent(&found.evidence));
    sentences.join(". ")
}

pub(super) fn common_ground(evidence: &Evidence) -> Option<String> {
    let files: Vec<_> =
        evidence.recurring().map(|shared| String::from_utf8_lossy(shared.path.name())).collect();
    // A name alone will do unless two files have it.
    let is_clear = |name| files.iter().filter(|other| *other == name).count() == 1;
    let files: Vec<_> = evidence
        .recurring()
        .zip(&files)
        .map(|(shared, name)| if is_clear(name) { name.clone() } else { shared.path.to_text() })
        .collect();
    let names = and(evidence.names.iter().take(NAMED));
    match (files.is_empty(), names.is_empty()) {
        (true, true) => None,
        (true, false) => Some(format!("The wide ones spread {names} over many files")),
        (false, true) => Some(format!("The wide ones keep editing {}", and(files))),
        (false, false) => {
            Some(format!("The wide ones keep editing {}, to add {names}", and(files)))
        }
    }
}

pub(super) fn absent(evidence: &Evidence) -> Option<String> {
    let absent = evidence.wide_changes.iter().filter(|change| change.contents_absent).count();
    (absent > 0).then(|| {
        format!("This clone lacks the contents of {absent} of them, so they may yet turn out to be bulk edits or large features (a full clone would tell)")
    })
}

pub(super) fn explained(rise: &Explained) -> String {
    let place = if rise.path.is_root() { String::new() } else { format!(" in {}", rise.path) };
    format!("Changes{place} are wider because of {}", causes(&rise.causes))
}

/// `three renames and a release`, the most frequent first.
pub(super) fn causes(causes: &BTreeMap<Cause, usize>) -> String {
    const NUMBERS: [&str; 9] =
        ["a", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
    let mut causes: Vec<_> = causes.iter().collect();
    causes.sort_by_key(|(_, count)| Reverse(**count));
    and(causes.into_iter().map(|(&kind, &count)| {
        let number = NUMBERS.get(count - 1).map_or(count.to_string(), ToString::to_string);
        format!("{number} {}{}", cause(kind), if count == 1 { "" } else { "s" })
    }))
}

pub(crate) fn cause(cause: Cause) -> &'static str {
    match cause {
        Cause::Rename => "rename",
        Cause::Sweep => "bulk edit",
        Cause::Tidying => "tidy-up",
        Cause::Release => "release",
        Cause::Data => "data update",
        Cause::Revert => "revert",
        Cause::Consolidation => "consolidation",
        Cause::MidSized => "mid-sized change",
        Cause::LargeFeature => "large feature",
    }
}

fn and(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

pub(super) fn day(change: &Sample) -> String {
    Timestamp::from_second(change.time).unwrap_or_default().strftime("%-d %b %Y").to_string()
}

pub(super) fn repair(repair: &Repair) -> (Tone, String) {
    let (later, level, baseline) =
        (repair.proof.changes, repair.level.unwrap_or_default(), repair.hand_off.baseline.get());
    let figures =
        format!("later changes average {level:.1} files, against {baseline:.1} before the alarm");
    match repair.state {
        RepairState::Waiting => (
            Tone::Unknown,
            format!(
                "not proved repaired yet: that takes {RECOVERY} later changes of about {baseline:.1} files, with {later} so far{}",
                what_counts(&repair.proof)
            ),
        ),
        RepairState::StillWide => {
            (Tone::Warning, format!("not repaired yet: the alarm is still on, and {figures}"))
        }
        RepairState::Verified => (Tone::Good, format!("repaired: {figures}")),
        RepairState::Settled => (Tone::Warning, format!("never repaired: {figures}")),
        RepairState::Accepted => (Tone::Plain, format!("accepted as normal: {figures}")),
    }
}

/// It goes after a count of the comparable changes.
pub(crate) fn what_counts(proof: &Proof) -> String {
    let mut said = String::new();
    if !proof.files.is_empty() {
        let files =
            text::list(proof.files.iter().map(|file| String::from_utf8_lossy(file.name())), 3);
        said = format!(", counting only edits to the code of {files}");
    }
    if proof.unread > 0 {
        said += &format!(" ({} could not be read)", text::count(proof.unread, "change"));
    }
    said
}

pub(super) fn standing(standing: &Standing) -> String {
    let Standing { change, narrower, compared, .. } = standing;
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
        "{subject} touches {}, {rank} of the last {compared} changes",
        text::count(change.files, "file")
    )
}

pub(super) fn change(change: &Sample) -> Line {
    let why = match (change.set_aside, change.cause, &change.name) {
        (Some(reason), ..) => format!(", {}", reason.describe()),
        (_, Some(kind), _) => format!(", {}", cause(kind)),
        (_, _, Some(name)) => format!(", adds {name}"),
        _ => String::new(),
    };
    line![
        commit(&change.id),
        format!(" {}: {} ", text::count(change.files, "file"), text::shorten(&change.subject, 72)),
        dim(format!("({}{why})", day(change)))
    ]
}

/// An alarm whose cause was named, and that ended only because wide changes became the norm.
pub(super) fn settled(repair: &Repair) -> String {
    format!(
        "Wide changes have become the norm in {}, so its alarm has ended, but its cause was {}",
        place(&repair.hand_off.path),
        self::repair(repair).1
    )
}
