//! The ways of looking at an area. Users know one as a review's focus.

use std::str::FromStr;

use serde::Serialize;
use tornado_base::{Error, text};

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

    /// Reads its name, or what else a reviewer calls it.
    pub(crate) fn typed(typed: &str) -> Result<Self, Error> {
        let names = || {
            Self::ALL.iter().flat_map(|&lens| {
                lens.other_names().split(' ').chain([lens.name()]).map(move |name| (name, lens))
            })
        };
        let called = |wanted: &str| names().find(|(name, _)| *name == wanted).map(|it| it.1);
        let tidy = text::folded(typed.trim()).replace([' ', '_'], "-");
        called(&tidy).ok_or_else(|| {
            let all = text::list(Self::ALL, usize::MAX);
            Error::new(match text::meant(&tidy, names().map(|it| it.0)).and_then(called) {
                Some(lens) => format!("there is no such focus. Did you mean {lens}?"),
                None => format!("there is no such focus. Take the nearest of {all}"),
            })
        })
    }

    fn other_names(self) -> &'static str {
        match self {
            Self::Correctness => "bugs logic edge-cases boundaries general",
            Self::Duplication => "duplicates duplicate-code copy-paste dry",
            Self::Drift => "docs documentation comments config tests testing",
            Self::DeadCode => "deadcode unused unused-code unreachable",
            Self::Efficiency => "performance perf speed latency memory scalability complexity",
            Self::Interfaces => "api apis api-design design types usability compatibility",
            Self::Invariants => "assumptions validation contracts state data-integrity null-safety",
            Self::ErrorPaths => "errors error-handling exceptions failures reliability robustness",
            Self::SpotAudit => "audit spot-check sampling",
            Self::Security => "auth authentication authorization injection secrets privacy",
            Self::Concurrency => "races race-conditions deadlocks threading thread-safety async",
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
