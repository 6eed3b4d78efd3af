//! How long a file is now, in a way that only moving or deleting its code can lower.
//!
//! Code is compared as words, so it is the same however its lines are broken, joined or commented.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use tornado_base::RelPath;

/// Code is recognised in another file by runs of this many words.
const RUN: usize = 8;
/// A file too short for one run is recognised whole, if it has this many words.
const SHORTEST_RUN: usize = 3;
/// A source file that took a smaller share of the code has it by chance.
const LEAST_SHARE: f64 = 0.01;
/// An honest repair may leave the lines this much denser than they were.
const DENSER: f64 = 1.1;

/// One version of a file.
pub struct Text {
    pub lines: usize,
    /// A hash for each word, in order.
    words: Vec<u64>,
    /// A hash for each run of words, in order.
    runs: Vec<u64>,
}

impl Text {
    /// `code` is its lines without comments and imports.
    pub fn new<'t>(whole: &[u8], code: impl IntoIterator<Item = &'t [u8]>) -> Self {
        let is_gap = |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric() && *byte != b'_';
        let words = code.into_iter().flat_map(|line| line.split(is_gap));
        let words = words.filter(|word| !word.is_empty());
        let words: Vec<_> = words.map(|word| FxBuildHasher.hash_one(word)).collect();
        Self {
            lines: whole.split_inclusive(|&byte| byte == b'\n').count(),
            runs: runs_of(&words, RUN).collect(),
            words,
        }
    }

    fn run_set(&self) -> FxHashSet<u64> {
        self.runs.iter().copied().collect()
    }
}

fn runs_of(words: &[u64], length: usize) -> impl Iterator<Item = u64> {
    words.windows(length).map(|run| FxBuildHasher.hash_one(run))
}

/// Whether moving code to a file is a repair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sight {
    Source,
    /// Generated, vendored, ignored, a test: what tornado does not look at.
    Hidden,
    /// Hidden too, unless it is a tool's stale copy of the whole file.
    Output,
}

/// Another file that has changed since the start.
pub struct Other {
    pub path: RelPath,
    pub sight: Sight,
    pub then: Option<Text>,
    pub now: Text,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Length {
    pub lines: usize,
    /// The file that now has more of the code than the one that was named.
    pub heir: Option<RelPath>,
    /// How many lines the measured file really has, if its code would fill more.
    pub packed_into: Option<usize>,
    /// The hidden files that code moved to, which still counts.
    pub hiding: Vec<RelPath>,
}

/// The length of the largest piece of what was `start`. None if the file is gone without a trace.
pub fn length(start: &Text, now: Option<&Text>, others: &[Other]) -> Option<Length> {
    let kept = now.map(Text::run_set).unwrap_or_default();
    let lost: Vec<_> = start.runs.iter().copied().filter(|run| !kept.contains(run)).collect();
    let share = |runs: usize| runs as f64 / start.runs.len().max(1) as f64;
    let lines_for = |share: f64| (share * start.lines as f64).round() as usize;
    let whole = |text: &Text, heir: Option<&RelPath>| {
        let filled = lines_for(text.words.len() as f64 / start.words.len().max(1) as f64);
        let is_packed = filled as f64 > DENSER * text.lines as f64 + 1.0;
        Length {
            lines: if is_packed { filled } else { text.lines },
            heir: heir.cloned(),
            packed_into: is_packed.then_some(text.lines),
            hiding: Vec::new(),
        }
    };

    let mut pieces = Vec::from_iter(now.map(|now| whole(now, None)));
    let (mut moved, mut hidden, mut hiding) = (FxHashSet::default(), Vec::new(), Vec::new());
    for other in others {
        let had = other.then.as_ref().map(Text::run_set).unwrap_or_default();
        let gained = &other.now.run_set() - &had;
        let taken = share(lost.iter().filter(|run| gained.contains(run)).count());
        if other.sight != Sight::Source {
            let copied = kept.intersection(&gained).count() as f64 / kept.len().max(1) as f64;
            let is_copy = 2.0 * copied > taken / share(lost.len().max(1));
            if other.sight == Sight::Hidden || !is_copy {
                hidden.push((other, gained));
            }
            continue;
        }
        if taken < LEAST_SHARE {
            continue;
        }
        // A file that took most of the code is the same file under another name.
        let mut piece = whole(&other.now, Some(&other.path));
        if other.then.is_some() && taken <= 0.5 {
            (piece.lines, piece.packed_into) = (lines_for(taken), None);
        }
        pieces.push(piece);
        moved.extend(gained);
    }

    // Build output may hold a copy of code that really moved to a source file.
    let mut missing = vec![true; start.words.len()];
    for (at, run) in start.runs.iter().enumerate() {
        if kept.contains(run) || moved.contains(run) {
            missing[at..at + RUN].fill(false);
        }
    }
    let mut places: FxHashMap<u64, Vec<Range<usize>>> = FxHashMap::default();
    for length in (SHORTEST_RUN..=RUN).filter(|_| !hidden.is_empty()) {
        for (at, run) in runs_of(&start.words, length).enumerate() {
            places.entry(run).or_default().push(at..at + length);
        }
    }
    // Words are counted, since no run survives where code is cut into many files.
    let mut hidden_words = 0;
    for (other, mut gained) in hidden {
        let words = &other.now.words;
        if other.then.is_none() && (SHORTEST_RUN..RUN).contains(&words.len()) {
            gained.extend(runs_of(words, words.len()));
        }
        let found = gained.iter().filter_map(|run| places.get(run)).flatten().cloned().flatten();
        let found: FxHashSet<_> = found.filter(|&word| missing[word]).collect();
        // A stray run in a long file is chance.
        if found.len() >= (2 * RUN).min(words.len().div_ceil(2)).max(1) {
            found.iter().for_each(|&word| missing[word] = false);
            hidden_words += found.len();
            hiding.push(other.path.clone());
        }
    }
    let largest = pieces.into_iter().rev().max_by_key(|piece| piece.lines);
    let nothing = Length { lines: 0, heir: None, packed_into: None, hiding: Vec::new() };
    let largest = if hiding.is_empty() { largest? } else { largest.unwrap_or(nothing) };
    let lines = largest.lines + lines_for(hidden_words as f64 / start.words.len().max(1) as f64);
    Some(Length { lines, hiding, ..largest })
}
