//! The hazard lens, and the card and the actions behind it.

use serde_json::{Value, json};
use tornado_base::text::{count, list, shorten};
use tornado_base::{Action, History, kind};
use tornado_hunt::ledger::Recorder;
use tornado_hunt::next::{Activity, is_fix};
use tornado_hunt::{Area, AreaState, AreaStatus, Hunt, Word};
use tornado_okr::frame::Builtin;
use tornado_workspace::Snapshot;

use super::{next_action, status_action, words};
use crate::okr::draft_action;
use crate::page::{code, strong};
use crate::{Document, Lens, Page, line};

pub(super) const KIND: &str = "hazard";
const ITEMS_ON_A_CARD: usize = 3;
const PARTS_OFFERED: usize = 20;

pub(super) fn of(snapshot: &Snapshot, document: &Document) -> Option<Lens> {
    let path = document.path.as_ref().filter(|path| !kind::is_state(path))?;
    let (hunt, history) = (snapshot.hunt().ok()?, snapshot.history().unwrap_or_default());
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
        actions: actions(&hunt, snapshot.recorder(), &near, &near_status, Some(place)),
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
        let fixes = fixes.map(|fix| line![code(fix.short_id()), " ", &*shorten(&fix.subject, 72)]);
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
        let probe = |part: &String| {
            let arguments = json!({"area": part, "lens": null, "find": null});
            Action::new(format!("Record a probe of {part}…"), "hunt probe", arguments)
        };
        let parts = status.unreleased_parts().iter().take(PARTS_OFFERED);
        return [next_action()].into_iter().chain(parts.map(probe)).collect();
    }
    let (name, lens) = (&status.area, status.next_lens);
    let probe = |title: String, mut arguments: Value, place: Option<&String>| {
        arguments["area"] = json!(name);
        if let Some(place) = place {
            arguments["place"] = json!(place);
        }
        Action::new(title, "hunt probe", arguments)
    };
    let (here, place) = (if place.is_some() { " here" } else { "" }, place.as_ref());
    let again =
        if status.lenses_on_this_code.contains(&lens) { ", again on the same code" } else { "" };
    let mut actions = vec![
        probe(
            format!("Record a clean probe of {name} ({lens}{again})"),
            json!({"lens": lens}),
            None,
        ),
        probe(format!("Record a find{here} ({lens})…"), json!({"lens": lens, "find": null}), place),
        probe("Choose a lens for a clean probe…".into(), json!({"lens": null}), None),
        probe(
            format!("Choose a lens and a pattern for a find{here}…"),
            json!({"lens": null, "find": null, "pattern": null}),
            place,
        ),
        probe(
            format!("Record an unverified find{here}…"),
            json!({"lens": lens, "unverified": null}),
            place,
        ),
    ];
    let last = (status.probes > 0).then(|| hunt.probes_of(area).rfind(|it| it.is_by(user)));
    if let Some(last) = last.flatten().filter(|last| !last.is_ahead) {
        let title = format!("Undo the last probe that you made of {name}");
        actions.push(Action::new(title, "hunt undo", json!({"probe": last.id})));
    }
    let unreleased = area.path().filter(|_| !status.released);
    actions.extend(unreleased.map(|path| draft_action(Builtin::UnreleasedAreas, &path)));
    if place.is_some() {
        actions.push(status_action(Some(name)));
    }
    actions
}
