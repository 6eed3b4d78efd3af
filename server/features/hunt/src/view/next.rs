//! Where to hunt next.

use serde::Serialize;
use tornado_base::text::count;
use tornado_base::{Error, RelPath};
use tornado_workspace::page::{code, dim, place, strong};
use tornado_workspace::{Line, Page, Present, Presentation, action, line};

use super::{lens, words};
use crate::commands::budget::SetBudget;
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
        let mut page = Page::new("Where to look for bugs next");
        if let Some(budget) = self.budget {
            let reviews = count(budget.ceiling, "review");
            match budget.left() {
                0 => page
                    .paragraph(format!("The budget of {reviews} is spent."))
                    .offer(action!("Set a new budget…", SetBudget)),
                left => page.paragraph(format!("The budget has {left} of its {reviews} left.")),
            };
        }
        if let Some(around) = &self.neighbourhood {
            neighbourhood(&mut page, around);
        }
        match &self.pairs {
            Some(pairs) => {
                let row = |pair: &Assignment| {
                    vec![strong(&pair.area), pair.lens.name().into(), dim(pair.look_for)]
                };
                page.heading(format!("{} to hand out", count(pairs.len(), "review")));
                page.table(&["Area", "Focus", "Look for"], pairs.iter().map(row));
            }
            None => self.ranking(&mut page),
        }
        if let Some(BugCounts { open, unplaced, closed }) = self.bugs {
            let open = count(open, "open bug");
            page.paragraph(dim(format!("The tracker lists {open} ({unplaced} with no file of this project named) and {closed} closed.")));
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
                "No area needs a review: each has been reviewed enough or is on hold, or there is no source code.",
            );
            return;
        };
        let all = count(self.unreleased, "area");
        page.heading(match self.areas.len() {
            shown if shown < self.unreleased => format!("The first {shown} of {all} to review"),
            _ => format!("{all} to review"),
        });
        let row = |Ranked { status, reasons, .. }: &Ranked| {
            vec![
                strong(words::area(&status.area)),
                words::progress(status).into(),
                status.next_lens.name().into(),
                reasons.join("; ").into(),
            ]
        };
        page.table(&["Area", "Clean reviews", "Focus", "Why"], self.areas.iter().map(row));

        let mut lenses: Vec<_> = self.areas.iter().map(|row| row.status.next_lens).collect();
        lenses.sort_unstable();
        lenses.dedup();
        page.list(
            lenses.iter().map(|lens| line![strong(lens.name()), ": look for ", lens.look_for()]),
        );
        if !start_with.is_empty() {
            page.paragraph(line!["Start with ", paths(start_with), "."]);
        }
        for action in lens::recording(first, None) {
            page.offer(action);
        }
    }
}

fn neighbourhood(page: &mut Page, around: &Neighbourhood) {
    page.heading(format!("Where to look for more like: {}", around.text));
    let labelled =
        |label: &str, them: &[RelPath]| (!them.is_empty()).then(|| line![label, paths(them)]);
    let idiom = around.pattern.as_ref().map(|pattern| {
        let unsearched = (around.unsearched > 0)
            .then(|| format!("; {} not searched", count(around.unsearched, "file")));
        let lines = count(around.match_count, "other line");
        line!["The same code, ", code(pattern), ": ", lines, unsearched.unwrap_or_default()]
    });
    let items = [
        labelled("The rest of its file: ", around.file.as_slice()),
        labelled("The files beside it: ", &around.siblings),
        labelled("Files that usually change with it: ", &around.partners),
        idiom,
    ];
    if items.iter().all(Option::is_none) {
        page.paragraph("No file or line was recorded for it, so review its whole area again.");
    }
    page.list(items.into_iter().flatten());
    let matches = around.matches.iter().take(PATHS_SHOWN);
    page.table(&[], matches.map(|it| vec![place(&it.path, it.line), code(&it.text)]));
}

fn paths(paths: &[RelPath]) -> Line {
    let shown = paths.iter().take(PATHS_SHOWN).enumerate();
    let more =
        (paths.len() > PATHS_SHOWN).then(|| format!(" and {} more", paths.len() - PATHS_SHOWN));
    let shown = shown.map(|(index, path)| line![if index == 0 { "" } else { ", " }, path]);
    shown.chain(more.map(Line::from)).collect()
}
