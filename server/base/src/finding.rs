//! The one finding type, which diagnostics, terminal text, JSON and every other format render.

use serde::Serialize;

use crate::{Action, Diagnostic, RelPath};

/// Most urgent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Information,
    Hint,
}

/// Counted from zero, with columns in UTF-16 units as both the protocol and SARIF count them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

impl Position {
    /// Where byte `offset` of `text` is.
    pub fn at(text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        Self {
            line: before.matches('\n').count() as u32,
            column: before[line_start..].encode_utf16().count() as u32,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub struct Span {
    pub start: Position,
    pub end: Position,
}

impl Span {
    pub fn of(text: &str, bytes: std::ops::Range<usize>) -> Self {
        Self { start: Position::at(text, bytes.start), end: Position::at(text, bytes.end) }
    }

    /// A whole line, counted from zero.
    pub fn line(line: u32) -> Self {
        Self {
            start: Position { line, column: 0 },
            end: Position { line: line.saturating_add(1), column: 0 },
        }
    }

    pub fn covers_line(self, line: u32) -> bool {
        line == self.start.line || (self.start..self.end).contains(&Position { line, column: 0 })
    }
}

/// Where a finding shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reach {
    /// The finding itself: in every list and every format.
    #[default]
    Everywhere,
    /// An echo of another finding on a file, for editors alone.
    Editor,
    /// The same, only while that file is open.
    WhileOpen,
}

/// Another place that explains a finding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Related {
    pub path: RelPath,
    pub message: String,
    /// None for the whole file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub span: Option<Span>,
}

/// An edit to a finding's own file that mends it. It fits only the text that was checked, so give
/// one only with a finding of the text as typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub title: String,
    pub span: Span,
    /// What takes the place of `span`.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    #[serde(rename = "code")]
    pub kind: &'static Diagnostic,
    pub severity: Severity,
    pub path: RelPath,
    /// One line with the evidence and a next step. On a folder, it names the folder.
    pub message: String,
    /// None for a folder or a whole file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub span: Option<Span>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<Related>,
    /// What tells it from others of its kind at its path, however its figures change.
    #[serde(skip)]
    pub subject: String,
    #[serde(skip)]
    pub reach: Reach,
    /// The message with its names in backticks, for a page to draw them as code.
    #[serde(skip)]
    pub marked_up: Option<String>,
    #[serde(skip)]
    pub actions: Vec<Action>,
    #[serde(skip)]
    pub fix: Option<Fix>,
}

impl Finding {
    pub fn new(kind: &'static Diagnostic, path: RelPath, message: impl Into<String>) -> Self {
        Self {
            kind,
            severity: kind.severity,
            path,
            message: message.into(),
            span: None,
            related: Vec::new(),
            subject: String::new(),
            reach: Reach::default(),
            marked_up: None,
            actions: Vec::new(),
            fix: None,
        }
    }

    #[must_use]
    pub fn graded(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    #[must_use]
    pub fn at(self, span: Span) -> Self {
        Self { span: Some(span), ..self }
    }

    #[must_use]
    pub fn about(self, subject: impl ToString) -> Self {
        Self { subject: subject.to_string(), ..self }
    }

    /// Whether both tell of one thing, in whatever words.
    pub fn is_same_as(&self, other: &Self) -> bool {
        (self.kind, &self.path, &self.subject) == (other.kind, &other.path, &other.subject)
    }

    /// `path`, or `path:line:column` counted from one.
    pub fn place(&self) -> String {
        match self.span {
            Some(Span { start, .. }) => {
                format!("{}:{}:{}", self.path, start.line + 1, start.column + 1)
            }
            None => self.path.to_string(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_utf16_units() {
        let text = "a\r\n🌪 key";
        assert_eq!(Position::at(text, text.find("key").unwrap()), Position { line: 1, column: 3 });
        assert_eq!(Position::at(text, 99), Position { line: 1, column: 6 });
    }

    #[test]
    fn a_line_span_covers_that_line_alone() {
        assert_eq!([1, 2, 3].map(|line| Span::line(2).covers_line(line)), [false, true, false]);
    }
}
