//! What a file can have in common with an edit.

use std::hash::BuildHasher;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use tornado_base::{FileId, Name, Vocabulary};

use super::words::{Role, words};

/// A shorter line is the same in two files by chance.
const SHORTEST_LINE: usize = 16;

/// A hash of a name, of its definition, or of a whole line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Mark(#[serde(with = "postcard::fixint::le")] u64);

impl Mark {
    pub fn mention(name: Name) -> Self {
        Self(FxBuildHasher.hash_one((name, 1)))
    }

    pub fn definition(name: Name) -> Self {
        Self(FxBuildHasher.hash_one((name, 2)))
    }

    pub fn line(code: &[u8]) -> Option<Self> {
        (code.len() >= SHORTEST_LINE).then(|| Self(FxBuildHasher.hash_one(code)))
    }

    pub fn each_in(code: &[u8], mut visit: impl FnMut(Self)) {
        Self::line(code).into_iter().for_each(&mut visit);
        for (name, role) in words(code) {
            visit(Self::mention(name));
            if role == Role::Defined {
                visit(Self::definition(name));
            }
        }
    }
}

/// The marks of one version of a file, sorted.
#[derive(Default, Serialize, Deserialize)]
pub struct Marks(Box<[Mark]>);

impl Marks {
    pub fn of(code: &[&[u8]]) -> Self {
        let mut marks = FxHashSet::default();
        for line in code {
            Mark::each_in(line, |mark| _ = marks.insert(mark));
        }
        let mut marks: Box<[Mark]> = marks.into_iter().collect();
        marks.sort_unstable();
        Self(marks)
    }

    pub fn has(&self, mark: Mark) -> bool {
        self.0.binary_search(&mark).is_ok()
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }
}

/// The source files as they were before a change.
pub type Sources = FxHashMap<FileId, Arc<Marks>>;

/// Which of those had each of the change's marks.
#[derive(Default)]
pub struct Holders(FxHashMap<Mark, Vec<FileId>>);

impl Holders {
    /// One pass over all the marks takes milliseconds, so there is no index to keep.
    pub fn find(wanted: impl Iterator<Item = Mark>, sources: &Sources) -> Self {
        let mut holders: FxHashMap<_, _> = wanted.map(|mark| (mark, Vec::new())).collect();
        let held = |(file, marks): (&FileId, &Arc<Marks>)| -> Vec<_> {
            marks.0.iter().filter(|it| holders.contains_key(it)).map(|it| (*it, *file)).collect()
        };
        for (mark, file) in sources.par_iter().flat_map_iter(held).collect::<Vec<_>>() {
            holders.entry(mark).or_default().push(file);
        }
        Self(holders)
    }

    pub fn of(&self, mark: Mark) -> &[FileId] {
        self.0.get(&mark).map_or(&[], Vec::as_slice)
    }

    /// Whether no file had this name, which is one of the change's.
    pub fn is_new(&self, name: Name) -> bool {
        name.letters() >= Vocabulary::SHORTEST && self.of(Mark::mention(name)).is_empty()
    }
}
