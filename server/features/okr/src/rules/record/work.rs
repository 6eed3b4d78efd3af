//! The records of units of work.

use serde_json::Map;
use tornado_base::words;

use super::*;
use crate::rules::frame::{Comparator, Level};
use crate::rules::state::{Effort, UnitKind, UnitStatus};

words!(Relation {
    Refines = "refines",
    Proposes = "proposes",
    Supports = "supports",
    Authorizes = "authorizes",
    DecomposesInto = "decomposes_into",
    HandsBackTo = "hands_back_to",
    Retires = "retires",
});
words!(Event { Heartbeat = "heartbeat", Unknown = "unknown", Finish = "finish" });
words!(Role {
    Discovery = "discovery",
    Progression = "progression",
    Verification = "verification",
    Challenger = "challenger",
});
words!(ReportKind {
    Progress = "worker_progress",
    Unknown = "worker_unknown",
    Finish = "worker_finish",
});

#[derive(Clone, Serialize, Deserialize)]
pub struct Node {
    pub node_id: String,
    pub node_kind: UnitKind,
    pub status: Option<UnitStatus>,
    pub quadrant: Option<Quadrant>,
    pub source_ref: Option<String>,
    /// Members of a [`Definition`], and any that another tool has added.
    pub unit: Option<Map<String, Value>>,
    pub hypothesis: Option<Rating>,
    pub reason: Option<String>,
}

impl Node {
    pub fn new(id: &str, kind: UnitKind, status: UnitStatus, certainty: Option<f64>) -> Self {
        Self {
            node_id: id.into(),
            node_kind: kind,
            status: Some(status),
            quadrant: Some(Quadrant { level: Some(kind.level()), certainty }),
            source_ref: None,
            unit: None,
            hypothesis: None,
            reason: None,
        }
    }

    pub fn defining(self, definition: Definition) -> Self {
        Self { unit: crate::rules::json::value(definition).as_object().cloned(), ..self }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Quadrant {
    pub level: Option<Level>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub certainty: Option<f64>,
}

/// What a unit is. Each node event may add to it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Definition {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decision_target: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub statement: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub risk_or_anti_goal_uncertainty: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stop_rule: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_dkr: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub linked_ckr: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metric_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contribution_metric: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comparator: Option<Comparator>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub budget: Option<Effort>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub active_anti_goals: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub artifact: Option<Option<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_dkr_checkpoint: Option<Option<String>>,
}

#[derive(Serialize, Deserialize)]
pub struct Edge {
    pub edge_id: String,
    pub from_node: Option<String>,
    pub to_node: Option<String>,
    pub relation: Option<Relation>,
    pub status: Option<String>,
    pub confidence: Option<f64>,
    pub source_ref: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Estimation {
    pub unit_id: String,
    pub phase: String,
    pub estimate: Option<Effort>,
    pub actual: Option<Effort>,
    pub estimate_ref: Option<Head>,
    pub est_overrun_ratio: Option<f64>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct WorkerReport {
    #[serde(rename = "type")]
    pub kind: Option<ReportKind>,
    pub worker_id: String,
    pub worker_kind: Option<Role>,
    pub unit_id: String,
    pub status: Option<Event>,
    pub note: Option<String>,
    pub spent: Effort,
    pub evidence_refs_or_hashes: Vec<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SignalEvent {
    /// A signal's name, and `_event`.
    pub event_type: String,
    pub unit_id: String,
    pub cause: String,
    pub evidence_refs_or_hashes: Vec<String>,
}
