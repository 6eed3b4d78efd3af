//! The calibrated rule. Widths are so uneven that a mean of a few says little, so a rise must be
//! both large and unlikely under the history's own spread. `backtest` measures every number here.

use super::{Check, Excuse, FEWEST_CHANGES, FEWEST_EARLIER, RankTest, Test, Thresholds, style};
use crate::rules::stats::{hypergeometric_tail, last, median, rank_z, tidy, typical};

/// Each window, the z that its ranks must pass, and by how much it must pass the `climb` ratio.
const CLIMBS: [(usize, f64, f64); 4] =
    [(5, 3.0, 1.0), (10, 2.8, 1.1), (20, 2.85, 1.0), (50, 3.3, 1.1)];
/// The shortest histories allow one test only, which can be more lenient at the same alarm rate.
const LONE_TEST_Z: f64 = 2.5;
const SWEEP_EXTRA_Z: f64 = 0.9;
const SWEEP_MARGIN: f64 = 4.0 / 3.0;
pub const BASELINE: usize = 150;
const BURST_CHANCE: f64 = 0.0003;
const BURST_WINDOW: usize = 20;
const BURST_BASELINE: usize = 300;
const FEWEST_IN_BURST: usize = 3;
pub const MEMORY: usize = BURST_WINDOW + BURST_BASELINE;
/// So many changes back at the baseline end a climb.
pub const RECOVERY: usize = 10;
/// The typical width of so few changes wanders by about this much with no cause.
const RECOVERY_TOLERANCE: f64 = 1.25;

/// What a series is, and so how much evidence its alarm needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scrutiny {
    /// The only series that has a ceiling.
    Repository,
    /// One path that somebody asked about.
    Path,
    /// One of all the folders, some of which will always look unusual by chance.
    Sweep,
}

pub(super) fn judge(
    widths: &[u32],
    bundled: &[bool],
    thresholds: &Thresholds,
    scrutiny: Scrutiny,
) -> (Vec<Check>, Option<Excuse>) {
    let mut checks = rises(widths, thresholds.climb, scrutiny);
    let has_recovered = checks.iter().any(|check| check.breached)
        && checks.iter().filter(|check| check.breached).all(|check| has_recovered(widths, check));
    checks.push(ceiling(widths, thresholds.ceiling));
    let still_rises = |widths: &[u32]| {
        rises(widths, thresholds.climb, scrutiny).iter().any(|check| check.breached)
    };
    let shift = style::shift(widths, bundled, &checks, still_rises);
    (checks, shift.map(Excuse::StyleShift).or(has_recovered.then_some(Excuse::Recovered)))
}

fn rises(widths: &[u32], climb: f64, scrutiny: Scrutiny) -> Vec<Check> {
    let climbs = CLIMBS.into_iter().filter(|(window, ..)| widths.len() >= window + FEWEST_EARLIER);
    let climbs = climbs.map(|(window, z, margin)| {
        let (z, margin) = match scrutiny {
            Scrutiny::Sweep => (z + SWEEP_EXTRA_Z, margin * SWEEP_MARGIN),
            _ if widths.len() < 2 * FEWEST_EARLIER => (LONE_TEST_Z, margin),
            _ => (z, margin),
        };
        climb_check(widths, window, tidy(climb * margin), z)
    });
    climbs.chain(burst(widths, scrutiny)).collect()
}

fn climb_check(widths: &[u32], window: usize, limit: f64, z_limit: f64) -> Check {
    let widths = last(widths, window + BASELINE);
    let (before, newest) = widths.split_at(widths.len() - window);
    let (recent, baseline) = (typical(newest), typical(before));
    let (ratio, z) = (tidy(recent / baseline), rank_z(widths, window));
    Check {
        window,
        earlier: before.len(),
        test: Test::Climb {
            recent,
            baseline,
            ratio,
            limit,
            rank: Some(RankTest { z, limit: z_limit }),
        },
        breached: ratio > limit && z > z_limit,
    }
}

/// A few very wide changes among ordinary ones, which ranks barely notice.
fn burst(widths: &[u32], scrutiny: Scrutiny) -> Option<Check> {
    let widths = last(widths, MEMORY);
    let earlier =
        widths.len().checked_sub(BURST_WINDOW).filter(|&count| count >= FEWEST_EARLIER)?;
    let (before, newest) = widths.split_at(earlier);
    let floor = unusually_wide(f64::from(median(before)));
    let limit = if scrutiny == Scrutiny::Sweep { BURST_CHANCE / 100.0 } else { BURST_CHANCE };
    let from = |wide_from: u32| {
        let count = |widths: &[u32]| widths.iter().filter(|&&width| width >= wide_from).count();
        let (wide, wide_earlier) = (count(newest), count(before));
        let chance = hypergeometric_tail(widths.len(), wide + wide_earlier, BURST_WINDOW, wide);
        (wide_from, wide, wide_earlier, chance)
    };
    // Each wide change proposes its own width as the line, and the least likely count is kept.
    let lines = newest.iter().copied().filter(|&width| width >= floor);
    let (wide_from, wide, wide_earlier, chance) = lines
        .map(from)
        .filter(|&(_, wide, ..)| wide >= FEWEST_IN_BURST)
        .min_by(|a, b| a.3.total_cmp(&b.3))
        .unwrap_or_else(|| from(floor));
    Some(Check {
        window: BURST_WINDOW,
        earlier,
        test: Test::Burst { wide_from, wide, wide_earlier, chance, limit },
        breached: wide >= FEWEST_IN_BURST && chance < limit,
    })
}

fn unusually_wide(baseline: f64) -> u32 {
    ((3.0 * baseline).ceil() as u32).max(9)
}

fn ceiling(widths: &[u32], limit: f64) -> Check {
    let level = f64::from(median(last(widths, FEWEST_CHANGES)));
    Check {
        window: FEWEST_CHANGES,
        earlier: 0,
        test: Test::Ceiling { level, limit },
        breached: level > limit,
    }
}

/// A long window remembers a climb well after its repair.
fn has_recovered(widths: &[u32], check: &Check) -> bool {
    let before = &last(widths, check.window + check.earlier)[..check.earlier];
    let (newest, baseline) = (last(widths, RECOVERY), typical(before));
    check.window > RECOVERY
        && is_back_within(newest, baseline)
        && newest.iter().all(|&width| width < unusually_wide(baseline))
}

pub fn is_back_within(widths: &[u32], baseline: f64) -> bool {
    typical(widths) <= baseline * RECOVERY_TOLERANCE
}
