//! Answers to an alarm, as files in `.tornado/`.

use toml_edit::{Array, Item, Table, value};
use tornado_base::Result;
use tornado_workspace::Snapshot;
use tornado_workspace::config::push_table;

use crate::rules::Sample;
use crate::rules::config::{Accepted, HandOff};

/// Enough digits to stay unique in the largest repositories.
const ID_DIGITS: usize = 12;

pub fn save_hand_off(snapshot: &Snapshot, hand_off: &HandOff) -> Result<()> {
    let entry = [
        ("path", value(hand_off.path.to_string())),
        ("decision", value(&hand_off.decision)),
        ("baseline", value(hand_off.baseline.get())),
        ("after", value(&hand_off.after)),
        ("time", value(hand_off.time.to_string())),
    ];
    save_entry(snapshot, "trend", "handed-on", entry)
}

pub fn save_accepted(snapshot: &Snapshot, accepted: &Accepted) -> Result<()> {
    let entry = [
        ("path", value(accepted.path.to_string())),
        ("level", value(accepted.level.get())),
        ("reason", value(&accepted.reason)),
    ];
    save_entry(snapshot, "trend", "accepted", entry)
}

pub fn save_dismissal(snapshot: &Snapshot, changes: &[Sample], reason: &str) -> Result<()> {
    let commits: Array = changes.iter().map(|change| &change.id[..ID_DIGITS]).collect();
    save_entry(
        snapshot,
        "history",
        "dismissed",
        [("reason", value(reason)), ("commits", value(commits))],
    )
}

fn save_entry<const KEYS: usize>(
    snapshot: &Snapshot,
    section: &str,
    key: &str,
    entry: [(&str, Item); KEYS],
) -> Result<()> {
    snapshot.edit_config(|document, _| push_table(document, section, key, Table::from_iter(entry)))
}
