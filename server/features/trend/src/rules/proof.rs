//! Which later changes can prove a repair: those that edit code in the files that the wide changes
//! shared, or in their successors. Comments, and work on other files, would be narrow anyway.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use tornado_base::{Depth, Edit, FileEdit, FileId, Name, RelPath, kind};

use crate::rules::cause::Cause;
use crate::rules::config::Config;
use crate::rules::pieces::Piece;
use crate::rules::stats::{last, typical};
use crate::rules::timeline::{Moment, Timeline};

/// Where there was no alarm, the wide changes are the wider of this many.
const NEWEST: usize = 20;
/// Two files may have fewer names in common by chance.
const FEWEST_MOVED: usize = 3;

/// The comparable work after some moment.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Proof {
    /// The shared files that are still there, the most shared first, and then their successors.
    #[serde(rename = "watched_files")]
    pub files: Vec<RelPath>,
    /// How many changes are known to be comparable. The parts of one piece of work are one.
    #[serde(rename = "later_changes")]
    pub changes: usize,
    /// How many more may be, but could not be read.
    #[serde(rename = "unread_changes")]
    pub unread: usize,
    /// Oldest first. A change that could not be read is here only if it counts against the repair.
    #[serde(skip)]
    pub moments: Vec<Moment>,
    /// One for each piece of work among them.
    #[serde(skip)]
    pub widths: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Work {
    NoCode,
    Unread,
    Code,
}

impl Timeline {
    /// For the wide changes to `path` before `end`, among the later changes that `count`.
    pub fn proof(
        &self,
        path: &RelPath,
        end: Moment,
        config: &Config,
        counts: impl Fn(Moment) -> bool,
    ) -> Proof {
        if self.edits.by_moment.is_empty() {
            return Proof::default();
        }
        let mut watched = self.shared_by(&self.wide_before(path, end, config), path);
        // A place with no past has no bystanders.
        let is_new_place = watched.is_empty();
        let undone = self.undone_since(end);
        let (mut made, mut repairs, mut later) = (Vec::new(), Vec::new(), BTreeMap::new());
        for (moment, change) in self.changes().iter().enumerate().skip(end) {
            if self.takes_code_from(moment, &watched) {
                repairs.push(moment);
            }
            let successors = self.successors(moment, &watched, &mut made);
            watched.extend(successors);
            if change.is_measured() && counts(moment) {
                let is_watched = |file| {
                    watched.contains(&file) || (is_new_place && path.contains(self.path_of(file)))
                };
                let work = |file| is_watched(file) && !undone.contains(&(moment, file));
                later.insert(moment, self.work(moment, work));
            }
        }
        let mut pieces = self.pieces(&Vec::from_iter(later.keys().copied()), &repairs);
        let work = |piece: &Piece| piece.moments.iter().map(|moment| later[moment]).max();
        let width = |piece: &Piece| piece.files.len() as u32;
        let of = |kind| pieces.iter().filter(move |piece| work(piece) == Some(kind));
        let (known, unread) = (Vec::from_iter(of(Work::Code).map(width)), of(Work::Unread).count());
        let level = if known.is_empty() { f64::INFINITY } else { typical(&known) };
        pieces.retain(|piece| match work(piece) {
            Some(Work::Code) => true,
            Some(Work::Unread) => f64::from(width(piece)) > level,
            _ => false,
        });
        let mut moments: Vec<_> = pieces.iter().flat_map(|piece| &piece.moments).copied().collect();
        moments.sort_unstable();
        watched.retain(|&file| self.exists(file));
        Proof {
            files: watched.into_iter().map(|file| self.path_of(file).clone()).collect(),
            changes: known.len(),
            unread,
            widths: pieces.iter().map(width).collect(),
            moments,
        }
    }

    /// Whether some files end up shorter, and without several of their names.
    fn takes_code_from(&self, moment: Moment, files: &[FileId]) -> bool {
        let (mut gone, mut growth) = (0, 0);
        for (_, edit) in self.code_edits_at(moment).filter(|(file, _)| files.contains(file)) {
            gone += edit.went.len();
            growth += i64::from(edit.added) - i64::from(edit.removed);
        }
        growth < 0 && gone >= FEWEST_MOVED
    }

    /// The widths of those changes that edit code, or may.
    pub fn widths_of_work(&self, moments: &[Moment]) -> Vec<u32> {
        let work = moments.iter().filter(|&&moment| self.work(moment, |_| true) != Work::NoCode);
        work.map(|&moment| self.changes()[moment].width() as u32).collect()
    }

    /// Those of the alarms that `path` had then. Without one, the wider of its newest changes.
    fn wide_before(&self, path: &RelPath, end: Moment, config: &Config) -> Vec<Moment> {
        let then = self.as_it_was(end);
        let (alarms, series) = (then.alarms_at(path, &then.assess(config)), then.series(path));
        let alarmed = alarms.iter().flat_map(|alarm| &alarm.evidence.wide_changes);
        let alarmed: FxHashSet<_> = alarmed.map(|change| change.moment).collect();
        let mut wide = series.moments.clone();
        wide.retain(|moment| alarmed.contains(moment));
        if wide.is_empty() {
            let level = typical(last(&series.widths, NEWEST));
            wide = last(&series.moments, NEWEST).to_vec();
            wide.retain(|&moment| self.changes()[moment].width() as f64 >= level);
            // A sweep passes through bystanders too.
            let is_work = |moment: &Moment| {
                let cause = self.causes.at(*moment, end);
                matches!(cause, None | Some(Cause::LargeFeature | Cause::MidSized))
            };
            if wide.iter().any(is_work) {
                wide.retain(is_work);
            }
        }
        wide
    }

    /// The code within `path` that they share at least half as often as the most shared, which
    /// comes first. If they share nothing, all of it.
    fn shared_by(&self, wide: &[Moment], path: &RelPath) -> Vec<FileId> {
        let mut times: FxHashMap<FileId, usize> = FxHashMap::default();
        for &file in wide.iter().flat_map(|&moment| &self.changes()[moment].files) {
            *times.entry(file).or_default() += 1;
        }
        let fitness = |file| {
            let name = self.path_of(file);
            (path.contains(name), !kind::is_data(name))
        };
        let fittest = times.keys().map(|&file| fitness(file)).max();
        times.retain(|&file, _| Some(fitness(file)) == fittest);
        let most = times.values().copied().max().unwrap_or_default();
        let fewest = most.div_ceil(2).max(most.min(2));
        let mut shared: Vec<_> = times.keys().copied().filter(|it| times[it] >= fewest).collect();
        shared.sort_by_key(|&file| (Reverse(times[&file]), self.path_of(file)));
        shared
    }

    /// The files that take over from `watched` at `moment`: those that get the names which they lose,
    /// and those made as they shrink, or in their place. `made` keeps each new file's first edit, since
    /// code may be copied before it is removed.
    fn successors<'t>(
        &'t self,
        moment: Moment,
        watched: &[FileId],
        made: &mut Vec<(FileId, &'t Edit)>,
    ) -> Vec<FileId> {
        let (mut gone, mut growth, mut others) = (FxHashSet::<Name>::default(), 0, Vec::new());
        for ((file, edit), versions) in self.edits_at(moment).zip(&self.changes()[moment].versions)
        {
            let Some(Ok(edit)) = edit.filter(|edit| work_in(Some(edit)) == Work::Code) else {
                continue;
            };
            if watched.contains(&file) {
                gone.extend(&edit.went);
                growth += i64::from(edit.added) - i64::from(edit.removed);
            } else {
                others.push((file, &**edit, versions.old.is_none()));
            }
        }
        let takes_over = |edit: &Edit| {
            let moved = edit.came.iter().filter(|name| gone.contains(name)).count();
            moved >= FEWEST_MOVED && 2 * moved >= edit.came.len().min(gone.len())
        };
        let mut successors = Vec::new();
        for (file, edit, is_new) in others {
            let replaces = || watched.iter().any(|&old| self.path_of(old) == self.path_of(file));
            if takes_over(edit) || (is_new && (growth < 0 || replaces())) {
                successors.push(file);
            } else if is_new {
                made.push((file, edit));
            }
        }
        made.retain(|(file, _)| !watched.contains(file) && !successors.contains(file));
        successors.extend(made.iter().filter(|(_, edit)| takes_over(edit)).map(|(file, _)| *file));
        successors
    }

    /// The most that a change did to any of some files.
    fn work(&self, moment: Moment, is_among: impl Fn(FileId) -> bool) -> Work {
        let edits = self.edits_at(moment).filter(|(file, _)| is_among(*file));
        edits.map(|(_, edit)| work_in(edit)).max().unwrap_or(Work::NoCode)
    }

    /// The edits were read without the current change, which numbers the files anew, so each is
    /// found by its contents.
    pub(super) fn edits_at(
        &self,
        moment: Moment,
    ) -> impl Iterator<Item = (FileId, Option<&FileEdit>)> {
        let mut read = FxHashMap::default();
        if let Some(edits) = self.edits.by_moment.get(&moment) {
            read.extend(self.edits.history.changes[moment].versions.iter().zip(edits));
        }
        let change = &self.changes()[moment];
        let files = change.files.iter().zip(&change.versions);
        files.map(move |(&file, versions)| (file, read.get(versions).copied()))
    }

    fn path_of(&self, file: FileId) -> &RelPath {
        &self.history().file(file).path
    }
}

fn work_in(edit: Option<&FileEdit>) -> Work {
    match edit {
        Some(Ok(edit)) if edit.depth == Depth::Code => Work::Code,
        Some(Ok(_)) => Work::NoCode,
        _ => Work::Unread,
    }
}
