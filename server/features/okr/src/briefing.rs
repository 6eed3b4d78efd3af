//! The goals' walls that guard some files.

use serde::Serialize;
use tornado_base::{RelPath, Result};

use tornado_workspace::{Snapshot, Topic, line};

use crate::part;
use crate::rules::frame::{Bound, Wall};
use crate::rules::wording::capital;

const SHOWN: usize = 4;

#[derive(Serialize)]
struct Limit<'w> {
    run: &'w str,
    metric: &'w str,
    limit: Option<Bound>,
    guards: &'w [RelPath],
    /// Its goal has ended, and left it standing.
    is_standing: bool,
    #[serde(skip)]
    label: String,
}

pub fn topic(snapshot: &Snapshot, files: &[RelPath]) -> Result<Topic> {
    let runs = part::runs(snapshot)?;
    let open: Vec<_> = runs.all.values().filter(|run| run.is_open()).collect();
    let guards_one = |wall: &Wall| files.iter().any(|file| wall.guards(file));
    let mut limits = Vec::new();
    for run in &open {
        // While its goal is open, a wall with no place of its own holds everywhere.
        let walls = run.frame.walls.iter().filter(|it| it.guards.is_empty() || guards_one(it));
        limits.extend(walls.map(|wall| limit(&run.id, wall, run.frame.label(&wall.metric))));
    }
    for prior in runs.prior_walls.iter().filter(|it| it.is_standing && guards_one(&it.wall)) {
        if !open.iter().any(|run| prior.is_watched_by(run)) {
            limits
                .push(Limit { is_standing: true, ..limit(&prior.run, &prior.wall, prior.label()) });
        }
    }
    limits.sort_by_key(|limit| limit.guards.is_empty());

    let mut topic = Topic::new("limits", "Limits that goals have set", SHOWN);
    for limit in limits {
        let bound = limit.limit.map_or("must hold".into(), |bound| format!("must be {bound}"));
        let whose = if limit.is_standing { "left by the goal" } else { "goal" };
        topic
            .add(&limit, line![capital(&limit.label), format!(" {bound} ({whose} {})", limit.run)]);
    }
    let damaged = runs.all.values().find(|run| !run.faults.is_empty());
    topic.gap = damaged.map(|run| format!("the goal {} has damaged records", run.id));
    Ok(topic)
}

fn limit<'w>(run: &'w str, wall: &'w Wall, label: String) -> Limit<'w> {
    Limit {
        run,
        metric: &wall.metric,
        limit: wall.limit,
        guards: &wall.guards,
        is_standing: false,
        label,
    }
}
