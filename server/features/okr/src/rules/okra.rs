//! The shapes in which okra, and the agents that follow it, write what tornado writes another way.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use crate::rules::json::Object;
use crate::rules::state::{Flag, FlagKind, FlagStatus};

const KIND_KEYS: [&str; 4] = ["flag", "flag_type", "kind", "type"];
/// Fields that say which flag is meant, as do all that begin with `affected`.
const SUBJECT_KEYS: [&str; 12] = [
    "opened_at",
    "scope",
    "objective",
    "ckr",
    "anti_goal",
    "anti_goal_id",
    "metric",
    "metric_id",
    "node_id",
    "tree_node_id",
    "unit_id",
    "move",
];
const CAUSE_KEYS: [&str; 4] = ["cause", "reason", "evidence", "current_evidence"];

/// The metric that each name in a frame stands for. A read may name a wall by the wall's own id.
#[derive(Clone, Debug, Default)]
pub(crate) struct MetricNames(HashMap<String, String>);

impl MetricNames {
    pub fn learn(&mut self, frame: &Object) {
        let mut entries: Vec<Object> = frame.get(&["anti_goals"]).unwrap_or_default();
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
    pub fn of(&self, record: &Object) -> String {
        let known = |key| {
            let name = record.text(&[key])?;
            let bare = || name.strip_prefix("objective.").or(name.strip_prefix("anti_goal."));
            self.0.get(&*name).or_else(|| self.0.get(bare()?)).cloned()
        };
        let keys = ["metric_id", "metric", "anti_goal_id"];
        keys.into_iter().find_map(known).unwrap_or_else(|| metric_id(record))
    }
}

pub(crate) fn metric_id(entry: &Object) -> String {
    entry.string(&["metric_id", "metric", "anti_goal_id", "id"]).unwrap_or_default()
}

/// As a word, or in a sentence such as `observed_at=… -> status=stale against max_age=72h`.
pub(crate) fn says_stale(read: &Object) -> bool {
    let said = [
        read.text(&["freshness"]),
        read.text(&["freshness_status"]),
        read.object(&["freshness"]).text(&["status"]),
    ];
    let is_stale = |word: &str| word.eq_ignore_ascii_case("stale");
    said.iter().flatten().any(|text| text.split(|c: char| !c.is_alphabetic()).any(is_stale))
}

/// Python writes `Infinity` and `-Infinity`, which JSON does not have.
pub(crate) fn infinite_value(read: &Object) -> Option<f64> {
    read.raw("value")?.trim_matches('"').parse().ok().filter(|value: &f64| value.is_infinite())
}

/// How a person confirmed a frame, if one did.
pub(crate) fn approval(frame: &Object) -> Option<String> {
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

/// What one record says of one flag.
pub(crate) struct FlagReport {
    pub id: Option<String>,
    pub kind: FlagKind,
    pub status: FlagStatus,
    pub scope: String,
    pub cause: String,
    pub episode: u64,
    pub resolution: Option<String>,
    /// What tells it from others of its kind where it has no id.
    pub marks: BTreeMap<String, String>,
    /// A snapshot lists again the flags that are open already.
    is_restated: bool,
}

impl FlagReport {
    /// One report, or each of a `flag_lifecycle_snapshot`.
    pub fn all_in(record: &Object) -> Vec<Self> {
        match record.get::<Vec<Object>>(&["flags"]) {
            Some(listed) => listed.iter().filter_map(|entry| Self::of(entry, true)).collect(),
            None => Vec::from_iter(Self::of(record, false)),
        }
    }

    fn of(entry: &Object, is_restated: bool) -> Option<Self> {
        let (id, kind) = (entry.string(&["flag_id", "id"]), entry.get(&KIND_KEYS));
        if id.is_none() && kind.is_none() && entry.raw("flag").is_none() && !is_restated {
            return None;
        }
        let status = |word: &str| match word.trim().to_lowercase().trim_start_matches("flag_") {
            "closed" => Some(FlagStatus::Resolved),
            word => FlagStatus::parse(word),
        };
        let status = ["status", "type"].iter().find_map(|key| status(&entry.text(&[key])?));
        let is_mark = |(key, value): &(&str, &str)| {
            (SUBJECT_KEYS.contains(key) || key.starts_with("affected")) && *value != "null"
        };
        // Only tornado's scopes name a unit or a wall. Any other flag concerns the whole run.
        let scope = entry.raw("episode").and(entry.text(&["scope"]));
        Some(Self {
            id,
            // A flag of a kind that we do not know still stops work.
            kind: kind.unwrap_or(FlagKind::Breaking),
            status: status.unwrap_or(FlagStatus::Open),
            scope: scope.map(Cow::into_owned).unwrap_or_default(),
            cause: entry.string(&CAUSE_KEYS).unwrap_or_default(),
            episode: entry.get(&["episode"]).unwrap_or(0),
            resolution: entry.string(&["resolution"]),
            marks: (entry.members().filter(is_mark))
                .map(|(key, value)| (key.into(), value.into()))
                .collect(),
            is_restated,
        })
    }

    /// How well a report without an id fits a flag that came without one. None if it is another's.
    pub fn fit(&self, flag: &Flag) -> Option<impl Ord + use<>> {
        let marks = flag.marks.as_ref().filter(|_| flag.kind == self.kind)?;
        let mut agreed = 0;
        for (key, value) in &self.marks {
            match marks.get(key) {
                Some(theirs) if theirs != value => return None,
                Some(_) => agreed += 1,
                None => {}
            }
        }
        let has_same_cause = self.cause == flag.cause;
        let is_same_opening = self.is_restated || (has_same_cause && self.marks == *marks);
        if self.status == FlagStatus::Open && !(flag.is_unresolved() && is_same_opening) {
            return None;
        }
        // An acknowledgement is of a flag that still blocks.
        if self.status == FlagStatus::Acknowledged && !flag.is_unresolved() {
            return None;
        }
        Some((agreed, has_same_cause && !self.cause.is_empty(), flag.is_unresolved()))
    }
}

/// The ids of the flags that a terminal record lists as unresolved. Without an id, that is the kind.
pub(crate) fn flags_left_open(terminal: &Object) -> Vec<String> {
    let keys = ["unresolved_flags"];
    terminal.get(&keys).unwrap_or_else(|| {
        let listed: Vec<Object> = terminal.get(&keys).unwrap_or_default();
        let id = |flag: &Object| flag.string(&["flag_id", "id"]).or(flag.string(&KIND_KEYS));
        listed.iter().filter_map(id).collect()
    })
}
