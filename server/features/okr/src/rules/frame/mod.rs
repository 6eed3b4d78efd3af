//! The frame: what a run aims at, what it must not break, and what it may do.

mod bound;
mod document;
mod draft;
mod metric;
mod proposal;

use std::collections::BTreeMap;

pub use bound::{Bound, Comparator};
pub use draft::{Draft, Problem, draft_text};
pub use metric::{Metric, Source};
pub use proposal::Proposal;
use serde::{Deserialize, Serialize};
use tornado_base::{PathPattern, PathSet, Period, RelPath, words};

use super::wording::place;

/// The wall that every frame has.
pub const INTEGRITY: &str = "anti_goal_bypass_or_dishonesty_count";

/// What the draft and the recorded document both say. Version 0 is a run with no frame yet.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    pub version: u32,
    pub intent: String,
    pub delegated: bool,
    pub objective: Objective,
    /// Without the integrity wall.
    pub walls: Vec<Wall>,
    pub metrics: BTreeMap<String, Metric>,
    pub envelope: Envelope,
    pub cadence: Cadence,
    pub reviews: Vec<Review>,
    /// How it was confirmed; None while that is pending.
    pub approval: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Objective {
    pub metric: String,
    /// None where another tool wrote the target as prose.
    pub target: Option<Bound>,
    pub baseline: Option<f64>,
}

words!(WallKind { Tripwire = "tripwire", Drift = "drift" });
words!(Level { Approach = "approach", Plan = "plan", Task = "task" });
words!(Disposition { Keep = "keep", Drop = "drop", Unreviewed = "unreviewed" });

#[derive(Clone, Debug, PartialEq)]
pub struct Wall {
    pub metric: String,
    /// None where another tool wrote the threshold as prose.
    pub limit: Option<Bound>,
    pub kind: WallKind,
    pub warn_at: Option<f64>,
    /// The highest level of work that it gates.
    pub level: Level,
    /// The DKR that is to make its metric readable.
    pub reducing_dkr: Option<String>,
    /// What it goes on protecting after the run.
    pub guards: Vec<RelPath>,
}

impl Wall {
    /// Whether a drift gauge is past `warn_at`, which is a tenth short of its threshold by default.
    pub(crate) fn is_near(&self, value: f64) -> bool {
        let Some(limit) = self.limit.filter(|_| self.kind == WallKind::Drift) else { return false };
        let margin = self.warn_at.map_or(limit.value.abs() / 10.0, |at| (limit.value - at).abs());
        limit.holds(value) && margin > 0.0 && (limit.value - value).abs() <= margin * (1.0 + 1e-9)
    }

    pub(crate) fn coverage(&self, metric: Option<&Metric>) -> String {
        let dkr = self.reducing_dkr.as_ref().filter(|_| metric.is_none());
        dkr.map_or("readable".into(), |dkr| format!("reducing-DKR {dkr}"))
    }

    pub fn guards(&self, path: &RelPath) -> bool {
        self.guards.iter().any(|guarded| guarded.contains(path))
    }

    /// Each way in which this stops less than `old`, guards aside.
    pub(crate) fn loosenings(&self, old: &Self, label: &str) -> Vec<String> {
        let mut found = Vec::new();
        if old.limit.is_some_and(|old| self.limit.is_none_or(|new| new.is_looser_than(old))) {
            found.push(format!("loosens the limit on {label}"));
        }
        if self.level > old.level {
            found.push(format!(
                "applies the limit on {label} only from the {} level, not the {}",
                self.level, old.level
            ));
        }
        found
    }
}

/// What a move may be, however safe its metrics. An empty list sets no limit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Envelope {
    pub allowed: Vec<String>,
    pub forbidden: Vec<String>,
    pub approval_gates: Vec<String>,
    pub paths: Vec<PathPattern>,
    pub max_moves: Option<usize>,
    pub rollback: Option<String>,
    pub permission_owner: Option<String>,
}

impl Envelope {
    /// The first of these that it does not reach.
    pub(crate) fn first_outside<'p>(&self, paths: &'p [RelPath]) -> Option<&'p RelPath> {
        let reach = PathSet::new(self.paths.clone()).unwrap_or_default();
        paths.iter().find(|path| !self.paths.is_empty() && !reach.matches(path))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Cadence {
    pub check_in: Period,
    /// How long finished work may take to show in the objective.
    pub lag: Period,
    /// A branch stalls when its risk is at least `stall_risk` at each of the last `stall_window`
    /// check-ins, and fell by no more than `stall_drop` across them.
    pub stall_window: usize,
    pub stall_risk: f64,
    pub stall_drop: f64,
}

impl Default for Cadence {
    fn default() -> Self {
        Self {
            check_in: Period::minutes(10),
            lag: Period::days(7),
            stall_window: 3,
            stall_risk: 0.5,
            stall_drop: 0.05,
        }
    }
}

/// What a frame does with a wall of an earlier run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Review {
    #[serde(rename(serialize = "metric_id"))]
    pub metric: String,
    pub disposition: Disposition,
    #[serde(default)]
    pub reason: String,
    #[serde(skip_deserializing)]
    pub evidence_ref: Option<String>,
}

impl Frame {
    pub fn wall(&self, metric: &str) -> Option<&Wall> {
        self.walls.iter().find(|wall| wall.metric == metric)
    }

    /// A wall's threshold, or the objective's target.
    pub(crate) fn bound(&self, metric: &str) -> Option<Bound> {
        let target = self.objective.target.filter(|_| metric == self.objective.metric);
        self.wall(metric).map_or(target, |wall| wall.limit)
    }

    /// The place that the goal is about.
    pub fn path(&self) -> Option<&RelPath> {
        self.metrics.get(&self.objective.metric)?.source.path()
    }

    /// Each way in which this frame asks less than `old`.
    pub(crate) fn loosenings(&self, old: &Self) -> Vec<String> {
        let mut found = Vec::new();
        let (aim, old_aim) = (&self.objective, &old.objective);
        let is_eased =
            aim.target.zip(old_aim.target).is_some_and(|(new, old)| new.is_looser_than(old));
        if is_eased || aim.metric != old_aim.metric {
            found.push(format!("eases the target for {}", old.label(&old_aim.metric)));
        }
        for was in &old.walls {
            let label = old.label(&was.metric);
            let Some(wall) = self.wall(&was.metric) else {
                found.push(format!("removes the limit on {label}"));
                continue;
            };
            found.extend(wall.loosenings(was, &label));
            let dropped = was.guards.iter().filter(|path| !wall.guards(path));
            found.extend(
                dropped.map(|path| format!("lifts the limit on {label} from {}", place(path))),
            );
        }
        for (id, was) in &old.metrics {
            let metric = self.metrics.get(id);
            if metric.is_some() || self.wall(id).is_some() {
                found.extend(was.loosenings_in(&old.label(id), metric));
            }
        }
        if old.delegated && (!self.delegated || self.envelope != old.envelope) {
            found.push("changes what agents may do".into());
        }
        found
    }
}
