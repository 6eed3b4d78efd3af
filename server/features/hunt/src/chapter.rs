//! Each hazard area's silence against what its release takes.

use askama::Template;
use tornado_base::Result;
use tornado_workspace::chart::{Percent, Scale};
use tornado_workspace::{Chapter, Snapshot};

use crate::part;
use crate::rules::AreaStatus;
use crate::view::report::in_order;
use crate::view::words;

pub(crate) const CHAPTER: Chapter = Chapter {
    id: "hunt",
    question: "Have we looked hard enough for bugs?",
    style: include_str!("../templates/chapter.css"),
    draw,
};

const MOST_AREAS: usize = 25;

#[derive(Template)]
#[template(path = "hazards.html")]
struct Hazards<'h> {
    areas: Vec<&'h AreaStatus>,
    /// The longest silence that any of those shown needs.
    longest: usize,
}

fn draw(snapshot: &Snapshot) -> Result<String> {
    let hunt = part::hunt(snapshot)?;
    let areas = in_order(&hunt);
    let longest = areas.iter().take(MOST_AREAS).map(|area| area.required).max().unwrap_or(0);
    tornado_workspace::chart::render(&Hazards { areas, longest })
}

fn part(of: &usize, whole: &usize) -> Percent {
    Scale { from: 0.0, to: *whole as f64 }.at(*of as f64)
}
