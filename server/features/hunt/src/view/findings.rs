//! Open finds at their places, and ledger lines that cannot be read.

use tornado_base::text::shorten;
use tornado_base::{Action, Finding, RelPath, Result, Severity, Span};
use tornado_workspace::page::with_names;
use tornado_workspace::{Document, Snapshot, action};

use crate::commands::mark::Mark;
use crate::commands::next::WhatNext;
use crate::diagnostics::{INVALID_LEDGER, OPEN_FIND};
use crate::ledger::{FindState, Problem};
use crate::part;
use crate::rules::OpenFind;

/// The section counts them all.
const PROBLEMS_SHOWN: usize = 200;

pub(super) fn all(snapshot: &Snapshot) -> Result<Vec<Finding>> {
    let hunt = part::hunt(snapshot)?;
    let mut findings: Vec<_> =
        hunt.ledger.problems.iter().take(PROBLEMS_SHOWN).map(unreadable).collect();
    for open in &hunt.open_finds {
        let Some(path) = &open.find.path else { continue };
        if hunt.tree.has(path) || path.on_disk(snapshot.root()).symlink_metadata().is_ok() {
            let span = open.find.line.map(|line| Span::line(line.saturating_sub(1)));
            findings.push(Finding { span, ..open_find(open, path.clone(), "") });
        } else {
            let ((ledger, line), gone) = (open.ledger_line, format!(" in {path}, which is gone"));
            findings.push(open_find(open, RelPath::new(ledger), &gone).at(Span::line(line)));
        }
    }
    Ok(findings)
}

/// The finds of a file, on the lines that they have in the editor's text.
pub(crate) fn as_typed(snapshot: &Snapshot, document: &Document) -> Vec<Finding> {
    let path = document.path.as_ref().filter(|_| !document.text.is_empty());
    let (Some(path), Ok(hunt)) = (path, part::hunt(snapshot)) else { return Vec::new() };
    let finds = hunt.open_finds.iter().filter(|open| open.find.path.as_ref() == Some(path));
    let placed = |open: &OpenFind| Finding {
        span: open.as_recorded.line_in(document.text).map(Span::line),
        ..open_find(open, path.clone(), "")
    };
    finds.map(placed).collect()
}

fn open_find(open: &OpenFind, path: RelPath, whereabouts: &str) -> Finding {
    let (severity, kind) = if open.is_verified() {
        (Severity::Warning, "Open")
    } else {
        (Severity::Information, "Unconfirmed")
    };
    let (id, text) = (open.id, shorten(open.find.text.trim_end_matches('.'), 300));
    let message = format!("{kind} bug{whereabouts}: {text}");
    let finding = Finding::new(OPEN_FIND, path, message).graded(severity).about(id);
    Finding { actions: actions(open), ..finding }
}

pub(super) fn actions(open: &OpenFind) -> Vec<Action> {
    let text = shorten(&open.find.text, 40);
    let mark = |word: &str, state: FindState| {
        action!(format!("Mark as {word}: {text}"), Mark { find: open.id, state: state })
    };
    let first = if open.is_verified() {
        mark("fixed", FindState::Fixed)
    } else {
        mark("a real bug", FindState::Open)
    };
    let around = action!(format!("Look for more like: {text}"), WhatNext { find: open.id });
    vec![first, mark("not a bug", FindState::Refuted), around]
}

pub(crate) fn unreadable(problem: &Problem) -> Finding {
    let cause = &problem.cause;
    let mut message = match problem.line {
        Some(_) => format!("This line cannot be read: {cause}. Repair or delete it"),
        None => format!("{cause}. Repair the file"),
    };
    if problem.may_hide_a_find {
        message += ". Until then, no area counts as reviewed enough";
    } else if problem.may_hide_an_appraisal() {
        message +=
            ". Until then, only an area with a value in tornado.toml can count as reviewed enough";
    }
    let span = problem.line.map(|line| Span::line(line - 1));
    Finding { span, ..with_names(Finding::new(INVALID_LEDGER, problem.path.clone(), message)) }
}
