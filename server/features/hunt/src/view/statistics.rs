//! The figures behind the stopping rule, which a page keeps in a fold.

use tornado_workspace::{Line, Page};

use super::words;
use crate::rules::{AreaStatus, ValueSource};

pub(super) fn add(page: &mut Page, areas: &[&AreaStatus]) {
    let areas: Vec<_> = areas.iter().filter(|status| status.probes > 0).collect();
    if areas.is_empty() {
        return;
    }
    let mut content = Page::default();
    let head = ["Area", "Reviews", "Bugs a review", "Now at most", "A bug is worth"];
    content.table(&head, areas.into_iter().map(|status| row(status))).paragraph(
        "After a run of clean reviews, the rate of bugs is at most 3 divided by its length, with \
         95% confidence. Reviewing stops paying once that is under one bug for the number of \
         reviews that a bug is worth, so an area needs three times that number.",
    );
    page.fold("The statistics behind the count of clean reviews", content);
}

fn row(status: &AreaStatus) -> Vec<Line> {
    let figure = |it: Option<f64>| it.map_or("–".into(), |it| format!("{it:.2}"));
    let source = match status.value_from {
        ValueSource::Config => "set in tornado.toml",
        ValueSource::Appraisals => "from ratings of its fixes",
        ValueSource::Default => "the default",
    };
    let value = (status.value.get() * 100.0).round() / 100.0;
    let reviews = if value == 1.0 { "review" } else { "reviews" };
    vec![
        words::area(&status.area).into(),
        status.probes.to_string().into(),
        figure(status.hazard_rate).into(),
        figure(status.upper_bound).into(),
        format!("{value} {reviews} ({source})").into(),
    ]
}
