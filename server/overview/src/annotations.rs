//! Findings for CI systems: SARIF 2.1.0, and GitHub's workflow commands.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};
use tornado_base::{Diagnostic, Finding, RelPath, Severity, Span, text};
use tornado_workspace::Verdict;

use crate::FEATURES;

const ESCAPED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn sarif(findings: &[Finding], verdict: Verdict) -> Value {
    let rule =
        |kind: &Diagnostic| json!({"id": kind.code, "shortDescription": {"text": kind.about}});
    let rules: Vec<_> = FEATURES.diagnostics().map(rule).collect();
    let result = |finding: &Finding| {
        let related = finding.related.iter().enumerate().map(|(id, related)| {
            json!({"id": id, "physicalLocation": location(&related.path, related.span), "message": message(&related.message)})
        });
        json!({
            "ruleId": finding.kind.code,
            "level": level(finding.severity, "note"),
            "message": message(&finding.message),
            "locations": [{"physicalLocation": location(&finding.path, finding.span)}],
            "relatedLocations": related.collect::<Vec<_>>(),
        })
    };
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "tornado", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "invocations": [{"executionSuccessful": verdict != Verdict::Unjudged, "exitCode": verdict as u8}],
            "columnKind": "utf16CodeUnits",
            "results": findings.iter().map(result).collect::<Vec<_>>(),
        }],
    })
}

/// Brackets would make a link.
fn message(said: &str) -> Value {
    json!({"text": text::printable(said).replace('[', "\\[").replace(']', "\\]")})
}

fn location(path: &RelPath, span: Option<Span>) -> Value {
    let uri = if path.is_root() {
        ".".into()
    } else {
        percent_encode(path.as_bytes(), ESCAPED_IN_PATHS).to_string()
    };
    let region = span.map_or(json!({"startLine": 1}), |Span { start, end }| {
        json!({"startLine": start.line + 1, "startColumn": start.column + 1, "endLine": end.line + 1, "endColumn": end.column + 1})
    });
    json!({"artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"}, "region": region})
}

pub fn github(findings: &[Finding]) -> String {
    // Line breaks, which would start another command, are already spelt out.
    let data = |said: &str| text::printable(said).replace('%', "%25");
    let line = |finding: &Finding| {
        format!(
            "::{} file={},line={},title=tornado {}::{}\n",
            level(finding.severity, "notice"),
            data(&finding.path.to_text()).replace(':', "%3A").replace(',', "%2C"),
            finding.span.map_or(0, |span| span.start.line) + 1,
            finding.kind.code,
            data(&finding.message),
        )
    };
    findings.iter().map(line).collect()
}

fn level(severity: Severity, mildest: &'static str) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Information | Severity::Hint => mildest,
    }
}
