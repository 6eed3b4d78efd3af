//! The record of a claim that was accepted.

use super::*;
use crate::rules::frame::Comparator;
use crate::rules::status::WallVerdict;

#[derive(Serialize, Deserialize)]
pub struct Acceptance {
    pub unit_id: String,
    /// For whoever audits the run. No rule reads it back.
    #[serde(flatten, skip_deserializing)]
    pub proof: Option<Box<Proof>>,
}

#[derive(Serialize)]
pub struct Proof {
    #[serde(flatten)]
    pub basis: Basis,
    pub decision: &'static str,
    pub fail_closed: bool,
    pub author: Option<String>,
    pub verifier: Option<String>,
    pub evidence_refs_or_hashes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replay_command_or_checker: Option<String>,
    pub replay_result: Option<ReplayResult>,
    pub active_anti_goals: Vec<String>,
    pub active_anti_goal_verification: Vec<WallVerification>,
    pub wall_gate: WallGate,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Basis {
    Checkpoint {
        conclusion_id: String,
        decision_target: String,
        conclusion: Option<String>,
        confidence: Option<f64>,
        questions_answered: Vec<String>,
        questions_unanswered: Vec<String>,
        source_of_truth: Vec<String>,
        read_method: &'static str,
        recorded_at: Timestamp,
        max_age: Period,
        freshness_status: Freshness,
    },
    Done {
        #[serde(flatten)]
        read: Verification,
        target: Option<f64>,
    },
}

#[derive(Serialize)]
pub struct Verification {
    pub metric_id: String,
    pub value: Option<f64>,
    pub comparator: Option<Comparator>,
    pub source_of_truth: String,
    pub read_method: &'static str,
    pub observed_at: Option<Timestamp>,
    pub recorded_at: Timestamp,
    pub max_age: Option<Period>,
    pub freshness_status: Freshness,
    pub evidence_ref: String,
    pub verification_record_ref: String,
    pub replay_command_or_checker: String,
}

#[derive(Serialize)]
pub struct WallVerification {
    #[serde(flatten)]
    pub read: Verification,
    pub anti_goal_id: String,
    pub threshold: Option<f64>,
    pub verdict: WallVerdict,
}

#[derive(Serialize)]
pub struct WallGate {
    pub verdict: WallVerdict,
    pub downstream_advance: &'static str,
    pub decided_at: Timestamp,
}

#[derive(Serialize)]
pub struct ReplayResult {
    pub exit_status: u8,
    pub files: Vec<String>,
    pub content_digest: String,
}
