//! Folds one log into a run, and finds each way in which its chain is broken.

use std::borrow::Cow;

use serde_json::Value;

use super::chain::{Line, Sealed, for_each_line};
use super::repair::Earlier;
use super::*;
use crate::rules::state::{Fault, FaultKind, Head, Logged};

const BLOB_KEYS: [&str; 3] = ["content_sha256", "source_content_sha256", "target_content_sha256"];

impl Folder<'_> {
    pub(super) fn fold(&self, run: &mut Run, log: &Log, repairs: &mut Earlier) -> Result<()> {
        let file = log.to_string();
        let saved = self.read(&file)?.unwrap_or_else(|| {
            run.faults.push(self.fault(FaultKind::View, &file, "this log is missing"));
            Vec::new()
        });
        let bytes = as_written(&saved);
        if let Cow::Owned(_) = bytes {
            let cause = "this log was saved as UTF-16, or with CR line ends";
            run.faults.push(self.fault(FaultKind::Misencoded, &file, cause));
        }
        let heads = self.text(&head_file(log)).unwrap_or_default();
        if heads.contains("<<<<<<<") {
            let cause = "a git merge left a conflict here";
            run.faults.push(self.fault(FaultKind::View, &head_file(log), cause));
        }
        let mut reader = Reader {
            folder: self,
            run,
            log,
            repairs,
            head: Head::default(),
            awaited: heads.lines().filter_map(|line| serde_json::from_str(line).ok()).collect(),
            found: Vec::new(),
            follows_damage: false,
            cites_blobs: memchr::memmem::find(&bytes, BLOB_KEYS[0].as_bytes()).is_some(),
        };
        for_each_line(&bytes, |(number, text, line)| reader.line(number, text, line));
        reader.finish();
        Ok(())
    }
}

/// A log as UTF-8 with LF or CRLF line ends. It is borrowed unless an editor saved it otherwise.
pub(super) fn as_written(saved: &[u8]) -> Cow<'_, [u8]> {
    let is_utf16 = saved.starts_with(b"\xff\xfe") || saved.starts_with(b"\xfe\xff");
    let has_only_cr = memchr::memchr(b'\n', saved).is_none() && saved.contains(&b'\r');
    match (is_utf16 || has_only_cr).then(|| text::decode(saved)) {
        Some(Ok(text)) => text.replace("\r\n", "\n").replace('\r', "\n").into_bytes().into(),
        _ => saved.into(),
    }
}

struct Reader<'a> {
    folder: &'a Folder<'a>,
    run: &'a mut Run,
    log: &'a Log,
    repairs: &'a mut Earlier,
    head: Head,
    /// The last record that we appended, until it is met. After a merge, one from each side.
    awaited: Vec<Head>,
    /// The first fault of each kind.
    found: Vec<Fault>,
    follows_damage: bool,
    cites_blobs: bool,
}

impl Reader<'_> {
    fn line(&mut self, number: u32, text: &[u8], line: Line) {
        match line {
            Line::Sealed(sealed) => self.record(number, sealed),
            Line::Bare(payload) => {
                let cause = "this record is not chained to the one before it";
                self.fault(FaultKind::Unchained, Some(number), cause);
                // A log that was never chained is shown. A line slipped into a chain is not.
                if self.head.seq == 0 && self.awaited.is_empty() {
                    let at = payload.get(&["observed_at"]).unwrap_or_default();
                    let hash = &tornado_base::sha256(text);
                    self.run.apply(self.log, &Logged { seq: number.into(), at, hash, payload });
                }
            }
            Line::Marker => {
                let cause = "two branches each added records here, and git left a conflict";
                self.fault(FaultKind::Forked, Some(number), cause);
            }
            Line::Broken(kind, cause) => {
                self.follows_damage = true;
                self.fault(kind, Some(number), cause);
            }
        }
    }

    fn record(&mut self, number: u32, sealed: Sealed) {
        if *self.log == Log::Ledger {
            self.repairs.note(&sealed.payload);
        } else if self.repairs.has_old_name(&sealed) {
            let cause = "a merge brought this record, which uses a name that a repair has changed";
            self.fault(FaultKind::Forked, Some(number), cause);
        }
        let Sealed { head, prev_hash, at, raw_payload, payload } = sealed;
        let is_next =
            head.seq.checked_sub(1) == Some(self.head.seq) && prev_hash == self.head.record_hash;
        if head.seq <= self.head.seq {
            let cause = "two branches each added records here, and git merged them";
            self.fault(FaultKind::Forked, Some(number), cause);
        } else if !is_next && !self.follows_damage && !self.has_found(FaultKind::Forked) {
            let cause = "the record before this one was removed or replaced";
            self.fault(FaultKind::Altered, Some(number), cause);
        }
        if self.cites_blobs
            && let Some(hash) = self.missing_blob(raw_payload)
        {
            let cause = format!("the stored file {hash} that this record cites is missing");
            self.fault(FaultKind::Content, Some(number), &cause);
        }
        self.awaited.retain(|awaited| *awaited != head);
        self.run.apply(self.log, &Logged { seq: head.seq, at, hash: &head.record_hash, payload });
        (self.head, self.follows_damage) = (head, false);
    }

    fn finish(mut self) {
        if let Some(Head { seq, .. }) = self.awaited.first() {
            let cause = format!(
                "record {seq} was written, and is not in the log: it was cut short or rewritten"
            );
            self.fault(FaultKind::CutShort, None, &cause);
        }
        self.run.faults.extend(self.found);
        self.run.heads.insert(self.log.clone(), self.head);
    }

    fn has_found(&self, kind: FaultKind) -> bool {
        self.found.iter().any(|fault| fault.kind == kind)
    }

    fn fault(&mut self, kind: FaultKind, line: Option<u32>, cause: &str) {
        if !self.has_found(kind) {
            self.found
                .push(Fault { line, ..self.folder.fault(kind, &self.log.to_string(), cause) });
        }
    }

    fn missing_blob(&self, payload: &str) -> Option<String> {
        let payload = Some(payload).filter(|text| text.contains(BLOB_KEYS[0]))?;
        let mut pending: Vec<Value> = vec![crate::rules::json::read(payload)?];
        while let Some(value) = pending.pop() {
            let mut cited = BLOB_KEYS.iter().filter_map(|key| value[key].as_str());
            if let Some(hash) = cited.find(|hash| self.folder.store.blob(hash).is_none()) {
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
}
