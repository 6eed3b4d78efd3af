//! Lenses and their hovers.

use lsp_types::{
    CodeLens, Command, Hover, HoverContents, MarkupContent, MarkupKind, Position, Range, Url,
};
use serde_json::json;
use tornado_base::{RelPath, text};
use tornado_workspace::page::Flavour;
use tornado_workspace::{LensRank, Page};
use unicode_width::UnicodeWidthStr;

use crate::state::{Located, State};
use crate::{call, convert, forms, show};

/// The last of a page's buttons, when not all of its actions fit.
const MORE: &str = "More…";
/// What a row of lenses has to fit in: half of a split editor.
const COLUMNS: usize = 80;
/// Editors put ` | ` between two.
const GAP: usize = 3;
const MOST_ROWS: usize = 3;

/// A lens with its actions as commands.
pub(crate) struct Shown {
    pub kind: &'static str,
    pub line: u32,
    pub title: String,
    pub rank: LensRank,
    pub card: Option<Page>,
    pub commands: Vec<Command>,
    is_menu: bool,
}

/// The lenses that the user has not switched off, by rank.
pub(crate) fn shown(state: &State, located: &Located, cursor: Option<u32>) -> Vec<Shown> {
    if let Some(commands) = own_commands(state, located) {
        return buttons(commands);
    }
    let Some(published) = located.project.newest() else { return Vec::new() };
    let document = located.document(cursor);
    let mut shown = Vec::new();
    for feature in state.features.iter() {
        for lens in feature.lenses(&published.snapshot, &document) {
            let commands = lens.actions.iter().map(|it| convert::command(&located.project, it));
            shown.push(Shown {
                kind: lens.kind,
                line: lens.line,
                title: text::printable(&lens.title).into(),
                rank: feature.lens_rank(),
                commands: commands.collect(),
                card: Some(lens.card),
                is_menu: lens.is_menu,
            });
        }
    }
    shown.retain(|lens| state.settings.borrow().shows_lens(lens.kind));
    shown.sort_by_key(|lens| lens.rank);
    shown
}

/// A page's first actions, as many as fit in one row, and a menu of them all.
fn buttons(commands: Vec<Command>) -> Vec<Shown> {
    let button = |title: &str, commands: Vec<Command>| Shown {
        kind: if commands.len() > 1 { "actions" } else { "action" },
        line: 0,
        title: title.into(),
        rank: LensRank::Own,
        card: None,
        is_menu: commands.len() > 1,
        commands,
    };
    let (mut buttons, mut room) = (Vec::new(), COLUMNS);
    for (number, command) in commands.iter().enumerate() {
        let for_more = if number + 1 < commands.len() { GAP + MORE.width() } else { 0 };
        if number > 0 && command.title.width() + for_more > room {
            buttons.push(button(MORE, commands));
            break;
        }
        let title = text::shorten(&command.title, COLUMNS - for_more);
        room = room.saturating_sub(title.width() + GAP);
        buttons.push(button(&title, vec![command.clone()]));
    }
    buttons
}

/// What a page or a form of our own offers.
pub(crate) fn own_commands(state: &State, located: &Located) -> Option<Vec<Command>> {
    if located.file.starts_with(&located.project.root) {
        return None;
    }
    show::commands_of_page(&located.file)
        .or_else(|| forms::submit_command(state.features, &located.file).map(|submit| vec![submit]))
}

/// The columns that are taken above each of a file's first lines.
struct Rows(Vec<usize>);

impl Rows {
    fn new(lines: usize) -> Self {
        Self(vec![0; lines.clamp(1, MOST_ROWS)])
    }

    /// The line to draw a lens above. One of the first line's goes further down if it has no room
    /// there. None if the file ends first.
    fn place(&mut self, line: u32, width: usize) -> Option<u32> {
        let row = match line {
            0 => self.0.iter().position(|taken| taken + width <= COLUMNS)?,
            _ => line as usize,
        };
        if let Some(taken) = self.0.get_mut(row) {
            *taken += width + GAP;
        }
        Some(row as u32)
    }
}

pub(crate) fn code_lenses(shown: Vec<Shown>, located: &Located, uri: &Url) -> Vec<CodeLens> {
    let mut rows = Rows::new(located.text.lines().count());
    let code_lens = |lens: Shown| {
        let title = text::shorten(&lens.title, COLUMNS).into_owned();
        let line = match rows.place(lens.line, title.width()) {
            Some(line) => line,
            // It is still in the hover, and its actions in the menu.
            None if lens.rank == LensRank::Further => return None,
            None => 0,
        };
        let start = Position::new(line, 0);
        let itself = Some(vec![json!({"uri": uri, "kind": lens.kind, "line": lens.line})]);
        let (command, arguments) = match lens.commands.into_iter().next() {
            _ if lens.rank == LensRank::Figure => (call::EXPLAIN.into(), itself),
            Some(_) if lens.is_menu => (call::MENU.into(), itself),
            Some(first) => (first.command, first.arguments),
            None => (String::new(), None),
        };
        let command = Some(Command::new(title, command, arguments));
        Some(CodeLens { range: Range::new(start, start), command, data: None })
    };
    shown.into_iter().filter_map(code_lens).collect()
}

pub(crate) fn hover(state: &State, located: &Located, line: u32) -> Option<Hover> {
    let abilities = state.abilities();
    let link =
        |path: &RelPath| located.project.uri(path).filter(|_| abilities.links).map(String::from);
    let cards = shown(state, located, Some(line))
        .into_iter()
        .filter(|lens| lens.line == line)
        .filter_map(|lens| lens.card);
    let (kind, cards): (_, Vec<_>) = if abilities.markdown_hover {
        let flavour = || Flavour { is_card: true, has_buttons: true, link: Some(&link) };
        (MarkupKind::Markdown, cards.map(|card| card.to_markdown(flavour())).collect())
    } else {
        (MarkupKind::PlainText, cards.map(|card| card.to_plain_text(None)).collect())
    };
    let contents = HoverContents::Markup(MarkupContent { kind, value: cards.join("\n---\n\n") });
    (!cards.is_empty()).then_some(Hover { contents, range: None })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lens_takes_the_first_row_with_room() {
        let rows = |widths: &[usize], lines| {
            let mut rows = Rows::new(lines);
            widths.iter().map(|&width| rows.place(0, width)).collect::<Vec<_>>()
        };
        assert_eq!(rows(&[38, 39, 30, 40, 20], 9), [0, 0, 1, 1, 2].map(Some));
        assert_eq!(rows(&[60, 38, 10], 9), [0, 1, 0].map(Some));
        assert_eq!(rows(&[38, 38, 30], 1), [Some(0), Some(0), None]);
    }
}
