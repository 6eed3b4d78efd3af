//! What earlier repairs did to a side of a fork. That side can come again, with more records, by a
//! second merge or the next step of a rebase.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::rechain::Entry;
use super::rename::{Named, key};
use crate::json::Object;
use crate::store::LEDGER_HASH;

/// A kind of name, what a side called it, and what it is called now.
pub(super) type Name = (Named, String, String);

#[derive(Serialize, Deserialize)]
pub(super) struct Moved {
    /// The hash of the record's copy.
    pub to: String,
    /// For a ledger record, those that its side had lost by then.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<Name>,
}

/// By the hash that each record had.
pub(super) type Moves = BTreeMap<String, Moved>;

#[derive(Default)]
pub(super) struct Earlier {
    moves: Moves,
    /// The records that go on from a moved one, each with the names that it has to change.
    late: BTreeMap<String, Vec<Name>>,
}

impl Earlier {
    pub fn of(ledger: &[Entry]) -> Self {
        let repairs = ledger.iter().filter(|it| it.payload.contains(r#""type":"store_repair""#));
        let moves = repairs.filter_map(|it| Object::of(&it.payload).get::<Moves>(&["moved"]));
        Self { moves: moves.flatten().collect(), late: BTreeMap::new() }
    }

    /// Drops the records whose copies are there, and has those that follow them follow the copies.
    pub fn catch_up(&mut self, log: &mut Vec<Entry>, is_ledger: bool) {
        let present: HashSet<_> = log.iter().filter_map(Entry::hash).map(String::from).collect();
        log.retain(|entry| {
            entry.hash().is_none_or(|hash| !self.trail(hash).any(|it| present.contains(&it.to)))
        });
        log.iter().filter_map(Entry::hash).for_each(|hash| drop(self.moves.remove(hash)));
        for entry in log.iter_mut() {
            let Some((previous, head)) = entry.link.clone() else { continue };
            let written_after = match is_ledger {
                true => previous.clone(),
                false => Object::of(&entry.payload).string(&[LEDGER_HASH]).unwrap_or_default(),
            };
            let names = self.names_at(&written_after);
            for (kind, from, to) in &names {
                entry.rename(&|named, name| {
                    (key(named, name) == key(*kind, from)).then(|| to.clone())
                });
            }
            if self.moves.contains_key(&previous) || self.late.contains_key(&previous) {
                self.late
                    .insert(head.record_hash.clone(), if is_ledger { names } else { Vec::new() });
                (entry.link, entry.line) = (Some((self.now(&previous).into(), head)), None);
            }
        }
        // Within one second, a copy has to come before what follows it.
        log.sort_by_key(|it| (it.rank, it.hash().is_some_and(|hash| self.late.contains_key(hash))));
    }

    /// The hash that a record has today.
    pub fn now<'a>(&'a self, hash: &'a str) -> &'a str {
        self.trail(hash).last().map_or(hash, |moved| &moved.to)
    }

    /// The names that earlier repairs took from whoever wrote after this ledger record.
    pub fn names_at(&self, hash: &str) -> Vec<Name> {
        let moved = self.trail(hash).flat_map(|moved| &moved.names);
        moved.chain(self.late.get(hash).into_iter().flatten()).cloned().collect()
    }

    fn trail(&self, hash: &str) -> impl Iterator<Item = &Moved> {
        std::iter::successors(self.moves.get(hash), |moved| self.moves.get(&moved.to))
            .take(self.moves.len())
    }
}
