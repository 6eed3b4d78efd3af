//! The results, which are also the JSON.

use jiff::Timestamp;
use serde::Serialize;
use tornado_base::RelPath;

pub use crate::rules::Record;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Partners {
    /// The likeliest first, so the hints lead.
    pub ranked: Vec<Partner>,
    /// What could not be looked at, if anything.
    pub gap: Option<String>,
}

impl Partners {
    pub fn hints(&self) -> impl Iterator<Item = &Partner> {
        self.ranked.iter().filter(|partner| partner.is_hint)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Partner {
    pub path: RelPath,
    /// From 0 to 1: how likely it is that the change needs it.
    pub confidence: f64,
    /// Whether that is enough to say so unasked.
    pub is_hint: bool,
    /// The file of the change that points to it.
    pub of: RelPath,
    /// How it did in that file's last changes.
    #[serde(flatten)]
    pub record: Record,
    /// A sentence that can be checked, with no full stop. It calls the partner "it".
    pub reason: String,
    /// The line to look at, counted from one.
    pub line: Option<u32>,
    /// The line of `of` that the reason is about.
    #[serde(skip)]
    pub line_of_edit: Option<u32>,
    /// The reason as it reads on `of`, where it has to name the partner.
    #[serde(skip)]
    pub reason_at_edit: String,
}

/// A past change to copy from.
#[derive(Serialize)]
pub struct Example {
    pub id: String,
    pub time: Timestamp,
    pub subject: String,
    pub files: Vec<RelPath>,
}
