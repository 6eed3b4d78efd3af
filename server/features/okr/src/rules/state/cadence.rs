//! When a delegated run owes a check-in or an introspection.

use jiff::Timestamp;

use super::{Run, UnitKind};

#[derive(Clone, Debug, PartialEq)]
pub struct CheckIn {
    pub at: Timestamp,
    /// How far the ledger had got.
    pub ledger_seq: u64,
    pub next_check_at: Option<Timestamp>,
    /// How many reasons for a check-in there had been.
    pub prompts_seen: Option<usize>,
}

impl Run {
    /// From one. Each check-in ends a round.
    pub(crate) fn round(&self) -> usize {
        self.check_ins.len() + 1
    }

    /// When the next check-in is due at the latest.
    pub(crate) fn next_check_at(&self) -> Timestamp {
        let last = self.check_ins.last();
        let usual = self.frame.cadence.check_in.after(last.map_or(self.started, |last| last.at));
        last.and_then(|last| last.next_check_at).unwrap_or(usual)
    }

    pub(crate) fn check_in_prompts(&self) -> usize {
        self.worker_alerts + self.flags.len()
    }

    pub(crate) fn introspection_prompts(&self) -> usize {
        let accepted = self.units_of(UnitKind::Dkr).filter(|dkr| dkr.acceptance.is_some());
        accepted.count() + self.flags.len() + self.promotions + self.check_ins.len() / 3
    }

    /// Why a delegated run must check in now.
    pub(crate) fn check_in_due(&self, now: Timestamp) -> Option<&'static str> {
        let seen = self.check_ins.last().map_or(Some(0), |last| last.prompts_seen);
        if !self.frame.delegated {
            None
        } else if seen.is_some_and(|seen| seen < self.check_in_prompts()) {
            Some("a worker finished or met something unknown, or there is a new warning")
        } else {
            (now > self.next_check_at()).then_some("its time has come")
        }
    }

    pub(crate) fn is_introspection_due(&self) -> bool {
        self.frame.delegated && self.introspected.unwrap_or(0) < self.introspection_prompts()
    }
}
