//! Each hazard area's silence against what its release takes.

use askama::Template;
use tornado_base::Result;
use tornado_hunt::AreaStatus;
use tornado_workspace::Snapshot;

use super::plot::{Percent, Scale};
use crate::hunt::{report::in_order, words};

const MOST_AREAS: usize = 25;

#[derive(Template)]
#[template(path = "hazards.html")]
struct Hazards<'h> {
    areas: Vec<&'h AreaStatus>,
    /// The longest silence that any of those shown needs.
    longest: usize,
}

pub(super) fn draw(snapshot: &Snapshot) -> Result<String> {
    let hunt = snapshot.hunt()?;
    let areas = in_order(&hunt);
    let longest = areas.iter().take(MOST_AREAS).map(|area| area.required).max().unwrap_or(0);
    super::render(&Hazards { areas, longest })
}

fn part(of: &usize, whole: &usize) -> Percent {
    Scale { from: 0.0, to: *whole as f64 }.at(*of as f64)
}
