//! The overview of everything.

use serde::Serialize;
use tornado_base::{Finding, RelPath};
use tornado_workspace::page::{code, dim, finding_line, strong, toned};
use tornado_workspace::{Board, Line, Page, Present, Presentation, Section, Since, line};

/// The findings get this many lines of a small terminal, so that the overview fits one screen.
const LINES_FOR_FINDINGS: usize = 9;
const LINE_LENGTH: usize = 72;

#[derive(Serialize)]
pub struct Overview {
    pub path: RelPath,
    pub findings: Vec<Finding>,
    pub sections: Vec<Titled>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<Since>,
    /// Whether its page has every finding. Its JSON always has.
    #[serde(skip)]
    pub lists_all: bool,
}

#[derive(Serialize)]
pub struct Titled {
    pub title: &'static str,
    #[serde(flatten)]
    pub section: Section,
}

impl Overview {
    /// With the findings at, below and above `path`.
    pub fn of(board: &Board, path: RelPath, since: Option<Since>, lists_all: bool) -> Self {
        let concerns = |finding: &&Finding| finding.path.overlaps(&path);
        let findings = board.listed().into_iter().filter(concerns).cloned().collect();
        let sections = board
            .sections
            .iter()
            .map(|(title, section)| Titled { title, section: section.clone() });
        Self { path, findings, sections: sections.collect(), since, lists_all }
    }
}

impl Present for Overview {
    fn present(&self) -> Presentation {
        let mut page = Page::new("Status");
        let mut room = if self.lists_all { usize::MAX } else { LINES_FOR_FINDINGS };
        let fits = |(number, line): &(usize, Line)| {
            let left = room.checked_sub(line.text().chars().count().div_ceil(LINE_LENGTH));
            room = left.unwrap_or(0);
            left.is_some() || *number == 0
        };
        let mut shown: Vec<_> = self
            .findings
            .iter()
            .map(finding_line)
            .enumerate()
            .take_while(fits)
            .map(|(_, line)| line)
            .collect();
        let hidden = self.findings.len() - shown.len();
        if hidden > 0 {
            shown.push(line![dim(format!("and {hidden} more: ")), code("tornado status --all")]);
        }
        page.list(shown);
        let row = |Titled { title, section }: &Titled| {
            let more =
                section.action.as_ref().map(|action| code(format!("tornado {}", action.command)));
            vec![strong(*title), toned(section.tone, &section.summary), more.unwrap_or_default()]
        };
        page.table(&[], self.sections.iter().map(row));
        if let Some(since) = &self.since {
            since.draw(&mut page);
        }
        page.actions =
            self.sections.iter().filter_map(|titled| titled.section.action.clone()).collect();
        Presentation::Page(page)
    }

    fn annotations(&self) -> Option<Vec<Finding>> {
        Some(self.findings.clone())
    }
}
