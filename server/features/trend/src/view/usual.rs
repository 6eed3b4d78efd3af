//! How many files a change usually touches, in the words that the lens, its card and the page share.

use tornado_base::{RelPath, text};
use tornado_workspace::page::{code, dim, strong};
use tornado_workspace::{Page, line};

use crate::part::Trend;
use crate::rules::Figure;

const WHAT_COUNTS: &str =
    "Only source files are counted: tests, docs, lock files and generated files are left out.";

/// Explains the figure that `path` has, or borrows from a folder above it.
pub(super) fn explain(trend: &Trend, path: &RelPath, figure: Option<&Figure>) -> Page {
    let mut page = Page::default();
    let Some(figure) = figure else {
        page.paragraph("There is no change to measure yet. The first commit does not count.");
        page.paragraph(dim(WHAT_COUNTS));
        return page;
    };
    let opening = match &figure.of {
        own if own == path && own.is_root() => line!["A change in this repository"],
        own if own == path => line!["A change that edits ", code(own.to_string())],
        root if root.is_root() => {
            line!["There is little history here. A change in this repository"]
        }
        folder => line!["There is little history here. A change in ", code(format!("{folder}/"))],
    };
    let files = strong(text::count(figure.width as usize, "file"));
    let basis = format!(", going by the last {}.", text::count(figure.moments.len(), "change"));
    page.paragraph(line![opening, " usually touches ", files, basis, beside(trend, figure)]);
    page.paragraph(dim(WHAT_COUNTS));
    page
}

/// What to hold a path's figure against.
fn beside(trend: &Trend, figure: &Figure) -> String {
    let whole = trend.timeline.figure(&RelPath::root()).filter(|_| !figure.of.is_root());
    let Some(Figure { width: whole, .. }) = whole else { return String::new() };
    let mut said = format!(" In this repository as a whole, a change usually touches {whole}.");
    if let Some(middle) = trend.typical_file.filter(|middle| *middle > whole) {
        said += &format!(
            " The figure for a single file is often higher ({middle} for a typical file), because one wide change counts for every file that it edits."
        );
    }
    said
}
