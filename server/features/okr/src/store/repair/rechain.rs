//! Makes one chain of the whole records in a damaged log.

use std::collections::HashMap;

use jiff::Timestamp;
use serde_json::Value;

use super::moved::Moved;
use super::rename::{NewName, renamed};
use crate::rules::json::{canonical, canonical_text};
use crate::rules::record::seal;
use crate::rules::state::Head;
use crate::store::chain::{Line, lines};

pub(super) struct Entry<'a> {
    pub at: Timestamp,
    /// Its time, or that of the record before it if that is later.
    pub rank: Timestamp,
    /// In canonical form.
    pub payload: String,
    /// The hash of the record before it, and its own head, as they were. None if it was unchained.
    pub link: Option<(String, Head)>,
    /// As it was written; None if it has to be sealed anew wherever it lands.
    pub line: Option<&'a [u8]>,
}

impl Entry<'_> {
    /// The one that it had.
    pub fn hash(&self) -> Option<&str> {
        self.link.as_ref().map(|(_, head)| &*head.record_hash)
    }

    /// The hash of the record that it was written after.
    pub fn previous(&self) -> Option<&str> {
        self.link.as_ref().map(|(previous, _)| &**previous)
    }

    pub fn parse(&self) -> Value {
        crate::rules::json::read(&self.payload).unwrap_or_default()
    }

    pub fn rename(&mut self, new_name: NewName) {
        self.change(|payload| renamed(payload, new_name));
    }

    pub fn change(&mut self, change: impl FnOnce(&Value) -> Value) {
        let original = self.parse();
        let payload = change(&original);
        if payload != original {
            (self.payload, self.line) = (canonical(&payload), None);
        }
    }
}

/// Each whole record once, in order of time, but never ahead of one that it was chained after.
pub(super) fn entries(log: &[u8], now: Timestamp) -> Vec<Entry<'_>> {
    let (mut ranks, mut entries) = (HashMap::<String, Timestamp>::new(), Vec::new());
    for (_, bytes, line) in lines(log) {
        let (rank, at, payload, link) = match line {
            Line::Sealed(sealed) if !ranks.contains_key(&sealed.head.record_hash) => {
                let rank = ranks.get(&*sealed.prev_hash).map_or(sealed.at, |it| sealed.at.max(*it));
                ranks.insert(sealed.head.record_hash.clone(), rank);
                let link = (sealed.prev_hash.into_owned(), sealed.head);
                (rank, sealed.at, canonical_text(sealed.raw_payload), Some(link))
            }
            Line::Bare(_) => (now, now, canonical_text(&String::from_utf8_lossy(bytes)), None),
            _ => continue,
        };
        let line = link.is_some().then_some(bytes);
        entries.extend(payload.map(|payload| Entry { at, rank, payload, link, line }));
    }
    entries.sort_by_key(|entry: &Entry| entry.rank);
    entries
}

/// A record that is still in its place keeps its line, and so its hash. `moved` hears the old hash
/// of any other, and what became of it.
pub(super) fn chain(entries: Vec<Entry>, mut moved: impl FnMut(String, Moved)) -> (Vec<u8>, Head) {
    let (mut content, mut head) = (Vec::new(), Head::default());
    for Entry { at, payload, link, line, .. } in entries {
        match (link, line) {
            (Some((previous, own)), Some(line))
                if previous == head.record_hash && own.seq == head.seq + 1 =>
            {
                content.extend([line, b"\n"].concat());
                head = own;
            }
            (link, _) => {
                content.extend(seal(&mut head, &payload, at).into_bytes());
                if let Some((after, own)) = link.filter(|(_, own)| *own != head) {
                    let to = head.record_hash.clone();
                    moved(own.record_hash, Moved { to, after, names: Vec::new() });
                }
            }
        }
    }
    (content, head)
}

#[cfg(test)]
mod tests {
    use super::super::Fork;
    use super::*;

    /// Two sides that each define the unit `D1`, after one record that they share.
    fn forked() -> String {
        let (mut shared, at) = (Head::default(), Timestamp::UNIX_EPOCH);
        let start = seal(&mut shared, "{}", at);
        let side = |title| {
            let unit = format!(r#""unit":{{"decision_target":"{title}"}}"#);
            seal(
                &mut shared.clone(),
                &format!(r#"{{"node_id":"D1","type":"node_event",{unit}}}"#),
                at,
            )
        };
        [start, side("hats"), "=======\n".into(), side("shoes")].concat()
    }

    #[test]
    fn any_damage_ends_in_one_whole_chain() {
        for damaged in tornado_testkit::mutations(forked().as_bytes()) {
            let mut entries = entries(&damaged, Timestamp::UNIX_EPOCH);
            Fork::separate(&mut entries, &Default::default());
            let (kept, (content, end)) = (entries.len(), chain(entries, |_, _| ()));
            let mut head = Head::default();
            for (.., line) in lines(&content) {
                let Line::Sealed(record) = line else { panic!("{}", damaged.escape_ascii()) };
                assert_eq!(
                    (record.head.seq, &*record.prev_hash),
                    (head.seq + 1, &*head.record_hash)
                );
                head = record.head;
            }
            assert_eq!((head.seq, &head), (kept as u64, &end));
        }
    }
}
