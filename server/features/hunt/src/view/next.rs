//! Where to hunt next.

use serde::Serialize;
use tornado_base::text::count;
use tornado_base::{Error, RelPath};
use tornado_workspace::page::{code, dim, strong};
use tornado_workspace::{Line, Page, Present, Presentation, action, line};

use crate::commands::probe::Probe;
use crate::rules::next::{Assignment, Neighbourhood, Ranked};
use crate::rules::{Budget, Word};

const PATHS_SHOWN: usize = 6;

#[derive(Serialize)]
pub struct Next {
    /// Most deserving first: the first of `unreleased`.
    pub areas: Vec<Ranked>,
    pub unreleased: usize,
    /// Only when they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pairs: Option<Vec<Assignment>>,
    pub neighbourhood: Option<Neighbourhood>,
    pub bugs: Option<BugCounts>,
    pub budget: Option<Budget>,
    /// Why fixes and churn played no part, if they did not.
    pub no_history: Option<Error>,
}

#[derive(Serialize)]
pub struct BugCounts {
    pub open: usize,
    /// Open, but mentioning no path of the project.
    pub unplaced: usize,
    pub closed: usize,
}

impl Present for Next {
    fn present(&self) -> Presentation {
        let mut page = Page::new("Where to hunt next");
        if let Some(budget) = self.budget {
            page.paragraph(match budget.left() {
                0 => line![
                    format!("The budget of {} is spent. ", count(budget.ceiling, "probe")),
                    code("tornado hunt budget N"),
                    " sets a new one."
                ],
                left => line![format!(
                    "{left} of {} left in the budget.",
                    count(budget.ceiling, "probe")
                )],
            });
        }
        if let Some(around) = &self.neighbourhood {
            neighbourhood(&mut page, around);
        }
        match &self.pairs {
            Some(pairs) => {
                let row = |pair: &Assignment| {
                    vec![strong(&pair.area), pair.lens.name().into(), dim(pair.look_for)]
                };
                page.heading(format!("{} to hand out", count(pairs.len(), "probe")));
                page.table(&["Area", "Lens", "Look for"], pairs.iter().map(row));
            }
            None => self.ranking(&mut page),
        }
        if let Some(BugCounts { open, unplaced, closed }) = self.bugs {
            let open = count(open, "open bug");
            page.paragraph(dim(format!("The tracker's list has {open}, {unplaced} with no path in this project, and {closed} closed.")));
        }
        if let Some(error) = &self.no_history {
            page.paragraph(dim(format!("Ranked without history: {error}")));
        }
        Presentation::Page(page)
    }
}

impl Next {
    fn ranking(&self, page: &mut Page) {
        let Some(Ranked { status: first, start_with, .. }) = self.areas.first() else {
            page.paragraph(
                "No area needs a probe: there is no source, or each has had its silence.",
            );
            return;
        };
        page.heading(format!("{} of {} to hunt", self.areas.len(), count(self.unreleased, "area")));
        let row = |Ranked { status, reasons, .. }: &Ranked| {
            let silence = format!("{}/{}", status.silence, status.required);
            vec![
                strong(&status.area),
                silence.into(),
                status.next_lens.name().into(),
                reasons.join("; ").into(),
            ]
        };
        page.table(&["Area", "Silence", "Lens", "Why"], self.areas.iter().map(row));

        let mut lenses: Vec<_> = self.areas.iter().map(|row| row.status.next_lens).collect();
        lenses.sort_unstable();
        lenses.dedup();
        page.list(
            lenses.iter().map(|lens| line![strong(lens.name()), ": look for ", lens.look_for()]),
        );
        if !start_with.is_empty() {
            page.paragraph(line!["Start with ", paths(start_with), "."]);
        }
        page.paragraph(line![
            "Record each pass: ",
            code("tornado hunt probe 'AREA' --lens LENS [--find TEXT]")
        ]);
        let title = format!("Record a probe of {}…", first.area);
        page.actions
            .push(action!(title, Probe { area: first.area, lens: first.next_lens }, asks find));
    }
}

fn neighbourhood(page: &mut Page, around: &Neighbourhood) {
    page.heading(format!("Around the find: {}", around.text));
    let labelled =
        |label: &str, them: &[RelPath]| (!them.is_empty()).then(|| line![label, paths(them)]);
    let idiom = around.pattern.as_ref().map(|pattern| {
        let unsearched = (around.unsearched > 0)
            .then(|| format!("; {} not searched", count(around.unsearched, "file")));
        let lines = count(around.match_count, "other line");
        line!["The same idiom, ", code(pattern), ": ", lines, unsearched.unwrap_or_default()]
    });
    let items = [
        labelled("The same file, end to end: ", around.file.as_slice()),
        labelled("The same mistake in its siblings: ", &around.siblings),
        labelled("Files that change with it: ", &around.partners),
        idiom,
    ];
    if items.iter().all(Option::is_none) {
        page.paragraph("It has no place and no pattern, so go over its whole area again.");
    }
    page.list(items.into_iter().flatten());
    let matches = around.matches.iter().take(PATHS_SHOWN);
    page.table(
        &[],
        matches.map(|it| vec![line![&it.path, format!(":{}", it.line)], code(&it.text)]),
    );
}

fn paths(paths: &[RelPath]) -> Line {
    let shown = paths.iter().take(PATHS_SHOWN).enumerate();
    let more =
        (paths.len() > PATHS_SHOWN).then(|| format!(" and {} more", paths.len() - PATHS_SHOWN));
    let shown = shown.map(|(place, path)| line![if place == 0 { "" } else { ", " }, path]);
    shown.chain(more.map(Line::from)).collect()
}
