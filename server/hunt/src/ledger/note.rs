//! A line of `tornado.jsonl`: corrections, and whatever else is not a probe.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{FindState, NOTES, Problem, lines};
use crate::{FindId, Lens, ProbeId};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Note {
    /// The probe and its finds no longer count.
    Undo {
        probe: ProbeId,
        reason: Option<String>,
    },
    Mark {
        find: FindId,
        state: FindState,
        reason: Option<String>,
    },
    /// Kept out of `hunt.jsonl`, where other tools would count it as clean.
    Suspect {
        area: String,
        lens: Lens,
        reason: String,
    },
    /// Replaces any earlier budget.
    Budget {
        ceiling: Option<usize>,
        probes_before: usize,
    },
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Dated {
    pub ts: Timestamp,
    #[serde(flatten)]
    pub note: Note,
}

/// Oldest first, whichever way a merge left them.
pub(super) fn read(bytes: &[u8], problems: &mut Vec<Problem>) -> Vec<Dated> {
    let mut notes: Vec<Dated> = Vec::new();
    lines::for_each(bytes, |index, line| match lines::parse(line) {
        Ok(note) => notes.push(note),
        Err(cause) => problems.push(Problem::on_line(NOTES, index, cause)),
    });
    notes.sort();
    notes.dedup();
    notes
}
