//! How an area stands, in the words that every lens, page and message shares.

use tornado_base::text::{count, list, size};
use tornado_workspace::page::{code, dim};
use tornado_workspace::{Line, Tone, line};

use crate::rules::{
    AreaState, AreaStatus, Hold, Hunt, OpenFind, PASS_BYTES, PASS_FILES, ValueSource,
};

const STATES: [AreaState; 9] = [
    AreaState::Released,
    AreaState::CutShort,
    AreaState::Held,
    AreaState::Reopened,
    AreaState::TooLarge,
    AreaState::Moved,
    AreaState::Hunting,
    AreaState::NeverHunted,
    AreaState::Gone,
];

pub(crate) fn state(state: AreaState) -> &'static str {
    match state {
        AreaState::Held => "held back",
        AreaState::Reopened => "reopened by a change",
        AreaState::CutShort => "cut short by the budget",
        AreaState::Hunting => "being hunted",
        AreaState::NeverHunted => "never hunted",
        AreaState::Released => "released",
        AreaState::TooLarge => "too large for one pass",
        AreaState::Moved => "moved into other areas",
        AreaState::Gone => "deleted",
    }
}

pub(crate) fn tone(state: AreaState) -> Tone {
    match state {
        AreaState::Held
        | AreaState::Reopened
        | AreaState::CutShort
        | AreaState::TooLarge
        | AreaState::Moved => Tone::Warning,
        AreaState::Hunting | AreaState::NeverHunted | AreaState::Gone => Tone::Plain,
        AreaState::Released => Tone::Good,
    }
}

/// `2 finds · silence 4/9 · next: efficiency`.
pub fn standing(status: &AreaStatus) -> String {
    let mut parts = figures(status);
    if matches!(status.state, AreaState::Hunting | AreaState::Reopened | AreaState::NeverHunted) {
        parts.push(format!("next: {}", status.next_lens));
    }
    parts.join(" · ")
}

pub(super) fn figures(status: &AreaStatus) -> Vec<String> {
    let mut parts = vec![match (status.state, status.held_by) {
        (AreaState::Hunting, _) => count(status.finds, "find"),
        (_, Some(Hold::UnreadableLedger)) => "held back by an unreadable ledger".into(),
        (_, Some(Hold::NoFiles)) => "held back, as it matches no file of the project".into(),
        (other, _) => state(other).into(),
    }];
    if status.unverified_finds > 0 {
        parts.push(format!("{} unverified", count(status.unverified_finds, "find")));
    }
    if status.open_finds > 0 && (status.state != AreaState::Hunting || status.finds == 0) {
        parts.push(format!("{} still open", count(status.open_finds, "find")));
    }
    if !status.parts.is_empty() {
        let all = count(status.parts.len(), "part");
        parts.push(format!("{} of {all} released", status.released_parts));
        return parts;
    }
    if !matches!(status.state, AreaState::NeverHunted | AreaState::Gone) {
        parts.push(format!("silence {}/{}", status.silence, status.required));
    }
    if status.released {
        parts.push(lenses_used(status));
    }
    parts
}

pub(super) fn lenses_used(status: &AreaStatus) -> String {
    match status.lenses[..] {
        _ if !status.parts.is_empty() => "part by part".into(),
        [] => "lenses unknown".into(),
        [only] => format!("{only} alone"),
        _ => list(&status.lenses, 3),
    }
}

/// Whatever the figures alone would hide.
pub(crate) fn remarks(status: &AreaStatus) -> Vec<String> {
    let mut remarks = Vec::new();
    if status.ambiguous.is_empty() {
        if status.files == 0 {
            remarks.push("no files".into());
        }
        if status.parts.is_empty() && status.clean_probes - status.commit_gone > status.silence {
            remarks
                .push(format!("changed since its {}", count(status.clean_probes, "clean probe")));
        }
    } else {
        remarks.push(format!("no files: the name could be {}", list(&status.ambiguous, 3)));
    }
    if status.commit_gone > 0 {
        remarks.push(format!("{} not counted: commit gone", count(status.commit_gone, "probe")));
    }
    if status.suspect_probes > 0 {
        remarks.push(format!("{} not counted", count(status.suspect_probes, "suspect probe")));
    }
    if let Some(area) = &status.reset_by {
        remarks.push(format!("reset by a find in {area}"));
    }
    remarks
}

/// Why an area is hunted in parts.
pub(super) fn why_in_parts(status: &AreaStatus) -> String {
    if status.is_dispersed {
        return "Its files were moved, so only probes of the areas that now hold them count".into();
    }
    format!(
        "It has {}, and one pass covers at most {PASS_FILES} files or {} of code, so only probes of its parts count",
        count(status.files, "file"),
        size(PASS_BYTES)
    )
}

/// The arithmetic of release.
pub(super) fn rule(status: &AreaStatus) -> String {
    if !status.parts.is_empty() {
        return format!("{}.", why_in_parts(status));
    }
    let source = match status.value_from {
        ValueSource::Config => "from tornado.toml",
        ValueSource::Appraisals => "from appraisals",
        ValueSource::Default => "the default",
    };
    let value = (status.value.get() * 100.0).round() / 100.0;
    format!("Release takes a silence of {}: 3 × V, where V is {value} ({source}).", status.required)
}

/// `2 released · 1 being hunted · 3 open finds`.
pub(super) fn summary(hunt: &Hunt) -> String {
    let number = |wanted| hunt.areas().filter(|(_, status)| status.state == wanted).count();
    let states = STATES.into_iter().map(|it| (it, number(it))).filter(|(_, number)| *number > 0);
    let mut parts: Vec<_> = states.map(|(it, number)| format!("{number} {}", state(it))).collect();
    if parts.is_empty() {
        parts.push("no probes yet".into());
    }
    if !hunt.open_finds.is_empty() {
        parts.push(count(hunt.open_finds.len(), "open find"));
    }
    if !hunt.ledger.problems.is_empty() {
        parts.push(count(hunt.ledger.problems.len(), "unreadable ledger line"));
    }
    if let Some(budget) = hunt.budget {
        parts.push(format!("{} of {} spent", budget.spent, count(budget.ceiling, "probe")));
    }
    parts.join(" · ")
}

/// A find as one item of a list.
pub(super) fn find_line(open: &OpenFind) -> Line {
    let place = match (&open.find.path, open.find.line) {
        (Some(path), Some(number)) => line![path, format!(":{number}")],
        (Some(path), None) => path.into(),
        (None, _) => line![&open.area],
    };
    let unverified = dim(if open.is_verified() { "" } else { " (unverified)" });
    line![code(open.id.to_string()), " ", place, ": ", &open.find.text, unverified]
}
