//! Damage to a run's store.

use serde::Serialize;
use tornado_base::{RelPath, words};

use crate::rules::Remedy;

words!(FaultKind {
    Torn = "torn",
    Misencoded = "misencoded",
    Forked = "forked",
    Unchained = "unchained",
    Altered = "altered",
    CutShort = "cut_short",
    EditedFrame = "edited_frame",
    /// A move, a blob or the terminal record is not what was recorded.
    Content = "content",
    /// A pointer or a generated file is missing or behind; the records themselves are whole.
    View = "view",
});

impl FaultKind {
    /// A record appended to such a log would be chained to the damage.
    pub(crate) fn breaks_chain(self) -> bool {
        self <= Self::CutShort
    }

    /// Repairing it gives up records, or vouches for unchained ones.
    pub(crate) fn is_loss(self) -> bool {
        matches!(self, Self::Unchained | Self::Altered | Self::CutShort)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Fault {
    pub kind: FaultKind,
    pub path: RelPath,
    /// From one.
    pub line: Option<u32>,
    pub cause: String,
}

impl Fault {
    /// The fault, and what to do about it.
    pub(crate) fn advice(&self) -> String {
        format!("{self}. {}", self.next_step())
    }

    /// None where only git has what was lost.
    pub fn remedy(&self) -> Option<Remedy> {
        (self.kind != FaultKind::Content).then_some(Remedy::Repair)
    }

    pub fn next_step(&self) -> &'static str {
        match self.kind {
            FaultKind::Altered | FaultKind::CutShort => {
                "Restore it from git, or repair the records and accept the loss"
            }
            FaultKind::Content => "Restore it from git",
            _ => "Repair the records, which keeps the original",
        }
    }
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(f, "{}{line}: {}", self.path, self.cause)
    }
}
