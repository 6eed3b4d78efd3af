//! How much work something takes.

use serde::{Deserialize, Serialize};

/// A budget, an estimate, or what was spent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[group(skip)]
pub struct Effort {
    /// Minutes of work
    #[arg(long, value_name = "N", value_parser = crate::rules::words::amount)]
    #[serde(rename = "time_min")]
    pub minutes: Option<f64>,
    /// Turns of work
    #[arg(long, value_name = "N", value_parser = crate::rules::words::amount)]
    pub turns: Option<f64>,
}

impl Effort {
    pub fn is_given(self) -> bool {
        self != Self::default()
    }

    /// Whether it allows for any work at all.
    pub(crate) fn is_positive(self) -> bool {
        self.minutes.into_iter().chain(self.turns).any(|amount| amount > 0.0)
    }

    #[must_use]
    pub(crate) fn plus(self, more: Self) -> Self {
        let sum = |a: Option<f64>, b: Option<f64>| a.into_iter().chain(b).reduce(|a, b| a + b);
        Self { minutes: sum(self.minutes, more.minutes), turns: sum(self.turns, more.turns) }
    }

    /// The largest share of `plan` that this takes.
    pub(crate) fn share_of(self, plan: Self) -> Option<f64> {
        let pairs = [self.minutes.zip(plan.minutes), self.turns.zip(plan.turns)];
        let planned = pairs.into_iter().flatten().filter(|(_, plan)| *plan > 0.0);
        planned.map(|(spent, plan)| spent / plan).reduce(f64::max)
    }
}

impl std::fmt::Display for Effort {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let parts = [
            self.minutes.map(|n| format!("{n} minutes")),
            self.turns.map(|n| format!("{n} turns")),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}
