//! The report of the hunt: every area, or one in detail.

use std::sync::Arc;

use serde::{Serialize, Serializer};
use tornado_base::text::{count, list};
use tornado_base::{History, RelPath, Result};
use tornado_workspace::page::{code, dim, finding_line, toned};
use tornado_workspace::{Line, Page, Present, Presentation, Snapshot};

use super::{findings, lens, next_action, statistics, words};
use crate::ledger::{Probe, Problem, Recorder};
use crate::part;
use crate::rules::{Area, AreaState, AreaStatus, Budget, Hunt, OpenFind, Word};

const LISTED: usize = 20;

pub struct Report {
    hunt: Arc<Hunt>,
    user: Recorder,
    only: Option<(Area, AreaStatus, Arc<History>)>,
    /// Oldest first, each on the line that it has now.
    finds: Vec<OpenFind>,
    pub(crate) shows_statistics: bool,
}

impl Report {
    /// `typed` gives the text of a file that an editor has open.
    pub fn of(
        snapshot: &Snapshot,
        area: Option<&str>,
        typed: impl Fn(&RelPath) -> Option<String>,
    ) -> Result<Self> {
        let hunt = part::hunt(snapshot)?;
        let only = area.map(|name| hunt.named(name)).transpose()?.map(|(area, status)| {
            (area.into_owned(), status.into_owned(), snapshot.history().unwrap_or_default())
        });
        let now = |open: &OpenFind| match open.find.path.as_ref().and_then(&typed) {
            Some(text) => open.placed_in(&text),
            None => open.clone(),
        };
        let finds = match &only {
            Some((area, ..)) => hunt.open_finds_in(area).map(now).collect(),
            None => hunt.open_finds.iter().map(now).collect(),
        };
        Ok(Self { hunt, user: part::recorder(snapshot), only, finds, shows_statistics: false })
    }

    fn areas(&self) -> Vec<&AreaStatus> {
        self.only.as_ref().map_or_else(|| in_order(&self.hunt), |(_, status, _)| vec![status])
    }

    fn every_area(&self) -> Page {
        let mut page = Page::new("Have we looked hard enough for bugs?");
        page.paragraph(words::summary(&self.hunt));
        for areas in self.areas().chunk_by(|one, next| one.state == next.state) {
            let focus = match areas[0].state {
                AreaState::Released => "Reviewed for",
                AreaState::TooLarge | AreaState::Moved => "Parts to review",
                _ => "Next focus",
            };
            page.heading(group(areas[0].state));
            let head = ["Area", "Clean reviews", "Bugs found", focus, ""];
            page.table(&head, areas.iter().map(|status| area_row(status)));
        }
        if !self.finds.is_empty() {
            page.heading("Open bugs");
            page.list(self.finds.iter().rev().take(LISTED).map(words::find_line));
            more(&mut page, self.finds.len());
        }
        let (undone, suspect) = (self.hunt.ledger.undone, self.hunt.ledger.suspect.len());
        let uncounted = [(undone, "undone review"), (suspect, "untrusted review")];
        if undone + suspect > 0 {
            let uncounted = uncounted.into_iter().filter(|it| it.0 > 0).map(|it| count(it.0, it.1));
            page.paragraph(dim(format!("Not counted: {}.", list(uncounted, 2))));
        }
        page.offer(next_action());
        page
    }

    fn one_area(&self, area: &Area, status: &AreaStatus, history: &History) -> Page {
        let mut page = lens::card(&self.finds, history, area, status, usize::MAX);
        if status.probes > 0 {
            page.heading("Reviews, newest first");
            let reviews = self.hunt.probes_of(area).rev().take(LISTED);
            page.table(&["When", "Focus", "Bugs found", "Id"], reviews.map(probe_row));
            more(&mut page, status.probes);
        }
        page.actions = lens::actions(&self.hunt, self.user, area, status, None);
        page.actions.extend(self.finds.iter().rev().take(LISTED).flat_map(findings::actions));
        page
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
            open_finds: &'a [OpenFind],
            budget: Option<Budget>,
            undone: usize,
            suspect: usize,
            problems: &'a [Problem],
        }
        let (areas, open_finds, ledger) = (self.areas(), &self.finds[..], &self.hunt.ledger);
        let (budget, undone, problems) = (self.hunt.budget, ledger.undone, &ledger.problems);
        Json { areas, open_finds, budget, undone, suspect: ledger.suspect.len(), problems }
            .serialize(serializer)
    }
}

impl Present for Report {
    fn present(&self) -> Presentation {
        let mut page = match &self.only {
            Some((area, status, history)) => self.one_area(area, status, history),
            None => self.every_area(),
        };
        let problems = &self.hunt.ledger.problems;
        if !problems.is_empty() {
            page.heading("Records that cannot be read");
            page.list(
                problems.iter().take(LISTED).map(|it| finding_line(&findings::unreadable(it))),
            );
            more(&mut page, problems.len());
        }
        if self.shows_statistics {
            statistics::add(&mut page, &self.areas());
        }
        Presentation::Page(page)
    }
}

fn group(state: AreaState) -> &'static str {
    match state {
        AreaState::Released => "Reviewed enough",
        AreaState::CutShort => "Out of budget, and not reviewed enough",
        AreaState::NeverHunted => "Not reviewed yet",
        AreaState::Held => "On hold",
        AreaState::Reopened => "Edited since their reviews",
        AreaState::Hunting => "Being reviewed",
        AreaState::TooLarge => "Too large for one review: review their parts",
        AreaState::Moved => "Moved: review the areas that now hold their files",
        AreaState::Gone => "Deleted since they were reviewed",
    }
}

fn area_row(status: &AreaStatus) -> Vec<Line> {
    let focus = match status.state {
        AreaState::Released => words::lenses_used(status),
        AreaState::TooLarge | AreaState::Moved => list(status.unreleased_parts(), 3),
        AreaState::Gone => "–".into(),
        _ => status.next_lens.to_string(),
    };
    vec![
        toned(words::tone(status.state), words::area(&status.area)),
        words::progress(status).into(),
        status.finds.to_string().into(),
        focus.into(),
        dim(words::waiting(status).chain(words::remarks(status)).collect::<Vec<_>>().join("; ")),
    ]
}

fn probe_row(probe: &Probe) -> Vec<Line> {
    let when = probe.time.map(|time| time.strftime("%-d %b %Y, %R UTC").to_string());
    let finds: Vec<_> = probe.finds().map(|(_, find)| find.state.in_words()).collect();
    vec![
        when.unwrap_or("not recorded".into()).into(),
        probe.lens.map_or("not recorded", |lens| lens.name()).into(),
        match finds.len() {
            0 => "none".into(),
            number => format!("{number} ({})", finds.join(", ")).into(),
        },
        code(probe.id.to_string()),
    ]
}

fn more(page: &mut Page, all: usize) {
    if all > LISTED {
        page.paragraph(dim(format!("and {} more", all - LISTED)));
    }
}
