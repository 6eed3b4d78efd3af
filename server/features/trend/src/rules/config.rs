//! The `[trend]` table of `tornado.toml`.

use std::num::NonZeroUsize;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use tornado_base::RelPath;

use crate::rules::rule::{Rule, Thresholds};

/// The alarm on files per change.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(rename = "Trend")]
pub struct Config {
    /// `calibrated` (the default), or `fixed`, which watches the whole repository only.
    pub rule: Rule,
    /// How many times as wide recent changes may be. By default 1.5.
    pub climb: Option<Positive>,
    /// How many files the repository's recent changes may touch. By default 8.
    pub ceiling: Option<Positive>,
    /// How many recent changes the fixed rule judges. By default 5.
    pub window: Option<NonZeroUsize>,
    /// How many earlier changes the fixed rule compares them with. By default 10.
    pub baseline: Option<NonZeroUsize>,
    /// Alarms whose cause has been named, written by `tornado alarm hand-on`.
    pub handed_on: Vec<HandOff>,
    /// Places where wide changes are agreed to be normal, written by `tornado alarm accept`.
    pub accepted: Vec<Accepted>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct HandOff {
    /// Where the alarm was.
    pub path: RelPath,
    /// The one decision that needed all those files.
    pub decision: String,
    /// The files per change that later changes must be back within.
    pub baseline: Positive,
    /// The full id of the newest change at the time.
    pub after: String,
    /// When that change landed, in case history is rewritten.
    #[schemars(with = "String")]
    pub time: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Accepted {
    /// By default the whole repository, whose ceiling becomes `level` times `climb`.
    #[serde(default)]
    pub path: RelPath,
    /// Files per change.
    pub level: Positive,
    /// Why changes this wide are right here.
    pub reason: String,
}

impl Config {
    pub fn thresholds(&self) -> Thresholds {
        let usual = Thresholds::of(self.rule);
        let climb = self.climb.map_or(usual.climb, Positive::get);
        // With no room above an accepted level, the next ordinary wobble would cross it.
        let accepted = self.accepted_level(&RelPath::root()).map_or(0.0, |level| level * climb);
        Thresholds {
            rule: self.rule,
            window: self.window.map_or(usual.window, NonZeroUsize::get),
            baseline: self.baseline.map_or(usual.baseline, NonZeroUsize::get),
            climb,
            ceiling: self.ceiling.map_or(usual.ceiling, Positive::get).max(accepted),
        }
    }

    pub(crate) fn accepted_level(&self, path: &RelPath) -> Option<f64> {
        self.accepted
            .iter()
            .rfind(|accepted| accepted.path == *path)
            .map(|accepted| accepted.level.get())
    }
}

/// A finite number above zero. NaN or infinity would switch the alarm off unnoticed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Positive(f64);

impl Positive {
    pub fn new(number: f64) -> Result<Self, String> {
        let is_valid = number.is_finite() && number > 0.0;
        is_valid
            .then_some(Self(number))
            .ok_or_else(|| format!("{number} is not a finite number above zero"))
    }

    /// A measured width, to the two decimals that are shown and saved.
    pub(crate) fn of_width(width: f64) -> Self {
        Self(((width * 100.0).round() / 100.0).max(1.0))
    }

    pub fn get(self) -> f64 {
        self.0
    }
}

impl std::str::FromStr for Positive {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::new(text.trim().parse().map_err(|_| format!("{text:?} is not a number"))?)
    }
}

impl<'de> Deserialize<'de> for Positive {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(f64::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
