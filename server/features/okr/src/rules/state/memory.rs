//! What outlives a run: how it ended, and the walls that it leaves to later ones.

use std::collections::BTreeMap;

use jiff::Timestamp;
use tornado_base::RelPath;

use super::Run;
use crate::rules::frame::{Disposition, Frame, Metric, Review, Wall};

#[derive(Clone, Debug, PartialEq)]
pub struct Terminal {
    pub state: String,
    pub at: Timestamp,
    /// The walls that ended with the run; all others stand.
    pub(crate) retired: Vec<String>,
    pub(crate) flags_left_open: Vec<String>,
    /// The metrics whose last reads were of other content than the project had at the end.
    pub(crate) outdated: Vec<String>,
    pub(crate) breaches_seen: Vec<String>,
    /// Where it does not list the breaches that it knew of, those up to this time count as known.
    pub(crate) saw_until: Option<Timestamp>,
}

/// A standing wall, or a candidate from the library.
#[derive(Clone, Debug, PartialEq)]
pub struct PriorWall {
    pub run: String,
    pub wall: Wall,
    pub metric: Option<Metric>,
    pub is_standing: bool,
}

impl PriorWall {
    /// Whether it stands guard over any of a place.
    pub(crate) fn concerns(&self, path: &RelPath) -> bool {
        self.is_standing
            && (self.wall.guards(path)
                || self.wall.guards.iter().any(|guarded| path.contains(guarded)))
    }

    pub(crate) fn review(&self, disposition: Disposition, reason: &str) -> Review {
        let evidence_ref = Some(format!(".okra/runs/{}", self.run));
        let metric = self.wall.metric.clone();
        Review { metric, disposition, reason: reason.into(), evidence_ref }
    }

    /// Each way in which a frame's wall on this metric asks less. None if it has no such wall.
    pub(crate) fn loosenings_in(&self, frame: &Frame) -> Option<Vec<String>> {
        let id = &self.wall.metric;
        let mut found = frame.wall(id)?.loosenings(&self.wall, &self.label());
        if let Some(was) = &self.metric {
            found.extend(was.loosenings_in(&self.label(), frame.metrics.get(id)));
        }
        Some(found)
    }

    fn is_upheld_by(&self, frame: &Frame) -> bool {
        self.loosenings_in(frame).is_some_and(|found| found.is_empty())
    }

    /// Whether an open run has it among its walls, no looser.
    pub fn is_watched_by(&self, run: &Run) -> bool {
        run.is_open() && self.is_upheld_by(&run.frame)
    }

    /// The walls that stand after these runs. Of those on one metric, the last to end speaks, for
    /// all that any of them guarded.
    pub fn standing(runs: &[&Run]) -> Vec<Self> {
        let mut closed: Vec<_> =
            runs.iter().filter_map(|run| Some((run, run.terminal.as_ref()?))).collect();
        closed.sort_by_key(|(run, terminal)| (terminal.at, run.started));
        let mut walls: BTreeMap<_, Self> = BTreeMap::new();
        for (run, terminal) in closed {
            for wall in &run.frame.walls {
                let is_standing = !terminal.retired.contains(&wall.metric)
                    && !run.retired_walls.contains(&wall.metric);
                let metric = run.frame.metrics.get(&wall.metric).cloned();
                let mut next =
                    Self { run: run.id.clone(), wall: wall.clone(), metric, is_standing };
                if let Some(earlier) = walls.remove(&wall.metric).filter(|it| it.is_standing) {
                    let mut guards = [&earlier.wall.guards[..], &wall.guards].concat();
                    guards.sort();
                    guards.dedup();
                    // A run that began before the wall stood was never asked about loosening it.
                    if run.frame.approval.is_none() && !earlier.is_upheld_by(&run.frame) {
                        (next.wall, next.metric) = (earlier.wall, earlier.metric);
                    }
                    next.wall.guards = guards;
                }
                walls.insert(&wall.metric, next);
            }
        }
        walls.into_values().filter(|prior| prior.is_standing).collect()
    }
}

impl Frame {
    pub(crate) fn inherit(&mut self, prior: &PriorWall) {
        self.walls.push(prior.wall.clone());
        if let Some(metric) = &prior.metric {
            self.metrics.entry(prior.wall.metric.clone()).or_insert_with(|| metric.clone());
        }
    }
}
