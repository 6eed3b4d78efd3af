//! The two alarm rules: widths go in, oldest first, and a judgement comes out.

mod blind_spot;
mod calibrated;
mod fixed;
mod judgement;
mod style;

pub use blind_spot::BlindSpot;
pub(crate) use calibrated::{BASELINE, is_back_within};
pub use calibrated::{MEMORY, RECOVERY, Scrutiny};
pub use judgement::{AlarmState, Check, Excuse, Judgement, RankTest, Test};
use serde::{Deserialize, Serialize};
pub use style::StyleShift;

/// The fewest changes that the calibrated rule will judge.
pub const FEWEST_CHANGES: usize = 15;
/// The fewest that make a baseline.
pub(crate) const FEWEST_EARLIER: usize = 10;

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    clap::ValueEnum,
    schemars::JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    /// The mean of a window against the mean before it, and against a ceiling.
    Fixed,
    /// Recent changes against the history's own spread.
    #[default]
    Calibrated,
}

impl std::fmt::Display for Rule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Fixed => "fixed",
            Self::Calibrated => "calibrated",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Thresholds {
    pub rule: Rule,
    /// The fixed rule's recent changes.
    pub window: usize,
    /// The fixed rule's earlier changes.
    pub baseline: usize,
    pub climb: f64,
    pub ceiling: f64,
}

impl Thresholds {
    pub fn of(rule: Rule) -> Self {
        Self { rule, window: 5, baseline: 10, climb: 1.5, ceiling: 8.0 }
    }

    pub fn changes_needed(&self) -> usize {
        match self.rule {
            Rule::Fixed => self.window.saturating_add(self.baseline),
            Rule::Calibrated => FEWEST_CHANGES,
        }
    }

    /// How many of the newest changes can bear on a judgement.
    pub(crate) fn memory(&self) -> usize {
        self.changes_needed().max(MEMORY)
    }

    /// `bundled` says which changes are whole pull requests, and is empty where that is unknown.
    pub fn judge(&self, widths: &[u32], bundled: &[bool], scrutiny: Scrutiny) -> Judgement {
        if widths.len() < self.changes_needed() {
            return Judgement {
                verdict: AlarmState::InsufficientHistory,
                checks: Vec::new(),
                excuse: None,
            };
        }
        let (mut checks, excuse) = match self.rule {
            Rule::Fixed => (fixed::checks(widths, self), None),
            Rule::Calibrated => calibrated::judge(widths, bundled, self, scrutiny),
        };
        if scrutiny != Scrutiny::Repository {
            checks.retain(|check| !check.is_ceiling());
        }
        let alarms = |check: &Check| {
            check.breached
                && match excuse {
                    None => true,
                    Some(Excuse::Recovered | Excuse::Explained) => check.is_ceiling(),
                    Some(Excuse::StyleShift(_)) => false,
                }
        };
        let verdict = if checks.iter().any(alarms) { AlarmState::Alarm } else { AlarmState::Ok };
        Judgement { verdict, checks, excuse }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judge(rule: Rule, runs: &[(usize, &[u32])]) -> Judgement {
        let widths: Vec<u32> = runs.iter().flat_map(|(times, run)| run.repeat(*times)).collect();
        Thresholds::of(rule).judge(&widths, &[], Scrutiny::Repository)
    }

    #[test]
    fn exactly_at_a_limit_passes() {
        for rule in [Rule::Fixed, Rule::Calibrated] {
            assert_eq!(judge(rule, &[(10, &[2]), (5, &[3])]).verdict, AlarmState::Ok);
            assert_eq!(judge(rule, &[(15, &[8])]).verdict, AlarmState::Ok);
            assert_eq!(judge(rule, &[(14, &[9])]).verdict, AlarmState::InsufficientHistory);
        }
        // 4.2 / 2.8 is above 1.5 in floating point.
        assert_eq!(
            judge(Rule::Fixed, &[(2, &[2]), (8, &[3]), (4, &[4]), (1, &[5])]).verdict,
            AlarmState::Ok
        );
    }

    #[test]
    fn one_huge_change_alarms_the_fixed_rule_alone() {
        let history: &[(usize, &[u32])] = &[(50, &[1, 2, 4, 1]), (1, &[400])];
        assert!(judge(Rule::Fixed, history).is_alarm());
        assert!(!judge(Rule::Calibrated, history).is_alarm());
    }

    #[test]
    fn a_burst_among_ordinary_changes_is_caught() {
        let judgement = judge(Rule::Calibrated, &[(60, &[1, 2, 4, 1, 9]), (4, &[1, 2, 40, 1, 1])]);
        let tests: Vec<_> = judgement.climbs().map(|check| check.test).collect();
        assert!(matches!(tests[..], [Test::Burst { wide_from: 40, wide: 4, .. }]), "{tests:?}");
    }

    #[test]
    fn ten_changes_back_at_the_baseline_end_a_climb() {
        let after =
            |repaired| judge(Rule::Calibrated, &[(50, &[1, 2, 3]), (10, &[12]), (repaired, &[2])]);
        assert_eq!(after(9).verdict, AlarmState::Alarm);
        assert_eq!(
            (after(10).verdict, after(10).excuse),
            (AlarmState::Ok, Some(Excuse::Recovered))
        );
    }

    #[test]
    fn pull_requests_that_widen_among_themselves_are_not_excused() {
        let judge = |newest: u32| {
            let widths = [vec![1; 100], vec![4; 20], vec![newest; 10]].concat();
            let bundled = [vec![false; 100], vec![true; 30]].concat();
            Thresholds::of(Rule::Calibrated).judge(&widths, &bundled, Scrutiny::Repository)
        };
        assert!(matches!(judge(4).excuse, Some(Excuse::StyleShift(_))));
        assert_eq!([judge(4).verdict, judge(12).verdict], [AlarmState::Ok, AlarmState::Alarm]);
    }
}
