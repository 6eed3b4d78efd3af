//! What a side view and a status line show of every project.

use lsp_types::notification::Notification;
use lsp_types::{Command, Url};
use serde::Serialize;
use tornado_base::{RelPath, text};
use tornado_workspace::page::prose;
use tornado_workspace::{Board, FixFirst, Item, Section, Tone};

use crate::convert;
use crate::projects::Project;

const ROW_LIMIT: usize = 100;

/// To an editor with a plugin, whenever it changes.
pub(crate) enum Overview {}

impl Notification for Overview {
    type Params = serde_json::Value;
    const METHOD: &str = "tornado/overview";
}

#[derive(Serialize)]
pub(crate) struct ProjectOverview {
    root: Url,
    sections: Vec<OverviewSection>,
}

#[derive(Serialize)]
struct OverviewSection {
    title: &'static str,
    summary: String,
    tone: Tone,
    brief: Option<String>,
    command: Option<Command>,
    rows: Vec<OverviewRow>,
}

#[derive(Serialize)]
struct OverviewRow {
    label: String,
    detail: String,
    tone: Tone,
    uri: Option<Url>,
    command: Option<Command>,
    /// For an item of Fix first, the command that drafts its goal.
    goal: Option<Command>,
    /// Whether it goes under the last row that does not.
    nested: bool,
}

pub(crate) fn of(project: &Project, board: &Board) -> Option<ProjectOverview> {
    let printable = |text: &String| text::printable(text).into_owned();
    let section = |(title, section): &(&'static str, Section)| {
        let rows = section.rows.iter().take(ROW_LIMIT).map(|row| OverviewRow {
            label: printable(&row.label),
            detail: printable(&row.detail),
            tone: row.tone,
            uri: row.path.as_ref().and_then(|path| project.uri(path)),
            command: row.action.as_ref().map(|action| convert::command(project, action)),
            goal: None,
            nested: row.is_nested,
        });
        OverviewSection {
            title,
            summary: printable(&section.summary),
            tone: section.tone,
            brief: section.brief.as_ref().map(printable),
            command: section.action.as_ref().map(|action| convert::command(project, action)),
            rows: rows.collect(),
        }
    };
    Some(ProjectOverview {
        root: project.uri(&RelPath::root())?,
        sections: std::iter::once(fix_first(project, board))
            .chain(board.sections.iter().map(section))
            .collect(),
    })
}

/// It stands right after the item's name, so it does not begin with that name again.
fn detail(item: &Item) -> String {
    let sentence = &item.sentence;
    let rest = sentence.strip_prefix(&format!("{} ", item.lead.name)).unwrap_or(sentence);
    prose(format!("{rest} {}.", item.lead.next)).quoted()
}

fn fix_first(project: &Project, board: &Board) -> OverviewSection {
    let row = |item: &Item| OverviewRow {
        label: text::printable(&item.lead.name).into(),
        detail: detail(item),
        tone: item.tone(),
        // An editor can point at any folder but the root.
        uri: Some(&item.lead.path)
            .filter(|path| !path.is_root())
            .and_then(|path| project.uri(path)),
        command: Some(convert::command(project, &item.lead.details)),
        goal: Some(convert::command(project, &item.lead.goal())),
        nested: false,
    };
    let list = board.fix_first(&RelPath::root());
    OverviewSection {
        title: FixFirst::TITLE,
        rows: list.items.iter().map(row).collect(),
        summary: list.summary,
        tone: list.tone,
        brief: None,
        command: None,
    }
}
