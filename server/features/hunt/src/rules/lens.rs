//! The ways of looking at an area. Their names are the ledger's closed vocabulary.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;
use tornado_base::Error;

use crate::rules::Word;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Lens {
    Correctness,
    Duplication,
    Drift,
    DeadCode,
    Efficiency,
    Interfaces,
    Invariants,
    ErrorPaths,
    SpotAudit,
}

impl Lens {
    pub(crate) const ROTATION: [Self; 9] = [
        Self::Correctness,
        Self::Duplication,
        Self::Drift,
        Self::DeadCode,
        Self::Efficiency,
        Self::Interfaces,
        Self::Invariants,
        Self::ErrorPaths,
        Self::SpotAudit,
    ];

    pub fn look_for(self) -> &'static str {
        match self {
            Self::Correctness => "wrong results at the edges: empty, huge, repeated, concurrent",
            Self::Duplication => "one rule written twice, and copies that no longer agree",
            Self::Drift => "comments, docs, config and tests that describe older code",
            Self::DeadCode => "code that nothing reaches, and options that nobody sets",
            Self::Efficiency => "quadratic loops, repeated work, and I/O inside a loop",
            Self::Interfaces => "calls that are easy to misuse: flags, bare strings, leaked detail",
            Self::Invariants => "what the code relies on and nothing checks",
            Self::ErrorPaths => "the state left behind when a step fails part-way",
            Self::SpotAudit => {
                "real outputs that differ from their source: sample some and compare"
            }
        }
    }
}

impl Word for Lens {
    const ALL: &[Self] = &Self::ROTATION;

    fn name(self) -> &'static str {
        match self {
            Self::Correctness => "correctness",
            Self::Duplication => "duplication",
            Self::Drift => "drift",
            Self::DeadCode => "dead-code",
            Self::Efficiency => "efficiency",
            Self::Interfaces => "interfaces",
            Self::Invariants => "invariants",
            Self::ErrorPaths => "error-paths",
            Self::SpotAudit => "spot-audit",
        }
    }
}

impl FromStr for Lens {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::named(text)
    }
}

tornado_base::deserialize_from_text!(Lens);

impl fmt::Display for Lens {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
