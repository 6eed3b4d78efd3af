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
    /// Its wide changes that nothing explains, oldest first.
    pub wide: Vec<Moment>,
    /// The others.
    pub explained: Vec<Moment>,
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
        let (explained, wide) = self.wide_among(count, changes, wide_from);
        Some(Rise { changes, recent, baseline, wide, explained })
    }

    /// The same for a level that is over the ceiling.
    pub(crate) fn excess(&self, count: usize, judgement: &Judgement, ceiling: f64) -> Option<Rise> {
        let (Check { window, .. }, recent) = judgement.over_ceiling()?;
        let (explained, wide) = self.wide_among(count, window, (ceiling as u32).saturating_add(1));
        Some(Rise { changes: window, recent, baseline: ceiling, wide, explained })
    }

    /// Among the `newest` of the first `count` changes: those that are explained, then the others.
    fn wide_among(
        &self,
        count: usize,
        newest: usize,
        wide_from: u32,
    ) -> (Vec<Moment>, Vec<Moment>) {
        let (mut explained, mut others) = (Vec::new(), Vec::new());
        for index in (count - newest..count).filter(|&index| self.widths[index] >= wide_from) {
            if self.is_explained(index, count) {
                explained.push(self.moments[index]);
            } else {
                others.push(self.moments[index]);
            }
        }
        (explained, others)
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
