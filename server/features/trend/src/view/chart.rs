//! Widths as characters. Scales are logarithmic, or one huge change would flatten the rest.

use tornado_workspace::page::{dim, toned};
use tornado_workspace::{Line, Tone, line};

const ROWS: usize = 4;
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

/// One column a change, oldest first, with a mark below each that `is_marked` by its index.
pub(super) fn columns(widths: &[u32], is_marked: impl Fn(usize) -> bool) -> Vec<Line> {
    let top = top_of(widths);
    let margin = top.to_string().len();
    let row = |row: usize| {
        let cell = |&width: &u32| match height(width, top, ROWS * BARS.len())
            .saturating_sub(row * BARS.len())
        {
            0 => ' ',
            filled => BARS[filled.min(BARS.len()) - 1],
        };
        let label = match row {
            0 => "1".into(),
            _ => format!("{:.0}", f64::from(top).powf((row + 1) as f64 / ROWS as f64)),
        };
        line![dim(format!("{label:>margin$} │")), widths.iter().map(cell).collect::<String>()]
    };
    let marks: String =
        (0..widths.len()).map(|index| if is_marked(index) { '^' } else { ' ' }).collect();
    let marks =
        marks.contains('^').then(|| toned(Tone::Warning, format!("{:margin$}  {marks}", "")));
    (0..ROWS).rev().map(row).chain(marks).collect()
}
