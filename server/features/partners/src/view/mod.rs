//! Findings, the lens and the section.

mod page;
mod reason;

use std::collections::BTreeMap;

pub use page::{Listed, Replayed, describe};
pub use reason::Reason;
use tornado_base::{Finding, RelPath, Related, Span, text};
use tornado_workspace::page::{prose, with_names};
use tornado_workspace::{Lens, Page, Row, Section, Switch, Tone, action, briefing_action};

use crate::command::Show;
use crate::diagnostics::MISSING_PARTNER;
use crate::{Partner, Partners};

const LENS: &str = "partners";
pub const LENSES: &[Switch] =
    &[Switch { name: LENS, about: "The files that nearly always change with a file" }];

const NAMED: usize = 2;

/// One for each file that points to others. If that file is gone, they go on the partners.
pub fn findings(missing: &Partners, exists: impl Fn(&RelPath) -> bool) -> Vec<Finding> {
    let (mut findings, mut by_file) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for hint in missing.hints() {
        if exists(&hint.of) {
            by_file.entry(&hint.of).or_default().push(hint);
        } else {
            let message = format!("This file may need an edit: {}", hint.reason);
            let finding = Finding::new(MISSING_PARTNER, hint.path.clone(), message);
            findings.push(Finding { span: span(hint.line), ..finding });
        }
    }
    findings.extend(by_file.into_iter().map(|(file, hints)| at_edit(file, &hints)));
    for finding in &mut findings {
        finding.actions.push(action!("Show the files that this change may have forgotten", Show));
    }
    findings.into_iter().map(with_names).collect()
}

fn at_edit(file: &RelPath, hints: &[&Partner]) -> Finding {
    let said = |hint: &&Partner| match hint.line {
        Some(line) => format!("{} (line {line})", hint.reason_at_edit),
        None => hint.reason_at_edit.clone(),
    };
    let mut reasons: Vec<_> = hints.iter().take(NAMED).map(said).collect();
    if hints.len() > NAMED {
        reasons.push(format!("and {} more", hints.len() - NAMED));
    }
    let them = if hints.len() == 1 { "that file" } else { "those files" };
    let message = format!("{}. Check whether this change needs {them} too", reasons.join("; "));
    let related = |hint: &&Partner| Related {
        path: hint.path.clone(),
        message: hint.reason.clone(),
        span: span(hint.line),
    };
    Finding {
        span: span(hints[0].line_of_edit),
        related: hints.iter().map(related).collect(),
        ..Finding::new(MISSING_PARTNER, file.clone(), message)
    }
}

fn span(line: Option<u32>) -> Option<Span> {
    line.map(|line| Span::line(line - 1))
}

pub fn lens(file: &RelPath, usual: &[Partner]) -> Option<Lens> {
    usual.first()?;
    let names = usual.iter().map(|partner| String::from_utf8_lossy(partner.path.name()));
    let title = format!("changes with {}", text::list(names, NAMED));
    let mut card = Page::new("Files that usually change with this one");
    card.list(usual.iter().map(describe));
    Some(Lens {
        kind: LENS,
        line: 0,
        title,
        card,
        actions: vec![briefing_action(file)],
        is_menu: false,
    })
}

/// None if there is nothing to tell: that no hint was found says little.
pub fn section(missing: &Partners) -> Option<Section> {
    missing.hints().next()?;
    let row = |hint: &Partner| Row {
        label: hint.path.to_string(),
        detail: prose(&hint.reason).quoted(),
        path: Some(hint.path.clone()),
        diagnostic: Some(MISSING_PARTNER),
        ..Row::default()
    };
    let files = text::list(missing.hints().map(|hint| &hint.path), NAMED);
    Some(Section {
        summary: format!("the current change may need {files}"),
        tone: Tone::Plain,
        brief: None,
        rows: missing.hints().map(row).collect(),
        action: Some(action!("Show the files that this change may have forgotten", Show)),
    })
}
