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
        let words = match self.comparator {
            Comparator::AtMost => "at most",
            Comparator::Below => "under",
            Comparator::AtLeast => "at least",
            Comparator::Above => "over",
            Comparator::Exactly => "exactly",
        };
        write!(f, "{words} {}", self.value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bound(text: &str) -> Bound {
        let (comparator, value) = text.split_once(' ').unwrap();
        Bound { comparator: Comparator::parse(comparator).unwrap(), value: value.parse().unwrap() }
    }

    #[test]
    fn a_value_holds_or_falls_short() {
        for (limit, value, holds, shortfall) in [
            ("<= 80", 80.0, true, 0.0),
            ("<= 80", 85.0, false, 5.0),
            ("< 80", 80.0, false, 0.0),
            (">= 100", 120.0, true, -20.0),
            ("> 100", 100.0, false, 0.0),
            ("== 0", -2.0, false, 2.0),
        ] {
            let limit = bound(limit);
            assert_eq!((limit.holds(value), limit.shortfall(value)), (holds, shortfall), "{limit}");
        }
    }

    #[test]
    fn a_bound_is_looser_if_it_lets_any_new_value_through() {
        for (new, old, is_looser) in [
            ("<= 80", "<= 80", false),
            ("<= 81", "<= 80", true),
            ("<= 80", "< 80", true),
            ("< 80", "<= 80", false),
            (">= 70", "<= 80", true),
            ("== 70", "<= 80", false),
            ("<= 0", "== 0", true),
        ] {
            assert_eq!(bound(new).is_looser_than(bound(old)), is_looser, "{new} after {old}");
        }
    }
}
