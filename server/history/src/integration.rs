//! A branch that work lands on, known by its commits whatever it is called.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use tornado_base::Result;

use crate::log::line::{self, ESTABLISHED, Line};
use crate::log::walk::Ancestors;
use crate::mainlines::Mainlines;
use crate::objects::Reader;
use crate::queue::Queue;
use crate::references::Reference;
use crate::{Head, Id, Repo};

/// The branch whose landings HEAD has beyond `base`, which may be the one that HEAD is on.
pub(crate) fn branch_under(
    repo: &Repo,
    reader: &mut Reader,
    head: &Head,
    base: Id,
    mainlines: &Mainlines,
) -> Result<Option<Reference>> {
    let Some(tip) = head.commit else { return Ok(None) };
    let (tip, mut landed) = (reader.commit(tip)?, Ancestors::of(reader, base)?);
    let ours = Line::since(reader, tip, &mut landed)?;
    let Some(oldest) = ours.commits.last().filter(|_| ours.landings() > 1) else { return Ok(None) };
    let places: FxHashMap<_, _> = ours.commits.iter().map(|it| it.id).zip(0..).collect();

    let mut best = None;
    for branch in candidates(repo, head, mainlines)? {
        let (mut marks, mut next) = (Vec::new(), Some(branch.commit));
        while let Some(id) = next.filter(|id| !places.contains_key(id)) {
            let commit = reader.commit(id)?;
            marks.push(line::landing_mark(&commit).is_some());
            let may_meet_ours = commit.time >= oldest.time && marks.len() < crate::DEFAULT_LIMIT;
            next = commit.parents.first().copied().filter(|_| may_meet_ours);
        }
        let Some(place) = next.map(|id| places[&id]) else { continue };
        let shared = &ours.is_landing[place..];
        let is_own = Some(branch.branch()) == head.branch.as_deref();
        // A short line that holds all of HEAD may be a copy of it, or a queue.
        let would_hide_head = place == 0 || is_own;
        if !line::takes_in_work(shared) || (would_hide_head && line::count(shared) < ESTABLISHED) {
            continue;
        }
        marks.extend(shared);
        // Topics cut from it have its landings too, and then commits of their own.
        let score = line::count(&marks) + usize::from(marks[0]) - usize::from(is_own);
        let rank = (score, Reverse(marks.len()));
        if best.as_ref().is_none_or(|(known, _)| rank > *known) {
            best = Some((rank, branch));
        }
    }
    Ok(best.map(|(_, branch)| branch))
}

/// The published branches or, where there are none, the other local ones.
fn candidates(repo: &Repo, head: &Head, mainlines: &Mainlines) -> Result<Vec<Reference>> {
    let is_own = |it: &Reference| Some(it.branch()) == head.branch.as_deref();
    let is_home = |it: &Reference| {
        mainlines.homes.iter().any(|home| it.name == format!("refs/remotes/{home}/{}", it.branch()))
    };
    let mut branches = repo.references_below("refs/remotes/")?;
    if branches.is_empty() {
        branches = repo.references_below("refs/heads/")?;
        branches.retain(|it| !is_own(it));
    } else {
        branches.retain(|it| is_home(it) != mainlines.has(it.branch()));
    }
    // A queue's branch holds what has yet to land, however much that is.
    branches.retain(|it| Queue::by_name(it.branch()) < Queue::Yes);
    let believed = |it| if is_own(&it) { Some(it) } else { repo.before_pushes(it) };
    Ok(branches.into_iter().filter_map(believed).collect())
}
