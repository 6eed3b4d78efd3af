//! The hazard lens, and the card and the actions behind it.

use tornado_base::text::{count, list, shorten};
use tornado_base::{Action, History, kind};
use tornado_hotspots::is_fix;
use tornado_workspace::metric::{Builtin, draft_action};
use tornado_workspace::page::{code, commit, strong};
use tornado_workspace::{Document, Lens, Page, Snapshot, action, line};

use super::{next_action, status_action, words};
use crate::commands::probe::Probe;
use crate::commands::undo::Undo;
use crate::ledger::Recorder;
use crate::part;
use crate::rules::next::Activity;
use crate::rules::{Area, AreaState, AreaStatus, Hunt, Word};

pub(super) const KIND: &str = "hazard";
const ITEMS_ON_A_CARD: usize = 3;
const PARTS_OFFERED: usize = 20;

pub(super) fn of(snapshot: &Snapshot, document: &Document) -> Option<Lens> {
    let path = document.path.as_ref().filter(|path| !kind::is_state(path))?;
    let (hunt, history) = (part::hunt(snapshot).ok()?, snapshot.history().unwrap_or_default());
    let ((area, status), (near, near_status)) = (hunt.area_of(path), hunt.area_to_probe(path));

    let activity = (status.state == AreaState::NeverHunted).then(|| Activity::of(&area, &history));
    let standing = match activity.filter(|activity| activity.changes > 0) {
        Some(activity) => format!("{} · {activity}", words::figures(&status).join(" · ")),
        None => words::standing(&status),
    };
    let place =
        document.cursor.map_or_else(|| path.to_string(), |line| format!("{path}:{}", line + 1));
    Some(Lens {
        kind: KIND,
        line: 0,
        title: format!("hazard {}: {standing}", status.area),
        card: card(&hunt, &history, &area, &status, ITEMS_ON_A_CARD),
        actions: actions(&hunt, part::recorder(snapshot), &near, &near_status, Some(place)),
        is_menu: true,
    })
}

/// With up to `most` open finds.
pub(super) fn card(
    hunt: &Hunt,
    history: &History,
    area: &Area,
    status: &AreaStatus,
    most: usize,
) -> Page {
    let mut page = Page::new(format!("Hazard area {}", status.area));
    page.paragraph(line![strong(&status.area), ": ", words::figures(status).join(" · ")]);

    let mut facts = Vec::new();
    if let Some(rate) = status.hazard_rate {
        let (probes, finds) = (count(status.probes, "probe"), count(status.finds, "find"));
        let bound =
            status.upper_bound.map(|bound| format!(" The rate now is under {bound:.2}, at 95%."));
        facts.push(format!("{finds} in {probes}: {rate:.2} a probe.{}", bound.unwrap_or_default()));
    }
    facts.push(words::rule(status));
    if !status.lenses.is_empty() && status.parts.is_empty() {
        facts.push(format!("Lenses used: {}.", list(&status.lenses, usize::MAX)));
    }
    facts.extend(words::remarks(status).iter().map(|remark| format!("Note: {remark}.")));
    page.list(facts);
    if !status.unreleased_parts().is_empty() {
        page.paragraph(format!("{} to hunt:", count(status.unreleased_parts().len(), "part")));
        page.list(status.unreleased_parts().iter().take(most).map(code));
    } else if !status.is_settled() {
        page.paragraph(line![
            "Next lens: ",
            strong(status.next_lens.name()),
            ". Look for ",
            status.next_lens.look_for(),
            "."
        ]);
    }

    let finds: Vec<_> = hunt.open_finds_in(area).collect();
    if !finds.is_empty() {
        page.paragraph(format!("{}:", count(finds.len(), "open find")));
        page.list(finds.into_iter().rev().take(most).map(words::find_line));
    }
    let activity = Activity::of(area, history);
    if activity.changes > 0 {
        page.paragraph(format!("In history: {activity}."));
        let fixes = Activity::changes_in(area, history).filter(|change| is_fix(change));
        let fixes = fixes.map(|fix| line![commit(&fix.id), " ", &*shorten(&fix.subject, 72)]);
        page.list(fixes.take(ITEMS_ON_A_CARD));
    }
    page
}

/// `place` is where a find would go, if the user is in a file.
pub(super) fn actions(
    hunt: &Hunt,
    user: Recorder,
    area: &Area,
    status: &AreaStatus,
    place: Option<String>,
) -> Vec<Action> {
    if !status.parts.is_empty() {
        let probe = |part: &String| action!(format!("Record a probe of {part}…"), Probe { area: part }, asks lens, find);
        let parts = status.unreleased_parts().iter().take(PARTS_OFFERED);
        return [next_action()].into_iter().chain(parts.map(probe)).collect();
    }
    let (name, lens) = (&status.area, status.next_lens);
    let here = if place.is_some() { " here" } else { "" };
    let again =
        if status.lenses_on_this_code.contains(&lens) { ", again on the same code" } else { "" };
    let mut actions = vec![
        action!(
            format!("Record a clean probe of {name} ({lens}{again})"),
            Probe { area: name, lens: lens }
        ),
        action!(format!("Record a find{here} ({lens})…"), Probe { area: name, lens: lens, place: place }, asks find),
        action!("Choose a lens for a clean probe…", Probe { area: name }, asks lens),
        action!(
            format!("Choose a lens and a pattern for a find{here}…"),
            Probe { area: name, place: place },
            asks lens, find, pattern
        ),
        action!(
            format!("Record an unverified find{here}…"),
            Probe { area: name, lens: lens, place: place },
            asks unverified
        ),
    ];
    if status.probes > 0
        && let Some(last) = hunt.probes_of(area).rfind(|it| it.is_by(user))
        && !last.is_ahead
    {
        let title = format!("Undo the last probe that you made of {name}");
        actions.push(action!(title, Undo { probe: last.id }));
    }
    if !status.released
        && let Some(path) = area.path()
    {
        actions.push(draft_action(Builtin::UnreleasedAreas, &path));
    }
    if place.is_some() {
        actions.push(status_action(Some(name)));
    }
    actions
}
