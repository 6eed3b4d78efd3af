//! The documents beside the logs that tornado both writes and reads.

use tornado_workspace::metric::Builtin;

use super::*;
use crate::rules::frame::{Cadence, Comparator, Envelope, Level, Review, WallKind};
use crate::rules::state::Flag;

/// What `recorded_by` says in a document of ours.
pub const TORNADO: &str = "tornado";
pub const LIBRARY: &str = "candidate-anti-goals.v1.json";
/// The class of a wall that does not stand after its run.
pub const RETIRED_WITH_RUN: &str = "retired_with_run";

pub fn frame_file(version: u32) -> String {
    format!("frame/frame.v{version}.json")
}

pub fn move_file(key: &str) -> String {
    format!("moves/{}.json", sha256(key))
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct FrameDocument {
    pub frame_version: u32,
    pub intent: String,
    pub delegated: bool,
    pub objective: ObjectiveEntry,
    /// Each is a [`WallEntry`] with its [`Contract`].
    pub anti_goals: Vec<Value>,
    #[serde(skip_deserializing)]
    pub metric_contracts: BTreeMap<String, Contract>,
    pub action_envelope: Envelope,
    pub cadence: Cadence,
    #[serde(skip_deserializing)]
    pub prior_anti_goal_review: Vec<Review>,
}

/// What a frame's document says beside the frame.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Recording {
    pub run_id: String,
    pub recorded_by: Option<String>,
    pub reason: Option<String>,
    pub commit: Option<String>,
    pub branch: Option<String>,
    #[serde(skip_deserializing)]
    pub human_approval: Option<Approval>,
    #[serde(skip_deserializing)]
    pub human_confirmation: Option<Approval>,
    /// A person confirmed it against the frames of both sides of a fork.
    pub settles_rivals: Option<bool>,
    pub frame_hash: Option<String>,
}

#[derive(Clone, Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum Approval {
    Pending,
    Confirmed(Confirmation),
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ObjectiveEntry {
    pub metric_id: String,
    pub baseline: Option<f64>,
    pub comparator: Option<Comparator>,
    pub target: Option<f64>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct WallEntry {
    pub anti_goal_id: String,
    pub metric_id: String,
    #[serde(rename = "type")]
    pub kind: Option<WallKind>,
    pub comparator: Option<Comparator>,
    pub threshold: Option<f64>,
    pub warn_at: Option<f64>,
    pub activation_condition: Option<Level>,
    pub guards: Vec<RelPath>,
    pub coverage: String,
    pub reducing_dkr: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Contract {
    pub source_of_truth: Option<String>,
    pub read_method: Option<String>,
    pub max_age: Option<Period>,
    pub owner: Option<String>,
    pub definition: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub builtin: Option<Builtin>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<RelPath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub argv: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout: Option<Period>,
}

/// What the library says of a wall, beside its [`WallEntry`].
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Candidate {
    pub source_run_id: String,
    pub source_refs: Vec<String>,
    pub applies_when: String,
    pub candidate_status: String,
    pub no_regression_evidence: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TerminalDocument {
    pub run_id: String,
    pub recorded_by: String,
    pub terminal_state: Option<String>,
    pub terminalized_at: Option<Timestamp>,
    pub reason: Option<String>,
    pub confirmed_via: Option<String>,
    pub commit: Option<String>,
    pub anti_goal_classification: BTreeMap<String, String>,
    pub outdated_reads: Vec<String>,
    pub breaches_seen: Option<Vec<String>>,
    pub second_opinion: Vec<String>,
    pub append_log_heads: BTreeMap<String, Head>,
    #[serde(flatten, skip_deserializing)]
    pub memory: Option<Memory>,
}

/// What an ended run keeps, and where.
#[derive(Serialize)]
pub struct Memory {
    pub objective_metric_refs: Vec<String>,
    pub anti_goal_metric_refs: Vec<String>,
    pub unresolved_flags: Vec<Flag>,
    pub accepted_dkr_checkpoints: Vec<String>,
    pub acceptance_evidence_refs: Vec<String>,
    pub retained_trace_manifest: &'static str,
    pub consolidation_output: &'static str,
    pub continuation_packet: &'static str,
}

/// The file of a committed move, by which other tools know its key.
#[derive(Serialize, Deserialize)]
pub struct MoveFile {
    pub idempotency_key: String,
    pub key_sha256: String,
    #[serde(default)]
    pub payload: AsWritten,
    pub payload_sha256: String,
    pub committed_at: Option<Timestamp>,
}

impl MoveFile {
    pub fn new(key: &str, result: &Value, committed_at: Timestamp) -> Self {
        Self {
            idempotency_key: key.into(),
            key_sha256: sha256(key),
            payload: AsWritten(canonical(result)),
            payload_sha256: sha256(canonical(result)),
            committed_at: Some(committed_at),
        }
    }
}
