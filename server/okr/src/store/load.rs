//! Reads a run, checking each record as it is folded.

use jiff::Timestamp;
use serde_json::Value;

use super::chain::{Line, for_each_line};
use super::*;
use crate::state::{Fault, FaultKind, Head, Record, Terminal};

const BLOB_KEYS: [&str; 3] = ["content_sha256", "source_content_sha256", "target_content_sha256"];

impl Folder<'_> {
    pub(super) fn load(&self) -> Result<Run> {
        let mut run = Run { id: self.id.clone(), ..Run::default() };
        let trees = (1..).map_while(|version| self.document(&format!("tree/tree.v{version}.json")));
        if let Some(tree) = trees.filter(|tree| !is_ours(tree)).last() {
            run.adopt_tree(&Object::parse(&tree).unwrap_or_default());
        }
        for log in self.logs() {
            self.fold(&mut run, &log)?;
        }
        // What follows is for tools that keep no copies in the ledger.
        for file in self.pointer("frame").into_iter().chain(["frame/frame.v1.json".into()]) {
            if let Some(frame) = self.document(&file).filter(|_| run.frame.version == 0) {
                run.adopt_frame(
                    &file,
                    &Object::parse(&frame).unwrap_or_default(),
                    Timestamp::UNIX_EPOCH,
                );
            }
        }
        let mut ends = names(&self.file("terminal"))
            .into_iter()
            .filter_map(|name| self.document(&format!("terminal/{name}")));
        if let Some(end) = ends.rfind(|end| run.terminal.is_none() && !is_ours(end)) {
            run.terminal = Some(Terminal::from_document(
                &Object::parse(&end).unwrap_or_default(),
                Timestamp::UNIX_EPOCH,
            ));
        }
        // A new version never takes the name of a file that someone else put there.
        let is_taken = |file: String| self.text(&file).is_some_and(|frame| !is_ours(&frame));
        while is_taken(format!("frame/frame.v{}.json", u64::from(run.newest_version) + 1)) {
            run.newest_version = run.newest_version.wrapping_add(1);
        }
        self.load_moves(&mut run);
        self.check_documents(&mut run);
        run.faults.sort_by_key(|fault| fault.kind);
        Ok(run)
    }

    pub(super) fn fault(
        &self,
        run: &mut Run,
        kind: FaultKind,
        file: &str,
        line: Option<u32>,
        cause: impl Into<String>,
    ) {
        let path = self.path(file);
        if !run.faults.iter().any(|known| known.kind == kind && known.path == path) {
            run.faults.push(Fault { kind, path, line, cause: cause.into() });
        }
    }

    fn fold(&self, run: &mut Run, log: &Log) -> Result<()> {
        let file = log.to_string();
        let bytes = self.read(&file)?.unwrap_or_else(|| {
            self.fault(run, FaultKind::View, &file, None, "this log is missing");
            Vec::new()
        });
        let mut awaited = self.recorded_heads(log);
        if self.text(&head_file(log)).is_some_and(|text| text.contains("<<<<<<<")) {
            self.fault(
                run,
                FaultKind::View,
                &head_file(log),
                None,
                "a git merge left a conflict here",
            );
        }
        let cites_blobs = memchr::memmem::find(&bytes, BLOB_KEYS[0].as_bytes()).is_some();
        let (mut head, mut follows_damage, mut is_forked) = (Head::default(), false, false);
        for_each_line(&bytes, |(number, text, line)| {
            let mut fault = |kind, cause: &str| self.fault(run, kind, &file, Some(number), cause);
            match line {
                Line::Sealed(sealed) => {
                    if sealed.head.seq <= head.seq {
                        is_forked = true;
                        fault(
                            FaultKind::Forked,
                            "the chain forks here: two branches appended, and git merged them",
                        );
                    } else if !follows_damage
                        && !is_forked
                        && (sealed.head.seq != head.seq + 1 || sealed.prev_hash != head.record_hash)
                    {
                        fault(
                            FaultKind::Altered,
                            "the record before this one was removed or replaced",
                        );
                    }
                    if cites_blobs && let Some(hash) = self.missing_blob(sealed.raw_payload) {
                        fault(
                            FaultKind::Content,
                            &format!("the blob {hash} that this record cites is missing"),
                        );
                    }
                    (head, follows_damage) = (sealed.head, false);
                    awaited.retain(|awaited| *awaited != head);
                    run.apply(
                        log,
                        &Record {
                            seq: head.seq,
                            at: sealed.at,
                            hash: &head.record_hash,
                            payload: sealed.payload,
                        },
                    );
                }
                Line::Bare(payload) => {
                    fault(
                        FaultKind::Unchained,
                        "this record is not chained: it has no seq, prev_hash or record_hash",
                    );
                    // A log that was never chained is shown. A line slipped into a chain is not.
                    if head.seq == 0 && awaited.is_empty() {
                        let at = payload.get(&["observed_at"]).unwrap_or_default();
                        run.apply(
                            log,
                            &Record { seq: number.into(), at, hash: &crate::sha256(text), payload },
                        );
                    }
                }
                Line::Marker => {
                    is_forked = true;
                    fault(
                        FaultKind::Forked,
                        "the chain forks here: two branches appended, and git left a conflict",
                    );
                }
                Line::Broken(kind, cause) => {
                    follows_damage = true;
                    fault(kind, cause);
                }
            }
        });
        if let Some(lost) = awaited.first() {
            self.fault(
                run,
                FaultKind::CutShort,
                &file,
                None,
                format!(
                    "record {} was written, and is not in the log: it was cut short or rewritten",
                    lost.seq
                ),
            );
        }
        run.heads.insert(log.clone(), head);
        Ok(())
    }

    /// One, or after a merge, one from each side.
    pub(super) fn recorded_heads(&self, log: &Log) -> Vec<Head> {
        self.text(&head_file(log))
            .unwrap_or_default()
            .lines()
            .filter_map(|line| serde_json::from_str(line).ok())
            .collect()
    }

    fn missing_blob(&self, payload: &str) -> Option<String> {
        let mut pending: Vec<Value> = vec![
            serde_json::from_str(Some(payload).filter(|text| text.contains(BLOB_KEYS[0]))?).ok()?,
        ];
        while let Some(value) = pending.pop() {
            let mut cited = BLOB_KEYS.iter().filter_map(|key| value[key].as_str());
            if let Some(hash) = cited.find(|hash| self.store.blob(hash).is_none()) {
                return Some(hash.into());
            }
            match value {
                Value::Array(items) => pending.extend(items),
                Value::Object(members) => pending.extend(members.into_values()),
                _ => {}
            }
        }
        None
    }

    fn load_moves(&self, run: &mut Run) {
        let mut unseen: std::collections::BTreeSet<_> = run
            .moves
            .iter()
            .filter(|(_, known)| known.result.is_some())
            .map(|(key, _)| crate::sha256(key))
            .collect();
        for name in names(&self.file("moves")) {
            let Some(stem) = name.strip_suffix(".json") else { continue };
            let (file, _) = (format!("moves/{name}"), unseen.remove(stem));
            let text = self.document(&file).unwrap_or_default();
            let stored = Object::parse(&text).unwrap_or_default();
            let is_hash_of = |key, text: Option<&str>| {
                text.is_some_and(|text| stored.string(&[key]) == Some(crate::sha256(text)))
            };
            match stored.string(&["idempotency_key"]) {
                Some(key)
                    if crate::sha256(&key) == stem
                        && is_hash_of("key_sha256", Some(&key))
                        && is_hash_of("payload_sha256", stored.raw("payload")) =>
                {
                    // Our own commits are in the ledger; a file without its record was cut off before it was acknowledged.
                    run.moves.entry(key).or_insert_with(|| crate::state::Move {
                        result: stored.get(&["payload"]),
                        ..Default::default()
                    });
                }
                _ => self.fault(
                    run,
                    FaultKind::Content,
                    &file,
                    None,
                    "this move does not match its hashes",
                ),
            }
        }
        for stem in unseen {
            self.fault(
                run,
                FaultKind::Content,
                &format!("moves/{stem}.json"),
                None,
                "this committed move is missing",
            );
        }
    }
}
