//! The files-per-change lens, and its card.

use jiff::Timestamp;
use tornado_base::{Change, RelPath, text};
use tornado_trend::Figure;
use tornado_workspace::Snapshot;
use tornado_workspace::trend::Trend;

use super::chart::sparkline;
use crate::page::{code, dim};
use crate::{Lens, Line, Page, line};

pub(super) const KIND: &str = "files_per_change";
const IN_SPARKLINE: usize = 10;
const ON_CARD: usize = 8;

pub(super) fn of(snapshot: &Snapshot, path: &RelPath) -> Option<Lens> {
    let trend = snapshot.trend().ok()?;
    let mut card = Page::new("Files per change");
    let mut parts = match trend.timeline.figure(path) {
        Some(figure) => describe(&trend, path, &figure, &mut card),
        None => {
            card.paragraph("No change has been measured yet. The first commit is never measured.");
            vec!["files/change: no history yet".into()]
        }
    };
    let kind = snapshot.kind_of(path);
    if !kind.counts() {
        card.paragraph(dim(format!(
            "This file is {}, so it adds nothing to a change's width.",
            kind.describe()
        )));
    }
    if let Some(current) = snapshot.current().ok().filter(|current| current.width() > 0) {
        parts.push(format!("current change: {}", text::count(current.width(), "file")));
    }
    Some(Lens {
        kind: KIND,
        line: 0,
        title: parts.join(" · "),
        card,
        actions: Vec::new(),
        is_menu: false,
    })
}

/// Fills the card, and returns the parts of the title.
fn describe(trend: &Trend, path: &RelPath, figure: &Figure, card: &mut Page) -> Vec<String> {
    let changes: Vec<_> =
        figure.moments.iter().map(|&moment| &trend.timeline.changes()[moment]).collect();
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
    card.list(changes.iter().rev().take(ON_CARD).map(|change| change_line(change)));

    let widths: Vec<_> = changes.iter().map(|change| change.width() as u32).collect();
    let spark = sparkline(&widths[widths.len().saturating_sub(IN_SPARKLINE)..]);
    let figure = format!("{} files/change{whose} {spark}", figure.width);
    [figure].into_iter().chain(typical.map(|width| format!("typical file {width}"))).collect()
}

pub(super) fn change_line(change: &Change) -> Line {
    let day = Timestamp::from_second(change.time).unwrap_or_default().strftime("%F");
    let subject = text::shorten(&change.subject, 72);
    line![
        code(change.short_id()),
        format!(" {}: {subject} ", text::count(change.width(), "file")),
        dim(format!("({day})"))
    ]
}
