//! Open finds at their places, and ledger lines that cannot be read.

use std::collections::BTreeMap;

use serde_json::json;
use tornado_base::text::shorten;
use tornado_base::{Action, Finding, RelPath, Result, Severity, Span};
use tornado_hunt::OpenFind;
use tornado_hunt::ledger::{FindState, PROBES, Problem};
use tornado_workspace::Snapshot;

pub(super) const OPEN_FIND: &str = "open_find";
pub(super) const INVALID_LEDGER: &str = "invalid_ledger";
/// The section counts them all.
const PROBLEMS_SHOWN: usize = 200;

pub(super) fn all(snapshot: &Snapshot) -> Result<Vec<Finding>> {
    let hunt = snapshot.hunt()?;
    let mut findings: Vec<_> =
        hunt.ledger.problems.iter().take(PROBLEMS_SHOWN).map(unreadable).collect();
    let mut by_file: BTreeMap<&RelPath, Vec<&OpenFind>> = BTreeMap::new();
    for open in &hunt.open_finds {
        if let Some(path) = &open.find.path {
            by_file.entry(path).or_default().push(open);
        }
    }
    for (path, finds) in by_file {
        if !hunt.tree.has(path) && path.on_disk(snapshot.root()).symlink_metadata().is_err() {
            let gone = format!(" in {path}, which is gone");
            let in_ledger = |open: &OpenFind| {
                open_find(open, RelPath::new(PROBES), &gone).at(Span::line(open.ledger_line))
            };
            findings.extend(finds.into_iter().map(in_ledger));
            continue;
        }
        let bytes = snapshot.source(path);
        let text = bytes.as_deref().map(String::from_utf8_lossy);
        findings.extend(finds.into_iter().map(|open| Finding {
            span: text.as_ref().and_then(|text| open.find.line_in(text)).map(Span::line),
            ..open_find(open, path.clone(), "")
        }));
    }
    Ok(findings)
}

fn open_find(open: &OpenFind, path: RelPath, whereabouts: &str) -> Finding {
    let (severity, kind, step) = if open.is_verified() {
        (Severity::Warning, "Open", "fixed")
    } else {
        (Severity::Information, "Unverified", "open")
    };
    let (id, text) = (open.id, shorten(open.find.text.trim_end_matches('.'), 300));
    let message = format!(
        "{kind} find{whereabouts}: {text}. Mark it {step} or refuted: tornado hunt mark {id} {step}"
    );
    Finding { actions: actions(open), ..Finding::new(OPEN_FIND, severity, path, message) }
}

pub(super) fn actions(open: &OpenFind) -> Vec<Action> {
    let text = shorten(&open.find.text, 40);
    let mark = |word: &str, state: FindState| {
        Action::new(
            format!("Mark as {word}: {text}"),
            "hunt mark",
            json!({"find": open.id, "state": state}),
        )
    };
    let first = if open.is_verified() {
        mark("fixed", FindState::Fixed)
    } else {
        mark("verified", FindState::Open)
    };
    let around =
        Action::new(format!("Look for more like: {text}"), "hunt next", json!({"find": open.id}));
    vec![first, mark("refuted", FindState::Refuted), around]
}

pub(crate) fn unreadable(problem: &Problem) -> Finding {
    let cause = &problem.cause;
    let mut message = match problem.line {
        Some(_) => format!("This line cannot be read: {cause}. Repair or delete it"),
        None => format!("{cause}. Repair the file"),
    };
    if problem.may_hide_a_find {
        message += "; no area is released until then";
    } else if problem.may_hide_an_appraisal() {
        message += "; until then, only an area with a value in tornado.toml is released";
    }
    let span = problem.line.map(|line| Span::line(line - 1));
    Finding { span, ..Finding::new(INVALID_LEDGER, Severity::Error, problem.path.clone(), message) }
}
