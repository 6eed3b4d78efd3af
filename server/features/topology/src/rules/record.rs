//! A detection as other programs and readers get it: one shape for every language and pattern.

use std::fmt;

use bstr::ByteSlice;
use serde::Serialize;
use sha2::{Digest, Sha256};
use tornado_base::{RelPath, Severity, text};

use crate::rules::{Detection, Language, Level, Pattern, Standing, Ties};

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

impl ScanOutcome {
    pub(crate) fn of(findings: usize) -> Self {
        if findings == 0 { Self::Clean } else { Self::DriftFound }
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
    severity: Severity,
    contents: Option<Ties>,
    history: Option<Growth>,
    /// The user's reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    dismissed: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    accepted: bool,
}

#[derive(Clone, Debug, Serialize)]
struct Growth {
    new_members: usize,
    growing: bool,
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
            severity: self.severity(),
            contents: cluster.ties,
            history: self.new_members.map(|new| Growth { new_members: new, growing: new > 0 }),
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

    /// Why it is, or is not, worth a folder: a sentence without its full stop.
    pub fn why(&self) -> String {
        let cluster = &self.cluster;
        let reasons = text::list(&cluster.reasons, usize::MAX);
        let why = match (cluster.level(), self.new_members) {
            (Level::Strong, _) => {
                let reasons: Vec<_> = cluster.reasons.iter().map(ToString::to_string).collect();
                format!("They are worth a folder: {}", reasons.join("; "))
            }
            (Level::Weak, Some(new)) if self.is_pressing() => {
                let which = match new {
                    _ if cluster.members.len() == 1 => "It is".into(),
                    1 => "One of them is".into(),
                    _ if new == cluster.members.len() => "They are all".into(),
                    _ => format!("{new} of them are"),
                };
                format!("{which} new, so this is the cheapest time to tidy up")
            }
            (Level::Weak, _) => format!("There is no hurry: {reasons}"),
            (Level::Conventional, _) => format!("This is a convention: {reasons}"),
        };
        match cluster.ties.map_or(0, |ties| ties.unread) {
            0 => why,
            unread => format!("{why} ({} too large or unreadable)", text::count(unread, "file")),
        }
    }

    /// One line: the fact, why it matters, and the next step.
    pub fn message(&self) -> String {
        format!("{}. {}. {}.", self.summary(), self.why(), self.cluster.advice())
    }
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    let digits = Sha256::digest(bytes).into_iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}
