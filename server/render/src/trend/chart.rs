//! Widths as characters. Scales are logarithmic, or one huge change would flatten the rest.

const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
/// The top of the scale is never lower, so that small changes look small.
const LOWEST_TOP: u32 = 16;

fn top_of(widths: &[u32]) -> u32 {
    widths.iter().copied().fold(LOWEST_TOP, u32::max)
}

/// From 1 for a single file to `steps` for the top.
fn height(width: u32, top: u32, steps: usize) -> usize {
    1 + (f64::from(width).log(f64::from(top)) * (steps - 1) as f64).round() as usize
}

pub(super) fn sparkline(widths: &[u32]) -> String {
    let top = top_of(widths);
    widths.iter().map(|&width| BARS[height(width, top, BARS.len()) - 1]).collect()
}
