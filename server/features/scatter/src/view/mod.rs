//! Findings, the lens and the section.

pub mod concerns;
mod page;
pub mod words;

pub use page::{Listed, Recorded};
use tornado_base::{Finding, Reach, RelPath, Related, Span, text};
use tornado_workspace::page::with_names;
use tornado_workspace::{Lens, Page, Row, Section, Switch, Tone, action};

use crate::commands::Show;
use crate::diagnostics::SCATTERED;
use crate::{Decision, Scatter, Standing};

const LENS: &str = "scatter";
pub const LENSES: &[Switch] =
    &[Switch { name: LENS, about: "The scattered decisions that a file is part of" }];

/// The costliest few are diagnostics. The rest wait in hovers and on the page.
const REPORTED: usize = 3;
const ON_CARD: usize = 4;

pub fn findings(scatter: &Scatter) -> Vec<Finding> {
    let on_files = |decision: &Decision| -> Vec<_> {
        decision.files.iter().map(|file| finding(decision, file)).collect()
    };
    scatter.open().take(REPORTED).flat_map(on_files).collect()
}

fn finding(decision: &Decision, file: &RelPath) -> Finding {
    let span = |file| decision.place_in(file).map(|place| Span::line(place.line - 1));
    let related = |other| Related {
        path: RelPath::clone(other),
        message: match decision.place_in(other) {
            Some(place) => format!("`{}` is here too", place.name),
            None => "another of its files".into(),
        },
        span: span(other),
    };
    let message = format!("{}. {}", decision.headline(), decision.record());
    with_names(Finding {
        span: span(file),
        related: decision.files.iter().filter(|other| *other != file).map(related).collect(),
        reach: if *file == decision.key { Reach::Everywhere } else { Reach::Editor },
        actions: decision.actions(),
        ..Finding::new(SCATTERED, file.clone(), message)
    })
}

pub fn lens(scatter: &Scatter, file: &RelPath) -> Option<Lens> {
    let decisions: Vec<_> = scatter.at(file).collect();
    let title = match decisions[..] {
        [] => return None,
        [only] => format!("scattered decision: names like {}", only.example),
        _ => format!("in {} scattered decisions", decisions.len()),
    };
    let mut card = Page::new("Scattered decisions");
    let mut actions = vec![action!("Show this file's scattered decisions", Show { path: file })];
    for decision in decisions.iter().take(ON_CARD) {
        page::describe(decision, &mut card);
        actions.extend(decision.actions().into_iter().skip(1));
    }
    if decisions.len() > ON_CARD {
        card.paragraph(format!("And {} more.", decisions.len() - ON_CARD));
    }
    Some(Lens { kind: LENS, line: 0, title, card, actions, is_menu: false })
}

/// None if all was read and there is nothing to tell.
pub fn section(scatter: &Scatter) -> Option<Section> {
    let count = |wanted: fn(&Standing) -> bool| {
        scatter.decisions.iter().filter(|decision| wanted(&decision.standing)).count()
    };
    let (open, gap) = (scatter.open().count(), words::gap(scatter));
    let (mut summary, tone) = match (open, &gap) {
        (0, Some(_)) => ("unknown".into(), Tone::Unknown),
        (0, None) if scatter.decisions.is_empty() => return None,
        (0, None) => ("none left to fix".into(), Tone::Good),
        _ => (text::count(open, "scattered decision"), Tone::Warning),
    };
    for (count, what) in [
        (count(|standing| matches!(standing, Standing::Accepted { .. })), "accepted"),
        (count(|standing| *standing == Standing::Gathered), "repaired by the current change"),
    ] {
        if count > 0 {
            summary += &format!(", {count} {what}");
        }
    }
    summary.extend(gap.map(|gap| format!(": {gap}")));
    let row = |decision: &Decision| Row {
        label: decision.example.clone(),
        detail: format!(
            "added to {} files, {} times so far",
            decision.files.len(),
            decision.changes.len()
        ),
        tone: Tone::Warning,
        path: Some(decision.key.clone()),
        action: decision.actions().into_iter().next(),
        diagnostic: Some(SCATTERED),
        ..Row::default()
    };
    Some(Section {
        summary,
        tone,
        rows: scatter.open().map(row).collect(),
        action: Some(action!("Show scattered decisions", Show)),
        ..Section::default()
    })
}
