//! Which files have changed together.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Serialize;
use tornado_base::{Change, FileId, FileKind, History};

/// A wider change pairs files by accident.
pub const WIDEST_PAIRING: usize = 30;
/// How many of a file's changes are consulted, and how much less each older one weighs.
const CONSULTED: usize = 30;
const DECAY: f64 = 0.92;
/// The weight of an imagined change that had no partner, so that a short record convinces less.
const DOUBT: f64 = 0.7;
/// How many changes a reason quotes.
const QUOTED: usize = 10;

pub struct Habits {
    pub history: Arc<History>,
    /// The files of each change. It has none here if it is set aside or too wide to learn from.
    pairings: Vec<Vec<FileId>>,
    /// For each file, the moments of its pairings.
    moments: Vec<Vec<usize>>,
    /// For each file, the first and last moments at which any change touched it.
    seen: Vec<Option<(usize, usize)>>,
}

/// The habits as they stood before a moment.
#[derive(Clone, Copy)]
pub struct Past<'h> {
    pub habits: &'h Habits,
    pub end: usize,
}

/// A file was in `together` of some `changes`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Record {
    pub together: usize,
    pub changes: usize,
}

impl Habits {
    /// From the changes before `end`.
    pub fn new(history: Arc<History>, end: usize) -> Self {
        let mut seen = vec![None; history.files.len()];
        let (mut pairings, mut moments) = (Vec::new(), vec![Vec::new(); history.files.len()]);
        for (moment, change) in history.changes[..end].iter().enumerate() {
            for file in change.files.iter().chain(&change.uncounted) {
                seen[file.index()].get_or_insert((moment, moment)).1 = moment;
            }
            let mut files: Vec<_> = paired(&history, change).collect();
            if change.set_aside.is_some() || files.len() > WIDEST_PAIRING {
                files = Vec::new();
            }
            files.iter().for_each(|file| moments[file.index()].push(moment));
            pairings.push(files);
        }
        Self { history, pairings, moments, seen }
    }

    pub fn now(&self) -> Past<'_> {
        Past { habits: self, end: self.pairings.len() }
    }

    pub fn pairing(&self, moment: usize) -> &[FileId] {
        &self.pairings[moment]
    }
}

pub fn can_pair(kind: FileKind) -> bool {
    !matches!(kind, FileKind::Lock | FileKind::State)
}

/// Without the source files that it only renamed.
fn paired(history: &History, change: &Change) -> impl Iterator<Item = FileId> {
    let others = change.uncounted.iter().filter(|&&file| !history.file(file).kind.counts());
    change.files.iter().chain(others).copied().filter(|&file| can_pair(history.file(file).kind))
}

impl<'h> Past<'h> {
    /// A file's recent changes, newest first.
    pub fn moments(self, file: FileId) -> impl Iterator<Item = usize> + 'h {
        let all = &self.habits.moments[file.index()];
        all[..all.partition_point(|&it| it < self.end)].iter().rev().take(CONSULTED).copied()
    }

    pub fn existed(self, file: FileId) -> bool {
        let is_seen_later =
            self.habits.seen[file.index()].is_some_and(|(_, last)| last >= self.end);
        self.habits.history.file(file).exists || is_seen_later
    }

    pub fn has_seen(self, file: FileId) -> bool {
        self.habits.seen[file.index()].is_some_and(|(first, _)| first < self.end)
    }

    /// For each file, its weighted share of this one's changes.
    pub fn companions(self, file: FileId) -> FxHashMap<FileId, f64> {
        // The more files a change has, the less it says about any two of them.
        let weighed = (0..).zip(self.moments(file)).map(|(age, moment)| {
            let width = self.habits.pairing(moment).len() as f64;
            (moment, DECAY.powi(age) / (width / 2.0).max(1.0).sqrt())
        });
        self.shares(weighed, DOUBT)
    }

    /// The recent changes of these files, each with how like a change of them it was, up to 1.
    pub fn alike(self, files: &[FileId]) -> Vec<(usize, f64)> {
        let mut moments: Vec<_> = files.iter().flat_map(|&file| self.moments(file)).collect();
        moments.sort_unstable();
        let likeness = |same: &[usize]| {
            let all = files.len() + self.habits.pairing(same[0]).len() - same.len();
            (same[0], same.len() as f64 / all as f64)
        };
        moments.chunk_by(|one, next| one == next).map(likeness).collect()
    }

    /// The weighted share of a file's changes that had any of `others`.
    pub fn loyalty(self, file: FileId, others: &[FileId]) -> f64 {
        let (mut shared, mut total) = (0.0, 1.0);
        for (age, moment) in (0..).zip(self.moments(file)) {
            total += DECAY.powi(age);
            if self.habits.pairing(moment).iter().any(|it| others.contains(it)) {
                shared += DECAY.powi(age);
            }
        }
        shared / total
    }

    /// For each file, its share of the weight of some changes.
    pub fn shares(
        self,
        weighed: impl Iterator<Item = (usize, f64)>,
        doubt: f64,
    ) -> FxHashMap<FileId, f64> {
        let (mut shares, mut total) = (FxHashMap::<_, f64>::default(), doubt);
        for (moment, weight) in weighed {
            total += weight;
            for &file in self.habits.pairing(moment) {
                *shares.entry(file).or_default() += weight;
            }
        }
        shares.values_mut().for_each(|share| *share /= total);
        shares
    }

    /// How `other` did in the last few changes that had all of `files`.
    pub fn record(self, files: &[FileId], other: FileId) -> Record {
        let Some(first) = files.first() else { return Record::default() };
        let all = &self.habits.moments[first.index()];
        let pairings =
            all.iter().rev().filter(|&&it| it < self.end).map(|&it| self.habits.pairing(it));
        let pairings = pairings.filter(|pairing| files.iter().all(|file| pairing.contains(file)));
        let quoted: Vec<_> = pairings.take(QUOTED).collect();
        let together = quoted.iter().filter(|pairing| pairing.contains(&other)).count();
        Record { together, changes: quoted.len() }
    }

    /// One for a change just made, and a half for one that is `half_life` changes old.
    pub fn freshness(self, moment: usize, half_life: f64) -> f64 {
        (-((self.end - 1 - moment) as f64) / half_life).exp2()
    }
}
