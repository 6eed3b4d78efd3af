//! The partners that a change is missing.

use serde::Serialize;
use tornado_base::{RelPath, text};
use tornado_workspace::page::toned;
use tornado_workspace::{Base, Page, Present, Presentation, Tone, line};

use super::words;
use crate::rules::{Partner, WIDEST_PAIRING};

#[derive(Serialize)]
pub struct PartnerList {
    pub base: Option<Base>,
    /// The files of the change.
    pub files: Vec<RelPath>,
    /// Those of them that are neither on disk nor in history.
    pub unknown: Vec<RelPath>,
    pub missing: Vec<Partner>,
}

impl Present for PartnerList {
    fn present(&self) -> Presentation {
        let mut page = Page::new("Missing partners");
        let files = text::list(&self.files, 2);
        match self.files.len() {
            _ if !self.missing.is_empty() => page.list(self.missing.iter().map(|partner| {
                line![words::partnership(partner, &format!("to {}", partner.of)), &partner.path]
            })),
            0 => page.paragraph("There is no current change. Name a file to see its partners."),
            count if count > WIDEST_PAIRING => page.paragraph(format!(
                "No hints: a change of over {WIDEST_PAIRING} files is too wide to judge."
            )),
            _ => page.paragraph(format!("No usual partner of {files} is missing.")),
        };
        if !self.unknown.is_empty() {
            page.paragraph(toned(
                Tone::Unknown,
                format!(
                    "Neither on disk nor in history, so taken as new: {}.",
                    text::list(&self.unknown, 5)
                ),
            ));
        }
        Presentation::Page(page)
    }
}
