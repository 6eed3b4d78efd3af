//! Swinging each driver from its low to its high while the others stay at their base.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use tornado_base::text;

use crate::formula::Undefined;
use crate::model::within;
use crate::problem::{Problems, quoted};
use crate::{Advice, Driver, End, Model, Provenance, figure, verdict};

/// The output is also looked at in this many steps from the base to each end.
const STEPS: u32 = 32;
/// A step smaller than this part of the output is rounding, and has no direction.
const NOISE: f64 = 1e-12;

#[derive(Clone, Debug)]
pub struct Tornado {
    pub model: Model,
    /// The output with every driver at its base.
    pub base: f64,
    /// Widest first, and never empty.
    pub bars: Vec<Bar>,
}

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

impl Tornado {
    pub(crate) fn of(model: Model, problems: &mut Problems) -> Option<Self> {
        let bases: Vec<_> = model.drivers.iter().map(|driver| driver.base).collect();
        let base = match model.formula.evaluate(&bases) {
            Ok(base) => base,
            Err(undefined) => return fail_at_base(&model, &undefined, problems),
        };
        let swung = groups(&model).into_iter().map(|(name, members)| {
            Swinging { model: &model, members, inputs: bases.clone() }.bar(name, base, problems)
        });
        let mut bars = swung.collect::<Vec<_>>().into_iter().collect::<Option<Vec<_>>>()?;
        bars.sort_by(|one, other| other.swing.total_cmp(&one.swing));
        let total: f64 = bars.iter().map(|bar| bar.swing).sum();
        if !total.is_finite() {
            let message = format!("the swing of {} is too large to be finite", bars[0].name);
            return problems.fail(&model.drivers[bars[0].members[0]].places.name, message);
        }
        let mut so_far = 0.0;
        for bar in bars.iter_mut().filter(|_| total > 0.0) {
            so_far += bar.swing;
            (bar.share, bar.cumulative_share) = (bar.swing / total, so_far / total);
        }
        verdict::advise(&model, &mut bars);
        Some(Self { model, base, bars })
    }

    pub fn drivers_of(&self, bar: &Bar) -> Vec<&Driver> {
        bar.members.iter().map(|&member| &self.model.drivers[member]).collect()
    }

    /// The widest bar, unless nothing moves the output.
    pub fn top(&self) -> Option<&Bar> {
        self.bars.first().filter(|bar| bar.swing > 0.0)
    }

    /// An output or a swing, with as many decimals as every other.
    pub fn figure(&self, value: f64) -> String {
        figure::rounded(value, self.scale())
    }

    pub(crate) fn scale(&self) -> f64 {
        self.top().map_or(self.base, |top| top.swing)
    }

    /// The least and the greatest output that a chart has to hold.
    pub fn extent(&self) -> (f64, f64) {
        let ends = self.bars.iter().flat_map(|bar| [bar.output_low, bar.output_high]);
        ends.fold((self.base, self.base), |(least, most), end| (least.min(end), most.max(end)))
    }
}

/// A driver without a group is a group of its own name, so others can join it by that name.
fn groups(model: &Model) -> Vec<(&str, Vec<usize>)> {
    let (mut groups, mut places) = (Vec::<(&str, Vec<usize>)>::new(), HashMap::new());
    let declared: HashSet<_> = model
        .drivers
        .iter()
        .filter_map(|driver| Some(driver.group.as_ref()?.to_lowercase()))
        .collect();
    for (number, driver) in model.drivers.iter().enumerate() {
        let name = driver.group.as_ref().unwrap_or(&driver.name);
        let key = declared.get(&name.to_lowercase()).unwrap_or(name);
        let place = *places.entry(key).or_insert(groups.len());
        match groups.get_mut(place) {
            Some((_, members)) => members.push(number),
            None => groups.push((name, vec![number])),
        }
    }
    groups
}

fn fail_at_base<T>(model: &Model, undefined: &Undefined, problems: &mut Problems) -> Option<T> {
    let mut involved: Vec<_> = model.formula.drivers_within(&undefined.place).collect();
    involved.sort_unstable();
    involved.dedup();
    let values = involved.iter().map(|&driver| &model.drivers[driver]);
    let values = values.map(|driver| format!("{} is {}", driver.name, figure::exact(driver.base)));
    let when = match text::list(values, 8) {
        none if none.is_empty() => "whatever the drivers are".into(),
        values => format!("at the base, where {values}"),
    };
    let place = within(problems.text, &model.formula_place, model.formula(), &undefined.place);
    problems.fail(&place, format!("{} {when}", describe(model, undefined)))
}

fn describe(model: &Model, undefined: &Undefined) -> String {
    format!("{} {}", quoted(&model.formula()[undefined.place.clone()]), undefined.reason)
}

struct Swinging<'m> {
    model: &'m Model,
    members: Vec<usize>,
    inputs: Vec<f64>,
}

impl Swinging<'_> {
    fn bar(mut self, name: &str, base: f64, problems: &mut Problems) -> Option<Bar> {
        let [low, high] = [End::Low, End::High].map(|end| self.output_at_end(end, problems));
        let (output_low, output_high) = (low?, high?);
        let provenance = self.drivers().map(|driver| driver.provenance).max()?;
        Some(Bar {
            name: name.into(),
            output_low,
            output_high,
            swing: (output_high - output_low).abs(),
            share: 0.0,
            cumulative_share: 0.0,
            provenance,
            non_monotonic: self.look_inside(base),
            advice: Advice::Idle,
            members: self.members,
        })
    }

    fn drivers(&self) -> impl Iterator<Item = &Driver> {
        self.members.iter().map(|&member| &self.model.drivers[member])
    }

    /// With the drivers `part` of the way from their base to `end`.
    fn output(&mut self, end: End, part: f64) -> Result<f64, Undefined> {
        for &member in &self.members {
            let driver = &self.model.drivers[member];
            let between = driver.base * (1.0 - part) + driver.value_at(end) * part;
            self.inputs[member] = between.clamp(driver.low, driver.high);
        }
        self.model.formula.evaluate(&self.inputs)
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
            describe(self.model, &undefined),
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
