//! How well the ranking would have foretold the fixes of this history.

use serde::Serialize;
use tornado_base::{Change, History};

use super::heat::{heat, is_fix};

const TOP: usize = 20;
const HORIZON: usize = 300;
const LEAST_PAST: usize = 100;

/// At every `horizon`th change, the files are ranked from the past alone. Each file that a fix
/// touches in the next `horizon` changes is one landing.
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
    /// The same for the files that changed most often.
    pub churn: Option<f64>,
}

pub fn backtest(history: &History) -> Backtest {
    let changes: Vec<&Change> = history.measured().collect();
    let windows = changes.len().saturating_sub(LEAST_PAST) / HORIZON;
    let (mut landings, mut by_ranking, mut by_churn) = (0, 0, 0);
    for window in 1..=windows {
        let (past, future) = changes.split_at(changes.len() - window * HORIZON);
        let fixed = touches(history, future[..HORIZON].iter().filter(|change| is_fix(change)));
        let churn: Vec<_> = touches(history, past.iter()).iter().map(|&n| n as f64).collect();
        landings += fixed.iter().sum::<usize>();
        by_ranking += top(&heat(history, past)).map(|file| fixed[file]).sum::<usize>();
        by_churn += top(&churn).map(|file| fixed[file]).sum::<usize>();
    }
    let share = |hits: usize| (landings > 0).then(|| hits as f64 / landings as f64);
    Backtest {
        top: TOP,
        horizon: HORIZON,
        needs: LEAST_PAST + HORIZON,
        windows,
        landings,
        ranking: share(by_ranking),
        churn: share(by_churn),
    }
}

fn touches<'a>(history: &History, changes: impl Iterator<Item = &'a &'a Change>) -> Vec<usize> {
    let mut touches = vec![0; history.files.len()];
    for file in changes.flat_map(|change| &change.files) {
        touches[file.index()] += 1;
    }
    touches
}

fn top(scores: &[f64]) -> impl Iterator<Item = usize> + use<> {
    let mut files: Vec<_> = (0..scores.len()).filter(|&file| scores[file] > 0.0).collect();
    files.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    files.into_iter().take(TOP)
}
