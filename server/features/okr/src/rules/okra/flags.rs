//! Flags, which other tools write with or without an id, and one by one or in snapshots.

use std::collections::BTreeMap;

use crate::rules::json::Object;
use crate::rules::record::FlagRecord;
use crate::rules::state::{Flag, FlagKind, FlagStatus};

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

/// What one record says of one flag.
pub(crate) struct FlagReport {
    pub id: Option<String>,
    pub kind: FlagKind,
    pub status: FlagStatus,
    pub scope: String,
    pub cause: String,
    pub episode: u64,
    pub resolution: Option<String>,
    pub breaches_seen: Vec<String>,
    /// What tells it from others of its kind where it has no id.
    pub marks: BTreeMap<String, String>,
    /// A snapshot lists again the flags that are open already.
    is_restated: bool,
}

impl FlagReport {
    /// One report, or each of a `flag_lifecycle_snapshot`.
    pub fn all_in(record: &Object) -> Vec<Self> {
        if record.raw("flags").is_none_or(|listed| !listed.starts_with('[')) {
            return Vec::from_iter(Self::of(record, false));
        }
        record.objects("flags").iter().filter_map(|entry| Self::of(entry, true)).collect()
    }

    fn of(entry: &Object, is_restated: bool) -> Option<Self> {
        let FlagRecord {
            flag_id: id, kind, scope, cause, episode, resolution, breaches_seen, ..
        } = super::read(entry);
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
        let marks = entry.members().filter(is_mark);
        Some(Self {
            id,
            // A flag of a kind that we do not know still stops work.
            kind: kind.unwrap_or(FlagKind::Breaking),
            status: status.unwrap_or(FlagStatus::Open),
            // Only tornado's scopes name a unit or a wall. Any other flag concerns the whole run.
            scope: episode.and(scope).unwrap_or_default(),
            cause: cause.unwrap_or_default(),
            episode: episode.unwrap_or(0),
            resolution,
            breaches_seen: breaches_seen.unwrap_or_default(),
            marks: marks.map(|(key, value)| (key.into(), value.into())).collect(),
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
