//! A finding on a page.

use tornado_base::{Finding, Severity};

use super::{Line, Tone, code, prose, toned};
use crate::line;

/// A finding as one item of a list.
pub fn finding_line(finding: &Finding) -> Line {
    let (tone, label) = grade(finding.severity);
    let place =
        if finding.path.is_root() { "this repository".into() } else { code(finding.place()) };
    line![toned(tone, label), " ", place, ": ", finding_message(finding)]
}

pub fn finding_message(finding: &Finding) -> Line {
    finding.marked_up.as_ref().map_or_else(|| Line::from(&finding.message), prose)
}

/// For a finding whose messages have names in backticks, which only a page can draw. Everywhere
/// else they get quotation marks.
pub fn with_names(mut finding: Finding) -> Finding {
    for related in &mut finding.related {
        related.message = prose(&related.message).quoted();
    }
    let message = prose(&finding.message).quoted();
    Finding { marked_up: Some(finding.message), message, ..finding }
}

pub fn grade(severity: Severity) -> (Tone, &'static str) {
    match severity {
        Severity::Error => (Tone::Bad, "error"),
        Severity::Warning => (Tone::Warning, "warning"),
        Severity::Information => (Tone::Plain, "note"),
        Severity::Hint => (Tone::Plain, "hint"),
    }
}
