//! A unit of work.

use std::collections::BTreeSet;

use serde_json::{Map, Value};
use tornado_base::words;

use super::{Effort, Head};
use crate::rules::frame::{Bound, Comparator, Level};
use crate::rules::record::Definition;

pub(super) type Fields = Map<String, Value>;

words!(#[derive(Default)] UnitKind {
    /// A question to answer first
    #[default]
    Dkr = "dkr",
    /// A result, which has a metric of its own
    Ckr = "ckr",
    /// A task: work that you know how to do
    Pkr = "pkr",
});
words!(#[derive(Default)] UnitStatus {
    #[default]
    Candidate = "candidate",
    Active = "active",
    Accepted = "accepted",
    Done = "done",
    HandedBack = "handed_back",
    Retired = "retired",
});
words!(Signal {
    Handback = "handback",
    Regression = "regression",
    Rework = "rework",
    LateDiscovery = "late_discovery",
    DkrEmpty = "dkr_empty",
    UngovernedWrite = "ungoverned_write",
});

impl UnitKind {
    pub fn level(self) -> Level {
        Level::ALL[self as usize]
    }

    /// The kind one level up.
    pub fn parent(self) -> Option<Self> {
        (self as usize).checked_sub(1).map(|index| Self::ALL[index])
    }
}

impl Signal {
    pub(crate) fn counter(self) -> String {
        match self {
            Self::Handback => "execution_to_discovery_handback_count".into(),
            _ => format!("{self}_count"),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Unit {
    pub id: String,
    pub kind: UnitKind,
    pub status: UnitStatus,
    pub(crate) definition: Definition,
    /// The same as it was written, with all that other tools have added.
    pub(crate) fields: Fields,
    /// The ledger positions at which it became active and was last funded.
    pub(crate) began: u64,
    pub funded: u64,
    /// Each certainty reported, with its ledger position.
    pub certainty: Vec<(u64, f64)>,
    pub spent: Effort,
    pub(crate) is_finished: bool,
    /// Since it was last funded.
    pub(crate) empty_returns: usize,
    pub workers: BTreeSet<String>,
    pub estimate: Option<(Head, Effort)>,
    pub(crate) overrun: Option<f64>,
    /// The record that accepted its checkpoint or its done claim.
    pub(crate) acceptance: Option<String>,
    pub(crate) is_dead: bool,
    pub(crate) last_node: Value,
    /// Empty unless it is a DKR.
    pub(super) branch: Branch,
}

/// What happened on a DKR and on all that rests on it, in the ledger's order.
#[derive(Clone, Debug, Default)]
pub(super) struct Branch {
    pub certainty: Vec<(u64, f64)>,
    /// The positions of its committed moves, discovery aside.
    pub commits: Vec<u64>,
}

impl Unit {
    /// One minus the certainty last reported on a DKR's branch, up to a position in the ledger.
    pub(crate) fn risk(&self, ledger_seq: u64) -> Option<f64> {
        let reports = &self.branch.certainty;
        let known = reports.partition_point(|(seq, _)| *seq <= ledger_seq);
        reports[..known].last().map(|(_, certainty)| 1.0 - certainty)
    }

    pub fn title(&self) -> &str {
        let Definition { decision_target, statement, .. } = &self.definition;
        decision_target.as_deref().or(statement.as_deref()).unwrap_or_default()
    }

    pub fn parent(&self) -> Option<&str> {
        match self.kind {
            UnitKind::Dkr => None,
            UnitKind::Ckr => self.definition.source_dkr.as_deref(),
            UnitKind::Pkr => self.definition.linked_ckr.as_deref(),
        }
    }

    pub(crate) fn metric(&self) -> Option<&str> {
        self.definition.metric_id.as_deref().or(self.definition.contribution_metric.as_deref())
    }

    pub(crate) fn target(&self) -> Option<Bound> {
        let comparator = self.definition.comparator.unwrap_or(Comparator::Exactly);
        Some(Bound { comparator, value: self.definition.target? })
    }

    pub(crate) fn budget(&self) -> Effort {
        self.definition.budget.unwrap_or_default()
    }

    /// Whether work one level down may rest on it.
    pub(crate) fn is_accepted(&self) -> bool {
        self.status == UnitStatus::Accepted
            || (self.kind == UnitKind::Ckr
                && matches!(self.status, UnitStatus::Active | UnitStatus::Done))
    }
}
