//! A model's bars, ranked by their swing.

use std::collections::{HashMap, HashSet};

use tornado_base::{figure, text};

use crate::rules::formula::{Evaluation, Undefined};
use crate::rules::model::within;
use crate::rules::problem::Problems;
use crate::rules::{Bar, Driver, Model, verdict};

#[derive(Clone, Debug)]
pub struct Tornado {
    pub model: Model,
    /// The output with every driver at its base.
    pub base: f64,
    /// Widest first, and never empty.
    pub bars: Vec<Bar>,
}

impl Tornado {
    pub(crate) fn of(model: Model, problems: &mut Problems) -> Option<Self> {
        let bases = model.drivers.iter().map(|driver| driver.base).collect();
        let mut evaluation = match Evaluation::at(&model.formula, bases) {
            Ok(evaluation) => evaluation,
            Err(undefined) => return fail_at_base(&model, &undefined, problems),
        };
        let base = evaluation.output();
        let swung = groups(&model)
            .into_iter()
            .map(|(name, members)| Bar::swing(name, members, &model, &mut evaluation, problems));
        // All are swung before any failure counts, so that each error is reported.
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
        .filter_map(|driver| Some(text::folded(driver.group.as_ref()?)))
        .collect();
    for (number, driver) in model.drivers.iter().enumerate() {
        let name = driver.group.as_ref().unwrap_or(&driver.name);
        let key = declared.get(&text::folded(name)).unwrap_or(name);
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
    problems.fail(&place, format!("{} {when}", undefined.describe(&model.formula)))
}
