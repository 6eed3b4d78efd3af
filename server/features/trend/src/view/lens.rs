//! The files-per-change lens, and its card.

use tornado_base::{RelPath, text};
use tornado_workspace::page::{code, dim, toned};
use tornado_workspace::{Lens, Page, Snapshot, Tone, briefing_action, line};

use super::chart::sparkline;
use super::{answer, words};
use crate::part;
use crate::part::Trend;
use crate::rules::Figure;

pub(super) const KIND: &str = "files_per_change";
const IN_SPARKLINE: usize = 10;
const ON_CARD: usize = 8;

pub(super) fn of(snapshot: &Snapshot, path: &RelPath) -> Option<Lens> {
    let trend = part::trend(snapshot).ok()?;
    let (figure, alarm) = (trend.timeline.figure(path), trend.assessment.alarm_over(path));
    let mut card = Page::new("Files per change");
    if let Some(alarm) = alarm {
        card.paragraph(toned(Tone::Warning, words::alarm_with_cause(alarm) + "."));
    }
    let mut parts = match &figure {
        Some(figure) => describe(&trend, path, figure, &mut card),
        None => {
            card.paragraph("No change has been measured yet. The first commit is never measured.");
            vec!["files/change: no history yet".into()]
        }
    };
    parts.extend(alarm.map(|alarm| format!("alarm in {}", words::place(&alarm.path))));
    let kind = snapshot.kind_of(path);
    if !kind.counts() {
        card.paragraph(dim(format!(
            "This file is {}, so it adds nothing to a change's width.",
            kind.describe()
        )));
    }
    if let Some(current) = snapshot.current().ok().filter(|current| current.width() > 0) {
        let is_wide = trend.standing.as_ref().is_some_and(|standing| standing.is_wide);
        let remark = if is_wide { " (wide)" } else { "" };
        parts.push(format!("current change: {}{remark}", text::count(current.width(), "file")));
    }
    if let Some(standing) = &trend.standing {
        card.paragraph(words::standing(standing) + ".");
    }
    let shown = alarm.map(|alarm| alarm.path.clone()).or(figure.map(|figure| figure.of));
    let mut actions = vec![answer::show(&shown.unwrap_or_default())];
    actions.extend(alarm.into_iter().flat_map(answer::actions));
    actions.push(briefing_action(path));
    Some(Lens { kind: KIND, line: 0, title: parts.join(" · "), card, actions, is_menu: false })
}

/// Fills the card, and returns the parts of the title.
fn describe(trend: &Trend, path: &RelPath, figure: &Figure, card: &mut Page) -> Vec<String> {
    let changes: Vec<_> =
        figure.moments.iter().map(|&moment| trend.timeline.sample(moment)).collect();
    let is_own = figure.of == *path;
    let (whose, opening) = match &figure.of {
        _ if is_own => (String::new(), line!["A change to this file"]),
        folder if folder.is_root() => (
            " in this repository".into(),
            line!["This file and its folders have little history. A change in this repository"],
        ),
        folder => (
            format!(" in {folder}/"),
            line![
                "This file has little history of its own. A change in ",
                code(format!("{folder}/"))
            ],
        ),
    };
    let typical = trend.typical_file.filter(|_| !figure.of.is_root());
    let usually = format!(
        " usually touches {} (the median of the last {}).",
        text::count(figure.width as usize, "file"),
        changes.len()
    );
    let beside =
        typical.map(|width| format!(" For the typical file it is {width}.")).unwrap_or_default();
    card.paragraph(line![opening, usually, beside]);
    card.list(changes.iter().rev().take(ON_CARD).map(words::change));

    let widths: Vec<_> = changes.iter().map(|change| change.files as u32).collect();
    let spark = sparkline(&widths[widths.len().saturating_sub(IN_SPARKLINE)..]);
    let figure = format!("{} files/change{whose} {spark}", figure.width);
    [figure].into_iter().chain(typical.map(|width| format!("typical file {width}"))).collect()
}
