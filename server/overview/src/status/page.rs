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
    let above = in_brief(fix_first).into_iter().chain(first_goal(fix_first));
    let mut used: usize = above.map(|line| height(&line)).sum();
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

fn with_goal(item: &Item) -> Line {
    line![advice(item), dim(" Make it a goal: "), code(&item.goal)]
}

/// For one screen, where the same advice is not spelt out twice in a row.
fn in_brief(list: &FixFirst) -> Vec<Line> {
    let mut last = None;
    let brief = |item: &Item| match last.replace(item.lead.next.clone()) {
        Some(next) if next == item.lead.next => {
            line![prose(&item.sentence), " ", strong("Do the same here.")]
        }
        _ => advice(item),
    };
    list.items.iter().map(brief).collect()
}

/// What the list alone does not say.
fn verdict(list: &FixFirst) -> Option<Line> {
    let adds_something = list.items.is_empty() || list.left_out > 0 || !list.unknown.is_empty();
    adds_something.then(|| toned(list.tone, &list.summary))
}

fn first_goal(list: &FixFirst) -> Option<Line> {
    let which = if list.items.len() == 1 { "it" } else { "the first" };
    Some(line![dim(format!("Make {which} a goal: ")), code(&list.items.first()?.goal)])
}

impl Present for Overview {
    fn present(&self) -> Presentation {
        let (mut page, list) = (Page::new("Status"), &self.fix_first);
        let (items, goal) = match self.extent {
            Extent::OneScreen => (in_brief(list), first_goal(list)),
            Extent::All => (list.items.iter().map(with_goal).collect(), None),
            Extent::OpenPage => (list.items.iter().map(advice).collect(), None),
        };
        page.heading(FixFirst::TITLE).list(items);
        match (verdict(list), goal) {
            (Some(verdict), Some(goal)) => page.paragraph(line![verdict, " ", goal]),
            (Some(only), None) | (None, Some(only)) => page.paragraph(only),
            (None, None) => &mut page,
        };
        page.list(self.shown.clone());
        let mut rows: Vec<_> = self.sections.iter().map(|titled| self.row(titled)).collect();
        let hides_goals = self.extent == Extent::OneScreen && list.items.len() > 1;
        if hides_goals || self.shown.len() < self.findings.len() {
            rows.push(vec![
                code("tornado status --all"),
                dim("lists every finding, and a goal for each item"),
            ]);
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
