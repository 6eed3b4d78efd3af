//! Lenses, hovers and code actions: three ways to the same figures and actions.

use lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams, CodeActionTriggerKind,
    CodeLens, Command, Hover, HoverContents, MarkupContent, MarkupKind, Position, Range, Url,
};
use serde_json::json;
use tornado_base::{RelPath, Span, text};
use tornado_workspace::Page;
use tornado_workspace::page::Flavour;

use crate::state::{Located, State};
use crate::{call, convert, findings, forms, show};

/// So many of a page's actions are lenses; all are code actions.
const PAGE_LENS_LIMIT: usize = 5;

/// A lens with its actions as commands.
pub(crate) struct Shown {
    pub kind: &'static str,
    pub line: u32,
    pub title: String,
    card: Option<Page>,
    pub commands: Vec<Command>,
    is_menu: bool,
}

/// The lenses that the user has not switched off.
pub(crate) fn shown(state: &State, located: &Located, cursor: Option<u32>) -> Vec<Shown> {
    if let Some(commands) = own_commands(state, located) {
        let button = |command: Command| Shown {
            kind: "action",
            line: 0,
            title: command.title.clone(),
            card: None,
            commands: vec![command],
            is_menu: false,
        };
        return commands.into_iter().take(PAGE_LENS_LIMIT).map(button).collect();
    }
    let Some(published) = located.project.newest() else { return Vec::new() };
    let document = located.document(cursor);
    let lenses =
        state.features.iter().flat_map(|feature| feature.lenses(&published.snapshot, &document));
    let lenses =
        lenses.filter(|lens| state.settings.borrow().shows_lens(lens.kind)).map(|lens| Shown {
            kind: lens.kind,
            line: lens.line,
            title: text::printable(&lens.title).into(),
            card: Some(lens.card),
            commands: lens
                .actions
                .iter()
                .map(|action| convert::command(&located.project, action))
                .collect(),
            is_menu: lens.is_menu,
        });
    lenses.collect()
}

/// What a page or a form of our own offers.
fn own_commands(state: &State, located: &Located) -> Option<Vec<Command>> {
    if located.file.starts_with(&located.project.root) {
        return None;
    }
    show::commands_of_page(&located.file)
        .or_else(|| forms::submit_command(state.features, &located.file).map(|submit| vec![submit]))
}

pub(crate) fn code_lenses(state: &State, located: &Located, uri: &Url) -> Vec<CodeLens> {
    let code_lens = |lens: Shown| {
        let (command, arguments) = match lens.commands.into_iter().next() {
            Some(_) if lens.is_menu => (
                call::MENU.into(),
                Some(vec![json!({"uri": uri, "kind": lens.kind, "line": lens.line})]),
            ),
            Some(first) => (first.command, first.arguments),
            None => (String::new(), None),
        };
        let command = Some(Command::new(lens.title, command, arguments));
        let start = Position::new(lens.line, 0);
        CodeLens { range: Range::new(start, start), command, data: None }
    };
    shown(state, located, None).into_iter().map(code_lens).collect()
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

pub(crate) fn code_actions(
    state: &State,
    located: &Located,
    request: &CodeActionParams,
) -> Vec<CodeActionOrCommand> {
    let lines = request.range.start.line..=request.range.end.line;
    // Asked for by hand, the first line's actions are there on every line. Unasked, they would
    // light a bulb on every line.
    let is_by_hand = request.context.trigger_kind != Some(CodeActionTriggerKind::AUTOMATIC);
    let is_here = |span: Span| {
        lines.contains(&span.start.line)
            || span.covers_line(*lines.start())
            || (is_by_hand && span == Span::line(0))
    };
    let mut commands = own_commands(state, located).unwrap_or_else(|| {
        let findings =
            located.project.newest().map(|published| findings::shown(state, located, &published));
        let findings = findings
            .iter()
            .flatten()
            .filter(|finding| is_here(finding.span.unwrap_or(Span::line(0))));
        let of_findings = findings
            .flat_map(|finding| &finding.actions)
            .flat_map(|action| {
                let shortcuts = action.shortcuts.iter().filter(|_| !state.abilities().plugin);
                shortcuts.chain([action])
            })
            .map(|action| convert::command(&located.project, action));
        let lenses = shown(state, located, Some(*lines.start()))
            .into_iter()
            .filter(|lens| is_here(Span::line(lens.line)));
        of_findings.chain(lenses.flat_map(|lens| lens.commands)).collect()
    });
    if is_by_hand {
        commands.splice(..0, state.next_steps.borrow().clone());
    }
    let includes_ours = |kind| [CodeActionKind::EMPTY, CodeActionKind::QUICKFIX].contains(kind);
    if request.context.only.as_ref().is_some_and(|kinds| !kinds.iter().any(includes_ours)) {
        commands.clear();
    }
    let mut actions = Vec::new();
    for command in commands {
        let action =
            if state.abilities().action_literals { literal(command) } else { command.into() };
        if !actions.contains(&action) {
            actions.push(action);
        }
    }
    actions
}

fn literal(command: Command) -> CodeActionOrCommand {
    CodeActionOrCommand::CodeAction(CodeAction {
        title: command.title.clone(),
        kind: Some(CodeActionKind::QUICKFIX),
        command: Some(command),
        ..CodeAction::default()
    })
}
