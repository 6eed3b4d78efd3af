//! Runs a rule on a run under its locks, and makes what it decided durable.

use std::collections::{BTreeMap, BTreeSet};

use tornado_base::store::Lock;

use super::portable::require_portable;
use super::*;
use crate::rules::state::{FaultKind, Head};
use crate::rules::turn::Setting;
use crate::rules::{Decision, Stop, Turn};

pub struct Written<T> {
    pub decision: Decision<T>,
    /// With all that the rule appended.
    pub run: Run,
    pub notes: Vec<String>,
}

impl<T> Written<T> {
    pub(super) fn nothing(decision: Decision<T>, run: Run) -> Self {
        Self { decision, run, notes: Vec::new() }
    }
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
        let run = if folder.file("").is_dir() { self.load(id)? } else { Run::new(&folder.id) };
        let resolve = |cited: &str| folder.resolve(cited);
        let mut turn = Turn::new(run, setting, &resolve);
        turn.settle();
        Ok(Written::nothing(rule(&mut turn), turn.run))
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
        require_portable(&self.root.join(FOLDER).join("runs"), &folder.id)?;
        if let Some(worker) = worker {
            require_portable(&folder.file("workers"), worker)?;
        }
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
            return Ok(Written::nothing(Err(Stop::Refused(fault.into())), run));
        }
        let other_branch = folder.other_branch(&run, setting);
        let resolve = |cited: &str| folder.resolve(cited);
        let mut turn = Turn::new(run, setting, &resolve);
        if !turn.run.copies.contains_key(&turn.run.frame_file)
            && let Some(frame) = folder.document(&turn.run.frame_file)
        {
            turn.pin_frame(&frame);
        }
        turn.settle();
        let decision = rule(&mut turn);
        turn.settle();
        let would_write = match decision {
            Ok(_) | Err(Stop::Refused(_)) => !turn.lines.is_empty(),
            Err(Stop::Ask(_)) => true,
            Err(Stop::Failed(_)) => false,
        };
        if let Some(other) = other_branch {
            if !would_write {
                return Ok(Written::nothing(decision, turn.run));
            }
            if let Err(stop) = folder.leave_branch(&other, setting) {
                return Ok(Written::nothing(Err(stop), turn.run));
            }
        }
        if matches!(decision, Err(Stop::Ask(_) | Stop::Failed(_))) {
            return Ok(Written::nothing(decision, turn.run));
        }
        let notes = folder.commit(&locks, &turn)?;
        turn.run.faults.retain(|fault| fault.kind != FaultKind::View);
        Ok(Written { decision, run: turn.run, notes })
    }

    /// Where a file of `.okra` is to be written.
    fn target(&self, file: &str) -> Result<PathBuf> {
        store::confine(&self.root, &RelPath::new(FOLDER).join(file))
    }

    /// True the first time.
    pub(super) fn keep_in_git(&self) -> Result<bool> {
        tornado_base::records::GOALS.keep_in_git(&self.root)
    }
}

impl Folder<'_> {
    /// The lock files are those of other tools. The ledger's comes first, so no two writers can
    /// cross.
    pub(super) fn lock(&self, more: impl IntoIterator<Item = Log>) -> Result<BTreeMap<Log, Lock>> {
        let logs: BTreeSet<_> = Log::REQUIRED.into_iter().chain(more).collect();
        logs.into_iter()
            .map(|log| Ok((log.clone(), Lock::acquire(&self.target(&format!("{log}.lock"))?)?)))
            .collect()
    }

    /// Documents, then records, then heads, then views: wherever it is cut off, no record cites a
    /// missing file, no head is ahead of its log, and the next write brings the views up to date.
    pub(super) fn commit(&self, locks: &BTreeMap<Log, Lock>, turn: &Turn) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        // Every place is checked for links before anything is written.
        let mut documents = Vec::new();
        for (file, content) in &turn.files {
            documents.push((self.store.target(file)?, content));
        }
        let logs = locks.keys().flat_map(|log| [log.to_string(), head_file(log)]);
        for file in logs.chain(["tree/current".into(), "frame/current".into()]) {
            self.target(&file)?;
        }
        if self.store.keep_in_git()? {
            notes.push(format!("Commit {FOLDER}/ to share the goal"));
        }
        for log in Log::REQUIRED {
            store::create_once(&self.file(&log.to_string()), b"")?;
            // Made later, it would be untracked beside a tracked log, and outlast a `git stash`.
            store::create_once(&self.file(&head_file(&log)), b"")?;
        }
        let append = |log: &Log| {
            turn.lines.get(log).map_or(Ok(()), |lines| {
                store::append_lines(&locks[log], &self.file(&log.to_string()), lines.as_bytes())
            })
        };
        let own = format!("runs/{}/", self.id);
        for file in turn.files.iter().filter_map(|(file, _)| file.strip_prefix(&own)) {
            if self.is_left_behind(&turn.run, file) {
                self.remove(file)?;
            }
        }
        let mut written = Vec::new();
        documents
            .iter()
            .try_for_each(|(file, content)| {
                write_document(file, content).map(|()| written.push(file))
            })
            .and_then(|()| append(&Log::Ledger))
            .inspect_err(|_| written.iter().for_each(|file| drop(fs::remove_file(file))))?;
        locks.keys().skip(1).try_for_each(append)?;

        let finish = || {
            turn.lines.keys().try_for_each(|log| self.write_head(log, &turn.run.heads[log]))?;
            self.refresh_views(&turn.run)?;
            self.note_branch(&turn.run, turn.setting)
        };
        notes.extend(finish().err().map(|error| format!("The records are safe, but {error}")));
        Ok(notes)
    }

    pub(super) fn write_head(&self, log: &Log, head: &Head) -> Result<()> {
        self.write(&head_file(log), format!("{}\n", serde_json::json!(head)))
    }
}

/// A move's file is written once, and other tools take no lock to write it.
fn write_document(file: &Path, content: &str) -> Result<()> {
    if !file.parent().is_some_and(|folder| folder.ends_with("moves")) {
        return store::replace(file, content.as_bytes());
    }
    if store::create_once(file, content.as_bytes())? {
        return Ok(());
    }
    Err(Error::new(format!("{} exists, and was left as it is", file.display()))
        .next("Check the goal's records, and then try again"))
}
