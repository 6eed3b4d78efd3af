//! A frame as the store holds it.

use serde_json::{Value, json};

use super::*;
use crate::rules::json::{members, merged};
use crate::rules::record::{Contract, FrameDocument, ObjectiveEntry, WallEntry};

impl Frame {
    /// The document, less what only its recording knows.
    pub(crate) fn document(&self) -> FrameDocument {
        let Objective { metric, target, baseline } = self.objective.clone();
        let (comparator, target) = target.map(|it| (it.comparator, it.value)).unzip();
        // The same in every frame, and never read back.
        let integrity = json!({
            "anti_goal_id": INTEGRITY,
            "metric_id": INTEGRITY,
            "comparator": "==",
            "threshold": 0,
            "type": "tripwire",
            "coverage": "readable",
            "read_method": "tornado okr verify",
            "source_of_truth": "this run's store",
        });
        let walls = self.walls.iter().map(|wall| self.wall_entry(wall));
        let contracts = self.metrics.iter().map(|(id, metric)| (id.clone(), metric.contract()));
        FrameDocument {
            frame_version: self.version,
            intent: self.intent.clone(),
            delegated: self.delegated,
            objective: ObjectiveEntry { metric_id: metric, baseline, comparator, target },
            anti_goals: walls.chain([integrity]).collect(),
            metric_contracts: contracts.collect(),
            action_envelope: self.envelope.clone(),
            cadence: self.cadence.clone(),
            prior_anti_goal_review: self.reviews.clone(),
        }
    }

    /// One of its walls, with the contract of that wall's metric.
    pub(crate) fn wall_entry(&self, wall: &Wall) -> Value {
        let metric = self.metrics.get(&wall.metric);
        let entry = WallEntry {
            anti_goal_id: wall.metric.clone(),
            metric_id: wall.metric.clone(),
            kind: Some(wall.kind),
            comparator: wall.limit.map(|limit| limit.comparator),
            threshold: wall.limit.map(|limit| limit.value),
            warn_at: wall.warn_at,
            activation_condition: Some(wall.level),
            guards: wall.guards.clone(),
            coverage: wall.coverage(metric),
            reducing_dkr: wall.reducing_dkr.clone(),
        };
        merged(members(entry), metric.map(Metric::contract))
    }
}

impl Metric {
    fn contract(&self) -> Contract {
        let (argv, timeout) = match &self.source {
            Source::Command { line, timeout } => (Some(line.clone()), Some(*timeout)),
            _ => (None, None),
        };
        Contract {
            source_of_truth: Some(self.source.to_string()),
            read_method: Some(self.source.method().into()),
            max_age: self.max_age,
            owner: self.owner.clone(),
            definition: self.definition.clone(),
            builtin: self.source.builtin(),
            path: self.source.path().cloned(),
            argv,
            timeout,
        }
    }
}
