//! A run, as its records add up. Every field comes from [`Run::apply`]; none is ever typed.

mod afterwards;
mod board;
mod cadence;
mod causes;
mod effort;
mod fault;
mod flag;
mod fold;
mod memory;
mod reads;
mod unit;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;

pub(crate) use afterwards::TARGET_REACHED;
use cadence::CheckIn;
pub use effort::Effort;
pub use fault::{Fault, FaultKind};
pub(crate) use flag::{FRAME_SCOPE, MOVE_SCOPE};
pub use flag::{Flag, FlagKind, FlagStatus};
pub(crate) use fold::Logged;
use jiff::Timestamp;
pub use memory::{PriorWall, Terminal};
pub use reads::{Point, Seen, Series};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tornado_workspace::metric::Mark;
pub use unit::{Signal, Unit, UnitKind, UnitStatus};

use crate::rules::Frame;
use crate::rules::okra::MetricNames;
use crate::rules::record::MoveRequest;

/// In the order in which they are locked, folded and appended to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Log {
    Ledger,
    Worker(String),
    Checkins,
    Flags,
}

impl Log {
    pub const REQUIRED: [Self; 3] = [Self::Ledger, Self::Checkins, Self::Flags];
}

/// Its path in the run's folder.
impl fmt::Display for Log {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ledger => f.write_str("ledger.jsonl"),
            Self::Worker(id) => write!(f, "workers/{id}/progress.jsonl"),
            Self::Checkins => f.write_str("checkins.jsonl"),
            Self::Flags => f.write_str("flags.jsonl"),
        }
    }
}

/// The last record of a log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Head {
    pub seq: u64,
    pub record_hash: String,
}

impl Default for Head {
    fn default() -> Self {
        Self { seq: 0, record_hash: "GENESIS".into() }
    }
}

impl Head {
    /// How records cite one another.
    pub(crate) fn reference(&self, log: &Log) -> String {
        format!("{log}#seq={} record_hash={}", self.seq, self.record_hash)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Move {
    /// What was asked, to tell a repeat from a clash of keys.
    pub request: MoveRequest,
    pub unit: Option<String>,
    pub vetoes: Vec<crate::rules::Refusal>,
    /// The ledger record of the verdict; 0 for a move that another tool committed.
    pub decided: u64,
    pub result: Option<Value>,
    /// None for a move that another tool committed.
    pub committed_at: Option<Timestamp>,
}

/// Work that ended, and so should show in the objective.
#[derive(Clone, Debug, PartialEq)]
pub struct Finish {
    pub unit: Option<String>,
    /// Ledger positions.
    pub began: u64,
    pub ended: u64,
    pub at: Timestamp,
    pub is_move: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Run {
    pub id: String,
    pub frame: Frame,
    /// The highest version written, in force or not.
    pub(crate) newest_version: u32,
    /// The document of the frame in force, by its path in the run.
    pub frame_file: String,
    /// A frame in the ledger that no human confirmed, and that is not in force.
    pub(crate) unconfirmed_frame: Option<u32>,
    /// Frames that two branches each confirmed as one version, until a person has settled them.
    pub(crate) rival_frames: Vec<Frame>,
    /// The ledger's copy of each document, in canonical form, by its path in the run.
    pub(crate) copies: BTreeMap<String, String>,
    pub started: Timestamp,
    /// The git branch that it began on.
    pub branch: Option<String>,
    pub mark: Mark,
    pub(crate) metric_names: MetricNames,
    pub reads: BTreeMap<String, Series>,
    pub units: Vec<Unit>,
    /// Where each is in `units`, by its id in lower case.
    unit_places: HashMap<String, usize>,
    pub edges: BTreeMap<String, Value>,
    pub(crate) signals: BTreeMap<Signal, usize>,
    pub moves: BTreeMap<String, Move>,
    pub(crate) finishes: Vec<Finish>,
    /// The kind of work at each start of it: discovery or progression.
    pub(crate) steps: Vec<UnitKind>,
    /// Reports by workers of a finish or an unknown.
    pub(crate) worker_alerts: usize,
    pub(crate) check_ins: Vec<CheckIn>,
    pub(crate) promotions: usize,
    /// How many reasons for introspection the last one had seen.
    pub(crate) introspected: Option<usize>,
    pub flags: Vec<Flag>,
    /// Where each is in `flags`: by its id, and by its kind and scope.
    flag_places: HashMap<String, usize>,
    flags_about: HashMap<(FlagKind, String), Vec<usize>>,
    /// The record that reinforces each wall that was breached.
    pub(crate) reinforcements: BTreeMap<String, String>,
    breaches_seen: HashSet<String>,
    pub terminal: Option<Terminal>,
    pub(crate) retired_walls: Vec<String>,
    pub(crate) heads: BTreeMap<Log, Head>,
    pub faults: Vec<Fault>,
}

impl Run {
    pub(crate) fn new(id: &str) -> Self {
        Self { id: id.into(), ..Self::default() }
    }

    pub fn is_open(&self) -> bool {
        self.frame.version > 0 && self.terminal.is_none()
    }

    pub fn record_count(&self) -> u64 {
        self.heads.values().map(|head| head.seq).sum()
    }

    pub(crate) fn ledger_seq(&self) -> u64 {
        self.heads.get(&Log::Ledger).map_or(0, |head| head.seq)
    }

    pub(crate) fn worker_heads(&self) -> impl Iterator<Item = (&Log, &Head)> {
        self.heads.iter().filter(|(log, _)| matches!(log, Log::Worker(_)))
    }

    pub(crate) fn commits(&self) -> impl DoubleEndedIterator<Item = &Finish> {
        self.finishes.iter().filter(|finish| finish.is_move)
    }
}
