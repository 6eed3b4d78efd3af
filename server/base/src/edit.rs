//! What changes did inside their files.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{FileId, History, Name};

/// The weightiest thing that differs between two versions of a file, from the lightest up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Depth {
    #[default]
    WhiteSpace,
    Comments,
    Imports,
    /// Version numbers, dates and checksums, each in the place of another.
    Versions,
    Code,
}

/// What more is known of an edit than its depth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Detail {
    #[default]
    Plain,
    /// Its code differs only in marks that linters ask for, such as quotes and semicolons.
    Punctuation,
    /// Among its version numbers is one that the file calls a version, unlike a date or a tag.
    DeclaredVersion,
}

/// What one change did to one file. A line that only moved within it is neither added nor removed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    pub added: u32,
    pub removed: u32,
    /// How many lines the file has afterwards.
    pub lines: u32,
    pub depth: Depth,
    pub detail: Detail,
    /// The names that its code holds more often than before, sorted. Comments and imports hold none.
    pub came: Box<[Name]>,
    /// Those that it holds less often.
    pub went: Box<[Name]>,
    /// Equal for edits that add and remove the same lines, and negated for one that undoes them.
    pub fingerprint: i64,
}

impl Edit {
    /// Whether only comments, white space or imports moved.
    pub fn is_cosmetic(&self) -> bool {
        self.depth <= Depth::Imports
    }
}

/// Why a file's edit is not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unread {
    /// This clone lacks one of its versions, as a blobless clone does.
    Absent,
    /// It is huge, binary or minified.
    Opaque,
}

pub type FileEdit = Result<Arc<Edit>, Unread>;

/// The edits of some of a history's changes. A moment is an index into [`History::changes`].
#[derive(Clone, Debug, Default)]
pub struct Edits {
    pub history: Arc<History>,
    /// For each change that was read, one for each of its `files`.
    pub by_moment: FxHashMap<usize, Vec<FileEdit>>,
}

impl Edits {
    /// Each counted file of a change with its edit. None if that change was not read.
    pub fn of(&self, moment: usize) -> Option<impl Iterator<Item = (FileId, &FileEdit)> + Clone> {
        let edits = self.by_moment.get(&moment)?;
        Some(self.history.changes[moment].files.iter().copied().zip(edits))
    }

    /// The changes that were read, oldest first.
    pub fn moments(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.history.changes.len()).filter(|moment| self.by_moment.contains_key(moment))
    }

    /// How many of them have a file whose contents this clone lacks.
    pub fn with_absent_contents(&self) -> usize {
        self.by_moment.values().filter(|edits| edits.contains(&Err(Unread::Absent))).count()
    }
}

/// When each name first came into the source.
#[derive(Debug, Default)]
pub struct Vocabulary {
    /// How many files held each name after the oldest change that was read.
    pub at_start: Arc<FxHashMap<Name, u32>>,
    /// The moment that brought each of the others.
    pub arrivals: FxHashMap<Name, u32>,
    /// How many files' contents this clone lacks. With any, an old name may look new.
    pub absent: usize,
}

impl Vocabulary {
    /// The fewest letters of a name that can be new. Shorter ones come by chance.
    pub const SHORTEST: usize = 6;

    /// Whether no source held `name` before the change at `moment`, which may be one yet to land.
    pub fn is_new(&self, name: Name, moment: usize) -> bool {
        name.letters() >= Self::SHORTEST
            && !self.at_start.contains_key(&name)
            && self.arrivals.get(&name).is_none_or(|arrival| *arrival >= moment as u32)
    }
}
