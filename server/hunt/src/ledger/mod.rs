//! The files of `.forward/`. Two are shared with other tools, which know no record but a probe
//! and an appraisal; all else goes in a third of our own.

mod find;
mod lines;
mod new_probe;
mod note;
mod order;
mod probe;
mod worth;
mod write;

use std::path::Path;

use jiff::Timestamp;
use rustc_hash::{FxHashMap, FxHashSet};
use tornado_base::{Error, Result, store};

pub use self::find::{Find, FindState};
pub use self::lines::Problem;
pub use self::new_probe::NewProbe;
use self::note::Dated;
pub use self::note::Note;
pub use self::probe::Probe;
use self::worth::Appraisal;
pub use self::worth::{NewAppraisal, Verdict};
pub use self::write::Writer;
use crate::{Budget, FindId};

pub const FOLDER: &str = ".forward";
pub const PROBES: &str = ".forward/hunt.jsonl";
pub const WORTH: &str = ".forward/worth.jsonl";
pub const NOTES: &str = ".forward/tornado.jsonl";

const SIZE_LIMIT: u64 = 512 << 20;

/// Everything recorded, with corrections applied.
#[derive(Debug, Default)]
pub struct Ledger {
    /// In the order in which they ran, less those undone.
    pub probes: Vec<Probe>,
    pub undone: usize,
    pub problems: Vec<Problem>,
    pub(crate) appraisals: Vec<Appraisal>,
    /// The area of each probe whose instrument was suspect.
    pub suspect: Vec<String>,
    last_suspect: Option<Timestamp>,
    pub(crate) budget: Option<Budget>,
}

impl Ledger {
    /// A file that cannot be read is one more problem: the others still load.
    pub fn load(root: &Path, now: Timestamp) -> Self {
        Self::read(|file| store::read(&root.join(file), SIZE_LIMIT), now)
    }

    pub fn read(content: impl Fn(&str) -> Result<Option<Vec<u8>>>, now: Timestamp) -> Self {
        let mut ledger = Self::default();
        let mut bytes = |file| {
            let unreadable = |error| ledger.problems.push(Problem::whole_file(file, &error));
            content(file).map_err(unreadable).ok().flatten().unwrap_or_default()
        };
        let (probes, worth, notes) = (bytes(PROBES), bytes(WORTH), bytes(NOTES));
        ledger.probes = probe::read(&probes, now, &mut ledger.problems);
        ledger.appraisals = worth::read(&worth, &mut ledger.problems);
        let notes = note::read(&notes, &mut ledger.problems);
        ledger.apply(notes);
        ledger
    }

    /// While this holds, no area is released.
    pub fn may_hide_a_find(&self) -> bool {
        self.problems.iter().any(|problem| problem.may_hide_a_find)
    }

    /// While this holds, only an area whose V is configured is released.
    pub(crate) fn may_hide_an_appraisal(&self) -> bool {
        self.problems.iter().any(Problem::may_hide_an_appraisal)
    }

    /// The probe that tornado recorded last. Where that is in doubt, it is not guessed.
    pub fn last_recorded(&self) -> Result<&Probe> {
        let last = self.probes.iter().rfind(|probe| probe.is_ours).ok_or_else(|| {
            Error::new("tornado has recorded no probe to undo")
                .next("For another tool's, give its id from tornado hunt status AREA")
        })?;
        let doubt = if last.is_ahead {
            "a probe is dated in the future, so which came last is unknown"
        } else if self.last_suspect.is_some_and(|suspect| suspect >= last.order) {
            "the last probe was suspect, and already counts as none"
        } else {
            return Ok(last);
        };
        Err(Error::new(doubt).next("Give the id of the one to undo, from tornado hunt status AREA"))
    }

    /// The probe with this id, as typed.
    pub fn probe(&self, id: &str) -> Result<&Probe> {
        let wanted = id.trim().parse().ok();
        self.probes.iter().find(|probe| Some(probe.id) == wanted).ok_or_else(|| {
            Error::new(format!("there is no probe {id}, or it has been undone"))
                .next("tornado hunt status AREA lists an area's probes")
        })
    }

    /// The find with this id, as typed.
    pub fn find(&self, id: &str) -> Result<(&Probe, FindId, &Find)> {
        let found = id.trim().parse().ok().and_then(|wanted: FindId| {
            let probe = self.probes.iter().find(|probe| probe.id == wanted.probe)?;
            probe.finds().find(|(id, _)| *id == wanted).map(|(id, find)| (probe, id, find))
        });
        found.ok_or_else(|| {
            Error::new(format!("there is no find {id}")).next("tornado hunt status lists the finds")
        })
    }

    fn apply(&mut self, notes: Vec<Dated>) {
        let mut undone = FxHashSet::default();
        let mut marks = FxHashMap::default();
        let mut budget = None;
        for Dated { ts, note } in notes {
            match note {
                Note::Undo { probe, .. } => drop(undone.insert(probe)),
                Note::Mark { find, state, .. } => drop(marks.insert(find, state)),
                Note::Suspect { area, .. } => {
                    self.suspect.push(area);
                    self.last_suspect = Some(ts);
                }
                Note::Budget { ceiling, probes_before } => {
                    let standing =
                        self.probes.iter().map(|it| it.id).filter(|id| !undone.contains(id));
                    let later: Vec<_> = standing.skip(probes_before).collect();
                    budget = ceiling.map(|ceiling| (ceiling, later));
                }
            }
        }
        self.budget = budget.map(|(ceiling, later)| Budget {
            ceiling,
            spent: later.iter().filter(|id| !undone.contains(id)).count(),
        });
        let recorded = self.probes.len();
        self.probes.retain(|probe| !undone.contains(&probe.id));
        self.undone = recorded - self.probes.len();
        for probe in &mut self.probes {
            probe.mark(&marks);
        }
    }
}

/// Other tools take `+` to join two areas, so a path that holds one is stored with it escaped.
fn stored_name(area: &str) -> String {
    area.replace('+', "%2B")
}

fn name_from_stored(area: &str) -> String {
    area.replace("%2B", "+")
}
