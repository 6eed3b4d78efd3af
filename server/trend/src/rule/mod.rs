//! The two alarm rules: widths go in, oldest first, and a judgement comes out.

mod blind_spot;
mod calibrated;
mod fixed;
mod style;

pub use blind_spot::BlindSpot;
pub use calibrated::Scrutiny;
pub use calibrated::{MEMORY, RECOVERY, is_back_within};
use serde::{Deserialize, Serialize};
pub use style::StyleShift;
use tornado_base::{Error, Result};

/// The fewest changes that the calibrated rule will judge.
pub const FEWEST_CHANGES: usize = 15;
/// The fewest that make a baseline.
pub(crate) const FEWEST_EARLIER: usize = 10;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema,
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

    /// Refuses a value that would switch the alarm off unnoticed, as NaN does.
    pub fn checked(self) -> Result<Self> {
        let (window, baseline) = (self.window as f64, self.baseline as f64);
        let values = [
            ("window", window),
            ("baseline", baseline),
            ("climb", self.climb),
            ("ceiling", self.ceiling),
        ];
        match values.into_iter().find(|(_, value)| !(value.is_finite() && *value > 0.0)) {
            Some((name, value)) => {
                Err(Error::new(format!("{name} is {value}"))
                    .next("Give a finite number above zero"))
            }
            None => Ok(self),
        }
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
                verdict: Verdict::InsufficientHistory,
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
                    Some(Excuse::Recovered) => check.is_ceiling(),
                    Some(Excuse::StyleShift(_)) => false,
                }
        };
        let verdict = if checks.iter().any(alarms) { Verdict::Alarm } else { Verdict::Ok };
        Judgement { verdict, checks, excuse }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Ok,
    Alarm,
    InsufficientHistory,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Judgement {
    pub verdict: Verdict,
    pub checks: Vec<Check>,
    pub excuse: Option<Excuse>,
}

impl Judgement {
    pub fn is_alarm(&self) -> bool {
        self.verdict == Verdict::Alarm
    }

    /// The breached checks that show a rise, unless it is excused.
    pub fn climbs(&self) -> impl Iterator<Item = &Check> {
        self.checks
            .iter()
            .filter(|check| check.breached && !check.is_ceiling() && self.excuse.is_none())
    }

    /// The recent level, if it is above the ceiling and that raises the alarm.
    pub fn level_over_ceiling(&self) -> Option<f64> {
        self.checks.iter().find_map(|check| match check.test {
            Test::Ceiling { level, .. } if check.breached && self.is_alarm() => Some(level),
            _ => None,
        })
    }
}

/// Why a breached check raises no alarm.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Excuse {
    /// The newest changes are back at the baseline.
    Recovered,
    #[serde(rename = "merge-style-shift")]
    StyleShift(StyleShift),
}

/// One comparison of the newest `window` changes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Check {
    pub window: usize,
    /// How many changes before them they are compared with.
    pub earlier: usize,
    #[serde(flatten)]
    pub test: Test,
    pub breached: bool,
}

impl Check {
    fn is_ceiling(&self) -> bool {
        matches!(self.test, Test::Ceiling { .. })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "test", rename_all = "kebab-case")]
pub enum Test {
    /// Means under the fixed rule. Geometric means under the calibrated one, which also ranks.
    Climb { recent: f64, baseline: f64, ratio: f64, limit: f64, rank: Option<RankTest> },
    /// How many changes touch `wide_from` files or more, and the chance of so many.
    Burst { wide_from: u32, wide: usize, wide_earlier: usize, chance: f64, limit: f64 },
    /// The mean under the fixed rule, the median under the calibrated one.
    Ceiling { level: f64, limit: f64 },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct RankTest {
    pub z: f64,
    pub limit: f64,
}
