//! Why each wide change is wide, from its contents. A small change that touches many files has no
//! cause here: that is what the alarm is for.

mod shape;

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use shape::{File, SEVERAL, Shape};
use tornado_base::{BlobId, Edits, FileId, Name};

use crate::rules::timeline::Moment;

/// A mechanical edit keeps returning when it is made this often within so many changes.
const RETURNS: usize = 5;
/// Sweeps that each settle another matter may share their files by chance, so it takes more of them.
const UNRELATED_RETURNS: usize = 10;
const RETURNS_WITHIN: usize = 150;
const A_THIRD: usize = 33;
/// A name that more changes than this bring is the language's, or a library's.
const RARE: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// One name takes the place of another.
    Rename,
    /// The same things are rewritten in many files.
    Sweep,
    /// Only comments, white space or imports move.
    Tidying,
    /// Only version numbers move.
    Release,
    /// Data, catalogues or binary files are refreshed.
    Data,
    /// It undoes an earlier change, which may itself be a revert.
    Revert,
    /// Code is removed, or drawn together.
    Consolidation,
    LargeFeature,
    /// It is no large feature, but has enough lines for the files that it touches.
    MidSized,
}

/// What is known of one change's width.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Account {
    cause: Option<Cause>,
    /// The cause holds until this change shows it to be an edit that keeps returning.
    pub explained_until: Moment,
    /// The last change with no cause that went over the same files.
    pub repeats: Option<Moment>,
    /// Whether it has no cause, and puts one thing into file after file.
    pub is_threaded: bool,
}

impl Account {
    pub const THREADED: Self =
        Self { cause: None, explained_until: 0, repeats: None, is_threaded: true };
}

/// The default has read nothing, and so explains nothing.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Causes {
    accounts: FxHashMap<Moment, Account>,
    /// For a change with no cause, the name that it put into the most files.
    names: FxHashMap<Moment, String>,
    /// The changes of which this clone lacks some contents.
    absent: FxHashSet<Moment>,
    /// The oldest change that was read.
    pub start: Moment,
}

impl Causes {
    /// `spell` says how a name is written in one version of a file.
    pub fn of(edits: &Edits, mut spell: impl FnMut(BlobId, Name) -> Option<String>) -> Self {
        let changes = &edits.history.changes;
        let mut causes =
            Self { start: edits.moments().next().unwrap_or_default(), ..Self::default() };
        let mut shapes = BTreeMap::new();
        for moment in edits.moments().filter(|&moment| changes[moment].width() > 1) {
            match Shape::of(edits, moment) {
                Some(shape) => _ = shapes.insert(moment, shape),
                None => _ = causes.absent.insert(moment),
            }
        }
        let (uses, mut made) = (uses(edits), FxHashMap::<i64, Vec<Moment>>::default());
        let mut holds =
            |file: &File, name| file.versions.new.and_then(|id| spell(id, name)).is_some();
        for (&moment, shape) in &shapes {
            if changes[moment].is_measured() {
                let is_threaded = shape.is_threaded(|name| uses[&name] <= RARE);
                let cause = if undoes(shape, &made) {
                    Some(Cause::Revert)
                } else {
                    let cause = shape.cause(is_threaded);
                    cause.filter(|&cause| cause != Cause::Rename || !swaps(shape, &mut holds))
                };
                let is_threaded = is_threaded && cause.is_none();
                let account = Account { cause, is_threaded, ..Account::default() };
                causes.add(moment, account, &shapes, &mut holds);
            }
            for edit in shape.edits().filter(|edit| edit.fingerprint != 0) {
                made.entry(edit.fingerprint).or_default().push(moment);
            }
        }
        for (&moment, account) in &causes.accounts {
            if account.explained_until < Moment::MAX
                && let Some((blob, name)) = threaded_name(&shapes[&moment], &uses)
                && let Some(spelling) = spell(blob, name)
            {
                causes.names.insert(moment, spelling);
            }
        }
        causes
    }

    /// What explains the change at `moment`, as far as the changes before `end` show.
    pub fn at(&self, moment: Moment, end: Moment) -> Option<Cause> {
        let account = self.account(moment);
        account.cause.filter(|_| end <= account.explained_until)
    }

    pub(crate) fn account(&self, moment: Moment) -> Account {
        self.accounts.get(&moment).copied().unwrap_or_default()
    }

    pub fn name_at(&self, moment: Moment) -> Option<&str> {
        self.names.get(&moment).map(String::as_str)
    }

    pub fn is_absent(&self, moment: Moment) -> bool {
        self.absent.contains(&moment)
    }

    /// The same mechanical edit, made to the same files again and again, is no sweep.
    fn add(
        &mut self,
        moment: Moment,
        mut account: Account,
        shapes: &BTreeMap<Moment, Shape>,
        holds: &mut impl FnMut(&File, Name) -> bool,
    ) {
        let (cause, shape) = (account.cause, &shapes[&moment]);
        let alike = match cause {
            None => self.alike(moment, cause, shapes, A_THIRD),
            Some(Cause::Data | Cause::LargeFeature | Cause::MidSized) => Vec::new(),
            // A large rewrite or removal has to be thought through, wherever it is.
            Some(Cause::Sweep | Cause::Consolidation) if shape.is_sizeable() => Vec::new(),
            Some(_) => self.alike(moment, cause, shapes, 2 * A_THIRD),
        };
        let mut is_unrelated = || {
            matches!(cause, Some(Cause::Rename | Cause::Sweep))
                && settles_another_matter(shape, alike.iter().map(|other| &shapes[other]), holds)
        };
        let times = alike.len() + 1;
        if cause.is_none() {
            account.repeats = alike.last().copied();
        } else if times >= UNRELATED_RETURNS || (times >= RETURNS && !is_unrelated()) {
            (account.explained_until, account.repeats) = (moment, alike.last().copied());
            for other in alike {
                let earlier = self.accounts.entry(other).or_default();
                earlier.explained_until = earlier.explained_until.min(moment);
            }
        } else {
            account.explained_until = Moment::MAX;
        }
        self.accounts.insert(moment, account);
    }

    /// The recent changes of the same cause that share so many `percent` of its files, oldest first.
    fn alike(
        &self,
        moment: Moment,
        cause: Option<Cause>,
        shapes: &BTreeMap<Moment, Shape>,
        percent: usize,
    ) -> Vec<Moment> {
        let files = |shape: &Shape| -> Vec<FileId> {
            let all = shape.files.iter();
            match cause {
                None => shape.sources.clone(),
                Some(Cause::Revert) => all.map(|file| file.id).collect(),
                Some(_) => all.filter(|file| !file.is_manifest()).map(|file| file.id).collect(),
            }
        };
        let own = files(&shapes[&moment]);
        let is_alike = |&(other, shape): &(&Moment, &Shape)| {
            if self.accounts.get(other).is_none_or(|account| account.cause != cause) {
                return false;
            }
            let theirs = files(shape);
            let shared = theirs.iter().filter(|file| own.binary_search(file).is_ok()).count();
            shared >= SEVERAL && 100 * shared >= percent * own.len().max(theirs.len())
        };
        let recent = shapes.range(moment.saturating_sub(RETURNS_WITHIN)..moment);
        recent.filter(is_alike).map(|(other, _)| *other).collect()
    }
}

/// Whether what looks like a rename only picks another constant: the old names stay in its files.
fn swaps(shape: &Shape, holds: &mut impl FnMut(&File, Name) -> bool) -> bool {
    let stays = |name| shape.is_most(shape.files.iter().filter(|file| holds(file, name)).count());
    shape.is_one_line_each() && shape.old_names().into_iter().all(stays)
}

/// Whether a sweep has only its files in common with `earlier` ones. It has more if it takes
/// away a name that they brought, or one that it leaves in their other files.
fn settles_another_matter<'s>(
    shape: &Shape,
    earlier: impl Iterator<Item = &'s Shape<'s>>,
    holds: &mut impl FnMut(&File, Name) -> bool,
) -> bool {
    let names = shape.old_names();
    if names.is_empty() {
        return shape.is_restyled();
    }
    !earlier.flat_map(|other| &other.files).any(|file| {
        let is_left = shape.files.binary_search_by_key(&file.id, |own| own.id).is_err();
        names.iter().any(|&name| {
            file.edit.is_some_and(|edit| edit.came.contains(&name))
                || (is_left && holds(file, name))
        })
    })
}

/// Whether most of its edits are the reverse of one earlier change's. `made` has those that made each edit.
fn undoes(shape: &Shape, made: &FxHashMap<i64, Vec<Moment>>) -> bool {
    let mut undone: FxHashMap<Moment, usize> = FxHashMap::default();
    let mut reversed: FxHashMap<i64, usize> = FxHashMap::default();
    for edit in shape.edits() {
        *reversed.entry(edit.fingerprint.wrapping_neg()).or_default() += 1;
    }
    for (fingerprint, files) in reversed {
        for run in made.get(&fingerprint).into_iter().flat_map(|made| made.chunk_by(Moment::eq)) {
            *undone.entry(run[0]).or_default() += files.min(run.len());
        }
    }
    undone.values().any(|&files| shape.is_most(files))
}

/// How many changes brought each name.
fn uses(edits: &Edits) -> FxHashMap<Name, usize> {
    let mut uses = FxHashMap::default();
    for files in edits.by_moment.values() {
        let names: FxHashSet<_> = files.iter().flatten().flat_map(|edit| &edit.came).collect();
        names.into_iter().for_each(|&name| *uses.entry(name).or_default() += 1);
    }
    uses
}

/// The rare name that came into the most files, and one of those.
fn threaded_name(shape: &Shape, uses: &FxHashMap<Name, usize>) -> Option<(BlobId, Name)> {
    let spread = shape.spread(|edit| &edit.came).into_iter();
    let (name, _) =
        spread.filter(|(name, files)| *files >= SEVERAL && uses[name] <= RARE).max_by_key(
            |&(name, files)| (files, std::cmp::Reverse(uses[&name]), name.letters(), name),
        )?;
    let holds = |file: &&File| file.edit.is_some_and(|edit| edit.came.contains(&name));
    Some((shape.files.iter().find(holds)?.versions.new?, name))
}
