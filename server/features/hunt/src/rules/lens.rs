//! The ways of looking at an area. Users know one as a review's focus.

use std::str::FromStr;

use serde::Serialize;
use tornado_base::Error;

use crate::rules::Word;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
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
    Security,
    Concurrency,
}

impl Lens {
    pub(crate) const ROTATION: [Self; Self::ALL.len()] = *Self::ALL.first_chunk().unwrap();

    /// The nearest in the closed vocabulary of `hunt.jsonl`, which other tools check.
    pub(crate) fn shared(self) -> Self {
        match self {
            Self::Security => Self::Invariants,
            Self::Concurrency => Self::Correctness,
            known => known,
        }
    }

    pub fn look_for(self) -> &'static str {
        match self {
            Self::Correctness => "wrong results at the edges: empty, huge or repeated input",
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
            Self::Security => {
                "input that is trusted, access that is not checked, and leaked secrets"
            }
            Self::Concurrency => "races, deadlocks, and work that is lost or done twice",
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
