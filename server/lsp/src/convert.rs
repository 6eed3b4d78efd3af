//! Findings and actions in the protocol's terms.

use lsp_types::{
    Command, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, NumberOrString,
};
use serde_json::{Value, json};
use tornado_base::{Action, Finding, Severity, Span, store, text};
use tornado_workspace::Entry;

use crate::columns::Columns;
use crate::editor::Abilities;
use crate::projects::Project;

/// The argument that says which project a command is for.
pub(crate) const REPOSITORY: &str = "repository";
const SOURCE: &str = "tornado";
const RELATED_LIMIT: usize = 50;
const TEXT_LIMIT: u64 = 4 << 20;

/// `open` is the file's text, where the editor has it open.
pub(crate) fn diagnostic(
    project: &Project,
    finding: &Finding,
    open: Option<&str>,
    editor: Abilities,
) -> Diagnostic {
    let span = finding.span.unwrap_or(Span::line(0));
    let needs_text = editor.columns == Columns::Utf8 && span != Span::line(span.start.line);
    let saved = (needs_text && open.is_none())
        .then(|| store::read_text(&finding.path.on_disk(&project.root), TEXT_LIMIT).ok()?)
        .flatten();
    let most_related = if editor.related_information { RELATED_LIMIT } else { 0 };
    let related = finding.related.iter().take(most_related).filter_map(|related| {
        let range = Columns::Utf16.range(related.span.unwrap_or_default(), "");
        let location = Location::new(project.uri(&related.path)?, range);
        Some(DiagnosticRelatedInformation {
            location,
            message: text::printable(&related.message).into(),
        })
    });
    Diagnostic {
        range: editor.columns.range(span, open.or(saved.as_deref()).unwrap_or_default()),
        severity: Some(match finding.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Information => DiagnosticSeverity::INFORMATION,
            Severity::Hint => DiagnosticSeverity::HINT,
        }),
        code: Some(NumberOrString::String(finding.kind.code.into())),
        source: Some(SOURCE.into()),
        message: text::printable(&finding.message).into(),
        related_information: Some(related.collect::<Vec<_>>())
            .filter(|related| !related.is_empty()),
        data: if editor.plugin { folder_evidence(project, finding) } else { None },
        ..Diagnostic::default()
    }
}

/// No editor can open a folder, so its diagnostic says what to show instead.
fn folder_evidence(project: &Project, finding: &Finding) -> Option<Value> {
    if finding.span.is_some() || !finding.path.on_disk(&project.root).is_dir() {
        return None;
    }
    let features = project.newest()?.snapshot.features();
    let only_reads = |action: &&Action| {
        let entry = features.editor_commands().find(|entry| entry.words == action.command);
        entry.is_some_and(|it| it.parse(&action.arguments).is_ok_and(|args| (it.only_reads)(&args)))
    };
    let evidence = finding.actions.iter().find(only_reads);
    Some(json!({"evidence": evidence.map(|action| command(project, action))}))
}

/// A lens, for an editor that has none.
pub(crate) fn hint(kind: &str, line: u32, title: &str) -> Diagnostic {
    Diagnostic {
        range: Columns::Utf16.range(Span::line(line), ""),
        severity: Some(DiagnosticSeverity::HINT),
        code: Some(NumberOrString::String(kind.into())),
        source: Some(SOURCE.into()),
        message: title.into(),
        ..Diagnostic::default()
    }
}

pub(crate) fn command(project: &Project, action: &Action) -> Command {
    let mut arguments = (*action.arguments).clone();
    arguments.insert(REPOSITORY.into(), project.root.to_string_lossy().into());
    Command::new(
        text::printable(&action.title).into(),
        Entry::id_of(action.command),
        Some(vec![arguments.into()]),
    )
}
