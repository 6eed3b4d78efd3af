//! A target or a threshold.

use std::fmt;

use serde::Serialize;
use tornado_base::words;

words!(Comparator { AtMost = "<=", Below = "<", AtLeast = ">=", Above = ">", Exactly = "==" });

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bound {
    pub comparator: Comparator,
    pub value: f64,
}

impl Bound {
    pub(crate) fn at_most(value: f64) -> Self {
        Self { comparator: Comparator::AtMost, value }
    }

    pub(crate) fn holds(self, value: f64) -> bool {
        match self.comparator {
            Comparator::AtMost => value <= self.value,
            Comparator::Below => value < self.value,
            Comparator::AtLeast => value >= self.value,
            Comparator::Above => value > self.value,
            Comparator::Exactly => value == self.value,
        }
    }

    /// How far a value is on the wrong side; negative on the right one.
    pub fn shortfall(self, value: f64) -> f64 {
        match self.comparator {
            Comparator::AtMost | Comparator::Below => value - self.value,
            Comparator::AtLeast | Comparator::Above => self.value - value,
            Comparator::Exactly => (value - self.value).abs(),
        }
    }

    /// Whether it lets through a value that `other` does not.
    pub(crate) fn is_looser_than(self, other: Self) -> bool {
        let edges = [f64::MIN, self.value.next_down(), self.value, self.value.next_up(), f64::MAX];
        edges.into_iter().any(|value| self.holds(value) && !other.holds(value))
    }
}

impl fmt::Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.comparator, self.value)
    }
}
