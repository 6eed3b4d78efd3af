//! What a rule concluded, with every comparison that it made.

use serde::Serialize;

use super::StyleShift;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum AlarmState {
    Ok,
    Alarm,
    InsufficientHistory,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Judgement {
    pub verdict: AlarmState,
    pub checks: Vec<Check>,
    pub excuse: Option<Excuse>,
}

impl Judgement {
    /// The recent width and its baseline, over a window that is steady enough to draw as a line.
    pub fn level(&self) -> Option<(f64, f64)> {
        const STEADY_WINDOW: usize = 20;
        let climbs = self.checks.iter().filter_map(|check| match check.test {
            Test::Climb { recent, baseline, .. } => Some((check.window, (recent, baseline))),
            _ => None,
        });
        climbs.min_by_key(|(window, _)| window.abs_diff(STEADY_WINDOW)).map(|(_, level)| level)
    }

    pub fn is_alarm(&self) -> bool {
        self.verdict == AlarmState::Alarm
    }

    /// The breached checks that show a rise, unless it is excused.
    pub(crate) fn climbs(&self) -> impl Iterator<Item = &Check> {
        self.rises().filter(|_| self.excuse.is_none())
    }

    /// The same, with those that the changes' contents explain.
    pub(crate) fn rises(&self) -> impl Iterator<Item = &Check> {
        let counts = matches!(self.excuse, None | Some(Excuse::Explained));
        self.checks.iter().filter(move |check| check.breached && !check.is_ceiling() && counts)
    }

    /// The ceiling's check and the recent level, if that raises the alarm.
    pub(crate) fn over_ceiling(&self) -> Option<(Check, f64)> {
        self.checks.iter().find_map(|check| match check.test {
            Test::Ceiling { level, .. } if check.breached && self.is_alarm() => {
                Some((*check, level))
            }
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
    /// The contents of the wide changes account for the rise.
    Explained,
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
    pub(super) fn is_ceiling(&self) -> bool {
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
