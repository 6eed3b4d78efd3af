//! From a breached check to the rise behind it: when it began, and which changes make it up.

use crate::rules::rule::{BASELINE, Check, FEWEST_EARLIER, Judgement, Test};
use crate::rules::stats::{last, typical};
use crate::rules::timeline::{Moment, Series};

const SHORTEST: usize = 5;
const LONGEST: usize = 100;

pub(crate) struct Rise {
    /// How many of the newest changes it spans.
    pub changes: usize,
    pub recent: f64,
    pub baseline: f64,
    /// Oldest first, and never empty.
    pub wide: Vec<Moment>,
}

impl Series {
    /// The rise that `judgement` found after the first `count` changes.
    pub(crate) fn rise(&self, count: usize, judgement: &Judgement, climb: f64) -> Option<Rise> {
        let widths = &self.widths[..count];
        let Check { window, test, .. } = *judgement.climbs().next()?;
        let levels = |changes: usize| {
            (
                changes,
                typical(last(widths, changes)),
                typical(last(&widths[..count - changes], BASELINE)),
            )
        };
        let (changes, recent, baseline) = match test {
            Test::Climb { recent, baseline, rank: None, .. } => (window, recent, baseline),
            Test::Climb { .. } => Some(levels(onset(widths)))
                .filter(|(_, recent, baseline)| *recent > baseline * climb)
                .unwrap_or_else(|| levels(window)),
            _ => levels(window),
        };
        let widest = *last(widths, changes).iter().max()?;
        let wide_from = match test {
            Test::Burst { wide_from, .. } => wide_from,
            _ => ((baseline * climb).floor() as u32 + 1).min(widest),
        };
        let wide = (count - changes..count).filter(|&index| widths[index] >= wide_from);
        Some(Rise {
            changes,
            recent,
            baseline,
            wide: wide.map(|index| self.moments[index]).collect(),
        })
    }
}

/// How many of the newest widths stand out most from those before. A check's own window is only
/// the nearest of a few sizes, and would leave some of the rise in its baseline.
fn onset(widths: &[u32]) -> usize {
    let logarithms: Vec<f64> =
        last(widths, LONGEST + BASELINE).iter().map(|&width| f64::from(width).ln()).collect();
    let all = logarithms.len();
    let mean = logarithms.iter().sum::<f64>() / all as f64;
    let contrast = |count: usize| {
        let excess: f64 = last(&logarithms, count).iter().map(|value| value - mean).sum();
        excess / ((count * (all - count)) as f64).sqrt()
    };
    let counts =
        (SHORTEST..=LONGEST.min(all - FEWEST_EARLIER)).map(|count| (count, contrast(count)));
    counts.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(SHORTEST, |(count, _)| count)
}
