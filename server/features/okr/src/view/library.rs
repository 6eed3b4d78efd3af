//! The walls that ended goals left behind.

use serde::Serialize;
use tornado_base::{RelPath, text};
use tornado_workspace::page::code;
use tornado_workspace::{Page, Present, Presentation};

use crate::rules::frame::Bound;
use crate::rules::state::PriorWall;
use crate::rules::wording::{capital, place};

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
    #[serde(skip)]
    label: String,
}

impl Library {
    pub fn of(walls: &[PriorWall]) -> Self {
        let entry = |prior @ PriorWall { run, wall, is_standing, .. }: &PriorWall| Entry {
            label: prior.label(),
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
            return Presentation::Message("No ended goal has left a limit in place".into());
        }
        let row = |wall: &Entry| {
            let limit = wall.limit.map(|limit| limit.to_string()).unwrap_or_default();
            vec![
                capital(&wall.label).into(),
                limit.into(),
                if wall.status == "standing" { "in place" } else { "suggested for new goals" }
                    .into(),
                text::list(wall.guards.iter().map(place), 3).into(),
                code(&wall.run),
                code(&wall.metric),
            ]
        };
        let mut page = Page::new("Limits left by ended goals");
        page.table(
            &["What", "Must be", "Status", "Protects", "Goal", "Metric"],
            self.walls.iter().map(row),
        );
        Presentation::Page(page)
    }
}
