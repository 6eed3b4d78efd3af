//! The fixed rule: two means, a ratio and a ceiling.

use super::{Check, Test, Thresholds};
use crate::rules::stats::last;

pub(super) fn checks(widths: &[u32], thresholds: &Thresholds) -> Vec<Check> {
    let &Thresholds { window, baseline: earlier, climb, ceiling, .. } = thresholds;
    let (before, newest) = last(widths, window + earlier).split_at(earlier);
    let sum = |widths: &[u32]| widths.iter().map(|&width| f64::from(width)).sum::<f64>();
    let (recent, baseline) = (sum(newest) / window as f64, sum(before) / earlier as f64);
    // One division of whole numbers, since a ratio of two rounded means can land just past the limit.
    let ratio = (sum(newest) * earlier as f64) / (sum(before) * window as f64);
    vec![
        Check {
            window,
            earlier,
            test: Test::Climb { recent, baseline, ratio, limit: climb, rank: None },
            breached: ratio > climb,
        },
        Check {
            window,
            earlier: 0,
            test: Test::Ceiling { level: recent, limit: ceiling },
            breached: recent > ceiling,
        },
    ]
}
