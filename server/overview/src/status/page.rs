//! The overview of everything.

use serde::Serialize;
use tornado_base::{Finding, RelPath, Severity};
use tornado_workspace::page::{code, dim, finding_line, prose, strong, toned};
use tornado_workspace::{
    Board, FixFirst, Item, Line, Page, Present, Presentation, Section, Since, line,
};

/// Fix first and the findings share this many lines of a small terminal.
const LINES_FOR_LISTS: usize = 9;
const LINE_LENGTH: usize = 72;

#[derive(Serialize)]
pub struct Overview {
    pub path: RelPath,
    pub fix_first: FixFirst,
    pub findings: Vec<Finding>,
    pub sections: Vec<Titled>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<Since>,
    /// The findings on its page.
    #[serde(skip)]
    shown: Vec<Line>,
    #[serde(skip)]
    extent: Extent,
}

#[derive(Serialize)]
pub struct Titled {
    pub title: &'static str,
    #[serde(flatten)]
    pub section: Section,
}

/// Which findings the page has. The JSON always has all.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    OneScreen,
    All,
    /// All of them in an editor, where buttons take the place of command lines.
    OpenPage,
}

impl Overview {
    /// With what is at, below and above `path`.
    pub fn of(board: &Board, path: RelPath, since: Option<Since>, extent: Extent) -> Self {
        let concerns = |finding: &&Finding| finding.path.overlaps(&path);
        let findings: Vec<_> = board.listed().into_iter().filter(concerns).cloned().collect();
        let fix_first = board.fix_first(&path);
        let shown = match extent {
            Extent::All | Extent::OpenPage => findings.iter().map(finding_line).collect(),
            Extent::OneScreen => those_that_fit(&board.beside_fix_first(&path), &fix_first),
        };
        let sections = board
            .sections
            .iter()
            .map(|(title, section)| Titled { title, section: section.clone() });
        Self { path, fix_first, findings, sections: sections.collect(), since, shown, extent }
    }

    /// On one screen there is room for a section's title or its command, and the command leads on.
    fn row(&self, Titled { title, section }: &Titled) -> Vec<Line> {
        let (title, summary) = (strong(*title), toned(section.tone, &section.summary));
        let command = section.action.as_ref().map(|it| code(format!("tornado {}", it.command)));
        match self.extent {
            Extent::OneScreen => vec![command.unwrap_or(title), summary],
            Extent::All => vec![title, summary, command.unwrap_or_default()],
            Extent::OpenPage => vec![title, summary],
        }
    }
}

/// The first always does if it is an error, or if nothing is above it.
fn those_that_fit(findings: &[&Finding], fix_first: &FixFirst) -> Vec<Line> {
    let height = |line: &Line| line.text().chars().count().div_ceil(LINE_LENGTH);
    let mut used: usize = fix_first.items.iter().map(|item| height(&item_line(item))).sum();
    let mut shown = Vec::new();
    for finding in findings {
        let line = finding_line(finding);
        let is_due = shown.is_empty() && (used == 0 || finding.severity == Severity::Error);
        used += height(&line);
        if used > LINES_FOR_LISTS && !is_due {
            break;
        }
        shown.push(line);
    }
    shown
}

fn advice(item: &Item) -> Line {
    line![prose(&item.sentence), " ", strong(format!("{}.", item.lead.next))]
}

fn item_line(item: &Item) -> Line {
    line![advice(item), dim(" Make it a goal: "), code(&item.goal)]
}

impl Present for Overview {
    fn present(&self) -> Presentation {
        let (mut page, list) = (Page::new("Status"), &self.fix_first);
        let has_buttons = self.extent == Extent::OpenPage;
        let item = if has_buttons { advice } else { item_line };
        page.heading(FixFirst::TITLE).list(list.items.iter().map(item));
        if list.items.is_empty() || list.left_out > 0 || !list.unknown.is_empty() {
            page.paragraph(toned(list.tone, &list.summary));
        }
        page.list(self.shown.clone());
        let mut rows: Vec<_> = self.sections.iter().map(|titled| self.row(titled)).collect();
        if self.shown.len() < self.findings.len() {
            rows.push(vec![code("tornado status --all"), dim("lists every finding")]);
        }
        page.table(&[], rows);
        if let Some(since) = &self.since {
            since.draw(&mut page);
        }
        let of_sections = self.sections.iter().filter_map(|titled| titled.section.action.clone());
        page.actions = list.items.iter().flat_map(Item::actions).chain(of_sections).collect();
        Presentation::Page(page)
    }

    fn annotations(&self) -> Option<Vec<Finding>> {
        Some(self.findings.clone())
    }
}
