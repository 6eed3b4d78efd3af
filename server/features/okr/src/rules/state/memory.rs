//! What outlives a run: how it ended, and the walls that it leaves to later ones.

use std::collections::BTreeMap;

use jiff::Timestamp;
use tornado_base::RelPath;

use super::{BREACHES_SEEN, Run};
use crate::rules::frame::{Disposition, Frame, Metric, Review, Wall};
use crate::rules::json::Object;

#[derive(Clone, Debug, PartialEq)]
pub struct Terminal {
    pub state: String,
    pub at: Timestamp,
    /// The walls that ended with the run; all others stand.
    pub(crate) retired: Vec<String>,
    pub(crate) flags_left_open: Vec<String>,
    /// The metrics whose last reads were of other content than the project had at the end.
    pub(crate) outdated: Vec<String>,
    /// Where it does not list the breaches that it knew of, those up to this time count as known.
    pub(crate) saw_until: Option<Timestamp>,
}

impl Terminal {
    pub(crate) fn from_document(document: &Object, recorded_at: Timestamp) -> Self {
        let keys = ["anti_goal_classification"];
        let classes: BTreeMap<String, String> = document.get(&keys).unwrap_or_default();
        let by_class =
            classes.into_iter().filter(|(_, class)| class == "retired_with_run").map(|(id, _)| id);
        let at = document.get(&["terminalized_at"]);
        let undated = if document.is_ours() { recorded_at } else { Timestamp::MAX };
        Self {
            flags_left_open: crate::rules::okra::flags_left_open(document),
            outdated: document.get(&["outdated_reads"]).unwrap_or_default(),
            saw_until: document.raw(BREACHES_SEEN).is_none().then(|| at.unwrap_or(undated)),
            state: document.string(&["terminal_state"]).unwrap_or("closed".into()),
            at: at.unwrap_or(recorded_at),
            retired: document
                .object(&keys)
                .get(&["retired_with_run"])
                .unwrap_or_else(|| by_class.collect()),
        }
    }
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
        Review {
            metric: self.wall.metric.clone(),
            disposition,
            reason: reason.into(),
            evidence_ref,
        }
    }

    /// Each way in which a frame's wall on this metric asks less. None if it has no such wall.
    pub(crate) fn loosenings_in(&self, frame: &Frame) -> Option<Vec<String>> {
        let id = &self.wall.metric;
        let mut found = frame.wall(id)?.loosenings(&self.wall);
        found.extend(
            self.metric.iter().flat_map(|was| was.loosenings_in(id, frame.metrics.get(id))),
        );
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

    /// The candidates that a library file still proposes.
    pub(crate) fn candidates(library: &Object) -> Vec<Self> {
        let entries: Vec<Object> = library.get(&["anti_goals"]).unwrap_or_default();
        let is_live = |entry: &&Object| {
            !matches!(entry.text(&["candidate_status"]).as_deref(), Some("rejected" | "superseded"))
        };
        let candidate = |entry: &Object| Self {
            run: entry.string(&["source_run_id"]).unwrap_or_default(),
            wall: Wall::from_document(entry),
            metric: Some(Metric::from_document(entry, entry)),
            is_standing: false,
        };
        entries.iter().filter(is_live).map(candidate).collect()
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
