//! The walls that ended goals left behind.

use serde::Serialize;
use tornado_base::{RelPath, text};
use tornado_workspace::page::code;
use tornado_workspace::{Page, Present, Presentation};

use crate::rules::frame::Bound;
use crate::rules::state::PriorWall;

#[derive(Serialize)]
pub struct Library {
    walls: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    metric: String,
    limit: Option<Bound>,
    /// `standing` or `candidate`.
    status: &'static str,
    guards: Vec<RelPath>,
    run: String,
}

impl Library {
    pub fn of(walls: &[PriorWall]) -> Self {
        let entry = |PriorWall { run, wall, is_standing, .. }: &PriorWall| Entry {
            metric: wall.metric.clone(),
            limit: wall.limit,
            status: if *is_standing { "standing" } else { "candidate" },
            guards: wall.guards.clone(),
            run: run.clone(),
        };
        Self { walls: walls.iter().map(entry).collect() }
    }
}

impl Present for Library {
    fn present(&self) -> Presentation {
        if self.walls.is_empty() {
            return Presentation::Message("No wall is standing".into());
        }
        let row = |wall: &Entry| {
            let limit = wall.limit.map(|limit| limit.to_string()).unwrap_or_default();
            vec![
                code(&wall.metric),
                limit.into(),
                wall.status.into(),
                text::list(&wall.guards, 3).into(),
                code(&wall.run),
            ]
        };
        let mut page = Page::new("Standing walls");
        page.table(&["Metric", "Must be", "Status", "Guards", "From"], self.walls.iter().map(row));
        Presentation::Page(page)
    }
}
