//! Findings and actions in the protocol's terms.

use lsp_types::{
    Command, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location,
    NumberOrString, Position, Range,
};
use tornado_base::{Action, Finding, Severity, Span, text};
use tornado_commands::Entry;

use crate::projects::Project;

/// The argument that says which project a command is for.
pub(crate) const REPOSITORY: &str = "repository";
const RELATED_LIMIT: usize = 50;

/// `text` is the file's, where the editor has it open.
pub(crate) fn diagnostic(project: &Project, finding: &Finding, text: Option<&str>) -> Diagnostic {
    let related = finding.related.iter().take(RELATED_LIMIT).filter_map(|related| {
        let location = Location::new(project.uri(&related.path)?, Range::default());
        Some(DiagnosticRelatedInformation {
            location,
            message: text::printable(&related.message).into(),
        })
    });
    Diagnostic {
        range: range(finding.span.unwrap_or(Span::line(0)), text),
        severity: Some(match finding.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Information => DiagnosticSeverity::INFORMATION,
            Severity::Hint => DiagnosticSeverity::HINT,
        }),
        code: Some(NumberOrString::String(finding.code.into())),
        source: Some("tornado".into()),
        message: text::printable(&finding.message).into(),
        related_information: Some(related.collect::<Vec<_>>())
            .filter(|related| !related.is_empty()),
        ..Diagnostic::default()
    }
}

/// A whole line ends where its text does, so that no editor marks the next line too.
pub(crate) fn range(span: Span, text: Option<&str>) -> Range {
    let position = |position: tornado_base::Position| Position::new(position.line, position.column);
    if span != Span::line(span.start.line) {
        return Range::new(position(span.start), position(span.end));
    }
    let line = text.and_then(|text| text.lines().nth(span.start.line as usize)).unwrap_or_default();
    Range::new(
        position(span.start),
        Position::new(span.start.line, line.encode_utf16().count() as u32),
    )
}

pub(crate) fn command(project: &Project, action: &Action) -> Command {
    let mut arguments = action.arguments.as_object().cloned().unwrap_or_default();
    arguments.insert(REPOSITORY.into(), project.root.to_string_lossy().into());
    Command::new(
        text::printable(&action.title).into(),
        Entry::id_of(action.command),
        Some(vec![arguments.into()]),
    )
}
