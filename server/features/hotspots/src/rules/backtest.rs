//! How well the ranking would have foretold the fixes of this history.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use serde::Serialize;
use tornado_base::{BlobId, Change, FileId, History, Unread};

use super::ranking::{TOP, by_score};
use super::work::{is_code, is_fix, last_versions, work};

const HORIZON: usize = 300;
const LEAST_PAST: usize = 100;
const MOST_WINDOWS: usize = 8;

/// At every `horizon`th change, the files are ranked from the past alone. Each code file that a
/// fix touches in the next `horizon` changes is one landing.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Backtest {
    pub top: usize,
    pub horizon: usize,
    /// How many changes one window needs.
    pub needs: usize,
    pub windows: usize,
    pub landings: usize,
    /// The share of landings in the top files by our ranking. None without any landing.
    pub ranking: Option<f64>,
    /// The same for the files that had changed most often.
    pub churn: Option<f64>,
}

/// How many changes lie before each window.
pub fn cuts(history: &History) -> Vec<usize> {
    let measured: Vec<_> =
        (0..history.changes.len()).filter(|&at| history.changes[at].is_measured()).collect();
    let windows = (measured.len().saturating_sub(LEAST_PAST) / HORIZON).min(MOST_WINDOWS);
    (1..=windows).map(|window| measured[measured.len() - window * HORIZON]).collect()
}

pub fn backtest(history: &History, lines_of: impl Fn(BlobId) -> Result<u32, Unread>) -> Backtest {
    let (cuts, mut landings, mut by_ranking, mut by_churn) = (cuts(history), 0, 0, 0);
    for &cut in &cuts {
        let (past, future) = history.changes.split_at(cut);
        let future = future.iter().filter(|change| change.is_measured()).take(HORIZON);
        let fixed = touches(history, future.filter(|change| is_fix(change)));
        let hits = |file: FileId| fixed.get(&file).copied().unwrap_or(0);
        landings += fixed.values().sum::<usize>();

        let work = work(history, cut);
        let ranked = by_score(history, &work, |work| lines_of(work.last));
        by_ranking += ranked.iter().take(TOP).map(|(work, _)| hits(work.file)).sum::<usize>();
        by_churn += most_changed(history, past).into_iter().map(hits).sum::<usize>();
    }
    let share = |hits: usize| (landings > 0).then(|| hits as f64 / landings as f64);
    Backtest {
        top: TOP,
        horizon: HORIZON,
        needs: LEAST_PAST + HORIZON,
        windows: cuts.len(),
        landings,
        ranking: share(by_ranking),
        churn: share(by_churn),
    }
}

/// Of the files that are still there.
fn most_changed(history: &History, past: &[Change]) -> Vec<FileId> {
    let there = last_versions(past);
    let touches = touches(history, past.iter().filter(|change| change.is_measured()));
    let mut files: Vec<_> = touches.keys().copied().filter(|it| there.contains_key(it)).collect();
    files.sort_by_key(|&file| (Reverse(touches[&file]), &history.file(file).path));
    files.truncate(TOP);
    files
}

fn touches<'h>(
    history: &History,
    changes: impl Iterator<Item = &'h Change>,
) -> FxHashMap<FileId, usize> {
    let mut touches = FxHashMap::default();
    for &file in changes.flat_map(|change| &change.files) {
        *touches.entry(file).or_default() += 1;
    }
    touches.retain(|&file, _| is_code(history, file));
    touches
}
