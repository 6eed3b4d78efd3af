//! Direct reads: the only thing that says where a metric stands.

use serde_json::json;
use tornado_base::{Error, text};

use super::*;
use crate::frame::{INTEGRITY, Measure, Metric, Source};
use crate::state::Unit;
use crate::status::{Freshness, WallStatus, WallVerdict};

impl Run {
    pub fn known_metric(&self, id: &str) -> Result<(&String, &Metric)> {
        let metrics = &self.frame.metrics;
        let loosely = || metrics.iter().find(|(known, _)| known.eq_ignore_ascii_case(id.trim()));
        metrics.get_key_value(id).or_else(loosely).ok_or_else(|| {
            let next = if id == INTEGRITY {
                "That wall reads itself".into()
            } else {
                format!("It has {}", text::list(metrics.keys(), 10))
            };
            Error::new(format!("run {} has no metric {id} to read", self.id)).next(next)
        })
    }
}

impl Turn<'_> {
    /// Records a value, or the failure to get one. `source` is what was really consulted.
    pub fn read(
        &mut self,
        id: &str,
        source: &Source,
        outcome: &Result<Measure>,
        observed_at: Option<Timestamp>,
    ) -> Decision<()> {
        self.run.require_open()?;
        let (id, metric) = self.run.known_metric(id)?;
        if metric.source != *source {
            Err(Error::new(format!("the frame changed while {id} was read")).next("Read it again"))?;
        }
        let observed_at = observed_at.unwrap_or(self.now);
        if observed_at > self.setting.now {
            Err(Error::new(format!("{observed_at} is in the future"))
                .next("Give the time at which you saw the value"))?;
        }
        let frame = &self.run.frame;
        let (role, target) = match frame.wall(id) {
            Some(wall) => ("anti_goal", wall.limit),
            None if *id == frame.objective.metric => ("objective", frame.objective.target),
            None => ("ckr", None),
        };
        let is_fresh = metric.max_age.is_some_and(|max_age| max_age.after(observed_at) >= self.now);
        let common = json!({"metric_id": id, "metric_kind": role, "source": source.to_string(), "read_method": source.method()});
        match outcome {
            Err(error) => self.record("read_failure", merged(common, json!({"cause": error.cause}))),
            Ok(measure) => self.record("metric_read", merged(common, json!({
                "value": measure.value, "note": measure.note, "provisional": measure.provisional.then_some(true),
                "observed_at": observed_at, "target": target.map(|target| target.value), "commit": self.setting.commit,
                "freshness": {"status": if is_fresh { "fresh" } else { "stale" }, "max_age": metric.max_age},
            }))),
        };
        Ok(())
    }

    /// Reads each built-in metric that `wanted` picks, and returns the failures.
    pub fn read_built_ins(
        &mut self,
        wanted: impl Fn(&str) -> bool,
    ) -> Decision<Vec<(String, Error)>> {
        self.run.require_open()?;
        let mut failures = Vec::new();
        for (id, Metric { source, .. }) in
            self.run.frame.metrics.clone().into_iter().filter(|(id, _)| wanted(id))
        {
            if let Some(outcome) = source.measure(self.setting.gauge, &self.run.mark) {
                self.read(&id, &source, &outcome, None)?;
                failures.extend(outcome.err().map(|error| (id, error)));
            }
        }
        self.settle();
        Ok(failures)
    }

    /// Puts today's built-in metrics on record ahead of a decision. One that fails reads as stale.
    pub(super) fn refresh(&mut self) -> Decision<()> {
        self.read_built_ins(|_| true).map(drop)
    }

    /// The walls that gate a unit, or all of them, as the records have them.
    pub(super) fn active_walls(&self, unit: Option<&Unit>) -> Vec<WallStatus> {
        let is_active = |status: &WallStatus| {
            let (Some(unit), Some(wall)) = (unit, self.run.frame.wall(&status.metric)) else {
                return true;
            };
            // The discovery that is to make a wall readable cannot wait for a read of it.
            let is_its_remedy = wall.reducing_dkr.as_ref() == Some(&unit.id)
                && status.verdict == WallVerdict::Unread;
            wall.level <= unit.kind.level() && !is_its_remedy
        };
        self.run.walls(self.now, None).into_iter().filter(is_active).collect()
    }

    /// Why each of these walls is not freshly held, counting only reads since the last move.
    pub(super) fn unheld(&self, walls: &[WallStatus]) -> Vec<Refusal> {
        walls.iter().filter_map(|wall| self.objection(wall)).collect()
    }

    pub(super) fn objection(&self, wall: &WallStatus) -> Option<Refusal> {
        let next = match wall.verdict {
            WallVerdict::Held => return None,
            _ if wall.is_integrity() => {
                "See `tornado okr verify`, and have a person resolve any authority_drift".into()
            }
            WallVerdict::Breached => {
                format!("Bring it back. {}", self.run.how_to_read(&wall.metric))
            }
            WallVerdict::Stale if wall.reading.freshness == Freshness::Fresh => {
                let cause = format!("{} was last read before the last move", wall.metric);
                return Some(Refusal::new(
                    "read_after_move",
                    cause,
                    self.run.how_to_read(&wall.metric),
                ));
            }
            WallVerdict::Stale | WallVerdict::Unread => self.run.how_to_read(&wall.metric),
        };
        Some(Refusal::new(
            "walls_are_held",
            format!("the wall {} is {}", wall.name(), wall.verdict),
            next,
        ))
    }
}
