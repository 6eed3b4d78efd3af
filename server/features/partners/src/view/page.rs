//! The page of `partners`, and this feature's part of the backtest.

use serde::Serialize;
use tornado_base::{RelPath, text};
use tornado_workspace::page::{code, place, toned};
use tornado_workspace::{Base, Line, Page, Present, Presentation, Tone, line};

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
    let pieces = partner.reason.split('`').enumerate();
    let reason = pieces.map(|(number, it)| if number % 2 == 1 { code(it) } else { it.into() });
    line![link, ": ", reason.collect::<Line>()]
}

impl Present for Listed {
    fn present(&self) -> Presentation {
        let mut page = Page::new("Missing partners");
        page.list(self.missing.iter().map(describe));
        if self.files.is_empty() {
            page.paragraph("There is no current change. Name a file to see its partners.");
        } else if let Some(gap) = &self.gap {
            page.paragraph(toned(Tone::Unknown, format!("Hints may be missing: {gap}.")));
        } else if self.missing.is_empty() {
            let files = text::list(&self.files, 2);
            let none = format!("No usual partner of {files} is missing. Hints are rare: ");
            page.paragraph(line![none, code("tornado context"), " lists the less likely ones."]);
        }
        if !self.unknown.is_empty() {
            let files = text::list(&self.unknown, 5);
            let new = format!("Neither on disk nor in history, so taken as new: {files}.");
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
        page.heading(format!("Partners, over {}", text::count(it.changes, "change")));
        let rows = [
            ("With one source file hidden, it is in the top five", it.in_top_five),
            ("Whole changes that draw a hint", it.hinted_when_whole),
            ("With one source file hidden, a hint names it", it.named_when_hidden),
            ("The same, of the cases that draw a hint", it.named_when_hinted),
        ];
        let percent = |it: Option<f64>| it.map_or("–".into(), |it| format!("{:.1}%", 100.0 * it));
        page.table(&[], rows.map(|(label, share)| vec![label.into(), percent(share).into()]));
        Presentation::Page(page)
    }
}
