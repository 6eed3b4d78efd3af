//! A team that starts to squash or merge its branches gets wider changes from the same work.

use serde::Serialize;

use super::{Check, FEWEST_CHANGES};
use crate::rules::stats::{last, rank_z};

/// How far the share of pull requests must rise, and how unlikely that must be.
const SHARP_RISE: f64 = 0.25;
const SHARP_Z: f64 = 3.0;
const LONGEST_BASELINE: usize = 300;

/// The share of changes that are whole pull requests rather than single commits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct StyleShift {
    pub window: usize,
    pub recent_share: f64,
    pub earlier_share: f64,
}

/// The shift behind a breached check, unless pull requests have also widened among themselves.
pub(super) fn shift(
    widths: &[u32],
    bundled: &[bool],
    checks: &[Check],
    rises: impl Fn(&[u32]) -> bool,
) -> Option<StyleShift> {
    let mut breached = checks.iter().filter(|check| check.breached);
    let shift = breached.find_map(|check| shift_within(bundled, check.window))?;
    let alike: Vec<u32> =
        widths.iter().zip(bundled).filter(|(_, is)| **is).map(|(width, _)| *width).collect();
    (alike.len() < FEWEST_CHANGES || !rises(&alike)).then_some(shift)
}

fn shift_within(bundled: &[bool], window: usize) -> Option<StyleShift> {
    let styles: Vec<u32> =
        last(bundled, window + LONGEST_BASELINE).iter().map(|&is| u32::from(is)).collect();
    let (before, newest) =
        styles.split_at(styles.len().checked_sub(window).filter(|&count| count > 0)?);
    let share = |styles: &[u32]| f64::from(styles.iter().sum::<u32>()) / styles.len() as f64;
    let (recent_share, earlier_share) = (share(newest), share(before));
    (recent_share - earlier_share >= SHARP_RISE && rank_z(&styles, window) > SHARP_Z)
        .then_some(StyleShift { window, recent_share, earlier_share })
}
