//! Swinging one driver from its low to its high while the others stay at their base.

use serde::Serialize;
use tornado_base::{figure, text};

use crate::rules::formula::{Evaluation, Undefined};
use crate::rules::problem::Problems;
use crate::rules::{Advice, Driver, End, Model, Provenance};

/// The output is also looked at in this many steps from the base to each end.
const STEPS: u32 = 32;
/// A step smaller than this part of the output is rounding, and has no direction.
const NOISE: f64 = 1e-12;

/// One driver, or a group that moves as one.
#[derive(Clone, Debug, Serialize)]
pub struct Bar {
    pub name: String,
    /// Places among the model's drivers.
    #[serde(skip)]
    pub(crate) members: Vec<usize>,
    pub output_low: f64,
    pub output_high: f64,
    pub swing: f64,
    /// Of all the swings together, from 0 to 1.
    pub share: f64,
    pub cumulative_share: f64,
    /// The weakest among its drivers.
    pub provenance: Provenance,
    /// Set if the output does not run one way from one end to the other.
    pub non_monotonic: Option<Inside>,
    pub advice: Advice,
}

/// What the output does between a bar's ends.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Inside {
    pub lowest: f64,
    pub highest: f64,
    /// Whether it has no finite value somewhere.
    pub has_gap: bool,
}

impl Bar {
    /// Not yet ranked. `evaluation` is at the base, and is left there.
    pub(crate) fn swing(
        name: &str,
        members: Vec<usize>,
        model: &Model,
        evaluation: &mut Evaluation,
        problems: &mut Problems,
    ) -> Option<Self> {
        let (base, steps) = (evaluation.output(), evaluation.steps_above(&members));
        let mut swinging = Swinging { model, members: &members, evaluation, steps };
        let [low, high] = [End::Low, End::High].map(|end| swinging.output_at_end(end, problems));
        let non_monotonic = swinging.look_inside(base);
        swinging.output(End::Low, 0.0).expect("the base has been evaluated before");
        let (output_low, output_high) = (low?, high?);
        Some(Self {
            name: name.into(),
            output_low,
            output_high,
            swing: (output_high - output_low).abs(),
            share: 0.0,
            cumulative_share: 0.0,
            provenance: members.iter().map(|&member| model.drivers[member].provenance).max()?,
            non_monotonic,
            advice: Advice::Idle,
            members,
        })
    }
}

struct Swinging<'s, 'f> {
    model: &'s Model,
    members: &'s [usize],
    evaluation: &'s mut Evaluation<'f>,
    /// Those of the formula that depend on a member.
    steps: Vec<usize>,
}

impl Swinging<'_, '_> {
    /// With the drivers `part` of the way from their base to `end`.
    fn output(&mut self, end: End, part: f64) -> Result<f64, Undefined> {
        for &member in self.members {
            let driver = &self.model.drivers[member];
            let between = driver.base * (1.0 - part) + driver.value_at(end) * part;
            self.evaluation.set(member, between.clamp(driver.low, driver.high));
        }
        self.evaluation.redo(&self.steps)
    }

    fn output_at_end(&mut self, end: End, problems: &mut Problems) -> Option<f64> {
        let undefined = match self.output(end, 1.0) {
            Ok(output) => return Some(output),
            Err(undefined) => undefined,
        };
        let involved: Vec<_> = self.model.formula.drivers_within(&undefined.place).collect();
        let culprits = self.members.iter().filter(|member| involved.contains(member));
        let culprits: Vec<_> = culprits.map(|&member| &self.model.drivers[member]).collect();
        let bound = |driver: &Driver| match driver.end_at(end) {
            End::Low => ("low", driver.places.low.clone()),
            End::High => ("high", driver.places.high.clone()),
        };
        let states = culprits.iter().map(|driver| {
            format!(
                "{} is at its {} ({})",
                driver.name,
                bound(driver).0,
                figure::exact(driver.value_at(end))
            )
        });
        let message = format!(
            "{} when {}. Narrow the range, or change the formula",
            undefined.describe(&self.model.formula),
            text::list(states, 8)
        );
        problems.fail(&bound(culprits[0]).1, message)
    }

    fn look_inside(&mut self, base: f64) -> Option<Inside> {
        let part = |step: u32| f64::from(step) / f64::from(STEPS);
        let way_in = (1..=STEPS).rev().map(|step| (End::Low, part(step)));
        let path = way_in.chain((0..=STEPS).map(|step| (End::High, part(step))));
        let outputs: Vec<_> = path.filter_map(|(end, part)| self.output(end, part).ok()).collect();
        let inside = Inside {
            lowest: outputs.iter().copied().fold(base, f64::min),
            highest: outputs.iter().copied().fold(base, f64::max),
            has_gap: outputs.len() <= 2 * STEPS as usize,
        };
        let noise = NOISE * inside.lowest.abs().max(inside.highest.abs());
        let moves = |sign: f64| outputs.windows(2).any(|pair| sign * (pair[1] - pair[0]) > noise);
        (inside.has_gap || (moves(1.0) && moves(-1.0))).then_some(inside)
    }
}
