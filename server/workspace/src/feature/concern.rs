//! What a feature puts forward for the list of what to fix first.

use serde::Serialize;
use tornado_base::{Action, Diagnostic, RelPath};

use super::metric::{Builtin, draft_action, draft_line};

/// Most urgent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Urgency {
    /// It is getting worse now.
    Rising,
    /// It has made change after change dearer.
    Chronic,
    /// It is only in a reader's way.
    Untidy,
}

/// One thing worth fixing. Its sentences have no full stop.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Concern {
    /// Such as `hotspot`.
    pub kind: &'static str,
    pub urgency: Urgency,
    /// The file or folder that stands for it, in a goal too.
    pub path: RelPath,
    /// The files that a repair would edit.
    pub files: Vec<RelPath>,
    /// A few words, for a narrow view.
    pub name: String,
    /// What is wrong, with the figures that show it.
    pub evidence: String,
    /// The same as a short clause, for when it joins an item about the same files.
    #[serde(skip)]
    pub aside: String,
    /// What to do about it.
    pub next: String,
    /// The one that a repair would bring down.
    pub metric: Builtin,
    /// The kind of finding that says the same at greater length.
    #[serde(skip)]
    pub diagnostic: Option<&'static Diagnostic>,
    /// The command that tells more.
    #[serde(skip)]
    pub details: Action,
}

impl Concern {
    pub fn goal(&self) -> Action {
        draft_action(self.metric, &self.path)
    }

    /// [`Self::goal`], to be typed in a terminal.
    pub fn goal_line(&self) -> String {
        draft_line(self.metric, &self.path)
    }

    /// Whether it is at, below or above `path`.
    pub fn reaches(&self, path: &RelPath) -> bool {
        self.path.overlaps(path) || self.files.iter().any(|file| path.contains(file))
    }

    /// Whether most files of the smaller of the two are the other's too.
    pub(super) fn shares_files_with(&self, other: &Self) -> bool {
        let shared = self.files.iter().filter(|file| other.files.contains(file)).count();
        2 * shared > self.files.len().min(other.files.len())
    }
}
