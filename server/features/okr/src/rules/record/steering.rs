//! The records by which a run is steered: flags, check-ins and introspection.

use tornado_base::words;

use super::*;
use crate::rules::frame::Level;
use crate::rules::state::{FlagKind, FlagStatus};

words!(Rating { Intact = "intact", Drifted = "drifted", Dead = "dead" });

/// Opens a flag, or answers it.
#[derive(Default, Serialize, Deserialize)]
pub struct FlagRecord {
    #[serde(rename = "type")]
    pub kind: Option<FlagKind>,
    pub flag_id: Option<String>,
    pub status: Option<FlagStatus>,
    pub opened_at: Option<Timestamp>,
    pub scope: Option<String>,
    pub cause: Option<String>,
    pub episode: Option<u64>,
    pub owner: Option<String>,
    pub resolution: Option<String>,
    /// A merge changes a record's number and hash, so a breach goes by what was read, and when.
    pub breaches_seen: Option<Vec<String>>,
    pub evidence_ref: Option<String>,
    pub approver_evidence: Option<Confirmation>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Confirmation {
    pub via: String,
    pub confirmed_at: Timestamp,
}

/// Proposes a breached wall to later runs.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Reinforcement {
    pub metric_id: String,
    pub context_key: String,
    pub trigger: String,
    pub status: String,
    pub event_refs: Vec<String>,
    pub no_regression: bool,
    pub candidate_anti_goal: Value,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Steering {
    pub round: usize,
    pub steering_decision: String,
    pub next_check_at: Option<Timestamp>,
    pub worker_progress_refs: Vec<String>,
    pub open_flags: Vec<String>,
    pub pkr_signals: BTreeMap<String, usize>,
    pub est_overrun_ratio: BTreeMap<String, f64>,
    pub last_read: Option<String>,
    pub ledger_seq: u64,
    pub prompts_seen: Option<usize>,
    pub hallucination_sweep: Vec<Sweep>,
    pub missing_context_sweep: Vec<Sweep>,
    pub unexpected_results: Vec<Sweep>,
    pub anti_goal_violation_review: Vec<Sweep>,
    pub uncertainty_5why: Option<Why>,
    pub problem_restatement: Option<String>,
    pub evidence_delta: Option<String>,
    pub alternatives_considered: Option<String>,
    pub assumptions_at_risk: Option<String>,
    pub dkr_decision: Option<String>,
}

/// A claim that was checked.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sweep {
    pub claim: String,
    pub evidence_ref: String,
    pub verdict: String,
}

/// Where asking why ended.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Why {
    NoneOpen(String),
    Funded { reducing_dkr: String },
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Introspection {
    pub challenger: String,
    pub hypotheses: BTreeMap<String, Rating>,
    pub violations: Vec<Violation>,
    pub target: String,
    pub questions: Vec<String>,
    pub prompts_seen: Option<usize>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Violation {
    pub level: Level,
    pub violation: String,
}
