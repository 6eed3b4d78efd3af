//! The report of the hunt: every area, or one in detail.

use std::sync::Arc;

use serde::{Serialize, Serializer};
use tornado_base::text::{count, list};
use tornado_base::{History, Result};
use tornado_workspace::page::{code, dim, finding_line, toned};
use tornado_workspace::{Line, Page, Present, Presentation, Snapshot, line};

use super::{findings, lens, next_action, words};
use crate::ledger::{Probe, Problem, Recorder};
use crate::part;
use crate::rules::{Area, AreaState, AreaStatus, Budget, Hunt, OpenFind, Word};

const LISTED: usize = 20;

pub struct Report {
    hunt: Arc<Hunt>,
    user: Recorder,
    only: Option<(Area, AreaStatus, Arc<History>)>,
}

impl Report {
    pub fn of(snapshot: &Snapshot, area: Option<&str>) -> Result<Self> {
        let hunt = part::hunt(snapshot)?;
        let only = area.map(|name| hunt.named(name)).transpose()?.map(|(area, status)| {
            (area.into_owned(), status.into_owned(), snapshot.history().unwrap_or_default())
        });
        Ok(Self { hunt, user: part::recorder(snapshot), only })
    }
}

/// Those that need attention first.
pub(crate) fn in_order(hunt: &Hunt) -> Vec<&AreaStatus> {
    let mut areas: Vec<_> = hunt.areas().map(|(_, status)| status).collect();
    areas.sort_by_key(|status| (status.state, &status.area));
    areas
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            areas: Vec<&'a AreaStatus>,
            open_finds: Vec<&'a OpenFind>,
            budget: Option<Budget>,
            undone: usize,
            suspect: usize,
            problems: &'a [Problem],
        }
        let Self { hunt, only, .. } = self;
        let (areas, open_finds) = match only {
            Some((area, status, _)) => (vec![status], hunt.open_finds_in(area).collect()),
            None => (in_order(hunt), hunt.open_finds.iter().collect()),
        };
        let (budget, undone, problems) = (hunt.budget, hunt.ledger.undone, &hunt.ledger.problems);
        Json { areas, open_finds, budget, undone, suspect: hunt.ledger.suspect.len(), problems }
            .serialize(serializer)
    }
}

impl Present for Report {
    fn present(&self) -> Presentation {
        let mut page = match &self.only {
            Some((area, status, history)) => one_area(&self.hunt, self.user, history, area, status),
            None => every_area(&self.hunt),
        };
        let problems = &self.hunt.ledger.problems;
        if !problems.is_empty() {
            page.heading("Unreadable");
            page.list(
                problems.iter().take(LISTED).map(|it| finding_line(&findings::unreadable(it))),
            );
            more(&mut page, problems.len());
        }
        Presentation::Page(page)
    }
}

fn every_area(hunt: &Hunt) -> Page {
    let mut page = Page::new("Hazard areas");
    page.actions.push(next_action());
    page.paragraph(words::summary(hunt));
    let areas = in_order(hunt);
    if areas.is_empty() {
        page.paragraph(line![code("tornado hunt next"), " says where to start."]);
    }
    let group = |status: &AreaStatus| match status.state {
        AreaState::Released => "Released on silence",
        AreaState::CutShort => "Cut short by the budget: not searched enough",
        AreaState::NeverHunted => "Never hunted",
        AreaState::Held => "Held back",
        AreaState::Reopened => "Reopened by a change",
        AreaState::Hunting => "Being hunted",
        AreaState::TooLarge => "Too large for one pass: hunt their parts",
        AreaState::Moved => "Moved: hunt the areas that now hold their files",
        AreaState::Gone => "Deleted since they were probed",
    };
    for areas in areas.chunk_by(|one, next| one.state == next.state) {
        let lens = match areas[0].state {
            AreaState::Released => "Lenses used",
            AreaState::TooLarge | AreaState::Moved => "Parts to hunt",
            _ => "Next lens",
        };
        page.heading(group(areas[0]));
        let head = ["Area", "Probes", "Finds", "Silence", "Rate", "Bound", lens, ""];
        page.table(&head, areas.iter().map(|status| area_row(status)));
    }
    if !hunt.open_finds.is_empty() {
        page.heading("Open finds");
        page.list(hunt.open_finds.iter().rev().take(LISTED).map(words::find_line));
        more(&mut page, hunt.open_finds.len());
    }
    let (undone, suspect) = (hunt.ledger.undone, hunt.ledger.suspect.len());
    if undone + suspect > 0 {
        page.paragraph(dim(format!(
            "Not counted: {} undone, {suspect} suspect",
            count(undone, "probe")
        )));
    }
    page
}

fn area_row(status: &AreaStatus) -> Vec<Line> {
    let figure = |it: Option<f64>| it.map_or("–".into(), |it| format!("{it:.2}"));
    let lens = match status.state {
        AreaState::Released => words::lenses_used(status),
        AreaState::TooLarge | AreaState::Moved => list(status.unreleased_parts(), 3),
        AreaState::Gone => "–".into(),
        _ => status.next_lens.to_string(),
    };
    let waiting = [(status.open_finds, "open find"), (status.unverified_finds, "unverified find")];
    let waiting =
        waiting.into_iter().filter(|it| it.0 > 0).map(|(number, noun)| count(number, noun));
    vec![
        toned(words::tone(status.state), &status.area),
        status.probes.to_string().into(),
        status.finds.to_string().into(),
        format!("{}/{}", status.silence, status.required).into(),
        figure(status.hazard_rate).into(),
        figure(status.upper_bound).into(),
        lens.into(),
        dim(waiting.chain(words::remarks(status)).collect::<Vec<_>>().join("; ")),
    ]
}

fn one_area(
    hunt: &Hunt,
    user: Recorder,
    history: &History,
    area: &Area,
    status: &AreaStatus,
) -> Page {
    let mut page = lens::card(hunt, history, area, status, usize::MAX);
    if status.probes > 0 {
        page.heading("Probes, newest first");
        page.table(
            &["Id", "When", "Lens", "Finds"],
            hunt.probes_of(area).rev().take(LISTED).map(probe_row),
        );
        more(&mut page, status.probes);
    }
    page.actions = lens::actions(hunt, user, area, status, None);
    page.actions.extend(hunt.open_finds_in(area).take(LISTED).flat_map(findings::actions));
    page
}

fn probe_row(probe: &Probe) -> Vec<Line> {
    let when = probe.time.map_or("undated".into(), |time| time.strftime("%F %R UTC").to_string());
    let finds: Vec<_> = probe.finds().map(|(_, find)| find.state.name()).collect();
    vec![
        code(probe.id.to_string()),
        when.into(),
        probe.lens.map_or("unknown", |lens| lens.name()).into(),
        if finds.is_empty() { "none".into() } else { finds.join(", ").into() },
    ]
}

fn more(page: &mut Page, all: usize) {
    if all > LISTED {
        page.paragraph(dim(format!("and {} more", all - LISTED)));
    }
}
