//! Joins two branches that each repaired a fork. Both hold copies of the same records, and may
//! know one unit by two names. The branch that leads keeps its copies and its names, and the other
//! gives way.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::fork::Use;
use super::moved::{Moves, Name, forget_moves, moves_of};
use super::rechain::Entry;
use super::rename::{Named, key, renamed_in_turn};
use crate::rules::json::Object;
use crate::rules::record::LEDGER_HASH;

#[derive(Default)]
pub(super) struct Rivals {
    /// The ledger records that only the side that gives way has.
    giving_way: HashSet<String>,
    /// What that side's repairs moved.
    pub moves: Moves,
    /// The copies that each side's repairs made.
    leading_copies: HashSet<String>,
    other_copies: HashSet<String>,
    /// Leads from each copy of a record towards one hash that stands for them all.
    same_as: HashMap<String, String>,
    /// The steps from the names of the side that gives way to those of the other.
    pub names: Vec<Name>,
    /// Those of its names that change, for people to read.
    pub renamed: Vec<String>,
}

impl Rivals {
    /// Empty unless the ledger has a repair that another did not know of. Those that give way no
    /// longer say what they moved, since part of it is undone.
    pub fn of(ledger: &mut [Entry]) -> Self {
        let repairs: Vec<_> = ledger
            .iter()
            .filter_map(|entry| Some((entry.at, entry.hash()?, moves_of(entry)?)))
            .collect();
        let previous: HashMap<_, _> =
            ledger.iter().filter_map(|entry| Some((entry.hash()?, entry.previous()?))).collect();
        let up_to = |hash| -> HashSet<&str> {
            std::iter::successors(Some(hash), |hash| previous.get(hash).copied()).collect()
        };
        // Whoever joins them, the same side leads: the one that has seen more repairs.
        let leader = repairs.iter().min_by_key(|(at, hash, _)| {
            let known = up_to(*hash);
            (Reverse(repairs.iter().filter(|it| known.contains(it.1)).count()), *at, *hash)
        });
        let leading = leader.map(|(_, hash, _)| up_to(*hash)).unwrap_or_default();

        let mut rivals = Self::default();
        for (_, hash, moves) in repairs {
            for (old, moved) in &moves {
                rivals.unite(old, &moved.to);
            }
            let copies = moves.values().map(|moved| moved.to.clone());
            if leading.contains(hash) {
                rivals.leading_copies.extend(copies);
            } else {
                rivals.other_copies.extend(copies);
                rivals.moves.extend(moves);
                rivals.giving_way.extend(up_to(hash).difference(&leading).map(|it| it.to_string()));
            }
        }
        for entry in ledger.iter_mut() {
            let Some((previous, head)) = entry.link.clone() else { continue };
            if rivals.giving_way.contains(&previous) {
                rivals.giving_way.insert(head.record_hash);
            }
            if rivals.gives_way(entry) {
                forget_moves(entry);
            }
        }
        rivals.match_names(ledger);
        rivals
    }

    /// Whether a record of any log speaks in the names of the side that gives way.
    pub fn gives_way(&self, entry: &Entry) -> bool {
        let Some(hash) = entry.hash().filter(|_| !self.giving_way.is_empty()) else { return false };
        if self.giving_way.contains(hash) {
            return true;
        }
        let written_after = Object::of(&entry.payload).string(&[LEDGER_HASH]).unwrap_or_default();
        !self.leading_copies.contains(hash)
            && (self.other_copies.contains(hash) || self.giving_way.contains(&written_after))
    }

    /// Each record that gives way, with the other side's copy of it if there is one.
    pub fn twins<'l, 'a>(
        &self,
        log: &'l [Entry<'a>],
    ) -> Vec<(&'l Entry<'a>, Option<&'l Entry<'a>>)> {
        let (giving_way, others): (Vec<_>, Vec<_>) = log.iter().partition(|it| self.gives_way(it));
        let original = |entry: &'l Entry| entry.hash().map(|hash| self.original(hash).to_string());
        let others: HashMap<_, _> = others.into_iter().map(|it| (original(it), it)).collect();
        giving_way.into_iter().map(|it| (it, others.get(&original(it)).copied())).collect()
    }

    /// A name in another tool's record, which does not say whose it is, that the sides differ on.
    pub fn doubtful_name(&self, log: &[Entry]) -> Option<String> {
        let is_copy = |hash| self.leading_copies.contains(hash) || self.other_copies.contains(hash);
        let unplaced = log.iter().filter(|entry| {
            !entry.hash().is_some_and(is_copy)
                && Object::of(&entry.payload).raw(LEDGER_HASH).is_none()
        });
        unplaced.map(Entry::parse).find_map(|payload| {
            let changes = |name: &&Name| renamed_in_turn(&payload, &[(*name).clone()]) != payload;
            self.names.iter().find(changes).map(|(named, name, _)| format!("{named} {name}"))
        })
    }

    fn match_names(&mut self, ledger: &[Entry]) {
        let (mut matched, mut in_use) = (BTreeMap::<(Named, String), _>::new(), HashSet::new());
        for (entry, twin) in self.twins(ledger) {
            let Some(used) = Use::of(&entry.parse()) else { continue };
            in_use.insert(key(used.named, &used.name));
            if let Some(theirs) = twin.and_then(|twin| Use::of(&twin.parse())) {
                matched.entry(key(used.named, &used.name)).or_insert((used.name, theirs.name));
            }
        }
        // A name that another unit is about to take has to be given up.
        let mut taken = Use::all_names(ledger);
        for ((named, _), (_, to)) in matched.clone() {
            let make_room = || (to.clone(), Use::free_name(named, &to, &mut taken));
            matched.entry(key(named, &to)).or_insert_with(make_room);
        }
        matched.retain(|_, (from, to)| from != to);
        // Two units may swap names, so each goes by way of one that nothing has.
        let mut second_steps = Vec::new();
        for (name, (from, to)) in matched {
            let named = name.0;
            if in_use.contains(&name) {
                self.renamed.push(format!("the {} {from} is now {to}", named.noun()));
            }
            let between = format!("{to} (renamed)");
            self.names.push((named, from, between.clone()));
            second_steps.push((named, between, to));
        }
        self.names.extend(second_steps);
    }

    fn unite(&mut self, one: &str, other: &str) {
        let [one, other] = [one, other].map(|hash| self.original(hash).to_string());
        if one != other {
            self.same_as.insert(other, one);
        }
    }

    fn original<'a>(&'a self, mut hash: &'a str) -> &'a str {
        while let Some(next) = self.same_as.get(hash) {
            hash = next;
        }
        hash
    }
}
