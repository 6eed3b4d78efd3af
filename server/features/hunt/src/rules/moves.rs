//! Where the files and folders that records name have been moved to.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};
use tornado_base::RelPath;

use crate::ledger::Ledger;
use crate::rules::area::tidy;
use crate::rules::own_files::{base, covers};
use crate::rules::{HuntConfig, Tree, own_files};

/// A folder with more than this many files for each one that was moved in is another folder.
const GROWTH: usize = 4;

/// A file that a change took from its path, and where it went if it was not deleted.
pub type Departure = (RelPath, Option<RelPath>);

#[derive(Clone, Debug, Default)]
pub struct Moves(FxHashMap<RelPath, RelPath>);

impl Moves {
    /// The paths that config and the ledgers name and the project lacks, each with the last commit
    /// at which it was probed.
    pub fn lost<'l>(
        ledger: &'l Ledger,
        config: &HuntConfig,
        tree: &Tree,
    ) -> BTreeMap<RelPath, Option<&'l str>> {
        let (mut areas, mut lost) = (FxHashMap::default(), BTreeMap::new());
        let mut may_be_tails: FxHashSet<&str> = FxHashSet::default();
        for probe in &ledger.probes {
            if !probe.is_ours {
                may_be_tails.insert(&probe.area);
            }
            if probe.saw.as_ref().is_none_or(|saw| saw.has_files()) {
                areas.insert(&*probe.area, probe.head.as_deref());
            }
            let places = probe.finds().filter_map(|(_, find)| find.path.as_ref());
            for place in places.filter(|place| !tree.has(place)) {
                lost.insert(place.clone(), probe.head.as_deref());
            }
        }
        for (name, area) in &config.areas {
            may_be_tails.insert(name);
            if area.paths.is_empty() {
                areas.entry(name).or_default();
            } else {
                areas.remove(name.as_str());
            }
        }
        for (name, head) in areas {
            let path = tidy(name);
            let is_tail = || may_be_tails.contains(name) && !tree.resolve(&path).is_empty();
            if !tree.has(&path) && !is_tail() {
                lost.insert(path, head);
            }
        }
        lost
    }

    /// Follows `path` through `changes`, which are newest first. False if it leads nowhere.
    pub fn trace(&mut self, path: &RelPath, changes: &[Vec<Departure>], tree: &Tree) -> bool {
        // A file that changed too much to be recognised still goes with its folder.
        let with_folder = || {
            let mut gone = path.folders().map(RelPath::new).take_while(|it| !tree.has(it));
            let moved = gone.find_map(|it| Some(rebased(path, &it, &trail(&it, changes, tree)?)));
            moved.filter(|moved| tree.has(moved))
        };
        let Some(now) = trail(path, changes, tree).or_else(with_folder) else { return false };
        self.0.insert(path.clone(), now);
        true
    }

    pub(crate) fn destination(&self, path: &RelPath) -> Option<&RelPath> {
        self.0.get(path)
    }

    /// Where `path` is now.
    pub(crate) fn follow(&self, path: &RelPath) -> RelPath {
        self.destination(path).unwrap_or(path).clone()
    }

    /// The path that a recorded name stands for, if that has since been moved.
    pub(crate) fn former(&self, name: &str) -> Option<&RelPath> {
        if self.0.is_empty() { None } else { self.0.get_key_value(&tidy(name)).map(|it| it.0) }
    }
}

/// Goes with most of the files of the change that emptied `path`, and on from there.
fn trail(path: &RelPath, changes: &[Vec<Departure>], tree: &Tree) -> Option<RelPath> {
    let is_inside = |departure: &&Departure| covers(path, &departure.0);
    let emptied = changes.iter().position(|change| change.iter().any(|it| is_inside(&it)))?;
    let left: Vec<_> = changes[emptied].iter().filter(is_inside).collect();
    let from = base(path);
    let mut arrivals: BTreeMap<RelPath, BTreeSet<&RelPath>> = BTreeMap::new();
    for (old, new) in &left {
        let depth = old.folders().count() - from.folders().count();
        let Some(new) = new else { continue };
        if let Some(to) = [new.as_bytes()].into_iter().chain(new.folders()).nth(depth) {
            arrivals.entry(RelPath::new(to)).or_default().insert(new);
        }
    }
    let (to, arrived) = arrivals.into_iter().max_by_key(|(_, files)| files.len())?;
    let to = if own_files::folder_of(path).is_some() { to.join(path.name()) } else { to };
    if 2 * arrived.len() < left.len() || tree.below(&to).count() > GROWTH * arrived.len() {
        return None;
    }
    if tree.has(&to) { Some(to) } else { trail(&to, &changes[..emptied], tree) }
}

/// Where `path` would be if `from`, which holds it, were at `to`.
pub(crate) fn rebased(path: &RelPath, from: &RelPath, to: &RelPath) -> RelPath {
    match path.as_bytes().strip_prefix(base(from).join("").as_bytes()) {
        Some(rest) => base(to).join(rest),
        None => to.clone(),
    }
}
