//! Source files in the order of their recent work and their length.

use rustc_hash::FxHashMap;
use serde::Serialize;
use tornado_base::{BlobId, FileId, History, RelPath, Unread};

use super::Config;
use super::work::{Work, is_code, recent};

/// Only this many files can be hotspots.
pub const TOP: usize = 10;
/// A hotspot is busy and long, and either keeps needing fixes or is very long and in
/// much of the work.
const BUSY: usize = 10;
const LONG: u32 = 400;
const MANY_FIXES: usize = 4;
const VERY_LONG: u32 = 1000;
const MUCH_OF_THE_WORK: f64 = 0.05;

/// A wider change pairs files by accident.
const WIDEST_PAIRING: usize = 30;
const FEWEST_TOGETHER: usize = 3;
const MOST_PARTNERS: usize = 3;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ranking {
    /// Every code file that a recent change touched, the worst first.
    pub files: Vec<RankedFile>,
    /// How many changes were looked at.
    pub of_last: usize,
    places: FxHashMap<RelPath, usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RankedFile {
    pub path: RelPath,
    /// From 1.
    pub rank: usize,
    /// Whether it is bad enough to act on. The worst file of a healthy project is not.
    pub is_hotspot: bool,
    /// Why it is to stay whole, if it has been accepted.
    pub accepted: Option<String>,
    /// With the current change. None, here and below, if this clone lacks that version.
    pub lines: Option<u32>,
    /// Without the current change.
    pub lines_at_base: Option<u32>,
    /// Before the first of its recent changes.
    pub lines_before: Option<u32>,
    pub changes: usize,
    pub fixes: usize,
    /// It only serves to compare files.
    pub score: f64,
    /// The closest first.
    pub partners: Vec<Partner>,
}

/// A file that was in at least a quarter of another's recent changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Partner {
    pub path: RelPath,
    pub together: usize,
}

impl RankedFile {
    /// The lines that it has gained since its recent changes began.
    pub fn growth(&self) -> Option<i64> {
        Some(i64::from(self.lines?) - i64::from(self.lines_before?))
    }

    fn is_troubled(&self, of_last: usize) -> bool {
        let lines = self.lines.unwrap_or(0);
        let is_in_the_way =
            lines >= VERY_LONG && self.changes as f64 >= MUCH_OF_THE_WORK * of_last as f64;
        self.changes >= BUSY && lines >= LONG && (self.fixes >= MANY_FIXES || is_in_the_way)
    }
}

impl Ranking {
    /// `work` is that of the first `end` changes. `edited` has the lines of each file that the
    /// current change touches.
    pub fn new(
        (history, end): (&History, usize),
        work: &[Work],
        lines_of: impl Fn(BlobId) -> Result<u32, Unread>,
        edited: &FxHashMap<&RelPath, Result<u32, Unread>>,
        config: &Config,
    ) -> Self {
        let lines_now = |work: &Work| {
            let edited = edited.get(&history.file(work.file).path);
            edited.copied().unwrap_or_else(|| lines_of(work.last))
        };
        let mut ranking =
            Self { of_last: recent(&history.changes[..end]).count(), ..Self::default() };
        for (work, score) in by_score(history, work, lines_now) {
            let mut file = RankedFile {
                path: history.file(work.file).path.clone(),
                rank: ranking.files.len() + 1,
                is_hotspot: false,
                accepted: None,
                lines: lines_now(work).ok(),
                lines_at_base: lines_of(work.last).ok(),
                lines_before: work.first.map_or(Ok(0), &lines_of).ok(),
                changes: work.changes.len(),
                fixes: work.fixes,
                score,
                partners: partners(history, work),
            };
            file.is_hotspot = file.rank <= TOP && file.is_troubled(ranking.of_last);
            file.accepted = file.lines.and_then(|lines| config.reason_for(&file.path, lines));
            ranking.places.insert(file.path.clone(), ranking.files.len());
            ranking.files.push(file);
        }
        ranking
    }

    /// How a file stands. None if it is no code, or no recent change touched it.
    pub fn of(&self, path: &RelPath) -> Option<&RankedFile> {
        self.places.get(path).map(|&place| &self.files[place])
    }

    /// The worst first.
    pub fn hotspots(&self) -> impl Iterator<Item = &RankedFile> {
        self.files.iter().take(TOP).filter(|file| file.is_hotspot)
    }

    /// The hotspots that have not been accepted.
    pub fn open(&self) -> impl Iterator<Item = &RankedFile> {
        self.hotspots().filter(|file| file.accepted.is_none())
    }

    /// The files that could be hotspots, if their length were known.
    pub fn unmeasured(&self) -> impl Iterator<Item = &RankedFile> {
        self.files.iter().take(TOP).filter(|file| file.lines.is_none() && file.changes >= BUSY)
    }
}

/// The worst first, without binary and minified files. A clone that lacks some contents usually
/// lacks the largest, so such a file is taken to be as long as the longest.
pub(super) fn by_score<'w, 'h>(
    history: &History,
    work: &'w [Work<'h>],
    lines: impl Fn(&Work) -> Result<u32, Unread>,
) -> Vec<(&'w Work<'h>, f64)> {
    let longest = work.iter().filter_map(|work| lines(work).ok()).max().unwrap_or(1);
    let mut scored = Vec::new();
    for work in work {
        let length = match lines(work) {
            Ok(lines) => lines,
            Err(Unread::Absent) => longest,
            Err(Unread::Opaque) => continue,
        };
        scored.push((work, work.weight * f64::from(length).sqrt()));
    }
    let path = |work: &Work| &history.file(work.file).path;
    scored.sort_by(|a, b| b.1.total_cmp(&a.1).then_with(|| path(a.0).cmp(path(b.0))));
    scored
}

fn partners(history: &History, work: &Work) -> Vec<Partner> {
    let fewest = FEWEST_TOGETHER.max(work.changes.len().div_ceil(4));
    let mut together: FxHashMap<FileId, usize> = FxHashMap::default();
    for change in work.changes.iter().filter(|change| change.width() <= WIDEST_PAIRING) {
        for &file in change.files.iter().filter(|&&file| file != work.file) {
            *together.entry(file).or_default() += 1;
        }
    }
    together.retain(|&file, &mut times| {
        times >= fewest && history.file(file).exists && is_code(history, file)
    });
    let partner = |(file, together)| Partner { path: history.file(file).path.clone(), together };
    let mut partners: Vec<_> = together.into_iter().map(partner).collect();
    partners.sort_by(|a, b| b.together.cmp(&a.together).then_with(|| a.path.cmp(&b.path)));
    partners.truncate(MOST_PARTNERS);
    partners
}
