//! What `tornado check` asks of a feature.

use tornado_base::{Diagnostic, Error, Finding, Result};

use crate::Snapshot;

/// A value of `--fail-on`.
pub struct Condition {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub help: &'static str,
    /// Whether it is judged without being asked for.
    pub is_default: bool,
    pub failures: fn(&Gate) -> Result<Vec<Finding>, Unjudged>,
}

/// Why a condition could not be judged.
pub enum Unjudged {
    /// There are too few changes to judge by, which `--pass-unjudged` excuses.
    ShortHistory(Error),
    Failed(Error),
}

impl From<Error> for Unjudged {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl Unjudged {
    pub fn into_error(self) -> Error {
        let (Self::ShortHistory(error) | Self::Failed(error)) = self;
        error
    }
}

/// What is being judged.
pub struct Gate<'g> {
    pub snapshot: &'g Snapshot,
    /// The same as `status` lists.
    pub findings: &'g [Finding],
    /// History up to the base.
    pub judges_history: bool,
    /// What differs from the base.
    pub judges_branch: bool,
}

impl Gate<'_> {
    pub fn findings_of(&self, kind: &Diagnostic) -> Vec<Finding> {
        self.findings.iter().filter(|finding| finding.kind == kind).cloned().collect()
    }
}
