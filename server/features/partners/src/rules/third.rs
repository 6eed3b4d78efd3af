//! The place of a scattered decision that a new name has not reached.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use tornado_base::{FileId, Name};

use super::evidence::{Given, Setting};
use super::habits::Past;
use super::marks::Holders;

/// Decisions overlap, so two places do not always call for a third. It has to have been in this
/// share of the changes to both, or in the smaller share if nothing else can be meant.
const USUAL: f64 = 0.7;
const PLAUSIBLE: f64 = 0.45;

pub struct Third {
    pub name: Name,
    /// Its place among the decisions.
    pub decision: usize,
    /// The places of the given files of that decision that got the name.
    pub holders: Vec<usize>,
    /// Of their recent changes together, how many had the missing file.
    pub share: f64,
}

/// Each new name that went into several existing files, with their places among the given ones.
pub fn threads(given: &[Given], past: Past, holders: &Holders) -> BTreeMap<Name, Vec<usize>> {
    let mut threads: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (of, it) in given.iter().enumerate() {
        if it.id.is_some_and(|file| past.has_seen(file)) {
            for (name, _) in it.trace.added.iter().flatten().filter(|it| holders.is_new(it.0)) {
                threads.entry(*name).or_default().push(of);
            }
        }
    }
    threads.values_mut().for_each(Vec::dedup);
    threads.retain(|_, files| files.len() >= 2);
    threads
}

impl Setting<'_> {
    pub(super) fn thirds(&self, given: &[Given]) -> FxHashMap<FileId, Third> {
        let mut thirds: FxHashMap<FileId, Third> = FxHashMap::default();
        for (name, receivers) in threads(given, self.past, self.holders) {
            let inside = |files: &[FileId]| -> Vec<usize> {
                let is_inside = |of: &usize| given[*of].id.is_some_and(|id| files.contains(&id));
                receivers.iter().copied().filter(is_inside).collect()
            };
            if self.decisions.iter().any(|files| inside(files).len() == files.len()) {
                continue;
            }
            for (decision, files) in self.decisions.iter().enumerate() {
                let holders = inside(files);
                if holders.len() < 2 {
                    continue;
                }
                let ids: Vec<_> = holders.iter().filter_map(|of| given[*of].id).collect();
                let is_plain = holders == receivers && holders.len() + 1 == files.len();
                for &file in files.iter().filter(|file| !ids.contains(file)) {
                    let record = self.past.record(&ids, file);
                    let share = record.together as f64 / (record.changes + 1) as f64;
                    let is_better = thirds.get(&file).is_none_or(|known| share > known.share);
                    if is_better && share >= if is_plain { PLAUSIBLE } else { USUAL } {
                        let holders = holders.clone();
                        thirds.insert(file, Third { name, decision, holders, share });
                    }
                }
            }
        }
        thirds
    }
}
