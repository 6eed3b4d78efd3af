//! How the alarm would have done. Each moment sees only what came before it.

mod alarm;
mod episodes;

pub use alarm::{AlarmBacktest, AlarmRates, Scenario, ShortHistory};
pub use episodes::{Episode, EpisodeKind};

/// The mean of some outcomes, or None if there were none to measure.
fn mean(outcomes: impl IntoIterator<Item = impl Into<f64>>) -> Option<f64> {
    let (sum, count) = outcomes
        .into_iter()
        .fold((0.0, 0_u32), |(sum, count), outcome| (sum + outcome.into(), count + 1));
    (count > 0).then(|| sum / f64::from(count))
}
