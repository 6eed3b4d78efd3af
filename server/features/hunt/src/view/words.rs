//! How an area stands, in the words that every lens, page and message shares.

use tornado_base::text::{count, list, size};
use tornado_workspace::page::{dim, place};
use tornado_workspace::{Lens, Line, Tone, line};

use crate::rules::{AreaState, AreaStatus, Hold, Hunt, OpenFind, PASS_BYTES, PASS_FILES};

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

pub(crate) fn area(name: &str) -> &str {
    if name == "." { "this repository" } else { name }
}

pub(crate) fn state(state: AreaState) -> &'static str {
    match state {
        AreaState::Held => "on hold",
        AreaState::Reopened => "edited since its reviews",
        AreaState::CutShort => "out of budget",
        AreaState::Hunting => "being reviewed",
        AreaState::NeverHunted => "not reviewed yet",
        AreaState::Released => "reviewed enough",
        AreaState::TooLarge => "too large for one review",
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

/// `4 of 9`, and `9 of 9` however many more there are.
pub(crate) fn progress(status: &AreaStatus) -> String {
    format!("{} of {}", status.silence.min(status.required), status.required)
}

fn parts_done(status: &AreaStatus) -> String {
    format!("{} of {} reviewed enough", status.released_parts, count(status.parts.len(), "part"))
}

/// The lens: as much of how it stands as fits.
pub(super) fn title(status: &AreaStatus) -> String {
    let progress = progress(status);
    let standing = match (status.state, status.held_by) {
        (_, Some(Hold::UnverifiedFind)) => {
            format!("on hold, {} to confirm", count(status.unverified_finds, "bug"))
        }
        (_, Some(Hold::UnreadableLedger)) => "on hold, a record is damaged".into(),
        (_, Some(Hold::NoFiles)) => "on hold, no file matches".into(),
        (AreaState::TooLarge | AreaState::Moved, _) => parts_done(status),
        (AreaState::Hunting, _) => format!("{progress} clean reviews"),
        (AreaState::Reopened, _) => format!("edited, {progress} clean reviews"),
        (AreaState::CutShort, _) => format!("out of budget, {progress} reviews"),
        (other, _) => state(other).into(),
    };
    let titles = match status.open_finds {
        0 => vec![standing, state(status.state).into()],
        open => {
            let (open_bugs, bugs) = (count(open, "open bug"), count(open, "bug"));
            vec![format!("{open_bugs}, {standing}"), format!("{bugs}, {standing}"), open_bugs]
        }
    };
    Lens::fitted(titles.into_iter().map(|title| format!("hazard: {title}")))
}

/// `4 of 9 clean reviews · 2 open bugs · next focus: efficiency`.
pub fn standing(status: &AreaStatus) -> String {
    let mut parts = figures(status);
    if matches!(status.state, AreaState::Hunting | AreaState::Reopened | AreaState::NeverHunted) {
        parts.push(format!("next focus: {}", status.next_lens));
    }
    parts.join(" · ")
}

pub(super) fn figures(status: &AreaStatus) -> Vec<String> {
    let mut parts = Vec::new();
    match (status.state, status.held_by) {
        (AreaState::Hunting, _) => {}
        (_, Some(Hold::UnreadableLedger)) => {
            parts.push("on hold, as a record in .forward/ cannot be read".into())
        }
        (_, Some(Hold::NoFiles)) => {
            parts.push("on hold, as it matches no file of the project".into())
        }
        (other, _) => parts.push(state(other).into()),
    }
    if !status.parts.is_empty() {
        parts.push(parts_done(status));
    } else if !matches!(status.state, AreaState::NeverHunted | AreaState::Gone) {
        parts.push(format!("{} clean reviews", progress(status)));
    }
    parts.extend(waiting(status));
    parts
}

/// Its open and its unconfirmed bugs.
pub(super) fn waiting(status: &AreaStatus) -> impl Iterator<Item = String> {
    let bugs = [(status.open_finds, "open bug"), (status.unverified_finds, "unconfirmed bug")];
    bugs.into_iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(number, noun))
}

pub(super) fn lenses_used(status: &AreaStatus) -> String {
    match status.lenses[..] {
        _ if !status.parts.is_empty() => "part by part".into(),
        [] => "not recorded".into(),
        [only] => format!("{only} alone"),
        _ => list(&status.lenses, 3),
    }
}

/// Whatever the figures alone would hide.
pub(crate) fn remarks(status: &AreaStatus) -> Vec<String> {
    let mut remarks = Vec::new();
    if !status.ambiguous.is_empty() {
        remarks.push(format!("no files, as the name could be {}", list(&status.ambiguous, 3)));
    } else if status.files == 0 {
        remarks.push("no files".into());
    }
    let counted = status.clean_probes - status.commit_gone;
    if status.ambiguous.is_empty() && status.parts.is_empty() && counted > status.silence {
        remarks.push(format!("edited since its {}", count(status.clean_probes, "clean review")));
    }
    if status.commit_gone > 0 {
        let reviews = count(status.commit_gone, "review");
        remarks.push(format!("{reviews} not counted, as the commit reviewed is gone"));
    }
    if status.suspect_probes > 0 {
        remarks.push(format!("{} not counted", count(status.suspect_probes, "untrusted review")));
    }
    if let Some(other) = &status.reset_by {
        remarks.push(format!("a bug found in {} restarted its count", area(other)));
    }
    remarks
}

/// Why an area is reviewed in parts.
pub(super) fn why_in_parts(status: &AreaStatus) -> String {
    if status.is_dispersed {
        return "Its files were moved, so only reviews of the areas that now hold them count"
            .into();
    }
    format!(
        "It has {}, and one review covers at most {PASS_FILES} files or {} of code, so only reviews of its parts count",
        count(status.files, "file"),
        size(PASS_BYTES)
    )
}

/// When an area has been reviewed enough.
pub(super) fn rule(status: &AreaStatus) -> String {
    if !status.parts.is_empty() {
        return format!("{}.", why_in_parts(status));
    }
    format!(
        "Where there is one bug there are usually more, so this hazard area is reviewed enough only after {} reviews in a row find none. \
         A new bug restarts the count, and editing its files takes some of it back.",
        status.required
    )
}

/// `2 reviewed enough · 1 being reviewed · 3 open bugs`.
pub(super) fn summary(hunt: &Hunt) -> String {
    let number = |wanted| hunt.areas().filter(|(_, status)| status.state == wanted).count();
    let states = STATES.into_iter().map(|it| (it, number(it))).filter(|(_, number)| *number > 0);
    let said = |(it, number)| match it {
        AreaState::Reopened => format!("{number} edited since review"),
        _ => format!("{number} {}", state(it)),
    };
    let mut parts: Vec<_> = states.map(said).collect();
    if parts.is_empty() {
        parts.push("nothing reviewed for bugs yet".into());
    }
    if !hunt.open_finds.is_empty() {
        parts.push(count(hunt.open_finds.len(), "open bug"));
    }
    if !hunt.ledger.problems.is_empty() {
        parts.push(count(hunt.ledger.problems.len(), "unreadable record"));
    }
    if let Some(budget) = hunt.budget {
        parts.push(format!(
            "{} of {} used",
            budget.spent,
            count(budget.ceiling, "budgeted review")
        ));
    }
    parts.join(" · ")
}

/// A bug as one item of a list.
pub(super) fn find_line(open: &OpenFind) -> Line {
    let at = match (&open.find.path, open.find.line) {
        (Some(path), Some(number)) => place(path, number),
        (Some(path), None) => path.into(),
        (None, _) => area(&open.area).into(),
    };
    let unconfirmed = if open.is_verified() { "" } else { "unconfirmed, " };
    line![at, ": ", &open.find.text, dim(format!(" ({unconfirmed}id {})", open.id))]
}
