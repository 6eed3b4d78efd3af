//! The adapter: makes our own types of what okra, and the agents that follow it, write another way.

mod documents;
mod flags;

use std::collections::HashMap;

pub use documents::{candidates, definition, frame, terminal, units};
pub(crate) use flags::FlagReport;
use serde::de::DeserializeOwned;
use tornado_base::text::shorten;

use super::json::Object;
use super::record::{MetricRead, Record};
use super::state::Log;

const TYPE_KEYS: &[&str] = &["event_type", "type", "record_type", "event"];
const METRIC_KEYS: &[&str] = &["metric_id", "metric", "anti_goal_id", "id"];
const FLAG_KIND_KEYS: &[&str] = &["flag", "flag_type", "kind", "type"];

pub fn spellings(of_type: &str, field: &str) -> Option<&'static [&'static str]> {
    Some(match (of_type, field) {
        ("SignalEvent", "event_type") | ("WorkerReport", "type") => TYPE_KEYS,
        ("ObjectiveEntry" | "WallEntry", "metric_id") => METRIC_KEYS,
        ("MetricRead" | "Reinforcement", "metric_id") => &["metric_id", "metric"],
        ("FlagRecord", "type") => FLAG_KIND_KEYS,
        ("FlagRecord", "flag_id") => &["flag_id", "id"],
        ("FlagRecord", "cause") => &["cause", "reason", "evidence", "current_evidence"],
        ("FrameDocument", "intent") => &["intent", "design_intent", "mission"],
        ("ObjectiveEntry", "target") | ("WallEntry", "threshold") => &["threshold", "target"],
        ("Contract", "source_of_truth") => &["source_of_truth", "source"],
        ("Definition", "statement") => &["statement", "scope"],
        ("Definition", "source_dkr") => &["source_dkr", "source_dkrs"],
        ("Definition", "linked_ckr") => &["linked_ckr", "source_ckrs"],
        _ => return None,
    })
}

pub fn read<T: DeserializeOwned + Default>(object: &Object) -> T {
    object.read(spellings).unwrap_or_default()
}

/// None for a type that we do not know, or that belongs in another log. The flags' log is read by
/// [`FlagReport::all_in`], since one of its records may speak of several.
pub(crate) fn record(log: &Log, payload: &Object, names: &MetricNames) -> Option<Record> {
    let kind = payload.text(TYPE_KEYS).unwrap_or_default();
    let variant = match &*kind {
        _ if matches!(log, Log::Worker(_)) => "worker_report",
        "direct_metric_read" | "objective_metric_read" | "objective_read" => "metric_read",
        "anti_goal_metric_read" | "anti_goal_read" => "metric_read",
        "node_event" | "edge_event" => &kind,
        _ if kind.ends_with("_event") => "signal",
        _ if kind.ends_with("checkin") => "steering_checkin",
        _ => &kind,
    };
    let mut record = payload.read_variant(variant, spellings)?;
    match (&mut record, log) {
        (Record::WorkerReport(report), Log::Worker(id)) => report.worker_id.clone_from(id),
        (Record::MetricRead(read), _) => {
            read.metric_id = names.of(payload);
            read.doubt = doubt(read, payload);
            // Python writes `Infinity` and `-Infinity`, which JSON does not have.
            let infinite = || payload.raw("value")?.trim_matches('"').parse().ok();
            read.value = read.value.or_else(infinite).filter(|value| !value.is_nan());
        }
        _ => {}
    }
    Some(record).filter(|record| record.log() == *log)
}

fn doubt(read: &MetricRead, payload: &Object) -> Option<String> {
    let shown = |key| Some(shorten(payload.raw(key)?, 60));
    if read.value.is_none() {
        let value = shown("value").unwrap_or("missing".into());
        return Some(format!("its last measurement is not a number: {value}"));
    }
    if read.observed_at.is_none()
        && let Some(time) = shown("observed_at")
    {
        return Some(format!("its last measurement has no exact time: {time}"));
    }
    says_stale(payload).then(|| "its last measurement was recorded as stale".into())
}

/// As a word, or in a sentence such as `observed_at=… -> status=stale against max_age=72h`.
fn says_stale(read: &Object) -> bool {
    let said = [
        read.text(&["freshness"]),
        read.text(&["freshness_status"]),
        read.object(&["freshness"]).text(&["status"]),
    ];
    let is_stale = |word: &str| word.eq_ignore_ascii_case("stale");
    said.iter().flatten().any(|text| text.split(|c: char| !c.is_alphabetic()).any(is_stale))
}

/// The metric that each name in a frame stands for. A read may name a wall by the wall's own id.
#[derive(Clone, Debug, Default)]
pub(crate) struct MetricNames(HashMap<String, String>);

impl MetricNames {
    pub fn learn(&mut self, frame: &Object) {
        let mut entries = frame.objects("anti_goals");
        entries.push(frame.object(&["objective"]));
        for entry in entries {
            let metric = metric_id(&entry);
            for key in ["metric", "anti_goal_id", "id"] {
                if let Some(name) = entry.string(&[key]) {
                    self.0.entry(name).or_insert_with(|| metric.clone());
                }
            }
            self.0.insert(metric.clone(), metric);
        }
        for (metric, _) in frame.object(&["metric_contracts"]).members() {
            self.0.entry(metric.into()).or_insert_with(|| metric.into());
        }
    }

    /// The metric that a record is about.
    fn of(&self, record: &Object) -> String {
        let known = |key| {
            let name = record.text(&[key])?;
            let bare = || name.strip_prefix("objective.").or(name.strip_prefix("anti_goal."));
            self.0.get(&*name).or_else(|| self.0.get(bare()?)).cloned()
        };
        let keys = ["metric_id", "metric", "anti_goal_id"];
        keys.into_iter().find_map(known).unwrap_or_else(|| metric_id(record))
    }
}

fn metric_id(entry: &Object) -> String {
    entry.string(METRIC_KEYS).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;
    use serde_json::Value;

    use super::*;

    /// What tornado would write for what it read, less the time.
    fn as_ours(log: &Log, payload: &str) -> Option<Value> {
        let record = record(log, &Object::of(payload), &MetricNames::default())?;
        let mut ours: Value = serde_json::from_str(&record.payload(Timestamp::MIN, None)).ok()?;
        ours.as_object_mut()?.remove("observed_at");
        Some(ours)
    }

    #[test]
    fn a_record_keeps_all_that_fits_its_type() {
        for (theirs, ours) in [
            (
                r#"{"event":"objective_read","metric_id":7,"metric":"a","value":"2","note":[]}"#,
                r#"{"type":"metric_read","metric_id":"a","value":2.0}"#,
            ),
            (
                r#"{"type":"node_event","node_id":"D1","node_kind":"DKR","status":"odd",
                    "quadrant":{"level":3,"certainty":0.5}}"#,
                r#"{"type":"node_event","node_id":"D1","node_kind":"dkr",
                    "quadrant":{"level":null,"certainty":0.5}}"#,
            ),
            (r#"{"type":"node_event","node_id":"D1","node_kind":"epic"}"#, "null"),
            (r#"{"type":"steering_checkin"}"#, "null"),
            (r#"{"type":"something_new"}"#, "null"),
        ] {
            let ours: Option<Value> = serde_json::from_str(ours).unwrap();
            assert_eq!(as_ours(&Log::Ledger, theirs), ours, "{theirs}");
        }
    }
}
