//! The direct reads of one metric.

use jiff::Timestamp;
use serde::Serialize;

use super::{Head, Record};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Point {
    pub seq: u64,
    pub at: Timestamp,
    pub value: f64,
    pub provisional: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Series {
    /// Oldest first.
    pub points: Vec<Point>,
    /// The record of the last point, when that was recorded, and its note.
    pub record: Head,
    pub recorded_at: Timestamp,
    pub note: Option<String>,
    /// Why the last point no longer speaks for the metric.
    pub doubt: Option<String>,
}

impl Series {
    pub(super) fn add(&mut self, record: &Record) {
        let payload = &record.payload;
        // Nothing was observed later than it was written down.
        let at = payload.get(&["observed_at"]).map_or(record.at, |at| record.at.min(at));
        let Some(value) = payload.number(&["value"]) else {
            let value = tornado_base::text::shorten(payload.raw("value").unwrap_or("missing"), 60);
            self.doubt = Some(format!("its last read is not a number: {value}"));
            return;
        };
        let point = Point {
            seq: record.seq,
            at,
            value,
            provisional: payload.raw("provisional") == Some("true"),
        };
        if self.points.last().is_some_and(|last| last.at > at) {
            self.points.insert(self.points.partition_point(|earlier| earlier.at <= at), point);
            return;
        }
        self.points.push(point);
        self.record.seq = record.seq;
        record.hash.clone_into(&mut self.record.record_hash);
        (self.recorded_at, self.note, self.doubt) = (record.at, payload.string(&["note"]), None);
    }

    /// The last value known at a position in the ledger.
    pub fn value_before(&self, seq: u64) -> Option<f64> {
        self.points.iter().rfind(|point| point.seq < seq).map(|point| point.value)
    }
}
