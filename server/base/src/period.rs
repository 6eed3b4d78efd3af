//! Lengths of time, as people write them.

use std::fmt;

use jiff::{SignedDuration, Span, SpanRelativeTo, Timestamp};
use serde::{Deserialize, Serialize};

/// Such as `10m`, `1d` or `PT10M`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Period(i64);

const UNITS: [(i64, char); 4] = [(86_400, 'd'), (3_600, 'h'), (60, 'm'), (1, 's')];

impl Period {
    pub const fn minutes(minutes: i64) -> Self {
        Self(minutes * 60)
    }

    pub const fn days(days: i64) -> Self {
        Self(days * 86_400)
    }

    pub fn seconds(self) -> u64 {
        self.0.unsigned_abs()
    }

    /// From one time to a later one, rounded down to its largest unit.
    pub fn roughly(from: Timestamp, to: Timestamp) -> Self {
        let seconds = (to.as_second() - from.as_second()).max(0);
        let unit = UNITS.iter().find(|(unit, _)| seconds >= *unit).map_or(1, |(unit, _)| *unit);
        Self(seconds - seconds % unit)
    }

    pub fn before(self, time: Timestamp) -> Timestamp {
        time.checked_sub(SignedDuration::from_secs(self.0)).unwrap_or(Timestamp::MIN)
    }

    pub fn after(self, time: Timestamp) -> Timestamp {
        time.checked_add(SignedDuration::from_secs(self.0)).unwrap_or(Timestamp::MAX)
    }
}

impl TryFrom<String> for Period {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let span = text.trim().to_lowercase().parse::<Span>();
        span.and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()))
            .ok()
            .filter(|duration| !duration.is_negative())
            .map(|duration| Self(duration.as_secs()))
            .ok_or_else(|| format!("{text:?} is not a length of time such as 10m, 12h, 1d or 2w"))
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whole = UNITS.into_iter().find(|(unit, _)| self.0 >= *unit && self.0 % unit == 0);
        let (unit, letter) = whole.unwrap_or((1, 's'));
        write!(f, "{}{letter}", self.0 / unit)
    }
}

impl From<Period> for String {
    fn from(period: Period) -> Self {
        period.to_string()
    }
}
