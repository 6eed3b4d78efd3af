//! A detection as other programs and readers get it: one shape for every language and pattern.

use std::fmt;

use bstr::ByteSlice;
use serde::Serialize;
use sha2::{Digest, Sha256};
use tornado_base::RelPath;

use crate::rules::{Detection, Evidence, Language, Level, Pattern, Standing};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ScanOutcome {
    Clean,
    DriftFound,
    ScanBlocked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Coverage {
    Complete,
    /// Something could not be read.
    Partial,
    /// There was no source file to compare.
    Unsupported,
    /// The scan did not start.
    Failed,
}

impl fmt::Display for ScanOutcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Coverage {
    pub(crate) fn of(examined: usize, unreadable: usize) -> Self {
        match (examined, unreadable) {
            (_, 1..) => Self::Partial,
            (0, _) => Self::Unsupported,
            _ => Self::Complete,
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Record {
    pub(crate) pattern: Pattern,
    language: Language,
    file: RelPath,
    lineno: u32,
    prefix: String,
    count: usize,
    files: Vec<RelPath>,
    evidence_sha256: String,
    level: Level,
    reasons: Vec<String>,
    summary: String,
    recommendation: String,
    history: Option<Evidence>,
    /// The user's reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    dismissed: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    accepted: bool,
}

impl Detection {
    pub fn record(&self) -> Record {
        let cluster = &self.cluster;
        let paths = bstr::join("\n", cluster.members.iter().map(RelPath::as_bytes));
        Record {
            pattern: cluster.pattern,
            language: cluster.language,
            file: cluster.place().clone(),
            lineno: 1,
            prefix: cluster.prefix.clone(),
            count: cluster.members.len(),
            files: cluster.members.clone(),
            evidence_sha256: sha256(paths.as_bytes()),
            level: cluster.level(),
            reasons: cluster.reasons.iter().map(ToString::to_string).collect(),
            summary: self.summary(),
            recommendation: cluster.advice(),
            history: self.evidence.clone(),
            dismissed: match &self.standing {
                Standing::Dismissed(reason) => Some(reason.clone()),
                _ => None,
            },
            accepted: self.standing == Standing::Accepted,
        }
    }

    pub fn summary(&self) -> String {
        match self.standing {
            Standing::Grown(then) => {
                format!("{}, up from {then} when accepted", self.cluster.summary())
            }
            _ => self.cluster.summary(),
        }
    }

    /// One line: the fact, the level and its first reason, the history, and the next step.
    pub fn message(&self) -> String {
        let cluster = &self.cluster;
        let history = self.evidence.as_ref().map(|evidence| format!(" {evidence}."));
        format!(
            "{} ({}: {}).{} {}.",
            self.summary(),
            cluster.level(),
            cluster.reasons[0],
            history.unwrap_or_default(),
            cluster.advice()
        )
    }
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    let digits = Sha256::digest(bytes).into_iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}
