//! Mends a run, and keeps each file as it was found.

mod fork;
mod moved;
mod rechain;
mod rename;
mod rivals;

use std::collections::BTreeMap;

use fork::Fork;
use jiff::Timestamp;
pub(super) use moved::Earlier;
use moved::{Moved, Moves};
use rivals::Rivals;

use super::log::as_written;
use super::*;
use crate::rules::json::{indented, value};
use crate::rules::record::{MetricRead, Record, Repair};
use crate::rules::state::{Fault, FaultKind, Head};
use crate::rules::turn::{Refusal, Setting};
use crate::rules::{Decision, Stop, Turn};

/// The new content of the logs that need it, and what was renamed in them.
struct Plan {
    logs: BTreeMap<Log, (Vec<u8>, Head)>,
    renamed: Vec<String>,
    moved: Moves,
}

impl Store {
    /// A torn line, a fork, an edited frame and a stale view lose nothing. Giving up records, or
    /// vouching for unchained ones, takes a person.
    pub fn repair(&self, id: &str, setting: &Setting) -> Result<Written<String>> {
        let folder = self.existing(id)?;
        let locks = folder.lock(folder.logs())?;
        self.keep_in_git()?;
        let resolve = |_: &str| None;
        let found = Turn::new(folder.load()?, setting, &resolve);
        let mut faults = found.run.faults.clone();
        faults.retain(|fault| fault.kind != FaultKind::Content);
        if faults.is_empty() {
            let decision = verdict(&found.run, format!("The records of {id} need no repair"));
            return Ok(Written::nothing(decision, found.run));
        }
        let plan = folder.plan(locks.keys(), &faults, found.now);
        let (plan, via) = match plan.and_then(|plan| Ok((plan, confirm_losses(&found, &faults)?))) {
            Ok(confirmed) => confirmed,
            Err(stop) => return Ok(Written::nothing(Err(stop), found.run)),
        };

        let shelf = Shelf::new(&folder);
        shelf.keep_faulty(&faults)?;
        // The ledger goes last: until it is written, a repair that was cut off finds the same fork.
        for (log, (content, head)) in plan.logs.iter().rev() {
            shelf.replace(&log.to_string(), content)?;
            if head.seq > 0 {
                folder.write_head(log, head)?;
            } else {
                folder.write(&head_file(log), "")?;
            }
        }
        let mut turn = Turn::new(folder.load()?, setting, &resolve);
        for (file, text) in folder.misfiled_moves(&turn.run) {
            shelf.replace(&file, text)?;
        }
        for (key, _) in turn.run.moves.iter().filter(|(_, known)| known.result.is_none()) {
            let file = move_file(key);
            if folder.is_left_behind(&turn.run, &file) {
                shelf.keep(&file)?;
                folder.remove(&file)?;
            }
        }
        // The flag for an edited frame goes on record before the edit is undone.
        turn.settle();
        turn.record(Record::StoreRepair(Repair {
            faults: faults.clone(),
            renamed: plan.renamed.clone(),
            moved: value(&plan.moved),
            originals: shelf.name.clone(),
            confirmed_via: via,
        }));
        let ledger = folder.path(&Log::Ledger.to_string());
        let loses_records =
            |fault: &Fault| matches!(fault.kind, FaultKind::Altered | FaultKind::CutShort);
        if faults.iter().any(|fault| fault.path == ledger && loses_records(fault)) {
            doubt_reads(&mut turn);
        }
        let mut notes = folder.commit(&locks, &turn)?;
        for (file, copy) in &turn.run.copies {
            if file.starts_with("frame/") && !folder.holds(file, copy) {
                shelf.replace(file, indented(copy))?;
            }
        }

        if !plan.renamed.is_empty() {
            let renamed = text::list(&plan.renamed, 10);
            notes.push(format!("On one of the two branches, {renamed}"));
        }
        if let Some(rivalry) = turn.run.rivalry() {
            notes.push(format!("A person has to record the goal's definition anew: {rivalry}"));
        }
        let repaired = text::list(faults.iter().map(|fault| &fault.path), 3);
        let message =
            format!("Repaired {repaired}. The originals are in {}", folder.path(&shelf.name));
        let run = folder.load()?;
        Ok(Written { decision: verdict(&run, message), run, notes })
    }
}

impl Folder<'_> {
    /// `logs` begin with the ledger.
    fn plan<'l>(
        &self,
        logs: impl Iterator<Item = &'l Log>,
        faults: &[Fault],
        now: Timestamp,
    ) -> Decision<Plan> {
        let faulty: HashSet<_> = faults.iter().map(|fault| &fault.path).collect();
        let is_forked = faults.iter().any(|fault| fault.kind == FaultKind::Forked);
        let (mut fork, mut earlier) = (Fork::default(), Earlier::default());
        let mut rivals = Rivals::default();
        let (mut rewritten, mut moved) = (BTreeMap::new(), Moves::new());
        for log in logs {
            let saved = self.read(&log.to_string())?.unwrap_or_default();
            let bytes = as_written(&saved);
            let mut entries = rechain::entries(&bytes, now);
            if *log == Log::Ledger {
                if is_forked {
                    rivals = Rivals::of(&mut entries);
                }
                earlier = Earlier::of(&entries, &rivals);
                earlier.give_way(&entries, &rivals, true);
                earlier.catch_up(&mut entries, true);
                fork = Fork::separate(&mut entries, &earlier);
            } else {
                let doubtful = rivals.doubtful_name(&entries);
                earlier.give_way(&entries, &rivals, false);
                earlier.catch_up(&mut entries, false);
                if let Some(name) = doubtful.or(fork.follow(&mut entries, &earlier).err()) {
                    return Err(self.inseparable(format!(
                        "each branch has its own {name}, and {log} does not say whose"
                    )));
                }
            }
            let files = [log.to_string(), head_file(log)];
            let is_faulty = files.iter().any(|file| faulty.contains(&self.path(file)));
            if is_faulty || entries.iter().any(|entry| entry.line.is_none()) {
                let chained = rechain::chain(entries, |old, copy| {
                    // Only a fork has a side that lives on in another branch.
                    if is_forked {
                        let names = [earlier.names_at(&old), fork.names_at(&old)].concat();
                        moved.insert(old, Moved { names, ..copy });
                    }
                });
                rewritten.insert(log.clone(), chained);
            }
        }
        let copies: HashSet<_> = moved.values().map(|moved| moved.to.clone()).collect();
        moved.extend(earlier.unrecorded().filter(|(old, _)| !copies.contains(old)));
        Ok(Plan { logs: rewritten, renamed: [rivals.renamed, fork.renamed()].concat(), moved })
    }

    fn inseparable(&self, cause: String) -> Stop {
        let next = format!(
            "Keep one side with `git checkout --no-overlay BRANCH -- {}`, then enter the other's \
             work again",
            self.path("")
        );
        Stop::Refused(Refusal::new("sides_stay_apart", cause, next))
    }
}

/// The folder in which one repair keeps the originals.
struct Shelf<'a> {
    folder: &'a Folder<'a>,
    name: String,
}

impl<'a> Shelf<'a> {
    fn new(folder: &'a Folder) -> Self {
        let mut names = (1..).map(|number| format!("repairs/{number}"));
        Self { folder, name: names.find(|name| !folder.file(name).exists()).unwrap_or_default() }
    }

    fn keep(&self, file: &str) -> Result<()> {
        let Some(original) = self.folder.read(file)? else { return Ok(()) };
        let copy = self.folder.target(&format!("{}/{file}.orig", self.name))?;
        store::create_once(&copy, &original).map(drop)
    }

    fn keep_faulty(&self, faults: &[Fault]) -> Result<()> {
        let folder = format!("{}/", self.folder.path(""));
        faults.iter().try_for_each(|fault| self.keep(&fault.path.to_text()[folder.len()..]))
    }

    fn replace(&self, file: &str, content: impl AsRef<[u8]>) -> Result<()> {
        self.keep(file)?;
        self.folder.write(file, content)
    }
}

fn confirm_losses(found: &Turn, faults: &[Fault]) -> Decision<Option<&'static str>> {
    let losses = text::list(faults.iter().filter(|fault| fault.kind.is_loss()), 5);
    let question = format!(
        "Accept the records of {} as they are now, and give up any that are damaged? {losses}",
        found.run.id
    );
    if losses.is_empty() { Ok(None) } else { found.confirm(question).map(Some) }
}

/// What was given up may have been a breach, so no earlier read can show that a wall holds.
fn doubt_reads(turn: &mut Turn) {
    let is_read = |metric: &&String| turn.run.reads.contains_key(*metric);
    let metrics: Vec<_> = turn.run.frame.metrics.keys().filter(is_read).cloned().collect();
    for metric_id in metrics {
        let cause = Some("it may be among the damaged records that a repair gave up".into());
        turn.record(Record::ReadFailure(MetricRead { metric_id, cause, ..MetricRead::default() }));
    }
}

fn verdict(run: &Run, message: String) -> Decision<String> {
    run.faults.first().map_or(Ok(message), |fault| Err(Stop::Refused(fault.into())))
}
