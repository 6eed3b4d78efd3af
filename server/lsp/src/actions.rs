//! Code actions: a finding's own at the finding, and one entry that leads to all the rest.

use lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams, CodeActionTriggerKind,
    Command, TextEdit, Url, WorkspaceEdit,
};
use serde_json::json;
use tornado_base::{Finding, Fix, Span, text};
use tornado_workspace::LensRank;

use crate::state::{Located, State};
use crate::{call, convert, findings, lenses};

pub(crate) const MENU_TITLE: &str = "Tornado…";
/// How many of a hint's actions are offered on its line. The rest are behind the one entry.
const AT_A_HINT: usize = 3;

pub(crate) fn code_actions(
    state: &State,
    located: &Located,
    request: &CodeActionParams,
) -> Vec<CodeActionOrCommand> {
    let includes_ours = |kind| [CodeActionKind::EMPTY, CodeActionKind::QUICKFIX].contains(kind);
    if request.context.only.as_ref().is_some_and(|kinds| !kinds.iter().any(includes_ours)) {
        return Vec::new();
    }
    let (uri, line) = (&request.text_document.uri, request.range.start.line);
    // Unasked, anything but a finding's actions would light a bulb on every line.
    let is_by_hand = request.context.trigger_kind != Some(CodeActionTriggerKind::AUTOMATIC);
    let (mut actions, mut commands) = (Vec::new(), Vec::new());
    if is_by_hand {
        commands = state.next_steps.borrow().at(&located.file, line);
    }
    if let Some(own) = lenses::own_commands(state, located) {
        commands.extend(own);
    } else {
        let lines = line..=request.range.end.line;
        for finding in findings_of(state, located) {
            let span = finding.span.unwrap_or(Span::line(0));
            if lines.contains(&span.start.line) || span.covers_line(line) {
                actions.extend(finding.fix.iter().filter_map(|fix| edit(state, located, uri, fix)));
                commands.extend(commands_of(state, located, &finding));
            }
        }
        if is_by_hand {
            commands.extend(of_lenses(state, located, line));
            let place = json!({"uri": uri, "line": line});
            commands.push(Command::new(MENU_TITLE.into(), call::MENU.into(), Some(vec![place])));
        }
    }
    let has_literals = state.abilities().action_literals;
    let action = |command: Command| if has_literals { literal(command) } else { command.into() };
    actions.extend(each_once(commands).into_iter().map(action));
    actions
}

/// Those of a file's own lenses, and of any that the editor shows as a hint on this line.
fn of_lenses(state: &State, located: &Located, line: u32) -> Vec<Command> {
    let mut lenses = lenses::shown(state, located, Some(line));
    lenses.retain(|lens| match lens.rank {
        LensRank::Own => [0, line].contains(&lens.line),
        LensRank::Figure | LensRank::Further => lens.line == line && !state.abilities().lenses,
    });
    let mut commands = Vec::new();
    for lens in lenses {
        let most = if lens.rank == LensRank::Own { usize::MAX } else { AT_A_HINT };
        commands.extend(lens.commands.into_iter().take(most));
    }
    commands
}

/// What the one entry leads to: all that the file's lenses, and the findings about the whole file,
/// offer with the cursor on `line`.
pub(crate) fn in_menu(state: &State, located: &Located, line: u32) -> Vec<Command> {
    let mut lenses = lenses::shown(state, located, Some(line));
    lenses.retain(|lens| [0, line].contains(&lens.line));
    let mut commands: Vec<_> = lenses.into_iter().flat_map(|lens| lens.commands).collect();
    for finding in findings_of(state, located).iter().filter(|finding| finding.span.is_none()) {
        commands.extend(commands_of(state, located, finding));
    }
    each_once(commands)
}

fn findings_of(state: &State, located: &Located) -> Vec<Finding> {
    located.project.newest().map(|it| findings::shown(state, located, &it)).unwrap_or_default()
}

fn commands_of(state: &State, located: &Located, finding: &Finding) -> Vec<Command> {
    let mut offered = Vec::new();
    for action in &finding.actions {
        if !state.abilities().plugin {
            offered.extend(action.shortcuts.iter());
        }
        offered.push(action);
    }
    offered.into_iter().map(|action| convert::command(&located.project, action)).collect()
}

fn each_once(commands: Vec<Command>) -> Vec<Command> {
    let mut kept = Vec::new();
    for command in commands {
        if !kept.contains(&command) {
            kept.push(command);
        }
    }
    kept
}

fn literal(command: Command) -> CodeActionOrCommand {
    CodeActionOrCommand::CodeAction(CodeAction {
        title: command.title.clone(),
        kind: Some(CodeActionKind::QUICKFIX),
        command: Some(command),
        ..CodeAction::default()
    })
}

fn edit(state: &State, located: &Located, uri: &Url, fix: &Fix) -> Option<CodeActionOrCommand> {
    let editor = state.abilities();
    let mut span = fix.span;
    // Findings do not count a byte-order mark, and an editor that sends one does.
    if located.text.starts_with('\u{feff}') && span.start.line == 0 {
        span.start.column += 1;
        span.end.column += u32::from(span.end.line == 0);
    }
    let edit = TextEdit::new(editor.columns.range(span, &located.text), fix.text.clone());
    let action = CodeAction {
        title: text::printable(&fix.title).into(),
        kind: Some(CodeActionKind::QUICKFIX),
        edit: Some(WorkspaceEdit::new([(uri.clone(), vec![edit])].into())),
        is_preferred: Some(true),
        ..CodeAction::default()
    };
    editor.action_literals.then_some(action.into())
}
