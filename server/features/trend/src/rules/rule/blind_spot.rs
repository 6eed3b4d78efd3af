//! How large a rise an `ok` could have missed.

use serde::Serialize;

use super::{FEWEST_EARLIER, Scrutiny, Thresholds};
use crate::rules::stats::last;

const FACTORS: [f64; 12] = [1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0, 10.0, 15.0, 20.0, 50.0];
const TRIALS: usize = 50;
const CAUGHT: usize = 45;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct BlindSpot {
    pub window: usize,
    /// The least rise over that window that is caught nine times in ten; none if no rise is.
    pub factor: Option<f64>,
}

impl Thresholds {
    /// Widens the newest changes of shuffled copies of this history until the rule notices.
    pub fn blind_spot(&self, widths: &[u32], scrutiny: Scrutiny) -> BlindSpot {
        let window = widths.len().saturating_sub(FEWEST_EARLIER).clamp(1, 10).min(widths.len());
        let is_caught = |&factor: &f64| {
            let mut random = fastrand::Rng::with_seed(0);
            let trials = (0..TRIALS).filter(|_| {
                let mut widths = last(widths, self.memory()).to_vec();
                random.shuffle(&mut widths);
                for width in widths.iter_mut().rev().take(window) {
                    *width = (f64::from(*width) * factor).round() as u32;
                }
                self.judge(&widths, &[], scrutiny).is_alarm()
            });
            trials.count() >= CAUGHT
        };
        BlindSpot { window, factor: FACTORS.into_iter().find(is_caught) }
    }
}
