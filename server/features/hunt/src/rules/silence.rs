//! How much a probe still counts: the share of its area's files that are as it saw them.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use tornado_base::{RelPath, file_hash, kind};

use crate::ledger::Probe;
use crate::rules::area::{Scope, hash_on_disk};
use crate::rules::areas::Areas;
use crate::rules::fingerprint::Seen;
use crate::rules::moves::rebased;
use crate::rules::{Area, tree};

/// What the files hold. Ids are git's, in hex.
pub trait Contents {
    fn blob_on_disk(&self, file: &RelPath) -> Option<String>;

    fn text(&self, file: &RelPath) -> Option<String>;

    fn text_at(&self, commit: &str, file: &RelPath) -> Option<String>;

    /// Whether `path` is on disk, but left out of the project's files.
    fn is_ignored(&self, path: &RelPath) -> bool;

    /// Calls `each` with a commit's place in the list, and every file that is not on disk as it
    /// was there. A commit that is gone is passed over.
    fn changed_since(&self, commits: &[&str], each: &mut dyn FnMut(usize, Vec<Difference>));
}

#[derive(Clone, Debug)]
pub struct Difference {
    pub path: RelPath,
    /// None if the file is new.
    pub blob_then: Option<String>,
}

/// A share for each probe, or None where what it saw is unknown. Each commit is asked for once.
pub(crate) fn shares(
    probes: &[(usize, &Probe)],
    Areas { list: areas, moves, .. }: &Areas,
    contents: &dyn Contents,
) -> Vec<Option<f64>> {
    let on_disk: Vec<OnceCell<Seen>> = areas.iter().map(|_| OnceCell::new()).collect();
    let now = |area: usize| on_disk[area].get_or_init(|| areas[area].seen(contents));
    let mut shares = vec![None; probes.len()];
    let mut by_fingerprint = FxHashMap::default();
    let mut by_commit: FxHashMap<&str, Vec<usize>> = FxHashMap::default();

    for (index, &(area, probe)) in probes.iter().enumerate() {
        if let Some(saw) = &probe.saw {
            let former = moves.former(probe);
            let share =
                *by_fingerprint.entry((area, former.clone(), saw)).or_insert_with(
                    || match &former {
                        Some(former) => saw.share_of(&areas[area].seen_as(former, contents)),
                        None => saw.share_of(now(area)),
                    },
                );
            shares[index] = Some(share);
            if share == 1.0 || !saw.is_sampled() || former.is_some() {
                continue;
            }
        }
        if let Some(head) = &probe.head {
            by_commit.entry(head).or_default().push(index);
        }
    }

    let (commits, waiting): (Vec<_>, Vec<_>) = by_commit.into_iter().unzip();
    if commits.is_empty() {
        return shares;
    }
    contents.changed_since(&commits, &mut |commit, mut changed| {
        changed.retain(|difference| !kind::is_state(&difference.path));
        changed.sort_by(|a, b| a.path.cmp(&b.path));
        let mut by_area = FxHashMap::default();
        for &index in &waiting[commit] {
            let (area, probe) = probes[index];
            if let Some(former) = moves.former(probe) {
                shares[index] = Some(share_after_move(&areas[area], &former, &changed, contents));
                continue;
            }
            let since = by_area.entry(area).or_insert_with(|| Since::new(&areas[area], &changed));
            let Some(since) = since else { continue };
            // A probe that saw exactly its commit needs no estimate.
            let saw_commit = probe.saw.as_ref().is_none_or(|saw| {
                saw.has_digest(since.digest_then(now(area), &areas[area], contents))
            });
            if saw_commit {
                shares[index] = Some(since.share);
            }
        }
    });
    shares
}

/// Every file that the area had at `former` is among the `changed`, since that path is gone.
fn share_after_move(
    area: &Area,
    former: &RelPath,
    changed: &[Difference],
    contents: &dyn Contents,
) -> f64 {
    let here = area.path().unwrap_or_default();
    let then = || tree::below(changed, |it| &it.path, former).filter(|it| it.blob_then.is_some());
    let is_same = |file: &&Difference| {
        file.blob_then == contents.blob_on_disk(&rebased(&file.path, former, &here))
    };
    then().filter(is_same).count() as f64 / then().count().max(area.files.len()).max(1) as f64
}

/// What became of one area since one commit.
struct Since<'a> {
    changed: Vec<&'a Difference>,
    share: f64,
    digest_then: OnceCell<u64>,
}

impl<'a> Since<'a> {
    fn new(area: &Area, changed: &'a [Difference]) -> Option<Self> {
        let changed: Vec<_> = match &area.scope {
            Scope::Path(path) => tree::below(changed, |file| &file.path, path).collect(),
            Scope::Globs(_) | Scope::Dispersed => {
                changed.iter().filter(|file| area.contains(&file.path)).collect()
            }
            Scope::Ambiguous(_) => return None,
        };
        let same = area.files.len() - changed.iter().filter(|file| exists(area, file)).count();
        let then = same + changed.iter().filter(|file| file.blob_then.is_some()).count();
        let files = then.max(area.files.len());
        let share = if files == 0 { 1.0 } else { same as f64 / files as f64 };
        Some(Self { changed, share, digest_then: OnceCell::new() })
    }

    fn digest_then(&self, now: &Seen, area: &Area, contents: &dyn Contents) -> u64 {
        let undo = |sum: u64, file: &&Difference| {
            let old = file.blob_then.as_ref().map_or(0, |blob| file_hash(&file.path, blob));
            let new = if exists(area, file) { hash_on_disk(&file.path, contents) } else { 0 };
            sum.wrapping_add(old).wrapping_sub(new)
        };
        *self.digest_then.get_or_init(|| self.changed.iter().fold(now.sum, undo))
    }
}

fn exists(area: &Area, file: &Difference) -> bool {
    area.files.binary_search(&file.path).is_ok()
}
