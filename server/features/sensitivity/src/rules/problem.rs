//! What is wrong with a model, and where.

use std::ops::Range;

use serde::Serialize;
use tornado_base::{Diagnostic, Finding, Fix, RelPath, Severity, Span, text};

use crate::diagnostics;

/// Of errors, and again of warnings. More would only bury the first.
const MOST_REPORTED: usize = 50;

/// Bytes of the model's text, or of its formula.
pub(crate) type Place = Range<usize>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    pub code: &'static Diagnostic,
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    #[serde(skip)]
    pub fix: Option<Fix>,
}

impl Problem {
    pub fn in_file(&self, path: RelPath) -> Finding {
        Finding {
            fix: self.fix.clone(),
            ..Finding::new(self.code, path, &self.message).at(self.span)
        }
    }
}

pub(crate) struct Problems<'t> {
    pub text: &'t str,
    errors: Vec<Problem>,
    warnings: Vec<Problem>,
    /// Of the last problem, unless that was one too many to keep.
    last: Option<Severity>,
}

impl<'t> Problems<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, errors: Vec::new(), warnings: Vec::new(), last: None }
    }

    pub fn error(&mut self, place: &Place, message: impl Into<String>) {
        self.add(diagnostics::INVALID, place, message.into());
    }

    /// An error that leaves nothing to go on with.
    pub fn fail<T>(&mut self, place: &Place, message: impl Into<String>) -> Option<T> {
        self.error(place, message);
        None
    }

    pub fn warn(&mut self, code: &'static Diagnostic, place: &Place, message: String) {
        self.add(code, place, message);
    }

    fn add(&mut self, code: &'static Diagnostic, place: &Place, message: String) {
        let severity = code.severity;
        let list = if severity == Severity::Error { &mut self.errors } else { &mut self.warnings };
        self.last = None;
        if list.len() < MOST_REPORTED {
            self.last = Some(severity);
            list.push(Problem {
                code,
                severity,
                span: Span::of(self.text, place.clone()),
                message,
                fix: None,
            });
        }
    }

    /// Gives the last problem a quick fix, which writes `right` for the `wrong` within `place`.
    /// There is none where either would need an escape.
    pub fn mend(&mut self, place: &Place, wrong: &str, right: &str) {
        let last = match self.last {
            Some(Severity::Error) => self.errors.last_mut(),
            Some(_) => self.warnings.last_mut(),
            None => None,
        };
        let start = self.text.get(place.clone()).and_then(|text| text.find(wrong));
        let is_plain = !right.contains(|c: char| c.is_control() || "\"'\\".contains(c));
        if let (Some(problem), Some(start), true) = (last, start, is_plain) {
            let start = place.start + start;
            problem.fix = Some(Fix {
                title: format!("Change {wrong} to {right}"),
                span: Span::of(self.text, start..start + wrong.len()),
                text: right.into(),
            });
        }
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    pub fn finish(mut self) -> Vec<Problem> {
        self.errors.append(&mut self.warnings);
        self.errors
    }
}

/// A piece of the user's text, short enough for a message.
pub(crate) fn quoted(piece: &str) -> String {
    let words: Vec<_> = piece.split_whitespace().collect();
    format!("\"{}\"", text::shorten(&words.join(" "), 60))
}
