//! Whether the change still being written is wider than nearly all before it.

use serde::Serialize;

use crate::rule::FEWEST_CHANGES;
use crate::stats::{last, median, quantile};
use crate::timeline::Timeline;

const COMPARED: usize = 500;
const NEARLY_ALL: f64 = 0.95;
/// However uniform the history, so few files are never worth a remark.
const ALWAYS_FINE: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Standing {
    pub width: u32,
    /// It is wider than `narrower` of the last `compared` changes.
    pub narrower: usize,
    pub compared: usize,
    /// Their median.
    pub usual: u32,
    pub is_wide: bool,
}

impl Timeline {
    /// None with too little history to compare with.
    pub fn standing(&self, width: u32) -> Option<Standing> {
        let widths = self.series_of(last(self.measured(), COMPARED)).widths;
        (widths.len() >= FEWEST_CHANGES).then(|| {
            let usual = median(&widths);
            Standing {
                width,
                narrower: widths.iter().filter(|&&other| other < width).count(),
                compared: widths.len(),
                usual,
                is_wide: width
                    > quantile(&widths, NEARLY_ALL).max(usual + usual / 2).max(ALWAYS_FINE),
            }
        })
    }
}
