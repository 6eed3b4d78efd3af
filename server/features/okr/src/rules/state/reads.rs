//! The direct reads of one metric.

use jiff::Timestamp;
use serde::Serialize;

use super::{Finish, Head, Logged};
use crate::rules::record::MetricRead;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Point {
    pub seq: u64,
    pub at: Timestamp,
    pub value: f64,
    pub provisional: bool,
}

/// What a read's record says of the project's files that it measured.
#[derive(Clone, Debug, PartialEq)]
pub enum Seen {
    /// Their digest.
    Content(String),
    /// Only the commit that was checked out.
    Commit(String),
    /// Only when it was.
    Time(Timestamp),
}

#[derive(Clone, Debug, Default)]
pub struct Series {
    /// The reads that each took over from the one before, in the ledger's order.
    pub(crate) points: Vec<Point>,
    /// Those that can breach a wall but never hold one: entered after a later one, or infinite.
    pub(crate) late: Vec<Point>,
    /// The record of the last point, when that was recorded, and its note.
    pub record: Head,
    pub recorded_at: Timestamp,
    pub note: Option<String>,
    pub(crate) seen: Option<Seen>,
    /// Why the last point no longer speaks for the metric.
    pub(crate) doubt: Option<String>,
}

impl Series {
    pub(super) fn add(&mut self, read: MetricRead, record: &Logged) {
        // Nothing was observed later than it was written down.
        let at = read.observed_at.map_or(record.at, |at| record.at.min(at));
        let provisional = read.provisional == Some(true);
        let point = read.value.map(|value| Point { seq: record.seq, at, value, provisional });
        let Some(point) = point.filter(|point| point.value.is_finite()) else {
            self.late.extend(point);
            self.doubt = read.doubt;
            return;
        };
        // Only a read that is dated back can be late: a clock that was set back makes none so.
        if at < record.at && self.points.last().is_some_and(|last| at < last.at) {
            self.late.push(point);
            return;
        }
        self.points.push(point);
        self.record.seq = record.seq;
        record.hash.clone_into(&mut self.record.record_hash);
        (self.recorded_at, self.note, self.doubt) = (record.at, read.note, read.doubt);
        self.seen = Some(match (read.content_digest, read.commit) {
            (Some(digest), _) => Seen::Content(digest),
            (None, Some(commit)) if at == record.at => Seen::Commit(commit),
            (None, _) => Seen::Time(at),
        });
    }

    /// The points before a position in the ledger, and the rest.
    pub(crate) fn split_at(&self, seq: u64) -> (&[Point], &[Point]) {
        self.points.split_at(self.points.partition_point(|point| point.seq < seq))
    }

    /// The last value known at a position in the ledger.
    pub(crate) fn value_before(&self, seq: u64) -> Option<f64> {
        self.split_at(seq).0.last().map(|point| point.value)
    }

    pub(crate) fn earliest(&self) -> Option<&Point> {
        let candidates = self.points.first().into_iter().chain(&self.late);
        candidates.filter(|point| point.value.is_finite()).min_by_key(|point| point.at)
    }

    /// The last reads by time, oldest first.
    pub fn history(&self, most: usize) -> Vec<Point> {
        let recent = &self.points[self.points.len().saturating_sub(most)..];
        let mut history = [recent, &self.late].concat();
        history.retain(|point| point.value.is_finite());
        history.sort_by_key(|point| point.at);
        history.split_off(history.len().saturating_sub(most))
    }

    /// Whether the last point was entered before some work ended, or was dated back to before it.
    pub(crate) fn predates(&self, work: &Finish) -> bool {
        let is_dated_before = |last: &Point| last.at < self.recorded_at && last.at < work.at;
        self.record.seq < work.ended || self.points.last().is_some_and(is_dated_before)
    }
}
