//! Writes any frame out as a draft to edit.

use serde_json::{Value, json};

use crate::rules::frame::*;
use crate::rules::json::merged;

const ABOUT_TARGET: &str = "\n# The target: the figure to reach. The baseline is where it starts.";
const ABOUT_WALLS: &str = "\n# The limits: what must not get worse on the way. Breaking one stops the work.\n\
    # With kind = \"drift\" you are also told when it comes close.";
const ABOUT_METRICS: &str = "\n# How each is measured: builtin, manual = \"where to look it up\", or\n\
    # command = \"a program that prints it\". A measurement counts for max_age.";

/// The draft that reads back as this frame.
pub fn draft_text(frame: &Frame, run: &str) -> String {
    let top = json!({"run": run, "intent": frame.intent, "delegated": frame.delegated});
    let mut text = entries(&top) + ABOUT_TARGET + &objective(&frame.objective) + ABOUT_WALLS;
    text.extend(frame.walls.iter().map(wall));
    text += ABOUT_METRICS;
    text.extend(frame.metrics.iter().map(|(id, contract)| metric(id, contract)));
    if frame.envelope != Envelope::default() {
        text += &table("envelope", json!(frame.envelope));
    } else if frame.delegated {
        let usual = json!({"allowed": ["edit"], "forbidden": ["deploy"], "rollback": "git revert"});
        text += &table("envelope", usual);
    }
    if frame.delegated || frame.cadence != Cadence::default() {
        text += &table("cadence", json!(frame.cadence));
    }
    let reviews = frame.reviews.iter().filter(|it| it.disposition != Disposition::Unreviewed);
    text.extend(reviews.map(|Review { metric, disposition, reason, .. }| {
        table("[review]", json!({"metric": metric, "disposition": disposition, "reason": reason}))
    }));
    text
}

fn objective(Objective { metric, target, baseline }: &Objective) -> String {
    let Bound { comparator, value } = target.unwrap_or(Bound::at_most(0.0));
    let entries =
        json!({"metric": metric, "comparator": comparator, "target": value, "baseline": baseline});
    table("objective", entries)
}

fn wall(wall: &Wall) -> String {
    let limit = wall.limit.unwrap_or(Bound::at_most(0.0));
    let entries = json!({
        "metric": wall.metric,
        "comparator": limit.comparator,
        "threshold": limit.value,
        "kind": wall.kind,
        "warn_at": wall.warn_at,
        "level": Some(wall.level).filter(|level| *level != Level::Approach),
        "reducing_dkr": wall.reducing_dkr,
        "guards": wall.guards,
    });
    table("[wall]", entries)
}

fn metric(id: &str, Metric { source, max_age, owner, definition }: &Metric) -> String {
    let how = match source {
        Source::Builtin(builtin, path) => {
            json!({"builtin": builtin, "path": Some(path).filter(|path| !path.is_root())})
        }
        Source::Manual(source) => json!({"manual": source}),
        Source::Command { timeout, .. } => {
            json!({"command": source.to_string(), "timeout": timeout})
        }
    };
    let rest = json!({"max_age": max_age, "owner": owner, "definition": definition});
    table(&format!("metric.{}", key(id)), merged(how, rest))
}

/// In quotes if TOML needs them.
pub(super) fn key(name: &str) -> String {
    let is_bare = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    if is_bare { name.into() } else { json!(name).to_string() }
}

fn table(header: &str, members: Value) -> String {
    format!("\n[{header}]\n{}", entries(&members))
}

/// Leaves out what is null, false or an empty list, and writes a whole number with no point.
fn entries(members: &Value) -> String {
    let entry = |(key, value): (&String, &Value)| {
        let is_said = !value.is_null() && value != false && *value != json!([]);
        let value = toml::Value::try_from(value).ok().filter(|_| is_said)?;
        let plain = value.as_float().filter(|number| number.abs() < 1e15);
        Some(format!("{key} = {}\n", plain.map_or(value.to_string(), |number| number.to_string())))
    };
    members.as_object().into_iter().flatten().filter_map(entry).collect()
}
