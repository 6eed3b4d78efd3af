//! Every record that tornado writes, under the store's own names. The same types read them back.
//! A record leaves out those of its own fields that are None.

mod claims;
mod documents;
mod steering;
mod work;

use std::collections::BTreeMap;

pub use claims::*;
pub use documents::*;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
pub use steering::*;
use tornado_base::{Period, RelPath, sha256};
pub use work::*;

use super::Refusal;
use super::json::{AsWritten, canonical, indented, members, merged};
use super::state::{Fault, Head, Log};
use super::status::Freshness;

/// Under this key, a record of another log names the ledger's last record at the time.
pub const LEDGER_HASH: &str = "ledger_hash";

/// A variant's name is the record's `type`, unless it has a field for that.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Record {
    MetricRead(MetricRead),
    ReadFailure(MetricRead),
    FrameV1(DocumentCopy),
    TreeV1(DocumentCopy),
    TerminalV1(DocumentCopy),
    FrameApproval {
        frame_version: u32,
        via: String,
    },
    NodeEvent(Node),
    EdgeEvent(Edge),
    MoveAdmission(MoveAdmission),
    MoveCommit {
        idempotency_key: String,
        result: Option<Value>,
        commit: Option<String>,
    },
    EstimationRecord(Estimation),
    DkrCheckpointAcceptance(Acceptance),
    ClaimAcceptance(Acceptance),
    ClaimRefusal {
        unit_id: String,
        refusals: Vec<Refusal>,
        author: Option<String>,
    },
    IntegrityCheck {
        value: u8,
        append_log_heads: BTreeMap<String, Head>,
    },
    ReinforcementRecord(Reinforcement),
    StandingWallRetirement {
        metric_id: String,
        reason: String,
        via: String,
    },
    Signal(SignalEvent),
    WorkerReport(WorkerReport),
    SteeringCheckin(Box<Steering>),
    Introspection(Introspection),
    Flag(FlagRecord),
    #[serde(skip_deserializing)]
    StoreRepair(Repair),
}

impl Record {
    pub fn log(&self) -> Log {
        match self {
            Self::WorkerReport(report) => Log::Worker(report.worker_id.clone()),
            Self::SteeringCheckin(_) | Self::Introspection(_) => Log::Checkins,
            Self::Flag(_) => Log::Flags,
            _ => Log::Ledger,
        }
    }

    /// In canonical form.
    pub fn payload(&self, observed_at: Timestamp, ledger_hash: Option<&str>) -> String {
        let (name, fields) = members(self).into_iter().next().unwrap_or_default();
        let kind = if let Self::Signal(event) = self { &event.event_type } else { &name };
        canonical(&merged(members(Stamp { kind, observed_at, ledger_hash }), fields))
    }
}

#[derive(Serialize)]
struct Stamp<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    observed_at: Timestamp,
    ledger_hash: Option<&'a str>,
}

/// The line that follows `head`, which then moves on to it. `payload` is canonical.
pub fn seal(head: &mut Head, payload: &str, at: Timestamp) -> String {
    let seq = head.seq + 1;
    let front = format!(
        r#"{{"payload":{payload},"payload_sha256":"{}","prev_hash":{}"#,
        sha256(payload),
        canonical(&head.record_hash)
    );
    let back = format!(r#""recorded_at":"{at:.0}","seq":{seq}}}"#);
    *head = Head { seq, record_hash: sha256(format!("{front},{back}")) };
    format!("{front},\"record_hash\":\"{}\",{back}\n", head.record_hash)
}

/// A value that was found, or the `cause` of the failure to find one.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct MetricRead {
    pub metric_id: String,
    #[serde(flatten, skip_deserializing)]
    pub origin: Option<ReadOrigin>,
    pub value: Option<f64>,
    pub note: Option<String>,
    pub provisional: Option<bool>,
    pub observed_at: Option<Timestamp>,
    pub commit: Option<String>,
    pub content_digest: Option<String>,
    pub cause: Option<String>,
    /// Why it does not speak for the metric, by what its record says.
    #[serde(skip)]
    pub doubt: Option<String>,
}

/// What a read says for other tools alone. The frame tells tornado the same.
#[derive(Default, Serialize)]
pub struct ReadOrigin {
    pub metric_kind: &'static str,
    pub source: String,
    pub read_method: &'static str,
    pub target: Option<f64>,
    pub freshness: Option<Age>,
}

#[derive(Serialize)]
pub struct Age {
    pub status: Freshness,
    pub max_age: Option<Period>,
}

/// The ledger's copy of a document, which later shows any edit.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct DocumentCopy {
    pub document: AsWritten,
    pub view_path: String,
    pub view_sha256: String,
}

impl DocumentCopy {
    pub fn of(path: &str, canonical: &str) -> Self {
        let view_sha256 = sha256(indented(canonical));
        Self { document: AsWritten(canonical.into()), view_path: path.into(), view_sha256 }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MoveRequest {
    pub projected: BTreeMap<String, f64>,
    pub unit_id: Option<String>,
    pub kind: Option<String>,
    pub paths: Vec<RelPath>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct MoveAdmission {
    /// None in a dry run.
    pub idempotency_key: Option<String>,
    pub request: MoveRequest,
    pub unit_id: Option<String>,
    pub verdict: String,
    pub vetoes: Vec<Refusal>,
    pub wall_read_refs: Vec<String>,
    pub frame_version: u32,
    pub approved_via: Option<String>,
}

#[derive(Serialize)]
pub struct Repair {
    pub faults: Vec<Fault>,
    pub renamed: Vec<String>,
    pub moved: Value,
    pub originals: String,
    pub confirmed_via: Option<&'static str>,
}
