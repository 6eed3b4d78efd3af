//! A formula's value. Every step's is kept, so that moving a driver costs only the steps above it.

use std::collections::BTreeSet;

use super::{Formula, Function, Operator, Step};
use crate::rules::problem::{Place, quoted};

pub(crate) struct Evaluation<'f> {
    formula: &'f Formula,
    drivers: Vec<f64>,
    /// For each driver, the steps that name it.
    mentions: Vec<Vec<usize>>,
    /// For each step: its value, the steps that it takes, and the one that takes it.
    values: Vec<f64>,
    operands: Vec<Vec<usize>>,
    consumers: Vec<Option<usize>>,
}

/// A piece of the formula that has no finite value.
#[derive(Debug)]
pub(crate) struct Undefined {
    pub place: Place,
    /// What the piece does, such as `divides by zero`.
    reason: &'static str,
}

impl Undefined {
    pub fn describe(&self, formula: &Formula) -> String {
        format!("{} {}", quoted(&formula.source[self.place.clone()]), self.reason)
    }
}

impl<'f> Evaluation<'f> {
    pub fn at(formula: &'f Formula, drivers: Vec<f64>) -> Result<Self, Undefined> {
        let length = formula.steps.len();
        let mut evaluation = Self {
            formula,
            mentions: vec![Vec::new(); drivers.len()],
            drivers,
            values: vec![0.0; length],
            operands: Vec::with_capacity(length),
            consumers: vec![None; length],
        };
        let mut stack: Vec<usize> = Vec::new();
        for (number, step) in formula.steps.iter().enumerate() {
            let operands = stack.split_off(stack.len() - step.arity());
            operands.iter().for_each(|&operand| evaluation.consumers[operand] = Some(number));
            evaluation.operands.push(operands);
            if let Step::Driver(driver) = *step {
                evaluation.mentions[driver].push(number);
            }
            evaluation.compute(number)?;
            stack.push(number);
        }
        Ok(evaluation)
    }

    pub fn output(&self) -> f64 {
        self.values[self.values.len() - 1]
    }

    /// The steps whose value depends on any of `drivers`, in order.
    pub fn steps_above(&self, drivers: &[usize]) -> Vec<usize> {
        let mut above = BTreeSet::new();
        for &mention in drivers.iter().flat_map(|&driver| &self.mentions[driver]) {
            let mut next = Some(mention);
            while let Some(step) = next.filter(|&step| above.insert(step)) {
                next = self.consumers[step];
            }
        }
        above.into_iter().collect()
    }

    /// Takes effect when the [steps above](Self::steps_above) it are [redone](Self::redo).
    pub fn set(&mut self, driver: usize, value: f64) {
        self.drivers[driver] = value;
    }

    pub fn redo(&mut self, steps: &[usize]) -> Result<f64, Undefined> {
        steps.iter().try_for_each(|&step| self.compute(step))?;
        Ok(self.output())
    }

    /// Every step has to be finite, or `min(1 / 0, 1)` would pass here and fail in a spreadsheet.
    fn compute(&mut self, number: usize) -> Result<(), Undefined> {
        let (step, operands) = (self.formula.steps[number], &self.operands[number]);
        let operand = |place: usize| self.values[operands[place]];
        let all = || operands.iter().map(|&operand| self.values[operand]);
        let value = match step {
            Step::Number(number) => number,
            Step::Driver(driver) => self.drivers[driver],
            Step::Negate => -operand(0),
            Step::Apply(Operator::Add) => operand(0) + operand(1),
            Step::Apply(Operator::Subtract) => operand(0) - operand(1),
            Step::Apply(Operator::Multiply) => operand(0) * operand(1),
            Step::Apply(Operator::Divide) => operand(0) / operand(1),
            Step::Apply(Operator::Power) => operand(0).powf(operand(1)),
            Step::Call(Function::Min, _) => all().fold(f64::INFINITY, f64::min),
            Step::Call(Function::Max, _) => all().fold(f64::NEG_INFINITY, f64::max),
            Step::Call(Function::Abs, _) => operand(0).abs(),
            Step::Call(Function::Sqrt, _) => operand(0).sqrt(),
            Step::Call(Function::Exp, _) => operand(0).exp(),
            Step::Call(Function::Log, 1) => operand(0).ln(),
            Step::Call(Function::Log, _) if operand(1) > 0.0 => operand(0).log(operand(1)),
            Step::Call(Function::Log, _) => f64::NAN,
        };
        if !value.is_finite() {
            let reason = fault(step, &all().collect::<Vec<_>>());
            return Err(Undefined { place: self.formula.places[number].clone(), reason });
        }
        self.values[number] = value;
        Ok(())
    }
}

fn fault(step: Step, operands: &[f64]) -> &'static str {
    match (step, operands) {
        (Step::Apply(Operator::Divide), [_, 0.0]) | (Step::Apply(Operator::Power), [0.0, _]) => {
            "divides by zero"
        }
        (Step::Apply(Operator::Power), [base, power]) if *base < 0.0 && power.fract() != 0.0 => {
            "raises a negative number to a fraction"
        }
        (Step::Call(Function::Sqrt, _), _) => "takes the square root of a negative number",
        (Step::Call(Function::Log, _), [number, ..]) if *number <= 0.0 => {
            "takes the logarithm of zero or less"
        }
        (Step::Call(Function::Log, _), _) => "takes a logarithm to an impossible base",
        _ => "is too large to be finite",
    }
}
