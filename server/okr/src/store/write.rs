//! Runs a rule on a run under its locks, and makes what it decided durable.

use std::collections::BTreeMap;

use tornado_base::store::Lock;

use super::*;
use crate::rules::Setting;
use crate::{Decision, Refusal, Stop, Turn};

const IGNORED: &str = "*.lock\n*.local\n.tmp.*\n";
/// The branch that last wrote from this checkout. git ignores it, so it outlasts a switch.
const LAST_BRANCH: &str = "branch.local";

pub struct Written<T> {
    pub decision: Decision<T>,
    /// With all that the rule appended.
    pub run: Run,
    pub notes: Vec<String>,
}

impl Store {
    /// Decides as [`Self::write`] would, and writes nothing.
    pub fn rehearse<T>(
        &self,
        id: &str,
        setting: &Setting,
        rule: impl FnOnce(&mut Turn) -> Decision<T>,
    ) -> Result<Written<T>> {
        let folder = self.folder(id)?;
        let run = if folder.file("").is_dir() {
            self.load(id)?
        } else {
            Run { id: folder.id.clone(), ..Run::default() }
        };
        let resolve = |cited: &str| folder.resolve(cited);
        let mut turn = Turn::new(run, setting, &resolve);
        turn.settle();
        Ok(Written { decision: rule(&mut turn), run: turn.run, notes: Vec::new() })
    }

    /// Starts the run if it is new. A rule that appends to a worker's log names that worker.
    pub fn write<T>(
        &self,
        id: &str,
        worker: Option<&str>,
        setting: &Setting,
        rule: impl Fn(&mut Turn) -> Decision<T>,
    ) -> Result<Written<T>> {
        let folder = self.folder(id)?;
        if !folder.file("").is_dir() {
            // Locking makes the folder, which a refused start must not leave behind.
            let rehearsal = self.rehearse(id, setting, &rule)?;
            if rehearsal.decision.is_err() {
                return Ok(rehearsal);
            }
        }
        let locks = folder.lock(worker.map(|worker| Log::Worker(worker.into())))?;
        let run = folder.load()?;
        if let Some(fault) = run.faults.iter().find(|fault| fault.kind.breaks_chain()) {
            let refusal = Refusal::from(fault);
            return Ok(Written { decision: Err(Stop::Refused(refusal)), run, notes: Vec::new() });
        }
        let resolve = |cited: &str| folder.resolve(cited);
        let mut turn = Turn::new(run, setting, &resolve);
        if let Some(frame) = folder
            .document(&turn.run.frame_file)
            .filter(|_| !turn.run.copies.contains_key(&turn.run.frame_file))
        {
            turn.pin_frame(&frame);
        }
        turn.settle();
        let decision = rule(&mut turn);
        let mut notes = Vec::new();
        if matches!(decision, Ok(_) | Err(Stop::Refused(_))) {
            turn.settle();
            notes = folder.commit(&locks, &turn)?;
            turn.run.faults.retain(|fault| fault.kind != crate::state::FaultKind::View);
        }
        Ok(Written { decision, run: turn.run, notes })
    }
}

impl Folder<'_> {
    /// The lock files are those of other tools. The ledger's comes first, so no two writers can cross.
    pub(super) fn lock(&self, more: impl IntoIterator<Item = Log>) -> Result<BTreeMap<Log, Lock>> {
        let logs: std::collections::BTreeSet<_> = Log::REQUIRED.into_iter().chain(more).collect();
        logs.into_iter()
            .map(|log| Ok((log.clone(), Lock::acquire(&self.target(&format!("{log}.lock"))?)?)))
            .collect()
    }

    /// Documents, then records, then heads, then views: wherever it is cut off, no record cites a
    /// missing file, no head is ahead of its log, and the next write brings the views up to date.
    pub(super) fn commit(&self, locks: &BTreeMap<Log, Lock>, turn: &Turn) -> Result<Vec<String>> {
        let shared =
            |file: &str| store::confine(&self.store.root, &RelPath::new(FOLDER).join(file));
        let mut notes = Vec::from_iter(self.branch_warning(turn));
        // Every place is checked for links before anything is written.
        let documents = turn
            .files
            .iter()
            .map(|(file, content)| Ok((shared(file)?, content)))
            .collect::<Result<Vec<_>>>()?;
        for file in locks
            .keys()
            .flat_map(|log| [log.to_string(), head_file(log)])
            .chain(["tree/current".into(), "frame/current".into()])
        {
            self.target(&file)?;
        }
        if store::create_once(&shared(".gitignore")?, IGNORED.as_bytes())? {
            notes.push(format!("Commit {FOLDER}/ to share the goal"));
        }
        for log in Log::REQUIRED {
            store::create_once(&self.file(&log.to_string()), b"")?;
        }
        let append = |log: &Log| {
            turn.lines.get(log).map_or(Ok(()), |lines| {
                store::append_lines(&locks[log], &self.file(&log.to_string()), lines.as_bytes())
            })
        };
        documents
            .iter()
            .try_for_each(|(file, content)| store::replace(file, content.as_bytes()))
            .and_then(|()| append(&Log::Ledger))
            .inspect_err(|_| documents.iter().for_each(|(file, _)| drop(fs::remove_file(file))))?;
        locks.keys().skip(1).try_for_each(append)?;

        let finish = || {
            turn.lines.keys().try_for_each(|log| self.write_head(log, &turn.run.heads[log]))?;
            self.refresh_views(&turn.run)?;
            turn.setting.branch.as_ref().map_or(Ok(()), |branch| self.update(LAST_BRANCH, branch))
        };
        notes.extend(finish().err().map(|error| format!("The records are safe, but {error}")));
        Ok(notes)
    }

    pub(super) fn write_head(&self, log: &Log, head: &crate::state::Head) -> Result<()> {
        self.write(&head_file(log), format!("{}\n", serde_json::json!(head)))
    }

    fn branch_warning(&self, turn: &Turn) -> Option<String> {
        let (last, here) =
            (self.text(LAST_BRANCH).or(turn.run.branch.clone())?, turn.setting.branch.as_ref()?);
        (last != *here && !turn.lines.is_empty()).then(|| {
            format!("Warning: run {} was last written on the branch {last}, and this is {here}. If both branches append, merging them forks its chain; keep to one, or run `tornado okr repair` after the merge", self.id)
        })
    }
}
