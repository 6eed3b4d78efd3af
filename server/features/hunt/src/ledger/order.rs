//! The order of probes: by time, and by their place in the file where time cannot say.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

/// A stated time, and how long the span is that it stands for: a date stands for its whole day.
#[derive(Clone, Copy)]
pub(super) struct Stated {
    pub time: Timestamp,
    span: SignedDuration,
}

impl Stated {
    /// The last moment that it can mean.
    pub fn end(self) -> Timestamp {
        self.time.checked_add(self.span).unwrap_or(self.time)
    }

    /// ISO 8601. Without an offset it is UTC.
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let time = text.parse().or_else(|_| TimeZone::UTC.to_timestamp(text.parse::<DateTime>()?));
        let time = time.map_err(|_| format!("{text} is not an ISO 8601 time"))?;
        let seconds = if text.contains('.') {
            0
        } else if text.as_bytes().get(16) == Some(&b':') {
            1
        } else if text.len() > "2026-07-09".len() {
            60
        } else {
            24 * 60 * 60
        };
        Ok(Self { time, span: SignedDuration::from_secs(seconds) })
    }
}

/// Gives each line of a file, in turn, the time by which a stable sort orders it.
pub(super) struct Clock {
    now: Timestamp,
    latest: Timestamp,
}

impl Clock {
    pub fn new(now: Timestamp) -> Self {
        Self { now, latest: Timestamp::MIN }
    }

    pub fn is_ahead(&self, stated: Option<Stated>) -> bool {
        stated.is_some_and(|stated| stated.time > self.now)
    }

    pub fn place(&mut self, stated: Option<Stated>, has_finds: bool) -> Timestamp {
        let Some(Stated { time, span }) = stated else { return self.latest };
        if self.is_ahead(stated) {
            // A find goes last, wherever a merge put it. A clean probe must not outlast real finds.
            return if has_finds { time } else { self.latest };
        }
        if self.latest.duration_since(time) >= span {
            return time;
        }
        self.latest = self.latest.max(time);
        self.latest
    }
}
