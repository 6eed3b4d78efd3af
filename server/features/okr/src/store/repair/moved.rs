//! What earlier repairs did to a side of a fork. That side can come again, with more records, by a
//! second merge or the next step of a rebase.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::rechain::Entry;
use super::rename::{Named, renamed_in_turn};
use super::rivals::Rivals;
use crate::rules::json::{Object, merged};
use crate::rules::record::LEDGER_HASH;
use crate::store::chain::Sealed;

/// A kind of name, what a side called it, and what it is called now.
pub(super) type Name = (Named, String, String);

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Moved {
    /// The hash of the record's copy.
    pub to: String,
    /// The hash of the record that it was written after.
    pub after: String,
    /// For a ledger record, those that its side had lost by then.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<Name>,
}

/// By the hash that each record had.
pub(super) type Moves = BTreeMap<String, Moved>;

/// None unless it is the record of a repair that moved something.
pub(super) fn moves_of(entry: &Entry) -> Option<Moves> {
    let repair = Some(&entry.payload).filter(|it| it.contains(r#""type":"store_repair""#))?;
    Object::of(repair).get(&["moved"]).filter(|moves: &Moves| !moves.is_empty())
}

pub(super) fn forget_moves(entry: &mut Entry) {
    if moves_of(entry).is_some() {
        entry.change(|repair| merged(repair.clone(), serde_json::json!({"moved": {}})));
    }
}

#[derive(Default)]
pub struct Earlier {
    moves: Moves,
    /// The records that go on from a moved one, each with the names that it has to change.
    late: BTreeMap<String, Vec<Name>>,
    /// The moves that the ledger's repairs tell of, by their old hash.
    on_record: HashSet<String>,
    /// The records that those repairs made, which have their new names already.
    copies: HashSet<String>,
}

impl Earlier {
    pub(super) fn of(ledger: &[Entry], rivals: &Rivals) -> Self {
        let mut earlier = Self::default();
        ledger.iter().filter_map(moves_of).for_each(|moves| earlier.add(moves));
        for (old, moved) in &rivals.moves {
            earlier.moves.entry(old.clone()).or_insert_with(|| moved.clone());
        }
        earlier
    }

    /// Takes in a ledger record, if it is a repair's.
    pub fn note(&mut self, payload: &Object) {
        if payload.raw("type") == Some(r#""store_repair""#) {
            self.add(payload.get(&["moved"]).unwrap_or_default());
        }
    }

    fn add(&mut self, moves: Moves) {
        // A record that gets its first place and name back has its first hash again.
        for moved in moves.values().filter(|moved| !moves.contains_key(&moved.to)) {
            self.moves.remove(&moved.to);
            self.on_record.remove(&moved.to);
        }
        for (old, moved) in moves {
            self.copies.insert(moved.to.clone());
            self.on_record.insert(old.clone());
            self.moves.entry(old).or_insert(moved);
        }
    }

    /// Whether a record of another log uses a name that its side has lost. git sees no conflict
    /// when a side's later commit leaves the ledger alone.
    pub fn has_old_name(&self, record: &Sealed) -> bool {
        if self.moves.is_empty() || self.copies.contains(&record.head.record_hash) {
            return false;
        }
        let names = self.names_at(&record.payload.text(&[LEDGER_HASH]).unwrap_or_default());
        !names.is_empty()
            && crate::rules::json::read(record.raw_payload)
                .is_some_and(|payload| renamed_in_turn(&payload, &names) != payload)
    }

    /// Makes a late side of the one that gives way: as if its copies had been moved to the other's.
    pub(super) fn give_way(&mut self, log: &[Entry], rivals: &Rivals, is_ledger: bool) {
        for (entry, twin) in rivals.twins(log) {
            let Some((after, head)) = entry.link.clone() else { continue };
            let Some(to) = twin.and_then(Entry::hash) else {
                self.moves.remove(&head.record_hash);
                self.late.insert(head.record_hash, rivals.names.clone());
                continue;
            };
            let names = if is_ledger { rivals.names.clone() } else { Vec::new() };
            if !self.on_record.contains(to) || is_ledger {
                self.moves.remove(to);
            }
            self.moves.insert(head.record_hash, Moved { to: to.into(), after, names });
        }
    }

    /// The moves that no repair in the ledger tells of, so that this one has to.
    pub(super) fn unrecorded(self) -> impl Iterator<Item = (String, Moved)> {
        self.moves.into_iter().filter(move |(old, _)| !self.on_record.contains(old))
    }

    /// Drops the records whose copies are there, and renames within those that follow them.
    pub(super) fn catch_up(&mut self, log: &mut Vec<Entry>, is_ledger: bool) {
        let mut present: HashSet<_> =
            log.iter().filter_map(Entry::hash).map(String::from).collect();
        log.retain(|entry| {
            let Some((previous, head)) = &entry.link else { return true };
            if let Some(moved) = self.moves.get_mut(&head.record_hash) {
                moved.after.clone_from(previous);
            }
            // One that is dropped stands in for no other, so the last copy always stays.
            present.remove(&head.record_hash);
            let has_copy = self.trail(&head.record_hash).any(|moved| present.contains(&moved.to));
            if !has_copy {
                present.insert(head.record_hash.clone());
            }
            !has_copy
        });
        log.iter().filter_map(Entry::hash).for_each(|hash| drop(self.moves.remove(hash)));
        for entry in log.iter_mut() {
            let Some((previous, head)) = entry.link.clone() else { continue };
            let written_after = match is_ledger {
                true => previous.clone(),
                false => Object::of(&entry.payload).string(&[LEDGER_HASH]).unwrap_or_default(),
            };
            let own = self.late.get(&head.record_hash).cloned();
            let is_late = own.is_some()
                || self.moves.contains_key(&previous)
                || self.late.contains_key(&previous);
            let names = match own {
                Some(names) => names,
                None if self.copies.contains(&head.record_hash) => Vec::new(),
                None => self.names_at(&written_after),
            };
            if !names.is_empty() {
                entry.change(|payload| renamed_in_turn(payload, &names));
            }
            if is_late {
                self.late.insert(head.record_hash, if is_ledger { names } else { Vec::new() });
                entry.line = None;
            }
        }
        // Within one second, a copy has to come before what follows it.
        log.sort_by_key(|it| (it.rank, it.hash().is_some_and(|hash| self.late.contains_key(hash))));
    }

    /// The hash that a record has today.
    pub fn now<'a>(&'a self, hash: &'a str) -> &'a str {
        self.trail(hash).last().map_or(hash, |moved| &moved.to)
    }

    /// What was known to whoever wrote after this record: the last one that is still in its place,
    /// and the copies of those since.
    pub fn ancestry<'a>(&'a self, mut hash: &'a str) -> (&'a str, Vec<&'a str>) {
        let mut copies = Vec::new();
        while let Some(moved) = self.moves.get(hash).filter(|_| copies.len() < self.moves.len()) {
            copies.push(self.now(hash));
            hash = &moved.after;
        }
        (hash, copies)
    }

    /// The names that earlier repairs took from whoever wrote after this ledger record.
    pub(super) fn names_at(&self, hash: &str) -> Vec<Name> {
        let moved = self.trail(hash).flat_map(|moved| &moved.names);
        moved.chain(self.late.get(self.now(hash)).into_iter().flatten()).cloned().collect()
    }

    fn trail(&self, hash: &str) -> impl Iterator<Item = &Moved> {
        std::iter::successors(self.moves.get(hash), |moved| self.moves.get(&moved.to))
            .take(self.moves.len())
    }
}
