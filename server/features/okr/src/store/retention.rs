//! How much a run keeps, and what it can do without.

use std::collections::HashSet;

use jiff::Timestamp;
use serde::Serialize;
use serde_json::json;

use tornado_base::sha256;

use super::chain::{Line, lines};
use super::*;
use crate::rules::Refusal;
use crate::rules::json::{canonical, document_text};
use crate::rules::state::Fault;

/// A run with this many files is worth a look.
const MANY_FILES: usize = 40;
const MANY_FILES_ADVICE: &str =
    "It holds many files. Keep them while it is open, and clean up after";

#[derive(Serialize)]
pub struct Health {
    pub run: String,
    pub is_open: bool,
    pub records: u64,
    pub files: usize,
    pub bytes: u64,
    pub damage: Vec<Fault>,
    pub advice: Option<String>,
}

#[derive(Serialize)]
pub struct Cleanup {
    pub applied: bool,
    pub files: Vec<Spare>,
}

#[derive(Serialize)]
pub struct Spare {
    pub path: String,
    pub bytes: usize,
    pub sha256: String,
    pub reason: &'static str,
}

impl Store {
    /// Of every run.
    pub fn health(&self) -> Result<Vec<Health>> {
        let shared = self.check_blobs()?;
        self.run_ids()?.iter().map(|id| self.health_of(id, &shared)).collect()
    }

    fn health_of(&self, id: &str, shared: &[Fault]) -> Result<Health> {
        let (folder, mut run) = (self.existing(id)?, self.load(id)?);
        run.faults.extend_from_slice(shared);
        let mut files = folder.files("");
        files.retain(|file| !is_local(file));
        let advice = match run.faults.first() {
            Some(fault) => Some(fault.advice()),
            None if run.is_open() => (files.len() >= MANY_FILES).then(|| MANY_FILES_ADVICE.into()),
            None => match folder.spares()?.len() {
                0 => None,
                spare => {
                    Some(format!("A cleanup would remove {}", text::count(spare, "spare file")))
                }
            },
        };
        let size = |file: &String| Some(folder.file(file).metadata().ok()?.len());
        Ok(Health {
            run: id.into(),
            is_open: run.is_open(),
            records: run.record_count(),
            files: files.len(),
            bytes: files.iter().filter_map(size).sum(),
            damage: run.faults,
            advice,
        })
    }

    /// Lists the spare files of a run that has ended. Given a time, removes them and leaves a
    /// receipt.
    pub fn clean_up(
        &self,
        id: &str,
        apply_at: Option<Timestamp>,
    ) -> Result<Result<Cleanup, Refusal>> {
        let (folder, run) = (self.existing(id)?, self.verify(id)?);
        if let Some(fault) = run.faults.first() {
            return Ok(Err(fault.into()));
        }
        if run.terminal.is_none() {
            let (cause, next) = (format!("the goal {id} is open"), "Close it first");
            return Ok(Err(Refusal::new("run_has_ended", cause, next)));
        }
        let _locks = apply_at.map(|_| folder.lock([])).transpose()?;
        let files = folder.spares()?;
        if let Some(now) = apply_at.filter(|_| !files.is_empty()) {
            let plan = sha256(canonical(&files));
            let receipt = json!({
                "applied_at": format!("{now:.0}"),
                "plan_sha256": plan,
                "removed": files,
                "run_id": id,
            });
            self.keep_in_git()?;
            folder.write(&format!("memory/cleanup/{plan}.json"), document_text(&receipt))?;
            files.iter().try_for_each(|file| folder.remove(&file.path))?;
        }
        Ok(Ok(Cleanup { applied: apply_at.is_some(), files }))
    }
}

impl Folder<'_> {
    /// Every regular file below a folder, which is empty or ends in a slash. Links are not
    /// followed.
    fn files(&self, folder: &str) -> Vec<String> {
        let below = |name: String| match self.file(&format!("{folder}{name}")).symlink_metadata() {
            Ok(found) if found.is_dir() => self.files(&format!("{folder}{name}/")),
            Ok(found) if found.is_file() => vec![format!("{folder}{name}")],
            _ => Vec::new(),
        };
        names(&self.file(folder)).into_iter().flat_map(below).collect()
    }

    /// Drafts that are held elsewhere in the run and that no record cites, and interrupted writes.
    fn spares(&self) -> Result<Vec<Spare>> {
        let is_draft = |file: &String| file.starts_with("drafts/") || is_leftover(file);
        let (drafts, kept): (Vec<_>, Vec<_>) = self.files("").into_iter().partition(is_draft);
        if drafts.is_empty() {
            return Ok(Vec::new());
        }
        let meaning = |file: &str| self.document(file).or_else(|| self.text(file));
        let documents = kept.iter().filter(|file| file.contains('/'));
        let mut held: HashSet<String> = documents.filter_map(|file| meaning(file)).collect();
        let mut logs = Vec::new();
        for log in self.logs() {
            logs.extend(self.read(&log.to_string())?.unwrap_or_default());
            logs.push(b'\n');
        }
        held.extend(lines(&logs).filter_map(|(.., line)| {
            if let Line::Sealed(sealed) = line { canonical_text(sealed.raw_payload) } else { None }
        }));
        let mut spares = Vec::new();
        for path in drafts {
            let is_cited =
                memchr::memmem::find(&logs, canonical(&path).trim_matches('"').as_bytes())
                    .is_some();
            let reason = match meaning(&path) {
                _ if is_leftover(&path) => "interrupted_write",
                Some(meaning) if held.contains(&meaning) && !is_cited => "duplicate",
                _ => continue,
            };
            if let Ok(Some(content)) = self.read(&path) {
                spares.push(Spare { path, bytes: content.len(), sha256: sha256(content), reason });
            }
        }
        Ok(spares)
    }
}

fn is_leftover(file: &str) -> bool {
    file.rsplit('/').next().is_some_and(|name| name.starts_with(".tmp."))
}
