//! The page of `partners`, and this feature's part of the backtest.

use serde::Serialize;
use tornado_base::{Action, RelPath, text};
use tornado_workspace::page::{place, prose, toned};
use tornado_workspace::{Base, Line, Page, Present, Presentation, Tone, briefing_action, line};

use crate::Partner;
use crate::rules::Backtest;

#[derive(Serialize)]
pub struct Listed {
    pub base: Option<Base>,
    /// The files of the change.
    pub files: Vec<RelPath>,
    /// Those of them that are neither on disk nor in history.
    pub unknown: Vec<RelPath>,
    pub missing: Vec<Partner>,
    /// What could not be looked at, if anything.
    pub gap: Option<String>,
}

/// A partner's path and its reason.
pub fn describe(partner: &Partner) -> Line {
    let path = &partner.path;
    let link = partner.line.map_or_else(|| path.into(), |line| place(path, line));
    line![link, ": ", prose(&partner.reason)]
}

impl Present for Listed {
    fn present(&self) -> Presentation {
        let mut page = Page::new("Files that this change may have forgotten");
        page.list(self.missing.iter().map(describe));
        if self.files.is_empty() {
            page.paragraph("Nothing is being changed now, so nothing can be forgotten.");
        } else if let Some(gap) = &self.gap {
            page.paragraph(toned(Tone::Unknown, format!("This list may be incomplete: {gap}.")));
        } else if self.missing.is_empty() {
            let files = text::list(&self.files, 2);
            page.paragraph(format!("No file that usually changes with {files} is missing."));
            page.offer(Action {
                title: "Show the less likely ones".into(),
                ..briefing_action(&self.files[0])
            });
        }
        if !self.unknown.is_empty() {
            let files = text::list(&self.unknown, 5);
            let new = format!("Taken as new, being neither on disk nor in history: {files}.");
            page.paragraph(toned(Tone::Unknown, new));
        }
        Presentation::Page(page)
    }
}

#[derive(Serialize)]
pub struct Replayed {
    pub partners: Backtest,
}

impl Present for Replayed {
    fn present(&self) -> Presentation {
        let (it, mut page) = (&self.partners, Page::new("Backtest"));
        page.heading(format!(
            "Hints of forgotten files, over {}",
            text::count(it.changes, "change")
        ));
        let rows = [
            ("A source file is left out, and is among the five likeliest", it.in_top_five),
            ("Nothing is left out, and there is a hint anyway", it.hinted_when_whole),
            ("A source file is left out, and a hint names it", it.named_when_hidden),
            ("The same, counting only the cases with a hint", it.named_when_hinted),
        ];
        let percent = |it: Option<f64>| it.map_or("–".into(), |it| format!("{:.1}%", 100.0 * it));
        page.table(&[], rows.map(|(label, share)| vec![label.into(), percent(share).into()]));
        Presentation::Page(page)
    }
}
