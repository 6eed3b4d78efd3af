//! Which finds the appraisals show to be repaired.
//!
//! An appraisal says how many finds it addressed, and not which. So finds are closed only when the
//! number leaves no doubt: it covers all that the repair could have been about.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Probe;
use super::worth::{Appraisal, is_same_commit};

/// The places in `probes` of those whose finds have all been addressed.
pub(super) fn probes(probes: &[Probe], appraisals: &[Appraisal]) -> FxHashSet<usize> {
    let mut closed = FxHashSet::default();
    let finds =
        |index: &usize| probes[*index].finds().filter(|it| it.1.state.is_verified()).count();
    let mut waiting: Vec<_> = (0..probes.len()).filter(|index| finds(index) > 0).collect();
    // What an area's earlier appraisals addressed, where that was too few to close anything.
    let mut credits: FxHashMap<&str, usize> = FxHashMap::default();
    for repair in once_each(appraisals).chunk_by(|one, next| one.commits == next.commits) {
        let (mut surplus, mut rounds) = (0_usize, FxHashSet::default());
        for appraisal in repair {
            let is_own = |index: &usize| {
                *probes[*index].area == *appraisal.area && precedes(&probes[*index], appraisal)
            };
            let own: Vec<_> = waiting.iter().copied().filter(is_own).collect();
            let credit = credits.remove(&*appraisal.area).unwrap_or(0);
            let addressed = appraisal.finds.saturating_add(credit);
            let Some(spare) = addressed.checked_sub(own.iter().map(finds).sum()) else {
                credits.insert(&appraisal.area, addressed);
                continue;
            };
            surplus = surplus.saturating_add(spare);
            rounds.extend(own.iter().filter_map(|&index| probes[index].head.clone()));
            closed.extend(own);
            waiting.retain(|index| !closed.contains(index));
        }
        // One repair often serves several areas, and is appraised under one. Its surplus goes to
        // the other finds that were made at the same commit.
        let is_same_round = |index: &usize| {
            let probe = &probes[*index];
            probe.head.as_ref().is_some_and(|head| rounds.contains(head))
                && repair.iter().all(|appraisal| precedes(probe, appraisal))
        };
        let rest: Vec<_> = waiting.iter().copied().filter(is_same_round).collect();
        if rest.iter().map(finds).sum::<usize>() <= surplus {
            closed.extend(rest);
            waiting.retain(|index| !closed.contains(index));
        }
    }
    closed
}

/// A second opinion repairs nothing more, nor anything found since. It may correct the number.
fn once_each(appraisals: &[Appraisal]) -> Vec<Appraisal> {
    let mut repairs: Vec<Appraisal> = Vec::new();
    for appraisal in appraisals {
        match repairs.iter_mut().find(|first| first.is_of_same_repair(appraisal)) {
            Some(first) => first.finds = appraisal.finds,
            None => repairs.push(appraisal.clone()),
        }
    }
    repairs
}

/// A probe of the repair's own commit found what the repair had left.
fn precedes(probe: &Probe, appraisal: &Appraisal) -> bool {
    let is_repair = |head: &str| appraisal.commits.iter().any(|it| is_same_commit(it, head));
    appraisal.time.is_some_and(|time| probe.order <= time)
        && !probe.head.as_deref().is_some_and(is_repair)
}
