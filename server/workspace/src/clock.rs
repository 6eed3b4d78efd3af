//! The one clock.

use jiff::Timestamp;

/// The present, or for tests and demos the time in `TORNADO_NOW`, such as `2030-01-31T12:00:00Z`.
pub fn now() -> Timestamp {
    let fixed = std::env::var("TORNADO_NOW").ok().and_then(|time| time.parse().ok());
    fixed.unwrap_or_else(Timestamp::now)
}
