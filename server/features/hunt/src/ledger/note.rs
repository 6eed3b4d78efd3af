//! A line of `tornado.jsonl`: corrections, and whatever else is not a probe.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{FindState, NOTES, Probe, Problem, Recorder, lines, probe};
use crate::rules::{FindId, Lens, ProbeId};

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
        by: Option<Recorder>,
    },
    /// A probe's `line`, kept out of `hunt.jsonl` for the same reason: it is undone, or all that it
    /// found is unverified.
    Aside {
        probe: ProbeId,
        line: String,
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

/// The notes, oldest first whichever way a merge left them, and the probes kept among them.
pub(super) fn read(
    bytes: &[u8],
    now: Timestamp,
    problems: &mut Vec<Problem>,
) -> (Vec<Dated>, Vec<Probe>) {
    let (mut notes, mut probes) = (Vec::new(), Vec::new());
    lines::for_each(bytes, |index, line| {
        let read = lines::parse(line).and_then(|dated: Dated| {
            match &dated.note {
                Note::Aside { probe, line } => {
                    probes.extend(probe::read_aside(*probe, index, line, now)?);
                }
                _ => notes.push(dated),
            }
            Ok(())
        });
        if let Err(cause) = read {
            problems.push(Problem::on_line(NOTES, index, cause));
        }
    });
    notes.sort();
    notes.dedup();
    (notes, probes)
}
