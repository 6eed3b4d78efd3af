//! A finding on a page.

use tornado_base::{Finding, Severity, Wording};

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
    match finding.wording {
        Wording::Literal => Line::from(&finding.message),
        Wording::NamesInBackticks => prose(&finding.message),
    }
}

pub fn grade(severity: Severity) -> (Tone, &'static str) {
    match severity {
        Severity::Error => (Tone::Bad, "error"),
        Severity::Warning => (Tone::Warning, "warning"),
        Severity::Information => (Tone::Plain, "note"),
        Severity::Hint => (Tone::Plain, "hint"),
    }
}
