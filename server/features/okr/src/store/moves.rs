//! The file that each committed move has, by which other tools know its key.

use std::collections::BTreeSet;

use serde_json::Value;
use tornado_base::sha256;

use super::*;
use crate::rules::json::{as_hashed, document_text};
use crate::rules::record::MoveFile;
use crate::rules::state::{FaultKind, Move};

impl Folder<'_> {
    pub(super) fn load_moves(&self, run: &mut Run) {
        let committed = run.moves.iter().filter(|(_, known)| known.result.is_some());
        let mut unseen: BTreeSet<_> = committed.map(|(key, _)| move_file(key)).collect();
        for name in names(&self.file("moves")).iter().filter(|name| name.ends_with(".json")) {
            let file = format!("moves/{name}");
            unseen.remove(&file);
            let Some((key, result)) = self.stored_move(&file) else {
                let cause = "this step does not match its hashes";
                run.faults.push(self.fault(FaultKind::Content, &file, cause));
                continue;
            };
            // Whatever the ledger said of it beforehand, a move that has its file is done.
            let has_result = run.moves.get(&key).is_some_and(|known| known.result.is_some());
            if !has_result && !self.is_left_behind(run, &file) {
                run.moves.entry(key).or_default().result = Some(result);
            }
        }
        let missing = |file| self.fault(FaultKind::Content, file, "this finished step is missing");
        run.faults.extend(unseen.iter().map(String::as_str).map(missing));
    }

    /// Whether a file is that of a commit to which a repair gave a new key, such as `KEY-2`.
    pub(super) fn is_left_behind(&self, run: &Run, file: &str) -> bool {
        let Some(stored) = self.move_at(file) else { return false };
        let (key, result) = (stored.idempotency_key, read(&stored.payload.0));
        let is_numbering = |c: char| c == '-' || c.is_ascii_digit();
        run.moves.iter().any(|(other, known)| {
            known.committed_at.is_some_and(|at| stored.committed_at == Some(at))
                && *other != key
                && other.trim_end_matches(is_numbering) == key.trim_end_matches(is_numbering)
                && known.result == result
        })
    }

    /// Its key and its result, if its hashes are right.
    fn stored_move(&self, file: &str) -> Option<(String, Value)> {
        let MoveFile { idempotency_key: key, key_sha256, payload, payload_sha256, .. } =
            self.move_at(file)?;
        let is_whole = move_file(&key) == file
            && key_sha256 == sha256(&key)
            && as_hashed(&payload.0, &payload_sha256).is_some();
        is_whole.then_some((key, read(&payload.0)?))
    }

    fn move_at(&self, file: &str) -> Option<MoveFile> {
        Object::of(&self.document(file)?).read(okra::spellings)
    }

    /// Each file that differs from the ledger's commit, with what it should hold.
    pub(super) fn misfiled_moves(&self, run: &Run) -> Vec<(String, String)> {
        let misfiled = |(key, known): (&String, &Move)| {
            let (file, result, at) = (move_file(key), known.result.as_ref()?, known.committed_at?);
            let is_filed = self.stored_move(&file).is_some_and(|(_, stored)| {
                has_same_values(&canonical(&stored), &canonical(result))
            });
            (!is_filed).then(|| (file, document_text(&MoveFile::new(key, result, at))))
        };
        run.moves.iter().filter_map(misfiled).collect()
    }
}
