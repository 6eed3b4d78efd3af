//! Formulas: arithmetic, powers and six functions. Nothing else can be expressed.

mod commas;
mod evaluation;
mod parser;
mod spreadsheet;
mod tokens;

pub(crate) use evaluation::{Evaluation, Undefined};

use crate::rules::problem::Place;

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
    /// What should probably stand in that place.
    pub meant: Option<String>,
}

impl Mistake {
    fn new(place: Place, message: String) -> Self {
        Self { place, message, meant: None }
    }
}

impl Formula {
    /// The drivers that it names within `piece`, with repeats.
    pub fn drivers_within(&self, piece: &Place) -> impl Iterator<Item = usize> {
        self.steps.iter().zip(&self.places).filter_map(|(step, place)| match step {
            Step::Driver(driver) if piece.contains(&place.start) => Some(*driver),
            _ => None,
        })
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
}
