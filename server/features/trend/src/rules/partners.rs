//! Files that usually change with the given ones, and are not among them.

use rustc_hash::FxHashMap;
use serde::Serialize;
use tornado_base::{FileId, FileKind, RelPath};

use crate::rules::stats::last;
use crate::rules::timeline::{Moment, Timeline, touched};

/// A wider change pairs files by accident.
pub const WIDEST_PAIRING: usize = 30;
/// How many of a file's changes are consulted, and how much less each older one weighs.
const CONSULTED: usize = 30;
const DECAY: f64 = 0.92;
/// The weight of an imagined change that had no partner, so that a short record convinces less.
const DOUBT: f64 = 0.7;
const FEWEST_TOGETHER: usize = 3;
/// How much the other given files' opinion counts beside that of the most convinced.
const AGREEMENT: f64 = 0.4;
const LEAST_CONFIDENCE: f64 = 0.615;
/// How many changes a hint quotes as its evidence.
const QUOTED: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Partner {
    pub path: RelPath,
    /// From 0 to 1: the weighted share of earlier changes that included it.
    pub confidence: f64,
    /// The given file whose history names it.
    pub of: RelPath,
    /// It was in `together` of that file's last `changes` changes.
    pub together: usize,
    pub changes: usize,
}

pub(crate) struct Hint {
    pub file: FileId,
    of: FileId,
    confidence: f64,
}

impl Timeline {
    /// What a change of these files would be missing, likeliest first.
    pub fn missing_partners(&self, paths: &[RelPath]) -> Vec<Partner> {
        let (known, new): (Vec<_>, Vec<_>) =
            paths.iter().map(|path| self.history().find(path)).partition(Option::is_some);
        self.partners(known.into_iter().flatten().collect(), new.len())
    }

    /// The same for the changes after this timeline's end, taken as one.
    pub fn missing_from_later_changes(&self) -> Vec<Partner> {
        let later = &self.history().changes[self.changes().len()..];
        self.partners(later.iter().flat_map(|change| touched(self.history(), change)).collect(), 0)
    }

    fn partners(&self, mut given: Vec<FileId>, new_files: usize) -> Vec<Partner> {
        given.retain(|&file| self.can_pair(file));
        given.sort_unstable();
        given.dedup();
        if given.len() + new_files > WIDEST_PAIRING {
            return Vec::new();
        }
        let end = self.changes().len();
        let explain = |hint: Hint| {
            let quoted: Vec<_> = self.pairings_before(hint.of, end).take(QUOTED).collect();
            Partner {
                path: self.history().file(hint.file).path.clone(),
                confidence: hint.confidence,
                of: self.history().file(hint.of).path.clone(),
                together: quoted.iter().filter(|files| files.contains(&hint.file)).count(),
                changes: quoted.len(),
            }
        };
        let mut partners: Vec<_> = self.hints(&given, end).into_iter().map(explain).collect();
        partners.sort_by(|a, b| {
            b.confidence.total_cmp(&a.confidence).then_with(|| a.path.cmp(&b.path))
        });
        partners
    }

    pub(crate) fn hints(&self, given: &[FileId], before: Moment) -> Vec<Hint> {
        let mut strongest: FxHashMap<FileId, (f64, FileId)> = FxHashMap::default();
        let mut sums: FxHashMap<FileId, f64> = FxHashMap::default();
        for &of in given {
            for (file, (share, together)) in self.companions(of, before) {
                *sums.entry(file).or_default() += share;
                if together >= FEWEST_TOGETHER
                    && strongest.get(&file).is_none_or(|known| share > known.0)
                {
                    strongest.insert(file, (share, of));
                }
            }
        }
        // A new file has no opinion.
        let voters = given
            .iter()
            .filter(|&&file| self.touching(file).first().is_some_and(|&first| first < before))
            .count();
        let hints = strongest.into_iter().map(|(file, (share, of))| {
            let agreement = sums[&file] / voters as f64;
            Hint { file, of, confidence: (1.0 - AGREEMENT) * share + AGREEMENT * agreement }
        });
        let existed =
            |file| self.history().file(file).exists || self.touching(file).last() >= Some(&before);
        hints
            .filter(|hint| {
                hint.confidence >= LEAST_CONFIDENCE
                    && !given.contains(&hint.file)
                    && existed(hint.file)
            })
            .collect()
    }

    /// For each other file, the weighted share and the number of this one's changes that it was in.
    fn companions(&self, file: FileId, before: Moment) -> FxHashMap<FileId, (f64, usize)> {
        let mut companions: FxHashMap<FileId, (f64, usize)> = FxHashMap::default();
        let mut total = DOUBT;
        for (age, files) in (0..).zip(self.pairings_before(file, before)) {
            // The more files a change has, the less it says about any two of them.
            let weight = DECAY.powi(age) / (files.len() as f64 / 2.0).max(1.0).sqrt();
            total += weight;
            for other in files {
                let (share, together) = companions.entry(other).or_default();
                (*share, *together) = (*share + weight, *together + 1);
            }
        }
        companions.values_mut().for_each(|(share, _)| *share /= total);
        companions
    }

    /// Newest first.
    fn pairings_before(&self, file: FileId, before: Moment) -> impl Iterator<Item = Vec<FileId>> {
        let moments = self.touching(file);
        let earlier = &moments[..moments.partition_point(|&moment| moment < before)];
        last(earlier, CONSULTED).iter().rev().filter_map(|&moment| self.pairing(moment))
    }

    /// The files of a change, unless it is too wide to learn from.
    pub(crate) fn pairing(&self, moment: Moment) -> Option<Vec<FileId>> {
        let files =
            touched(self.history(), &self.changes()[moment]).filter(|&file| self.can_pair(file));
        Some(files.take(WIDEST_PAIRING + 1).collect::<Vec<_>>())
            .filter(|files| files.len() <= WIDEST_PAIRING)
    }

    fn can_pair(&self, file: FileId) -> bool {
        !matches!(self.history().file(file).kind, FileKind::Lock | FileKind::State)
    }
}
