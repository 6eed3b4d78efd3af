//! What `tornado check` asks of a feature.

use tornado_base::{Diagnostic, Finding, Result};

use crate::Snapshot;

/// A value of `--fail-on`.
pub struct Condition {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub help: &'static str,
    /// Whether it is judged without being asked for.
    pub is_default: bool,
    /// An error means that it could not be judged.
    pub failures: fn(&Gate) -> Result<Vec<Finding>>,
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
