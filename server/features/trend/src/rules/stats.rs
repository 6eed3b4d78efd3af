//! The few statistics that the rules rest on.

/// The geometric mean: a width that one huge change cannot drag far.
pub fn typical(widths: &[u32]) -> f64 {
    // Sixteen widths multiply without overflow, which saves all but one logarithm in sixteen.
    let product = |widths: &[u32]| widths.iter().map(|&width| f64::from(width)).product::<f64>();
    let logarithms: f64 = widths.chunks(16).map(|widths| product(widths).ln()).sum();
    tidy((logarithms / widths.len() as f64).exp())
}

/// Drops rounding error, so that a figure exactly at its limit does not pass it.
pub fn tidy(value: f64) -> f64 {
    (value * 1e9).round() / 1e9
}

/// The width that `share` of the others do not exceed. There must be at least one.
pub fn quantile(widths: &[u32], share: f64) -> u32 {
    let rank = ((widths.len() as f64 * share).ceil() as usize).max(1);
    *widths.to_vec().select_nth_unstable(rank - 1).1
}

/// The lower of the two when their number is even, so always a width that occurred.
pub fn median(widths: &[u32]) -> u32 {
    quantile(widths, 0.5)
}

/// The last `count` items, or all if there are fewer.
pub fn last<T>(items: &[T], count: usize) -> &[T] {
    &items[items.len().saturating_sub(count)..]
}

/// How many standard deviations the last `window` values rank above the rest: the Mann-Whitney
/// test, corrected for ties.
pub fn rank_z(values: &[u32], window: usize) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_unstable();
    let (all, recent) = (values.len() as f64, window as f64);
    let above_middle = |value: &u32| {
        let below = sorted.partition_point(|other| other < value);
        let through = sorted.partition_point(|other| other <= value);
        ((below + through) as f64 - all) / 2.0
    };
    let ties: f64 = sorted.chunk_by(u32::eq).map(|run| (run.len().pow(3) - run.len()) as f64).sum();
    let variance = recent * (all - recent) / 12.0 * (all + 1.0 - ties / (all * (all - 1.0)));
    if variance <= 0.0 {
        return 0.0;
    }
    last(values, window).iter().map(above_middle).sum::<f64>() / variance.sqrt()
}

/// The chance that `drawn` of `all` items hold `hits` or more of the `marked` ones.
pub fn hypergeometric_tail(all: usize, marked: usize, drawn: usize, hits: usize) -> f64 {
    let ways = |of: usize, chosen: usize| -> f64 {
        (0..chosen).map(|taken| of.saturating_sub(taken) as f64 / (taken + 1) as f64).product()
    };
    let exactly = |hits| ways(marked, hits) * ways(all - marked, drawn - hits);
    (hits..=drawn.min(marked)).map(exactly).sum::<f64>() / ways(all, drawn)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_statistics_match_hand_calculation() {
        assert_eq!(typical(&[2, 8]), 4.0);
        assert_eq!(typical(&[3; 150]), 3.0);
        assert_eq!((median(&[9, 1, 4, 2]), quantile(&[9, 1, 4, 2], 0.95)), (2, 9));
        // U = 6 against a mean of 3 and a variance of 3.
        assert_eq!(tidy(rank_z(&[1, 2, 3, 4, 5], 2)), tidy(3_f64.sqrt()));
        // Two values only: z squared is the chi-squared of the table, times 4/5.
        assert_eq!(tidy(rank_z(&[1, 1, 1, 7, 7], 2)), 2.0);
        assert_eq!(rank_z(&[2; 15], 5), 0.0);
        assert_eq!(tidy(hypergeometric_tail(10, 3, 3, 2)), tidy(22.0 / 120.0));
    }
}
