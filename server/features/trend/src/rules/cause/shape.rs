//! What one change's contents say about why it is wide.

use rustc_hash::FxHashMap;
use tornado_base::{Depth, Detail, Edit, Edits, FileId, Name, RelPath, Unread, Versions, kind};

use super::Cause;
use crate::rules::timeline::Moment;

/// A change is no longer small with this many lines in all, and this many for each file.
const SIZEABLE: u32 = 30;
const SIZEABLE_EACH: u32 = 10;
const LARGE: u32 = 100;
/// Rewriting this many lines of each file is a sweep, even if no two files lose the same name.
const REWRITTEN_EACH: u32 = 2;
/// An edit of at most this many lines may only pass something along.
const SLIGHT: u32 = 25;
/// A comment or two is a note on something else, and more is a header or documentation.
const NOTE: u32 = 2;
/// A new value takes at most this many lines of a file.
const VALUE: u32 = 2;
/// Fewer files than this may have a name in common by chance.
pub(super) const SEVERAL: usize = 3;

/// In how many files each name came, or went.
pub(super) type Spread = FxHashMap<Name, usize>;

pub(super) struct File<'e> {
    pub id: FileId,
    pub path: &'e RelPath,
    pub versions: Versions,
    /// None if it is huge, binary or minified.
    pub edit: Option<&'e Edit>,
}

impl File<'_> {
    /// Whether releases return to it as a matter of course.
    pub fn is_manifest(&self) -> bool {
        let declares = self.edit.is_some_and(|edit| edit.detail == Detail::DeclaredVersion);
        kind::is_manifest(self.path) || (declares && kind::is_data(self.path))
    }
}

pub(super) struct Shape<'e> {
    pub files: Vec<File<'e>>,
    /// Those that are not data, sorted.
    pub sources: Vec<FileId>,
}

impl<'e> Shape<'e> {
    /// None unless this clone has all of the change.
    pub fn of(edits: &'e Edits, moment: Moment) -> Option<Self> {
        let mut files = Vec::new();
        for ((id, edit), &versions) in
            edits.of(moment)?.zip(&edits.history.changes[moment].versions)
        {
            let edit = match edit {
                Ok(edit) => Some(&**edit),
                Err(Unread::Opaque) => None,
                Err(Unread::Absent) => return None,
            };
            files.push(File { id, path: &edits.history.file(id).path, versions, edit });
        }
        let sources =
            files.iter().filter(|file| !kind::is_data(file.path)).map(|file| file.id).collect();
        Some(Self { files, sources })
    }

    pub fn edits(&self) -> impl Iterator<Item = &'e Edit> + Clone {
        self.files.iter().filter_map(|file| file.edit)
    }

    /// None for a small change that touches many files.
    pub fn cause(&self, is_threaded: bool) -> Option<Cause> {
        let (added, removed) = self.lines();
        if self.is_most(self.count(|edit| edit.depth == Depth::Versions)) {
            Some(Cause::Release)
        } else if self.is_most(self.count(is_tidying)) {
            Some(Cause::Tidying)
        } else if self.is_most(self.files.len() - self.edits().count()) || self.is_translation() {
            Some(Cause::Data)
        } else if self.is_restyled() {
            Some(Cause::Sweep)
        } else if is_threaded || self.changes_a_value() {
            None
        } else if self.shrinks() {
            Some(Cause::Consolidation)
        } else if self.is_most(self.files.len() - self.sources.len()) {
            self.is_sizeable().then_some(Cause::Data)
        } else if let Some(sweep) = self.sweep() {
            Some(sweep)
        } else if self.is_sizeable() {
            Some(if added + removed >= LARGE { Cause::LargeFeature } else { Cause::MidSized })
        } else {
            None
        }
    }

    pub fn is_sizeable(&self) -> bool {
        let (added, removed) = self.lines();
        added + removed >= SIZEABLE.max(SIZEABLE_EACH * self.files.len() as u32)
    }

    /// Whether most files get other punctuation, or less than that.
    pub fn is_restyled(&self) -> bool {
        self.is_most(self.count(|edit| edit.detail == Detail::Punctuation || is_tidying(edit)))
    }

    /// The names that go from most of its files.
    pub fn old_names(&self) -> Vec<Name> {
        let went = self.spread(|edit| &edit.went).into_iter();
        went.filter(|&(_, files)| self.is_most(files)).map(|(name, _)| name).collect()
    }

    /// Whether most files have one line rewritten, and no more.
    pub fn is_one_line_each(&self) -> bool {
        self.is_most(self.count(|edit| (edit.added, edit.removed) == (1, 1)))
    }

    /// Whether most of the files that were there get a new number or sign, whatever is added beside them.
    fn changes_a_value(&self) -> bool {
        let values = self.count(|edit| {
            (edit.depth, edit.detail) == (Depth::Code, Detail::Plain)
                && edit.added == edit.removed
                && (1..=VALUE).contains(&edit.added)
                && edit.came.is_empty()
                && edit.went.is_empty()
        });
        let existing = self.files.iter().filter(|file| file.versions.old.is_some()).count();
        values >= SEVERAL && 3 * values >= 2 * existing && self.is_half(values)
    }

    /// Among the files that were already there.
    pub fn spread(&self, names: impl Fn(&'e Edit) -> &'e [Name]) -> Spread {
        let mut spread = Spread::default();
        let existing = self.files.iter().filter(|file| file.versions.old.is_some());
        for &name in existing.filter_map(|file| file.edit).flat_map(names) {
            *spread.entry(name).or_default() += 1;
        }
        spread
    }

    /// Whether one thing is put into file after file: the same lines, a few lines with one
    /// name, or one more word in lines that were there, as a new parameter is.
    pub fn is_threaded(&self, is_rare: impl Fn(Name) -> bool) -> bool {
        let is_gain = |edit: &Edit| edit.added > 2 * edit.removed;
        let mut copies: FxHashMap<i64, usize> = FxHashMap::default();
        for edit in self.edits().filter(|edit| is_gain(edit)) {
            *copies.entry(edit.fingerprint).or_default() += 1;
        }
        let passed_along = self.spread(|edit| {
            let is_slight = edit.added + edit.removed <= SLIGHT;
            if is_slight && (is_gain(edit) || edit.went.is_empty()) { &edit.came } else { &[] }
        });
        let widened = self.spread(|edit| {
            let is_in_place = edit.removed > 0 && edit.added <= 2 * edit.removed;
            if is_in_place && edit.went.is_empty() { &edit.came } else { &[] }
        });
        // Beside much other work, a name has to be in most files to be what the change is about.
        let is_slight = self.lines().0 <= SLIGHT * self.files.len() as u32;
        let is_enough = |files: usize| {
            files >= SEVERAL && (self.is_most(files) || (is_slight && self.is_half(files)))
        };
        copies.values().chain(widened.values()).any(|&files| is_enough(files))
            || passed_along.iter().any(|(&name, &files)| is_enough(files) && is_rare(name))
    }

    /// Whether catalogues get their own words, unlike one key or value that each is given.
    fn is_translation(&self) -> bool {
        let catalogues: Vec<_> =
            self.files.iter().filter(|file| kind::is_catalogue(file.path)).collect();
        let mut edits = catalogues.iter().filter_map(|file| file.edit);
        let Some(first) = edits.next() else { return false };
        let growth = |edit: &Edit| i64::from(edit.added) - i64::from(edit.removed);
        // A new key may put a comma on the line before it, and a new value rewrites one line.
        let rewords =
            |edit: &Edit| !edit.went.is_empty() || i64::from(edit.removed) > growth(edit).max(1);
        let differs = |edit: &Edit| {
            growth(edit) != growth(first)
                || ((rewords(edit) || rewords(first))
                    && (&edit.came, &edit.went) != (&first.came, &first.went))
        };
        self.is_most(catalogues.len()) && edits.any(differs)
    }

    /// Whether code is taken out of most files, for good or into a few others.
    fn shrinks(&self) -> bool {
        let (added, removed) = self.lines();
        let shrinking = self.count(|edit| 2 * edit.removed > 3 * edit.added);
        removed > 2 * added + SIZEABLE || (2 * shrinking > self.files.len() && 2 * removed >= added)
    }

    /// A sweep puts one way of writing in the place of another, so names go. When a value changes
    /// or a parameter is added, none does.
    fn sweep(&self) -> Option<Cause> {
        let ((added, removed), went) = (self.lines(), self.spread(|edit| &edit.went));
        let is_rewritten = |edit: &Edit| edit.added <= 2 * edit.removed && !edit.went.is_empty();
        let is_mechanical = |edit: &Edit| is_tidying(edit) || edit.depth == Depth::Versions;
        let is_thorough = removed >= SIZEABLE.max(REWRITTEN_EACH * self.files.len() as u32);
        let swept = self.count(|edit| {
            is_mechanical(edit)
                || (is_rewritten(edit)
                    && (is_thorough
                        || edit.went.iter().any(|name| went.get(name) >= Some(&SEVERAL))))
        });
        if swept < SEVERAL
            || !(self.is_most(swept) || (self.is_half(swept) && 2 * added <= 3 * removed))
        {
            return None;
        }
        let is_everywhere = |spread: &Spread| spread.values().any(|&files| self.is_most(files));
        let is_rename = is_everywhere(&went) && is_everywhere(&self.spread(|edit| &edit.came));
        Some(if is_rename { Cause::Rename } else { Cause::Sweep })
    }

    /// Added, and removed. Each stops at a number that no rule tells from a larger one.
    fn lines(&self) -> (u32, u32) {
        let total = |lines: fn(&Edit) -> u32| {
            self.edits().map(lines).fold(0, u32::saturating_add).min(u32::MAX / 4)
        };
        (total(|edit| edit.added), total(|edit| edit.removed))
    }

    fn count(&self, holds: impl Fn(&Edit) -> bool) -> usize {
        self.edits().filter(|edit| holds(edit)).count()
    }

    /// Two thirds of its files.
    pub fn is_most(&self, files: usize) -> bool {
        3 * files >= 2 * self.files.len()
    }

    fn is_half(&self, files: usize) -> bool {
        2 * files >= self.files.len()
    }
}

fn is_tidying(edit: &Edit) -> bool {
    let is_note =
        edit.depth != Depth::WhiteSpace && edit.removed == 0 && (1..=NOTE).contains(&edit.added);
    edit.is_cosmetic() && !is_note
}
