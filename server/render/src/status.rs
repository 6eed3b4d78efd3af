//! The overview of everything.

use serde::Serialize;
use tornado_base::{Finding, RelPath, Severity, text};

use crate::page::{code, dim, strong, toned};
use crate::{Board, Line, Page, Present, Presentation, Section, Tone, line};

/// So that the overview fits one screen.
const FINDINGS_SHOWN: usize = 5;

#[derive(Serialize)]
pub struct Status {
    pub path: RelPath,
    pub findings: Vec<Finding>,
    pub sections: Vec<Titled>,
}

#[derive(Serialize)]
pub struct Titled {
    pub title: &'static str,
    #[serde(flatten)]
    pub section: Section,
}

impl Status {
    /// With the findings at, below and above `path`.
    pub fn of(board: &Board, path: RelPath) -> Self {
        let concerns =
            |finding: &&Finding| path.contains(&finding.path) || finding.path.contains(&path);
        let findings = board.listed().into_iter().filter(concerns).cloned().collect();
        let sections = board
            .sections
            .iter()
            .map(|(title, section)| Titled { title, section: section.clone() });
        Self { path, findings, sections: sections.collect() }
    }
}

impl Present for Status {
    fn present(&self) -> Presentation {
        let mut page = Page::new("Status");
        page.list(self.findings.iter().take(FINDINGS_SHOWN).map(finding_line));
        if self.findings.len() > FINDINGS_SHOWN {
            page.paragraph(dim(format!(
                "and {}",
                text::count(self.findings.len() - FINDINGS_SHOWN, "more finding")
            )));
        }
        let row = |Titled { title, section }: &Titled| {
            let more =
                section.action.as_ref().map(|action| code(format!("tornado {}", action.command)));
            vec![strong(*title), toned(section.tone, &section.summary), more.unwrap_or_default()]
        };
        page.table(&[], self.sections.iter().map(row));
        page.actions =
            self.sections.iter().filter_map(|titled| titled.section.action.clone()).collect();
        Presentation::Page(page)
    }

    fn annotations(&self) -> Option<Vec<Finding>> {
        Some(self.findings.clone())
    }
}

/// A finding as one item of a list.
pub fn finding_line(finding: &Finding) -> Line {
    let (tone, label) = grade(finding.severity);
    line![toned(tone, label), " ", code(finding.place()), ": ", &finding.message]
}

pub(crate) fn grade(severity: Severity) -> (Tone, &'static str) {
    match severity {
        Severity::Error => (Tone::Bad, "error"),
        Severity::Warning => (Tone::Warning, "warning"),
        Severity::Information => (Tone::Plain, "note"),
        Severity::Hint => (Tone::Plain, "hint"),
    }
}
