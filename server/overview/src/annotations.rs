//! Findings for CI systems: SARIF 2.1.0, and GitHub's workflow commands.

use std::collections::HashMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};
use tornado_base::{Diagnostic, Finding, RelPath, Severity, Span, sha256, text};
use tornado_workspace::Verdict;

use crate::FEATURES;

/// GitHub's limit, in characters.
const LONGEST_DESCRIPTION: usize = 1024;
const ESCAPED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn sarif(findings: &[Finding], verdict: Verdict) -> Value {
    let rules: Vec<_> = FEATURES.diagnostics().map(rule).collect();
    let mut seen = HashMap::new();
    let result = |finding: &Finding| {
        let identity = fingerprint(finding);
        let occurrence = *seen.entry(identity.clone()).and_modify(|count| *count += 1).or_insert(1);
        let related = finding.related.iter().enumerate().map(|(id, related)| {
            json!({"id": id, "physicalLocation": location(&related.path, related.span), "message": message(&related.message)})
        });
        json!({
            "ruleId": finding.kind.code,
            "level": level(finding.severity, "note"),
            "message": message(&finding.message),
            "locations": [{"physicalLocation": location(&finding.path, finding.span)}],
            // GitHub reads no other key.
            "partialFingerprints": {"primaryLocationLineHash": format!("{identity}:{occurrence}")},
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

fn rule(kind: &Diagnostic) -> Value {
    let page = without_links(kind.page);
    let lines: Vec<_> = page.lines().map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
    let markdown = lines.join("\n");
    let paragraphs: Vec<_> = markdown.split("\n\n").map(|it| it.replace('\n', " ")).collect();
    json!({
        "id": kind.code,
        "shortDescription": {"text": kind.about},
        "fullDescription": {"text": text::shorten(&paragraphs[0], LONGEST_DESCRIPTION)},
        "help": {"text": paragraphs.join("\n\n"), "markdown": markdown},
        "defaultConfiguration": {"level": level(kind.severity, "note")},
    })
}

/// The manual's links lead nowhere from outside it, so each is cut down to its words.
fn without_links(page: &str) -> String {
    let (mut kept, mut rest) = (String::new(), page);
    while let Some((before, after)) = rest.split_once("](") {
        let (outside, words) = before.rsplit_once('[').unwrap_or((before, ""));
        kept.extend([outside, words]);
        rest = after.split_once(')').map_or("", |(_, rest)| rest);
    }
    kept + rest
}

/// It outlasts a change of line or of figures, so that an alert is not closed and opened again.
fn fingerprint(finding: &Finding) -> String {
    let identity =
        [finding.kind.code.as_bytes(), finding.path.as_bytes(), finding.subject.as_bytes()];
    sha256(identity.join(&0))[..16].into()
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
    let region = match span.unwrap_or_default() {
        Span { start, end } if start == end && start.column == 0 => {
            json!({"startLine": start.line + 1})
        }
        Span { start, end } => {
            json!({"startLine": start.line + 1, "startColumn": start.column + 1, "endLine": end.line + 1, "endColumn": end.column + 1})
        }
    };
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
