//! The lines that one version of a file has and the other lacks.
//!
//! Lines are compared as two bags, so no alignment has to be right. Skipping the stretches that
//! the versions share only saves time.

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::tree::shared_prefix;

/// Shorter lines, such as a closing brace, are too common to show where two versions meet again.
const SHORTEST_ANCHOR: usize = 12;

#[derive(Clone, Debug)]
pub(super) struct Line {
    /// With its line ending.
    pub place: Range<usize>,
    /// Without it.
    pub hash: u64,
}

impl Line {
    pub fn at(text: &[u8], start: usize) -> Option<Self> {
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr(b'\n', rest);
        let line = &rest[..length.unwrap_or(rest.len())];
        let hash = FxBuildHasher.hash_one(line.strip_suffix(b"\r").unwrap_or(line));
        Some(Self { place: start..start + length.map_or(rest.len(), |length| length + 1), hash })
    }
}

/// Of the old version, then of the new.
#[derive(Default)]
pub(super) struct Differing {
    /// In the file's order.
    pub lines: [Vec<Line>; 2],
    /// Before and after these, the versions are the same.
    pub spans: [Range<usize>; 2],
}

pub(super) fn differing(texts: [&[u8]; 2]) -> Differing {
    let mut found = Differing::default();
    let (mut at, mut is_first) = ([0, 0], true);
    loop {
        let [old, new] = [0, 1].map(|side| &texts[side][at[side]..]);
        let shared = shared_prefix(old, new);
        if shared == old.len() && shared == new.len() {
            break;
        }
        let whole_lines = memchr::memrchr(b'\n', &old[..shared]).map_or(0, |end| end + 1);
        let start = at.map(|at| at + whole_lines);
        at = take_until_they_meet(texts, start, &mut found.lines);
        for side in 0..2 {
            if is_first {
                found.spans[side].start = start[side];
            }
            found.spans[side].end = at[side];
        }
        is_first = false;
    }
    drop_shared(&mut found.lines);
    found
}

/// Takes lines from each side in turn until one has been seen on the other. Returns where they go on.
fn take_until_they_meet(
    texts: [&[u8]; 2],
    mut at: [usize; 2],
    taken: &mut [Vec<Line>; 2],
) -> [usize; 2] {
    // The side that a line was first seen on, and its place among those taken.
    let mut seen: FxHashMap<u64, (usize, usize)> = FxHashMap::default();
    let can_meet = at[0] < texts[0].len() && at[1] < texts[1].len();
    while at[0] < texts[0].len() || at[1] < texts[1].len() {
        for side in 0..2 {
            let Some(line) = Line::at(texts[side], at[side]) else { continue };
            at[side] = line.place.end;
            if can_meet && texts[side][line.place.clone()].trim_ascii().len() >= SHORTEST_ANCHOR {
                let (other, place) = *seen.entry(line.hash).or_insert((side, taken[side].len()));
                if other != side {
                    at[other] = taken[other][place].place.end;
                    taken[other].truncate(place + 1);
                    taken[side].push(line);
                    return at;
                }
            }
            taken[side].push(line);
        }
    }
    at
}

fn drop_shared([old, new]: &mut [Vec<Line>; 2]) {
    if old.is_empty() || new.is_empty() {
        return;
    }
    let mut unmatched: FxHashMap<u64, u32> = FxHashMap::default();
    unmatched.reserve(old.len());
    for line in old.iter() {
        *unmatched.entry(line.hash).or_default() += 1;
    }
    let mut take = |line: &Line| match unmatched.entry(line.hash) {
        Entry::Occupied(mut left) if *left.get() > 0 => {
            *left.get_mut() -= 1;
            true
        }
        _ => false,
    };
    new.retain(|line| !take(line));
    old.retain(take);
}

#[cfg(test)]
mod tests {
    use bstr::ByteSlice;
    use tornado_testkit::mutations;

    use super::*;

    const TEXT: &[u8] = b"fn first_function() {\n    let total = 1;\n}\n\nfn second_function() {\n    let total = 1;\n    report(total);\n}\n";

    #[test]
    fn skipping_gives_what_comparing_every_line_does() {
        fn bag(text: &[u8]) -> Vec<Line> {
            std::iter::successors(Line::at(text, 0), |line| Line::at(text, line.place.end))
                .collect()
        }
        let sorted = |lines: Vec<Line>| {
            let mut hashes: Vec<_> = lines.iter().map(|line| line.hash).collect();
            hashes.sort_unstable();
            hashes
        };
        for other in mutations(TEXT) {
            let mut plainly = [bag(TEXT), bag(&other)];
            drop_shared(&mut plainly);
            let found = differing([TEXT, &other]).lines;
            assert_eq!(found.map(sorted), plainly.map(sorted), "{}", other.as_bstr());
        }
    }
}
