//! Turning the differences of one change into edits, with renames paired.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};
use tornado_base::{BlobId, FileKind, RelPath, Versions};

use crate::Id;
use crate::objects::Bytes;
use crate::tree::Difference;

/// With more added and deleted source files than this, only identical ones are paired.
const CANDIDATE_LIMIT: usize = 400;
const SWAP_LIMIT: usize = 64;
pub(crate) const CONTENT_LIMIT: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Edit {
    Added,
    Modified,
    Deleted,
    Renamed { from: RelPath, edited: bool },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Touch {
    pub path: RelPath,
    pub edit: Edit,
    /// Its content before, under whichever name it had.
    pub old: Option<Id>,
    /// The null id stands for what is on disk.
    pub new: Option<Id>,
}

impl Touch {
    pub fn is_only_renamed(&self) -> bool {
        matches!(self.edit, Edit::Renamed { edited: false, .. })
    }

    /// Whether it adds to a change's width, in a file of this kind.
    pub fn counts(&self, kind: FileKind) -> bool {
        kind.counts() && !self.is_only_renamed()
    }

    pub fn versions(&self) -> Versions {
        let blob = |id: Id| BlobId::new(id.as_bytes());
        Versions { old: self.old.map(blob), new: self.new.map(blob) }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Edits {
    pub touches: Vec<Touch>,
    /// Whether there were too many candidates to compare.
    pub pairing_skipped: bool,
}

/// `content` gives a file's bytes by path and id, where they can be had.
pub(crate) fn pair(
    differences: Vec<Difference>,
    content: impl FnMut(&RelPath, Id) -> Option<Bytes>,
) -> Edits {
    // For each difference, the one whose old file it continues.
    let mut sources = vec![None; differences.len()];
    let places = |wanted: fn(&Difference) -> bool| -> Vec<usize> {
        (0..differences.len()).filter(|&place| wanted(&differences[place])).collect()
    };
    let mut deleted = places(|difference| difference.new.is_none());
    let mut pairing_skipped = false;
    if !deleted.is_empty() {
        let mut added = places(|difference| difference.old.is_none());
        pair_identical(&differences, &mut deleted, &mut added, &mut sources);
        // Reading content is the dear part, and only files that count are worth it.
        for side in [&mut deleted, &mut added] {
            side.retain(|&place| FileKind::of(&differences[place].path).counts());
        }
        if !deleted.is_empty() && !added.is_empty() {
            pairing_skipped = deleted.len() + added.len() > CANDIDATE_LIMIT;
            if !pairing_skipped {
                pair_similar(&differences, &deleted, &added, &mut sources, content);
            }
        }
    }
    pair_swapped(&differences, &mut sources);

    let mut is_source = vec![false; differences.len()];
    sources.iter().flatten().for_each(|&source| is_source[source] = true);
    let touch = |(place, difference): (usize, &Difference)| {
        let edit = match (
            sources[place].map(|source| &differences[source]),
            difference.old,
            difference.new,
        ) {
            (Some(source), _, new) => {
                Edit::Renamed { from: source.path.clone(), edited: source.old != new }
            }
            (None, _, None) if is_source[place] => return None,
            (None, _, None) => Edit::Deleted,
            (None, None, _) => Edit::Added,
            (None, ..) => Edit::Modified,
        };
        let old = differences[sources[place].unwrap_or(place)].old;
        Some(Touch { path: difference.path.clone(), edit, old, new: difference.new })
    };
    Edits { touches: differences.iter().enumerate().filter_map(touch).collect(), pairing_skipped }
}

/// Pairs files of the same content, those that also kept their name first, and takes them off the lists.
fn pair_identical(
    differences: &[Difference],
    deleted: &mut Vec<usize>,
    added: &mut Vec<usize>,
    sources: &mut [Option<usize>],
) {
    for same_name in [true, false] {
        let name = |place: usize| if same_name { differences[place].path.name() } else { b"" };
        let mut waiting: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for &place in deleted.iter().rev() {
            waiting.entry((differences[place].old, name(place))).or_default().push(place);
        }
        added.retain(|&place| {
            let new = differences[place].new;
            // All empty files are identical, which says nothing.
            if same_name || new.is_some_and(|id| !id.is_empty_blob()) {
                sources[place] = waiting.get_mut(&(new, name(place))).and_then(Vec::pop);
            }
            sources[place].is_none()
        });
        *deleted = waiting.into_values().flatten().collect();
        deleted.sort_unstable();
    }
}

/// Pairs files that share half their content or more, the most alike first.
fn pair_similar(
    differences: &[Difference],
    deleted: &[usize],
    added: &[usize],
    sources: &mut [Option<usize>],
    mut content: impl FnMut(&RelPath, Id) -> Option<Bytes>,
) {
    let mut outline = |&place: &usize| {
        let Difference { path, old, new } = &differences[place];
        Some((place, Outline::of(&content(path, old.or(*new)?)?)))
    };
    let deleted: Vec<_> = deleted.iter().filter_map(&mut outline).collect();
    let added = added.iter().take_while(|_| !deleted.is_empty()).filter_map(outline);
    let mut pairs = Vec::new();
    for (target, new) in added {
        for (source, old) in &deleted {
            let same_name = differences[*source].path.name() == differences[target].path.name();
            pairs.extend(
                old.percent_shared(&new).map(|percent| (percent, same_name, *source, target)),
            );
        }
    }
    pairs.sort_by_key(|&(percent, same_name, ..)| std::cmp::Reverse((same_name, percent)));
    let mut taken = Vec::new();
    for (_, _, source, target) in pairs {
        if sources[target].is_none() && !taken.contains(&source) {
            sources[target] = Some(source);
            taken.push(source);
        }
    }
}

/// Two files that exchanged names look like two modified files.
fn pair_swapped(differences: &[Difference], sources: &mut [Option<usize>]) {
    if differences.len() > SWAP_LIMIT {
        return;
    }
    for (place, one) in differences.iter().enumerate() {
        if one.old.is_some() && one.new.is_some() && one.old != one.new {
            let other =
                differences.iter().position(|other| other.old == one.new && other.new == one.old);
            sources[place] = other;
        }
    }
}

/// A file's lines as sorted hashes with their lengths.
struct Outline {
    lines: Vec<(u32, u32)>,
    size: usize,
}

impl Outline {
    fn of(content: &[u8]) -> Self {
        let lines =
            bstr::ByteSlice::lines(content).map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
        let mut lines: Vec<_> =
            lines.map(|line| (FxBuildHasher.hash_one(line) as u32, line.len() as u32)).collect();
        lines.sort_unstable();
        Self { size: lines.iter().map(|&(_, length)| length as usize).sum(), lines }
    }

    /// None below 50, git's own threshold.
    fn percent_shared(&self, other: &Self) -> Option<usize> {
        let larger = self.size.max(other.size);
        if larger == 0 || self.size.min(other.size) * 2 < larger {
            return None;
        }
        let (mut shared, mut others) = (0, other.lines.iter().peekable());
        for line in &self.lines {
            while others.next_if(|other| *other < line).is_some() {}
            shared += others.next_if_eq(&line).map_or(0, |&(_, length)| length as usize);
        }
        Some(100 * shared / larger).filter(|&percent| percent >= 50)
    }
}
