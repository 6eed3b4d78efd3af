//! Answers to an alarm, as entries of `tornado.toml`.

use toml_edit::{Array, Item, Table, value};
use tornado_base::Result;
use tornado_trend::Sample;
use tornado_trend::config::{Accepted, HandOff};

use crate::Snapshot;
use crate::config::push_table;

/// Enough digits to stay unique in the largest repositories.
const ID_DIGITS: usize = 12;

impl Snapshot {
    pub fn save_hand_off(&self, hand_off: &HandOff) -> Result<()> {
        let entry = [
            ("path", value(hand_off.path.to_string())),
            ("decision", value(&hand_off.decision)),
            ("baseline", value(hand_off.baseline.get())),
            ("after", value(&hand_off.after)),
            ("time", value(hand_off.time.to_string())),
        ];
        self.save_entry("trend", "handed-on", entry)
    }

    pub fn save_accepted(&self, accepted: &Accepted) -> Result<()> {
        let entry = [
            ("path", value(accepted.path.to_string())),
            ("level", value(accepted.level.get())),
            ("reason", value(&accepted.reason)),
        ];
        self.save_entry("trend", "accepted", entry)
    }

    pub fn save_dismissal(&self, changes: &[Sample], reason: &str) -> Result<()> {
        let commits: Array = changes.iter().map(|change| &change.id[..ID_DIGITS]).collect();
        self.save_entry(
            "history",
            "dismissed",
            [("reason", value(reason)), ("commits", value(commits))],
        )
    }

    fn save_entry<const KEYS: usize>(
        &self,
        section: &str,
        key: &str,
        entry: [(&str, Item); KEYS],
    ) -> Result<()> {
        self.edit_config(|document, _| push_table(document, section, key, Table::from_iter(entry)))
    }
}
