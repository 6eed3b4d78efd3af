//! The costliest decisions, each with its places and the times that it happened.

use askama::Template;
use tornado_base::{Result, text};
use tornado_workspace::{Chapter, Snapshot};

use crate::{Decision, Instance, scatter};

pub(crate) const CHAPTER: Chapter = Chapter {
    id: "scatter",
    question: "Which decisions are scattered?",
    style: include_str!("../templates/chapter.css"),
    draw,
};

const DRAWN: usize = 6;

#[derive(Template)]
#[template(path = "decisions.html")]
struct Decisions<'s> {
    drawn: Vec<&'s Decision>,
    others: usize,
    /// The times that every strip runs between, so that strips can be compared.
    span: (jiff::Timestamp, jiff::Timestamp),
}

impl Decisions<'_> {
    fn percent_along(&self, change: &Instance) -> String {
        let (start, end) = self.span;
        let length = end.duration_since(start).as_secs_f64().max(1.0);
        format!("{:.1}", 1.0 + 98.0 * change.time.duration_since(start).as_secs_f64() / length)
    }
}

fn draw(snapshot: &Snapshot) -> Result<String> {
    let scatter = scatter(snapshot)?;
    let drawn: Vec<_> = scatter.decisions.iter().take(DRAWN).collect();
    let times = drawn.iter().flat_map(|decision| &decision.changes).map(|change| change.time);
    let span = (times.clone().min().unwrap_or_default(), times.max().unwrap_or_default());
    let others = scatter.decisions.len() - drawn.len();
    tornado_workspace::chart::render(&Decisions { drawn, others, span })
}
