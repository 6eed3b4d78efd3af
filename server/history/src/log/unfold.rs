//! Putting the changes that a merge stands for in its place.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use tornado_base::{MergeStyle, Result, SetAside};

use super::side::{Prior, Side};
use super::steps::{Known, read_step};
use super::{Step, line, pipeline};
use crate::Id;
use crate::objects::Objects;

/// How many merges on each side of one show the mainline's habit.
const AROUND: usize = 10;

/// By the merge's id.
pub(super) type Sides = FxHashMap<Id, Side>;

/// What the merges of `mainline` brought in, taken from `earlier` where it has them.
pub(super) fn sides(
    objects: &Objects,
    mainline: &[Arc<Step>],
    earlier: Option<&Sides>,
) -> Result<Sides> {
    let ids = ids_of(mainline);
    let (sides, ()) = pipeline::run(
        objects,
        |_, emit| {
            for (place, step) in mainline.iter().enumerate() {
                if let Some((id, prior)) = step.id.zip(Prior::of(step, &mainline[place + 1..])) {
                    emit((id, step, prior));
                }
            }
            Ok(())
        },
        |reader, (id, step, prior)| match earlier.and_then(|earlier| earlier.get(&id)) {
            Some(side) => Ok((id, side.clone())),
            None => Ok((id, Side::of(reader, step, prior, &ids)?)),
        },
    )?;
    Ok(sides.into_iter().collect())
}

fn ids_of(mainline: &[Arc<Step>]) -> FxHashSet<Id> {
    mainline.iter().flat_map(|step| [step.id, step.parent]).flatten().collect()
}

/// Anyone may send a sequel from the same branch. It is a release where that is the mainline's habit.
pub(super) fn with_releases(
    objects: &Objects,
    mainline: &[Arc<Step>],
    sides: &Sides,
) -> Result<Sides> {
    let (ids, mut sides) = (ids_of(mainline), sides.clone());
    let merges = mainline.iter().filter(|step| step.style == MergeStyle::Merge);
    let merges: Vec<_> = merges.filter_map(|step| Some((step.id?, step))).collect();
    let may_be_release = |id| matches!(sides.get(id), Some(Side::Changes(_) | Side::Resumed(_)));
    let marks: Vec<_> = merges.iter().map(|(id, _)| may_be_release(id)).collect();
    let mut reader = objects.reader();
    for (place, (id, _)) in merges.iter().enumerate() {
        let Some(Side::Resumed(changes)) = sides.get(id) else { continue };
        let around = &marks[place.saturating_sub(AROUND)..marks.len().min(place + AROUND + 1)];
        if line::count(around) < around.len().div_ceil(3).max(2) {
            continue;
        }
        sides.insert(*id, Side::Changes(changes.clone()));
        // Only the second release of a branch shows that the first was one.
        if let Some(&(older, step)) = merges.get(place + 1).filter(|_| !marks[place + 1]) {
            sides.insert(older, Side::of(&mut reader, step, Prior::LongLived, &ids)?);
        }
    }
    Ok(sides)
}

pub(super) struct Unfolded {
    pub newest_first: Vec<Arc<Step>>,
    /// Those that were behind a merge, as their own commits show them.
    pub parts: Vec<Arc<Step>>,
    pub has_more: bool,
}

/// The newest `limit` changes.
pub(super) fn changes(
    objects: &Objects,
    mainline: &[Arc<Step>],
    sides: &Sides,
    limit: usize,
    known: &Known,
) -> Result<Unfolded> {
    let (mut places, mut unread, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
    for step in mainline {
        match step.id.and_then(|id| sides.get(&id)) {
            None | Some(Side::Topic | Side::Resumed(_)) => places.push(Some(step.clone())),
            Some(Side::Import) => places.push(Some(set_aside(step, Some(SetAside::Import)))),
            Some(Side::Changes(newest_first)) => {
                for &change in newest_first.iter().filter(|(id, _)| seen.insert(*id)) {
                    if places.len() < limit {
                        unread.push((change, step.edits.touches.len()));
                    }
                    places.push(None);
                }
            }
        }
    }
    let (parts, ()) = pipeline::run(
        objects,
        |_, emit| {
            unread.iter().for_each(|&((id, _), _)| emit(id));
            Ok(())
        },
        |reader, id| match known.get(&id) {
            Some(&step) => Ok(step.clone()),
            None => read_step(reader, id).map(Arc::new),
        },
    )?;
    let mut judged = parts.iter().zip(unread).map(|(step, ((_, reason), whole))| {
        // A part that is wider than the whole is a copy of work that had landed already.
        let copy = (step.edits.touches.len() > whole).then_some(SetAside::SyncMerge);
        set_aside(step, reason.or(step.looks_like).or(copy))
    });
    let has_more = places.len() > limit;
    let places = places.into_iter().take(limit);
    let newest_first = places.filter_map(|step| step.or_else(|| judged.next())).collect();
    Ok(Unfolded { newest_first, parts, has_more })
}

fn set_aside(step: &Arc<Step>, looks_like: Option<SetAside>) -> Arc<Step> {
    if step.looks_like == looks_like {
        return step.clone();
    }
    Arc::new(Step { looks_like, ..Step::clone(step) })
}
