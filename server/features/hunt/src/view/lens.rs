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
use crate::rules::{Area, AreaState, AreaStatus, Hunt, OpenFind, Word};

pub(super) const KIND: &str = "hazard";
const ITEMS_ON_A_CARD: usize = 3;
const PARTS_OFFERED: usize = 20;

pub(super) fn of(snapshot: &Snapshot, document: &Document) -> Option<Lens> {
    let path = document.path.as_ref().filter(|path| !kind::is_state(path))?;
    let (hunt, history) = (part::hunt(snapshot).ok()?, snapshot.history().unwrap_or_default());
    let ((area, status), (near, near_status)) = (hunt.area_of(path), hunt.area_to_probe(path));

    let as_typed = |open: &OpenFind| match &open.find.path {
        Some(file) if file == path && !document.text.is_empty() => open.placed_in(document.text),
        _ => open.clone(),
    };
    let finds: Vec<_> = hunt.open_finds_in(&area).map(as_typed).collect();
    let place =
        document.cursor.map_or_else(|| path.to_string(), |line| format!("{path}:{}", line + 1));
    let mut offered = vec![status_action(Some(&status.area))];
    offered.extend(actions(&hunt, part::recorder(snapshot), &near, &near_status, Some(place)));
    let (title, card) = if !hunt.tree.has(path) && snapshot.is_ignored(path) {
        let mut card = Page::new("Hazard area");
        card.paragraph("git ignores this file, so tornado cannot tell when it changes, and counts no reviews of it. Review what it is made from.");
        ("hazard: git ignores this file".into(), card)
    } else {
        (words::title(&status), card(&finds, &history, &area, &status, ITEMS_ON_A_CARD))
    };
    Some(Lens { kind: KIND, line: 0, title, card, actions: offered, is_menu: false })
}

/// With up to `most` of the area's open `finds`.
pub(super) fn card(
    finds: &[OpenFind],
    history: &History,
    area: &Area,
    status: &AreaStatus,
    most: usize,
) -> Page {
    let name = words::area(&status.area);
    let mut page = Page::new(match name.strip_suffix("/*") {
        Some(folder) => {
            format!("Reviews and bugs of the files directly in {}", words::area(folder))
        }
        None => format!("Reviews and bugs of {name}"),
    });
    // Scripts look for the state's own name on this line.
    let state = if status.state == AreaState::Released { "released as " } else { "" };
    page.paragraph(line![strong(name), ": ", state, words::figures(status).join(" · ")]);
    page.paragraph(words::rule(status));

    let mut facts = Vec::new();
    if let Some(folder) = status.area.strip_suffix("/*") {
        facts.push(format!("This area is the files of {folder}, without its subfolders."));
    }
    if status.probes > 0 {
        let bugs = if status.finds == 0 { "no bug".into() } else { count(status.finds, "bug") };
        facts.push(format!("So far, {} found {bugs}.", count(status.probes, "review")));
    }
    if !status.lenses.is_empty() && status.parts.is_empty() {
        facts.push(format!("The clean reviews focused on {}.", list(&status.lenses, usize::MAX)));
    }
    facts.extend(words::remarks(status).iter().map(|remark| format!("Note: {remark}.")));
    page.list(facts);
    if !status.unreleased_parts().is_empty() {
        page.paragraph(format!("{} to review:", count(status.unreleased_parts().len(), "part")));
        page.list(status.unreleased_parts().iter().take(most).map(code));
    } else if !status.is_settled() {
        let (focus, look_for) = (strong(status.next_lens.name()), status.next_lens.look_for());
        page.paragraph(line!["Focus the next review on ", focus, ". Look for ", look_for, "."]);
    }

    if !finds.is_empty() {
        page.paragraph(format!("{}:", count(finds.len(), "open bug")));
        page.list(finds.iter().rev().take(most).map(words::find_line));
    }
    let activity = Activity::of(area, history);
    if activity.changes > 0 {
        page.paragraph(format!("Its history: {activity}."));
        let fixes = Activity::changes_in(area, history).filter(|change| is_fix(change));
        let fixes = fixes.map(|fix| line![commit(&fix.id), " ", &*shorten(&fix.subject, 72)]);
        page.list(fixes.take(ITEMS_ON_A_CARD));
    }
    page
}

/// A clean review with the area's next focus, then a bug found. With no `place`, one is asked for.
pub(super) fn recording(status: &AreaStatus, place: Option<&str>) -> [Action; 2] {
    let (area, name, lens) = (&status.area, words::area(&status.area), status.next_lens);
    let again = if status.lenses_on_this_code.contains(&lens) { " again" } else { "" };
    let clean = format!("Record a clean review of {name} ({lens}{again})");
    let bug = match place {
        Some(place) => {
            action!("Record a bug here…", Probe { area: area, lens: lens, place: place }, asks find)
        }
        None => {
            action!(format!("Record a bug in {name}…"), Probe { area: area, lens: lens }, asks find, place)
        }
    };
    [action!(clean, Probe { area: area, lens: lens }), bug]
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
        let probe = |part: &String| action!(format!("Record a review of {part}…"), Probe { area: part }, asks lens, find);
        let parts = status.unreleased_parts().iter().take(PARTS_OFFERED);
        return [next_action()].into_iter().chain(parts.map(probe)).collect();
    }
    let (name, lens) = (&status.area, status.next_lens);
    let mut actions = Vec::from(recording(status, place.as_deref()));
    actions.push(
        action!("Record a review with another focus…", Probe { area: name }, asks lens, find),
    );
    if let Some(place) = place {
        actions.push(action!(
            "Record a bug at this line, and search for more like it…",
            Probe { area: name, place: place },
            asks lens, find, pattern
        ));
        actions.push(action!(
            "Record a possible bug at this line, to confirm later…",
            Probe { area: name, lens: lens, place: place },
            asks unverified
        ));
    }
    if status.probes > 0
        && let Some(last) = hunt.probes_of(area).rfind(|it| it.is_by(user))
        && !last.is_ahead
    {
        let title = format!("Undo your last review of {}", words::area(name));
        actions.push(action!(title, Undo { probe: last.id }));
    }
    if !status.released
        && let Some(path) = area.path()
    {
        actions.push(draft_action(Builtin::UnreleasedAreas, &path));
    }
    actions
}
