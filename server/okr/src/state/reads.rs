//! The direct reads of one metric.

use jiff::Timestamp;
use serde::Serialize;
use tornado_base::text::shorten;

use super::{Head, Record};
use crate::json::Object;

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
        let observed: Option<Timestamp> = payload.get(&["observed_at"]);
        // Nothing was observed later than it was written down.
        let at = observed.map_or(record.at, |at| record.at.min(at));
        let Some(value) = payload.number(&["value"]) else {
            let value = shorten(payload.raw("value").unwrap_or("missing"), 60);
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
        (self.recorded_at, self.note) = (record.at, payload.string(&["note"]));
        self.doubt = match payload.raw("observed_at").filter(|_| observed.is_none()) {
            Some(time) => Some(format!("its last read has no exact time: {}", shorten(time, 60))),
            None => says_stale(payload).then(|| "its last read was recorded as stale".into()),
        };
    }

    /// The last value known at a position in the ledger.
    pub fn value_before(&self, seq: u64) -> Option<f64> {
        self.points.iter().rfind(|point| point.seq < seq).map(|point| point.value)
    }
}

fn says_stale(read: &Object) -> bool {
    let said = read.text(&["freshness"]).or_else(|| read.object(&["freshness"]).text(&["status"]));
    said.is_some_and(|said| said.trim().eq_ignore_ascii_case("stale"))
}
