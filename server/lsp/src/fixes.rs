//! Quick fixes: the edits that findings carry.

use lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams, TextEdit, WorkspaceEdit,
};
use tornado_base::{Fix, text};

use crate::findings;
use crate::state::{Located, State};

/// Those of the findings on the lines that were asked about.
pub(crate) fn offered(
    state: &State,
    located: &Located,
    request: &CodeActionParams,
) -> Vec<CodeActionOrCommand> {
    let is_ours = |kind| [CodeActionKind::EMPTY, CodeActionKind::QUICKFIX].contains(kind);
    let is_wanted = request.context.only.as_ref().is_none_or(|kinds| kinds.iter().any(is_ours));
    let Some(published) = located.project.newest() else { return Vec::new() };
    if !is_wanted || !state.abilities().action_literals {
        return Vec::new();
    }
    let lines = request.range.start.line..=request.range.end.line;
    let action = |mut fix: Fix| {
        // Findings do not count a byte-order mark, and an editor that sends one does.
        if located.text.starts_with('\u{feff}') && fix.span.start.line == 0 {
            fix.span.start.column += 1;
            fix.span.end.column += u32::from(fix.span.end.line == 0);
        }
        let edit =
            TextEdit::new(state.abilities().columns.range(fix.span, &located.text), fix.text);
        let edits = [(request.text_document.uri.clone(), vec![edit])];
        CodeActionOrCommand::CodeAction(CodeAction {
            title: text::printable(&fix.title).into(),
            kind: Some(CodeActionKind::QUICKFIX),
            edit: Some(WorkspaceEdit::new(edits.into())),
            is_preferred: Some(true),
            ..CodeAction::default()
        })
    };
    let fixes = findings::shown(state, located, &published).into_iter().filter_map(|it| it.fix);
    fixes.filter(|fix| lines.contains(&fix.span.start.line)).map(action).collect()
}
