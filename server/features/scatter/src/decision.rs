//! The results, which are also the JSON.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tornado_base::RelPath;

use crate::Form;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Scatter {
    /// The costliest first.
    pub decisions: Vec<Decision>,
    pub changes_read: usize,
    /// How many of those have contents that this clone lacks.
    pub changes_incomplete: usize,
}

impl Scatter {
    /// Those with a file at or below `path`, the costliest first.
    pub fn at<'s>(&'s self, path: &RelPath) -> impl Iterator<Item = &'s Decision> {
        self.decisions.iter().filter(|decision| decision.is_at(path))
    }

    /// Those that still want an answer, the costliest first.
    pub fn open(&self) -> impl Iterator<Item = &Decision> {
        self.decisions.iter().filter(|decision| decision.standing == Standing::Open)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Decision {
    #[serde(flatten)]
    pub form: Form,
    /// Sorted.
    pub files: Vec<RelPath>,
    /// The file that stands for it in commands and goals. No other decision has the same key.
    pub key: RelPath,
    /// How many source files hold a typical one of its names, as the files are now.
    pub spread: usize,
    /// The same without the current change.
    pub spread_before: usize,
    /// How often, how lately and in how many places. It only serves to compare decisions.
    pub cost: f64,
    #[serde(flatten)]
    pub standing: Standing,
    /// One of its names, as it is written.
    pub example: String,
    /// Where each file has the example, or else the newest of its siblings.
    pub places: Vec<Place>,
    /// Each time that it happened, oldest first.
    pub changes: Vec<Instance>,
}

impl Decision {
    /// Whether one of its files is at or below `path`.
    pub fn is_at(&self, path: &RelPath) -> bool {
        self.files.iter().any(|file| path.contains(file))
    }

    pub fn place_in(&self, file: &RelPath) -> Option<&Place> {
        self.places.iter().find(|place| place.path == *file)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "standing", rename_all = "kebab-case")]
pub enum Standing {
    Open,
    Accepted {
        reason: String,
    },
    /// The current change repairs it.
    Gathered,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    pub path: RelPath,
    /// Counted from one.
    pub line: u32,
    /// As it is written there.
    pub name: String,
    pub code: String,
}

/// A change that threaded new names through a decision's files.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Instance {
    pub id: String,
    pub time: Timestamp,
    pub subject: String,
    /// As they were written.
    pub names: Vec<String>,
}
