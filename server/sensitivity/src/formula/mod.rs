//! Formulas: arithmetic, powers and six functions. Nothing else can be expressed.

mod parser;
mod spreadsheet;
mod tokens;

use crate::problem::Place;

/// Its steps are in postfix order, so that nothing recurses on a long sum.
#[derive(Clone, Debug)]
pub(crate) struct Formula {
    pub source: String,
    steps: Vec<Step>,
    /// For each step, the piece of the source whose value it gives.
    places: Vec<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    Number(f64),
    Driver(usize),
    Negate,
    Apply(Operator),
    /// With the number of its arguments.
    Call(Function, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Function {
    Min,
    Max,
    Abs,
    Sqrt,
    Log,
    Exp,
}

/// Something that does not parse, at a place in the formula.
#[derive(Debug)]
pub(crate) struct Mistake {
    pub place: Place,
    pub message: String,
}

/// A piece of the formula that has no finite value.
#[derive(Debug)]
pub(crate) struct Undefined {
    pub place: Place,
    /// What the piece does, such as `divides by zero`.
    pub reason: &'static str,
}

impl Formula {
    /// The drivers that it names within `piece`, with repeats.
    pub fn drivers_within(&self, piece: &Place) -> impl Iterator<Item = usize> {
        self.steps.iter().zip(&self.places).filter_map(|(step, place)| match step {
            Step::Driver(driver) if piece.contains(&place.start) => Some(*driver),
            _ => None,
        })
    }

    /// Every step has to be finite, or `min(1 / 0, 1)` would pass here and fail in a spreadsheet.
    pub fn evaluate(&self, drivers: &[f64]) -> Result<f64, Undefined> {
        let mut stack: Vec<f64> = Vec::with_capacity(16);
        for (step, place) in self.steps.iter().zip(&self.places) {
            let first = stack.len() - step.arity();
            let operands = &stack[first..];
            let value = match *step {
                Step::Number(number) => number,
                Step::Driver(driver) => drivers[driver],
                Step::Negate => -operands[0],
                Step::Apply(operator) => operator.apply(operands[0], operands[1]),
                Step::Call(function, _) => function.apply(operands),
            };
            if !value.is_finite() {
                return Err(Undefined { place: place.clone(), reason: step.fault(operands) });
            }
            stack.truncate(first);
            stack.push(value);
        }
        Ok(stack[0])
    }
}

impl Step {
    fn arity(self) -> usize {
        match self {
            Self::Number(_) | Self::Driver(_) => 0,
            Self::Negate => 1,
            Self::Apply(_) => 2,
            Self::Call(_, arguments) => arguments,
        }
    }

    fn fault(self, operands: &[f64]) -> &'static str {
        match (self, operands) {
            (Self::Apply(Operator::Divide), [_, 0.0])
            | (Self::Apply(Operator::Power), [0.0, _]) => "divides by zero",
            (Self::Apply(Operator::Power), [base, power])
                if *base < 0.0 && power.fract() != 0.0 =>
            {
                "raises a negative number to a fraction"
            }
            (Self::Call(Function::Sqrt, _), _) => "takes the square root of a negative number",
            (Self::Call(Function::Log, _), [number, ..]) if *number <= 0.0 => {
                "takes the logarithm of zero or less"
            }
            (Self::Call(Function::Log, _), _) => "takes a logarithm to an impossible base",
            _ => "is too large to be finite",
        }
    }
}

impl Operator {
    fn apply(self, left: f64, right: f64) -> f64 {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Power => left.powf(right),
        }
    }
}

impl Function {
    fn apply(self, arguments: &[f64]) -> f64 {
        let first = arguments[0];
        match (self, arguments.get(1)) {
            (Self::Min, _) => arguments.iter().copied().fold(first, f64::min),
            (Self::Max, _) => arguments.iter().copied().fold(first, f64::max),
            (Self::Abs, _) => first.abs(),
            (Self::Sqrt, _) => first.sqrt(),
            (Self::Exp, _) => first.exp(),
            (Self::Log, None) => first.ln(),
            (Self::Log, Some(&base)) if base > 0.0 => first.log(base),
            (Self::Log, Some(_)) => f64::NAN,
        }
    }
}
