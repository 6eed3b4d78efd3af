//! The file that each committed move has, by which other tools know its key.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde_json::{Value, json};
use tornado_base::sha256;

use super::*;
use crate::rules::json::{as_hashed, canonical, document_text};
use crate::rules::state::{FaultKind, Move};

pub(crate) fn move_file(key: &str) -> String {
    format!("moves/{}.json", sha256(key))
}

pub(crate) fn move_text(key: &str, result: &Value, committed_at: Timestamp) -> String {
    document_text(&json!({
        "idempotency_key": key,
        "key_sha256": sha256(key),
        "payload": result,
        "payload_sha256": sha256(canonical(result)),
        "committed_at": committed_at,
    }))
}

impl Folder<'_> {
    pub(super) fn load_moves(&self, run: &mut Run) {
        let committed = run.moves.iter().filter(|(_, known)| known.result.is_some());
        let mut unseen: BTreeSet<_> = committed.map(|(key, _)| move_file(key)).collect();
        for name in names(&self.file("moves")).iter().filter(|name| name.ends_with(".json")) {
            let file = format!("moves/{name}");
            unseen.remove(&file);
            let Some((key, result)) = self.stored_move(&file) else {
                let cause = "this move does not match its hashes";
                run.faults.push(self.fault(FaultKind::Content, &file, cause));
                continue;
            };
            // Whatever the ledger said of it beforehand, a move that has its file is done.
            let has_result = run.moves.get(&key).is_some_and(|known| known.result.is_some());
            if !has_result && !self.is_left_behind(run, &file) {
                run.moves.entry(key).or_default().result = Some(result);
            }
        }
        let missing = |file| self.fault(FaultKind::Content, file, "this committed move is missing");
        run.faults.extend(unseen.iter().map(String::as_str).map(missing));
    }

    /// Whether a file is that of a commit to which a repair gave a new key, such as `KEY-2`.
    pub(super) fn is_left_behind(&self, run: &Run, file: &str) -> bool {
        let text = self.document(file).unwrap_or_default();
        let stored = Object::of(&text);
        let (Some(key), Some(at)) =
            (stored.string(&["idempotency_key"]), stored.get(&["committed_at"]))
        else {
            return false;
        };
        let is_numbering = |c: char| c == '-' || c.is_ascii_digit();
        run.moves.iter().any(|(other, known)| {
            known.committed_at == Some(at)
                && *other != key
                && other.trim_end_matches(is_numbering) == key.trim_end_matches(is_numbering)
                && known.result == stored.get(&["payload"])
        })
    }

    /// Its key and its result, if its hashes are right.
    fn stored_move(&self, file: &str) -> Option<(String, Value)> {
        let text = self.document(file)?;
        let stored = Object::of(&text);
        let key = stored.string(&["idempotency_key"])?;
        let is_whole = move_file(&key) == file
            && stored.string(&["key_sha256"])? == sha256(&key)
            && as_hashed(stored.raw("payload")?, &stored.string(&["payload_sha256"])?).is_some();
        is_whole.then_some((key, stored.get(&["payload"])?))
    }

    /// Each file that differs from the ledger's commit, with what it should hold.
    pub(super) fn misfiled_moves(&self, run: &Run) -> Vec<(String, String)> {
        let misfiled = |(key, known): (&String, &Move)| {
            let (file, result, at) = (move_file(key), known.result.as_ref()?, known.committed_at?);
            let is_filed = self.stored_move(&file).is_some_and(|(_, stored)| {
                has_same_values(&canonical(&stored), &canonical(result))
            });
            (!is_filed).then(|| (file, move_text(key, result, at)))
        };
        run.moves.iter().filter_map(misfiled).collect()
    }
}
