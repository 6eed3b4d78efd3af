//! The ways of looking at an area. Their names are the ledger's closed vocabulary.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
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
    /// In the order of rotation.
    pub const ALL: [Self; 9] = [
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

    /// Reads a name as typed: `Error paths` and `error_paths` are `error-paths`.
    pub fn named(text: &str) -> Option<Self> {
        let tidy = |byte: u8| match byte {
            b' ' | b'_' => b'-',
            _ => byte.to_ascii_lowercase(),
        };
        let text = text.trim();
        Self::ALL.into_iter().find(|lens| lens.name().bytes().eq(text.bytes().map(tidy)))
    }

    pub fn name(self) -> &'static str {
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

impl fmt::Display for Lens {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
