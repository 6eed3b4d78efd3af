//! The units of work, and the branches that they form.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tornado_base::{Error, Result};

use super::Run;
use crate::frame::{Bound, Comparator, Level};
use crate::json::Object;

words!(UnitKind {
    /// Discovery: a probe at one uncertainty
    Dkr = "dkr",
    /// Contribution: a result with a metric of its own
    Ckr = "ckr",
    /// Progression: known work
    Pkr = "pkr",
});
words!(UnitStatus {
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
    pub fn counter(self) -> String {
        format!(
            "{}{self}_count",
            if self == Self::Handback { "execution_to_discovery_" } else { "" }
        )
    }
}

/// A budget, an estimate, or what was spent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[group(skip)]
pub struct Effort {
    /// Minutes of work
    #[arg(long = "minutes", id = "minutes", value_name = "N", value_parser = crate::words::amount)]
    pub time_min: Option<f64>,
    /// Turns of work
    #[arg(long, value_name = "N", value_parser = crate::words::amount)]
    pub turns: Option<f64>,
}

impl Effort {
    pub fn is_given(self) -> bool {
        self != Self::default()
    }

    #[must_use]
    pub fn plus(self, more: Self) -> Self {
        let sum = |a: Option<f64>, b: Option<f64>| a.into_iter().chain(b).reduce(|a, b| a + b);
        Self { time_min: sum(self.time_min, more.time_min), turns: sum(self.turns, more.turns) }
    }

    /// The largest share of `plan` that this takes.
    pub fn share_of(self, plan: Self) -> Option<f64> {
        let pairs = [self.time_min.zip(plan.time_min), self.turns.zip(plan.turns)];
        pairs
            .into_iter()
            .flatten()
            .filter(|(_, plan)| *plan > 0.0)
            .map(|(spent, plan)| spent / plan)
            .reduce(f64::max)
    }
}

impl std::fmt::Display for Effort {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let parts =
            [self.time_min.map(|n| format!("{n} min")), self.turns.map(|n| format!("{n} turns"))];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

#[derive(Clone, Debug)]
pub struct Unit {
    pub id: String,
    pub kind: UnitKind,
    pub status: UnitStatus,
    /// All that its definition says, under the store's names.
    pub fields: Map<String, Value>,
    /// The ledger positions at which it became active and was last funded.
    pub began: u64,
    pub funded: u64,
    /// Each certainty reported, with its ledger position.
    pub certainty: Vec<(u64, f64)>,
    pub spent: Effort,
    pub is_finished: bool,
    /// Since it was last funded.
    pub empty_returns: usize,
    pub workers: Vec<String>,
    pub estimate: Option<(super::Head, Effort)>,
    pub overrun: Option<f64>,
    /// The record that accepted its checkpoint or its done claim.
    pub acceptance: Option<String>,
    pub is_dead: bool,
    pub last_node: Value,
}

impl Unit {
    pub fn text(&self, keys: &[&str]) -> Option<&str> {
        let mut values = keys.iter().filter_map(|key| self.fields.get(*key));
        values.find_map(|value| value.as_str().or_else(|| value[0].as_str()))
    }

    pub fn title(&self) -> &str {
        self.text(&["decision_target", "statement", "scope"]).unwrap_or_default()
    }

    pub fn parent(&self) -> Option<&str> {
        match self.kind {
            UnitKind::Dkr => None,
            UnitKind::Ckr => self.text(&["source_dkr", "source_dkrs"]),
            UnitKind::Pkr => self.text(&["linked_ckr", "source_ckrs"]),
        }
    }

    pub fn metric(&self) -> Option<&str> {
        self.text(&["metric_id", "contribution_metric"])
    }

    pub fn target(&self) -> Option<Bound> {
        let comparator =
            self.text(&["comparator"]).and_then(Comparator::parse).unwrap_or(Comparator::Exactly);
        Some(Bound { comparator, value: self.fields.get("target")?.as_f64()? })
    }

    pub fn budget(&self) -> Effort {
        self.fields
            .get("budget")
            .and_then(|budget| Effort::deserialize(budget).ok())
            .unwrap_or_default()
    }

    /// Whether work one level down may rest on it.
    pub fn is_accepted(&self) -> bool {
        self.status == UnitStatus::Accepted
            || (self.kind == UnitKind::Ckr
                && matches!(self.status, UnitStatus::Active | UnitStatus::Done))
    }
}

impl Run {
    pub fn unit(&self, id: &str) -> Option<&Unit> {
        self.units.iter().find(|unit| unit.id.eq_ignore_ascii_case(id.trim()))
    }

    pub fn known_unit(&self, id: &str) -> Result<&Unit> {
        self.unit(id).ok_or_else(|| {
            Error::new(format!("run {} has no unit {id}", self.id)).next(
                "See the board in `tornado okr status`, or add it with `tornado okr unit add`",
            )
        })
    }

    pub(super) fn unit_mut(&mut self, id: &str) -> Option<&mut Unit> {
        self.units.iter_mut().find(|unit| unit.id == id)
    }

    /// Adds a unit, or updates it with the fields given.
    pub(crate) fn define_unit(
        &mut self,
        id: &str,
        kind: UnitKind,
        fields: Map<String, Value>,
    ) -> &mut Unit {
        let index = self.units.iter().position(|unit| unit.id == id).unwrap_or_else(|| {
            self.units.push(Unit {
                id: id.into(),
                kind,
                status: UnitStatus::Candidate,
                fields: Map::new(),
                began: 0,
                funded: 0,
                certainty: Vec::new(),
                spent: Effort::default(),
                is_finished: false,
                empty_returns: 0,
                workers: Vec::new(),
                estimate: None,
                overrun: None,
                acceptance: None,
                is_dead: false,
                last_node: Value::Null,
            });
            self.units.len() - 1
        });
        self.units[index].fields.extend(fields);
        &mut self.units[index]
    }

    /// Takes the units of a tree that another tool wrote.
    pub(crate) fn adopt_tree(&mut self, tree: &Object) {
        for &kind in UnitKind::ALL {
            for fields in
                tree.get::<Vec<Map<String, Value>>>(&[&format!("{kind}s")]).unwrap_or_default()
            {
                let Some(id) = fields.get("id").and_then(Value::as_str).map(str::to_owned) else {
                    continue;
                };
                let unit = self.define_unit(&id, kind, fields);
                unit.status = unit
                    .text(&["status"])
                    .and_then(UnitStatus::parse)
                    .unwrap_or(UnitStatus::Active);
            }
        }
    }

    /// A unit, then its CKR, then its DKR.
    pub fn lineage<'a>(&'a self, id: &str) -> impl Iterator<Item = &'a Unit> + use<'a> {
        std::iter::successors(self.unit(id), |unit| {
            self.unit(unit.parent()?).filter(|parent| parent.kind < unit.kind)
        })
    }

    pub fn descends(&self, id: &str, ancestor: &str) -> bool {
        self.lineage(id).any(|unit| unit.id == ancestor)
    }

    /// One minus the certainty last reported on a DKR's branch, up to a position in the ledger.
    pub fn risk(&self, branch: &str, ledger_seq: u64) -> Option<f64> {
        let units = self.units.iter().filter(|unit| self.descends(&unit.id, branch));
        let reports = units.flat_map(|unit| &unit.certainty).filter(|(seq, _)| *seq <= ledger_seq);
        reports.max_by_key(|(seq, _)| *seq).map(|(_, certainty)| 1.0 - certainty)
    }
}
