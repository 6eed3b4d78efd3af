//! Keeps the sides of a fork apart. Where both gave one name to different units or moves, a single
//! chain would fuse them, so the later takes a new name in all the records of its side.

use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::Timestamp;
use serde_json::{Value, json};

use super::moved::{Earlier, Name};
use super::rechain::Entry;
use super::rename::{Named, key, renamed};
use crate::rules::record::LEDGER_HASH;
use crate::rules::state::Head;

/// A ledger record, by the side that wrote it and its number there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    side: usize,
    seq: u64,
}

struct Side {
    /// The record after which it left another side.
    left: Option<Place>,
    /// What it had written since then, where an earlier repair has put that.
    copies: HashSet<Place>,
    last_seq: u64,
}

struct Renaming {
    since: Place,
    at: Timestamp,
    from: String,
    to: String,
}

#[derive(Default)]
pub(super) struct Fork {
    /// By the hash that each record had.
    places: HashMap<String, Place>,
    sides: Vec<Side>,
    renamings: BTreeMap<(Named, String), Vec<Renaming>>,
}

impl Fork {
    /// Finds the clashes in a ledger, and renames within it.
    pub fn separate(ledger: &mut [Entry], earlier: &Earlier) -> Self {
        let mut fork = Self::default();
        let mut taken = Use::all_names(ledger);
        let mut last_uses = HashMap::<_, (Place, Value)>::new();
        for entry in ledger {
            let Some((previous, head)) = &entry.link else { continue };
            let (place, original) = (fork.place(previous, head, earlier), entry.parse());
            let payload = renamed(&original, &|named, name| fork.name_from(place, named, name));
            if let Some((was, mut used)) = Use::of(&original).zip(Use::of(&payload)) {
                let is_clash = last_uses.get(&used.slot()).is_some_and(|(rival, meaning)| {
                    *meaning != used.meaning && !fork.leads_to(*rival, place)
                });
                if is_clash {
                    used.name = Use::free_name(was.named, &was.name, &mut taken);
                    let renamings = fork.renamings.entry(key(was.named, &was.name)).or_default();
                    let (from, to) = (was.name, used.name.clone());
                    renamings.push(Renaming { since: place, at: entry.at, from, to });
                }
                last_uses.insert(used.slot(), (place, used.meaning));
            }
            entry.rename(&|named, name| fork.name_from(place, named, name));
        }
        fork
    }

    /// Renames within another log. It fails with the name that a record of unknown side may mean
    /// either way.
    pub fn follow(&self, log: &mut [Entry], earlier: &Earlier) -> Result<(), String> {
        for entry in log {
            let original = entry.parse();
            let written_after = original[LEDGER_HASH].as_str().map(|hash| earlier.now(hash));
            if let Some(&place) = written_after.and_then(|hash| self.places.get(hash)) {
                entry.rename(&|named, name| self.name_from(place, named, name));
                continue;
            }
            let doubtful = std::cell::Cell::new(None);
            renamed(&original, &|named, name| {
                if self.renamings_of(named, name).iter().any(|it| it.at <= entry.at) {
                    doubtful.set(Some(format!("{} {name}", named.noun())));
                }
                None
            });
            doubtful.take().map_or(Ok(()), Err)?;
        }
        Ok(())
    }

    pub fn renamed(&self) -> Vec<String> {
        let all = self.renamings.iter().flat_map(|((named, _), renamings)| {
            renamings
                .iter()
                .map(move |it| format!("the {} {} is now {}", named.noun(), it.from, it.to))
        });
        all.collect()
    }

    /// The first record after another carries its side on, and any second one starts a new side.
    fn place(&mut self, previous: &str, head: &Head, earlier: &Earlier) -> Place {
        let (previous, copies) = earlier.ancestry(previous);
        let copies: HashSet<_> =
            copies.iter().filter_map(|it| self.places.get(*it)).copied().collect();
        let before = self.places.get(previous).copied();
        let side = match before {
            Some(before) if copies.is_empty() && self.sides[before.side].last_seq == before.seq => {
                before.side
            }
            // What follows a lost record is taken to go on from the one that was read before it.
            None if copies.is_empty() && !self.sides.is_empty() => self.sides.len() - 1,
            left => {
                self.sides.push(Side { left, copies, last_seq: 0 });
                self.sides.len() - 1
            }
        };
        self.sides[side].last_seq = head.seq;
        let place = Place { side, seq: head.seq };
        self.places.insert(head.record_hash.clone(), place);
        place
    }

    /// Whether whoever wrote the record at `later` had the one at `earlier`.
    fn leads_to(&self, earlier: Place, later: Place) -> bool {
        std::iter::successors(Some(later), |place| self.sides[place.side].left).any(|place| {
            (place.side == earlier.side && place.seq >= earlier.seq)
                || self.sides[place.side].copies.contains(&earlier)
        })
    }

    fn renamings_of(&self, named: Named, name: &str) -> &[Renaming] {
        self.renamings.get(&key(named, name)).map_or(&[], Vec::as_slice)
    }

    /// The new name of what a side, by `place`, knew as `name`.
    fn name_from(&self, place: Place, named: Named, name: &str) -> Option<String> {
        let mut renamings = self.renamings_of(named, name).iter();
        Some(renamings.rfind(|it| self.leads_to(it.since, place))?.to.clone())
    }

    /// All the names that the side of a ledger record had lost by then.
    pub fn names_at(&self, hash: &str) -> Vec<Name> {
        let Some(&place) = self.places.get(hash) else { return Vec::new() };
        let name = |(named, from): &(Named, String)| {
            Some((*named, from.clone(), self.name_from(place, *named, from)?))
        };
        self.renamings.keys().filter_map(name).collect()
    }
}

/// A record that says what a name stands for.
pub(super) struct Use {
    pub named: Named,
    pub name: String,
    is_commit: bool,
    meaning: Value,
}

impl Use {
    pub fn all_names(ledger: &[Entry]) -> HashSet<(Named, String)> {
        let uses = ledger.iter().filter_map(|entry| Self::of(&entry.parse()));
        uses.map(|used| key(used.named, &used.name)).collect()
    }

    /// Takes the first of `NAME-2`, `NAME-3` and so on that is free.
    pub fn free_name(named: Named, name: &str, taken: &mut HashSet<(Named, String)>) -> String {
        let mut names = (2..).map(|number| format!("{name}-{number}"));
        names.find(|it| taken.insert(key(named, it))).unwrap_or_default()
    }

    pub fn of(payload: &Value) -> Option<Self> {
        let (kind, unit) = (payload["type"].as_str()?, &payload["unit"]);
        let has_title = unit.get("decision_target").or(unit.get("statement")).is_some();
        let (named, field, meaning) = match kind {
            "node_event" if has_title => (Named::Unit, "node_id", unit.clone()),
            "move_admission" => {
                (Named::Move, "idempotency_key", json!([payload["request"], payload["verdict"]]))
            }
            "move_commit" => (Named::Move, "idempotency_key", payload["result"].clone()),
            _ => return None,
        };
        let name = payload[field].as_str()?.into();
        Some(Self { named, name, is_commit: kind == "move_commit", meaning })
    }

    /// Uses of one slot have to agree.
    fn slot(&self) -> ((Named, String), bool) {
        (key(self.named, &self.name), self.is_commit)
    }
}
