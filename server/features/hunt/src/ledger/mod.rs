//! The files of `.forward/`. Two are shared with other tools, which know no record but a probe
//! and an appraisal; all else goes in a third of our own.

mod addressed;
mod find;
mod lines;
mod new_probe;
mod note;
mod order;
mod probe;
mod recorder;
mod worth;
mod write;

use std::collections::BTreeMap;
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
pub use self::recorder::Recorder;
use self::worth::Appraisal;
pub use self::worth::{NewAppraisal, Reception};
pub use self::write::Writer;
use crate::rules::{Budget, FindId, ProbeId};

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
    last_suspect: BTreeMap<Option<Recorder>, Timestamp>,
    /// The lines of `hunt.jsonl` that other tools would wrongly count as silence.
    false_silence: BTreeMap<u32, ProbeId>,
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
        let (notes, aside) = note::read(&notes, now, &mut ledger.problems);
        if !aside.is_empty() {
            // A merge can bring a line back after it was put aside, or put it aside twice.
            let mut ids: FxHashSet<_> = ledger.probes.iter().map(|probe| probe.id).collect();
            ledger.probes.extend(aside.into_iter().filter(|probe| ids.insert(probe.id)));
        }
        ledger.probes.sort_by_key(|probe| probe.order);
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

    pub fn misleads_other_tools(&self) -> bool {
        !self.false_silence.is_empty()
    }

    /// The commits of the last appraisal of an area with one of these names.
    pub fn last_appraised(&self, is_area: impl Fn(&str) -> bool) -> &[String] {
        let last = self.appraisals.iter().rfind(|it| is_area(&it.area));
        last.map_or(&[], |appraisal| &appraisal.commits)
    }

    /// The probe that `recorder` recorded last. Where that is in doubt, it is not guessed.
    pub fn last_recorded(&self, recorder: Recorder) -> Result<&Probe> {
        let last = self.probes.iter().rfind(|probe| probe.is_by(recorder)).ok_or_else(|| {
            Error::new("you have recorded no review to undo in this clone")
                .next("To undo any other, give its id, which is on its area's page")
        })?;
        let doubt = if last.is_ahead {
            "a review is dated in the future, so which came last is unknown"
        } else if self
            .last_suspect
            .get(&Some(recorder))
            .is_some_and(|&suspect| suspect >= last.order)
        {
            "your last review was not trusted, so it already counts for nothing"
        } else {
            return Ok(last);
        };
        Err(Error::new(doubt).next("Give the id of the one to undo, which is on its area's page"))
    }

    /// The probe with this id, as typed.
    pub fn probe(&self, id: &str) -> Result<&Probe> {
        let wanted = id.trim().parse().ok();
        self.probes.iter().find(|probe| Some(probe.id) == wanted).ok_or_else(|| {
            Error::new(format!("there is no review {id}, or it has been undone"))
                .next("An area's page lists its reviews with their ids")
        })
    }

    /// The find with this id, as typed.
    pub fn find(&self, id: &str) -> Result<(&Probe, FindId, &Find)> {
        let found = id.trim().parse().ok().and_then(|wanted: FindId| {
            let probe = self.probes.iter().find(|probe| probe.id == wanted.probe)?;
            probe.finds().find(|(id, _)| *id == wanted).map(|(id, find)| (probe, id, find))
        });
        found.ok_or_else(|| Error::new(format!("there is no bug {id}")))
    }

    fn apply(&mut self, notes: Vec<Dated>) {
        let mut undone = FxHashSet::default();
        let mut marks = FxHashMap::default();
        let mut budget = None;
        for Dated { ts, note } in notes {
            match note {
                Note::Undo { probe, .. } => drop(undone.insert(probe)),
                Note::Mark { find, state, .. } => drop(marks.insert(find, state)),
                Note::Suspect { area, by, .. } => {
                    self.suspect.push(area);
                    self.last_suspect.insert(by, ts);
                }
                Note::Aside { .. } => {}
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
        for probe in &mut self.probes {
            probe.mark(&marks);
            if probe.looks_clean && (undone.contains(&probe.id) || !probe.is_clean()) {
                self.false_silence.insert(probe.line, probe.id);
            }
        }
        let recorded = self.probes.len();
        self.probes.retain(|probe| !undone.contains(&probe.id));
        self.undone = recorded - self.probes.len();
        for index in addressed::probes(&self.probes, &self.appraisals) {
            self.probes[index].close_unmarked(&marks);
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
