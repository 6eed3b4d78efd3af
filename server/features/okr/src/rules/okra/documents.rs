//! Frames, trees, ends and libraries, whoever wrote them.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde_json::{Map, Value};

use super::*;
use crate::rules::frame::*;
use crate::rules::record::*;
use crate::rules::state::{PriorWall, Terminal, UnitKind, UnitStatus};

pub fn frame(document: &Object) -> Frame {
    let (written, aim) = (read::<FrameDocument>(document), document.object(&["objective"]));
    let ObjectiveEntry { metric_id: metric, baseline, comparator, target } = written.objective;
    let direction = match baseline.zip(target) {
        Some((from, to)) if from < to => Comparator::AtLeast,
        Some(_) => Comparator::AtMost,
        None => Comparator::Exactly,
    };
    let target = bound(&aim, comparator.unwrap_or(direction), target);
    let walls = document.objects("anti_goals");
    let version = document.raw("frame_version").unwrap_or_default();
    let version: String = version.matches(char::is_numeric).collect();
    // Other tools describe their envelope in sentences, which no move's kind could match.
    let envelope = document.raw("recorded_by").map(|_| written.action_envelope);
    Frame {
        version: version.parse().unwrap_or(1).max(1),
        intent: written.intent,
        delegated: written.delegated,
        objective: Objective { metric, target, baseline },
        walls: walls.iter().map(wall).filter(|wall| wall.metric != INTEGRITY).collect(),
        metrics: metrics(document, &walls, &aim),
        envelope: envelope.unwrap_or_default(),
        cadence: written.cadence,
        reviews: document.objects("prior_anti_goal_review").iter().map(review).collect(),
        approval: approval(document),
    }
}

/// The contracts may be a list, a map by metric, or a map by role.
fn metrics(document: &Object, walls: &[Object], aim: &Object) -> BTreeMap<String, Metric> {
    let listed = document.objects("metric_contracts");
    let by_key = document.object(&["metric_contracts"]);
    let mut metrics = BTreeMap::new();
    for (entry, role) in walls.iter().map(|wall| (wall, "anti_goals")).chain([(aim, "objective")]) {
        let WallEntry { metric_id: id, coverage, .. } = read(entry);
        if !coverage.starts_with("reducing") {
            let own = listed.iter().find(|contract| metric_id(contract) == id);
            let metric = metric(own.unwrap_or(&by_key.object(&[&id, role])), entry);
            metrics.insert(id, metric);
        }
    }
    for (id, raw) in by_key.members().filter(|(id, _)| !matches!(*id, "objective" | "anti_goals")) {
        if let Some(contract) = Object::parse(raw) {
            metrics.entry(id.into()).or_insert_with(|| metric(&contract, &contract));
        }
    }
    metrics.remove(INTEGRITY);
    metrics
}

fn wall(entry: &Object) -> Wall {
    let written: WallEntry = read(entry);
    Wall {
        metric: written.metric_id,
        limit: bound(entry, written.comparator.unwrap_or(Comparator::AtMost), written.threshold),
        kind: written.kind.unwrap_or(WallKind::Tripwire),
        warn_at: written.warn_at,
        level: written.activation_condition.unwrap_or(Level::Approach),
        reducing_dkr: written.reducing_dkr,
        guards: written.guards,
    }
}

/// From its contract, and from the wall or objective that names it.
fn metric(contract: &Object, entry: &Object) -> Metric {
    let (contract, entry): (Contract, Contract) = (read(contract), read(entry));
    let manual = entry.source_of_truth.or(contract.source_of_truth);
    let source = match (contract.builtin, contract.argv.zip(contract.timeout)) {
        (Some(builtin), _) => Source::Builtin(builtin, contract.path.unwrap_or_default()),
        (None, Some((line, timeout))) => Source::Command { line, timeout },
        (None, None) => Source::Manual(manual.unwrap_or("an unnamed source".into())),
    };
    Metric {
        source,
        max_age: entry.max_age.or(contract.max_age),
        owner: entry.owner.or(contract.owner),
        definition: entry.definition.or(contract.definition),
    }
}

/// From a number, or else from text such as `>= 4`.
fn bound(entry: &Object, comparator: Comparator, value: Option<f64>) -> Option<Bound> {
    if let Some(value) = value {
        return Some(Bound { comparator, value });
    }
    let text = entry.text(&["threshold", "target"])?;
    Comparator::ALL.iter().find_map(|&comparator| {
        let value = crate::rules::number(text.strip_prefix(comparator.word())?).ok()?;
        Some(Bound { comparator, value })
    })
}

fn review(entry: &Object) -> Review {
    Review {
        metric: metric_id(entry),
        disposition: entry.get(&["disposition"]).unwrap_or(Disposition::Unreviewed),
        reason: entry.string(&["reason"]).unwrap_or_default(),
        evidence_ref: entry.string(&["evidence_ref"]),
    }
}

/// How a person confirmed a frame, if one did.
fn approval(frame: &Object) -> Option<String> {
    let keys = ["human_confirmation", "human_approval"];
    let entry = frame.object(&keys);
    let status = entry.string(&["ratification_status", "status"]).or_else(|| {
        frame.string(&["ratification_status", keys[0], keys[1], "frame_state", "status"])
    });
    let says_yes = |status: String| {
        let status = status.to_lowercase();
        let status = status.trim_start_matches("human").trim_start_matches(['-', '_', ' ']);
        ["confirmed", "approved", "ratified"].iter().any(|word| status.starts_with(word))
    };
    let is_given = status.is_some_and(says_yes)
        || frame.get(&keys) == Some(true)
        || entry.get(&["ratified", "approved"]) == Some(true);
    is_given.then(|| entry.string(&["via"]).unwrap_or("another tool".into()))
}

/// The id, status and members of each unit of one kind in another tool's tree.
pub fn units(tree: &Object, kind: UnitKind) -> Vec<(String, UnitStatus, Map<String, Value>)> {
    let unit = |entry: &Object| {
        let status = entry.get(&["status"]).unwrap_or(UnitStatus::Active);
        Some((entry.string(&["id"])?, status, entry.read(spellings)?))
    };
    tree.objects(&format!("{kind}s")).iter().filter_map(unit).collect()
}

/// Where a unit names several, as it may its parents, the first counts.
pub fn definition(fields: &Map<String, Value>) -> Definition {
    let mut fields = fields.clone();
    for value in fields.values_mut().filter(|value| value[0].is_string()) {
        *value = value[0].take();
    }
    read(&Object::of(&Value::from(fields).to_string()))
}

pub fn terminal(document: &Object, recorded_at: Timestamp) -> Terminal {
    let end: TerminalDocument = read(document);
    let classes = end.anti_goal_classification.into_iter();
    let by_class = classes.filter(|(_, class)| class == RETIRED_WITH_RUN).map(|(id, _)| id);
    let listed = document.object(&["anti_goal_classification"]).get(&[RETIRED_WITH_RUN]);
    // A flag without an id goes by its kind.
    let flag_id = |flag: &Object| flag.string(&["flag_id", "id"]).or(flag.string(FLAG_KIND_KEYS));
    let flags = document.objects("unresolved_flags").iter().filter_map(flag_id).collect();
    let undated = if document.is_ours() { recorded_at } else { Timestamp::MAX };
    Terminal {
        state: end.terminal_state.unwrap_or("closed".into()),
        at: end.terminalized_at.unwrap_or(recorded_at),
        retired: listed.unwrap_or_else(|| by_class.collect()),
        flags_left_open: document.get(&["unresolved_flags"]).unwrap_or(flags),
        outdated: end.outdated_reads,
        saw_until: end.breaches_seen.is_none().then(|| end.terminalized_at.unwrap_or(undated)),
        breaches_seen: end.breaches_seen.unwrap_or_default(),
    }
}

/// Those that a library file still proposes.
pub fn candidates(library: &Object) -> Vec<PriorWall> {
    let mut walls = Vec::new();
    for entry in &library.objects("anti_goals") {
        let Candidate { source_run_id: run, candidate_status, .. } = read(entry);
        if !matches!(&*candidate_status, "rejected" | "superseded") {
            let metric = Some(metric(entry, entry));
            walls.push(PriorWall { run, wall: wall(entry), metric, is_standing: false });
        }
    }
    walls
}
