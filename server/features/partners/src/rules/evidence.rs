//! What speaks for each file that a change lacks.

use std::sync::Arc;

use bstr::ByteSlice;
use rustc_hash::{FxHashMap, FxHashSet};
use tornado_base::{FileId, Name, RelPath};

use super::habits::Past;
use super::marks::{Holders, Mark, Sources};
use super::trace::{Clue, Link, Trace};
use super::words::Role;

/// A name or a line in more files than this says nothing about any of them.
const RARE: usize = 20;
/// In changes: how soon a like change, and a change to the file itself, count for half.
const LIKENESS_HALF_LIFE: f64 = 500.0;
const RECENCY_HALF_LIFE: f64 = 6.0;
const LIKENESS_DOUBT: f64 = 0.1;

/// All that was known before a change.
#[derive(Clone, Copy)]
pub struct Setting<'s> {
    pub past: Past<'s>,
    /// Both are empty where the change has no edits to read.
    pub sources: &'s Sources,
    pub holders: &'s Holders,
    /// The files of each scattered decision.
    pub decisions: &'s [Vec<FileId>],
}

/// One file of a change.
#[derive(Clone)]
pub struct Given {
    pub path: RelPath,
    /// None if history does not know it.
    pub id: Option<FileId>,
    pub trace: Arc<Trace>,
}

/// A `usize` here is a place among the given files.
#[derive(Default)]
pub struct Evidence {
    /// The largest share of a given file's changes that it was in, and whose that is.
    pub habit: f64,
    pub habit_of: Option<usize>,
    /// The mean of those shares.
    pub mean_habit: f64,
    /// Its share of the changes that were most like this one.
    pub alike: f64,
    /// The share of its own changes that had a given file.
    pub loyalty: f64,
    /// How many of the very latest changes it was in.
    pub recent: f64,
    /// For each [`Link`], the marks that it has, each divided among all the files that have it.
    pub links: [f64; Link::COUNT],
    /// The most telling of those, with its strength.
    pub clue: Option<(f64, usize, Clue)>,
    /// A given file in its folder.
    pub beside: Option<usize>,
    /// A given file has its name, but for the folder or the ending.
    pub has_namesake: bool,
    /// An edited line mentions its name.
    pub is_named: bool,
    /// That line, in this given file, also uses this new name, which nothing defines.
    pub undefined_use: Option<(usize, Name)>,
}

impl Setting<'_> {
    pub(super) fn evidence(&self, given: &[Given]) -> FxHashMap<FileId, Evidence> {
        let ids: Vec<_> = given.iter().filter_map(|it| it.id).collect();
        let mut all = FxHashMap::default();
        self.add_habits(given, &ids, &mut all);
        self.add_links(given, &ids, &mut all);
        let history = &self.past.habits.history;
        let folders: Vec<_> = given.iter().map(|it| folder(&it.path)).collect();
        let beside = |path| folders.iter().position(|other| *other == folder(path));
        for (id, file) in (0..).map(FileId).zip(&history.files) {
            if file.kind.counts() && beside(&file.path).is_some() && self.past.has_seen(id) {
                all.entry(id).or_default();
            }
        }
        all.retain(|file, _| !ids.contains(file) && self.past.existed(*file));

        let stems: Vec<_> = given.iter().filter_map(|it| stem(&it.path)).collect();
        let undefined_uses = self.undefined_uses(given);
        for (&file, evidence) in &mut all {
            let path = &history.file(file).path;
            let freshness = |moment| self.past.freshness(moment, RECENCY_HALF_LIFE);
            evidence.loyalty = self.past.loyalty(file, &ids);
            evidence.recent = self.past.moments(file).map(freshness).sum();
            evidence.beside = beside(path);
            if let Some(stem) = stem(path) {
                evidence.has_namesake = stems.contains(&stem);
                evidence.is_named = given.iter().any(|it| it.trace.touched.contains(&stem));
                evidence.undefined_use = undefined_uses.get(&stem).copied();
            }
        }
        all
    }

    fn add_habits(&self, given: &[Given], ids: &[FileId], all: &mut FxHashMap<FileId, Evidence>) {
        let past = self.past;
        // A new file has no opinion.
        let voters = ids.iter().filter(|file| past.moments(**file).next().is_some()).count();
        for (of, id) in given.iter().enumerate().filter_map(|(of, it)| Some((of, it.id?))) {
            for (file, share) in past.companions(id) {
                let evidence = all.entry(file).or_default();
                evidence.mean_habit += share / voters as f64;
                if share > evidence.habit {
                    (evidence.habit, evidence.habit_of) = (share, Some(of));
                }
            }
        }
        let alike = past.alike(ids).into_iter().map(|(moment, likeness)| {
            (moment, likeness * likeness * past.freshness(moment, LIKENESS_HALF_LIFE))
        });
        for (file, share) in past.shares(alike, LIKENESS_DOUBT) {
            all.entry(file).or_default().alike = share;
        }
    }

    fn add_links(&self, given: &[Given], ids: &[FileId], all: &mut FxHashMap<FileId, Evidence>) {
        let others = |mark| self.holders.of(mark).iter().filter(|file| !ids.contains(file));
        let mut seen = FxHashSet::default();
        for (of, it) in given.iter().enumerate() {
            for &clue in &it.trace.clues {
                // What left one file may only have moved to another.
                let stands = match (clue.link, clue.name.map(Mark::definition)) {
                    (Link::Gone, _) => !has(given, clue.mark),
                    (Link::Undefined, Some(mark)) => !has(given, mark) && others(mark).count() == 0,
                    _ => true,
                };
                let count = others(clue.mark).take(RARE + 1).count();
                if !stands || count > RARE || !seen.insert((clue.link, clue.mark)) {
                    continue;
                }
                let strength = strength(clue, count);
                for file in others(clue.mark) {
                    let evidence = all.entry(*file).or_default();
                    evidence.links[clue.link as usize] += 1.0 / count as f64;
                    if evidence.clue.is_none_or(|(best, ..)| strength > best) {
                        evidence.clue = Some((strength, of, clue));
                    }
                }
            }
        }
    }

    /// By the names on its line, each new name that the change uses and does not define.
    fn undefined_uses(&self, given: &[Given]) -> FxHashMap<Name, (usize, Name)> {
        let is_undefined = |(name, role): &&(Name, Role)| {
            *role == Role::Used
                && self.holders.is_new(*name)
                && !has(given, Mark::definition(*name))
        };
        let mut uses = FxHashMap::default();
        for (of, it) in given.iter().enumerate() {
            for line in &it.trace.added {
                if let Some((used, _)) = line.iter().find(is_undefined) {
                    uses.extend(line.iter().map(|(name, _)| (*name, (of, *used))));
                }
            }
        }
        uses
    }
}

/// Whether any of the files has it after the change.
fn has(given: &[Given], mark: Mark) -> bool {
    given.iter().any(|it| it.trace.marks.has(mark))
}

/// How good a reason it makes, if so many files share it. A short name is likelier a coincidence.
fn strength(clue: Clue, holders: usize) -> f64 {
    let letters = clue.name.map_or(8, Name::letters).min(12);
    let rank = Link::COUNT - clue.link as usize;
    (letters * letters * rank) as f64 / (holders as f64).sqrt()
}

fn folder(path: &RelPath) -> &[u8] {
    &path.as_bytes()[..path.as_bytes().len() - path.name().len()]
}

/// What code would call a file.
fn stem(path: &RelPath) -> Option<Name> {
    let stem = match path.name().split_str(".").next()? {
        b"mod" | b"index" | b"__init__" | b"lib" | b"main" => path.folders().last()?,
        stem => stem,
    };
    Name::all_in(&stem.replace("-", "_")).next().map(|(name, _)| name)
}
