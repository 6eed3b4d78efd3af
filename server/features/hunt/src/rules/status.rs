//! Where each area stands: what replay gives.

use std::sync::Arc;

use serde::Serialize;
use tornado_base::RelPath;

use crate::ledger::{Find, FindState};
use crate::rules::{FindId, Lens, Value, ValueSource};

/// Only `Released` says that an area has been searched enough.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum AreaState {
    /// Silent for long enough, but for a [`Hold`].
    Held,
    /// It would be released, had its files not changed.
    Reopened,
    /// More than one pass can cover, and some of its parts are not released.
    TooLarge,
    /// Its files went into other areas, and some of those are not released.
    Moved,
    /// The budget ran out first.
    CutShort,
    Hunting,
    NeverHunted,
    Released,
    /// Its files were deleted, and it has no open find.
    Gone,
}

/// Why an area that has its silence is not released.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Hold {
    UnverifiedFind,
    /// A line may hold a find, or an appraisal that would raise its V.
    UnreadableLedger,
    /// Its globs match nothing, or its path is ignored.
    NoFiles,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct AreaStatus {
    pub area: String,
    /// The file or folder that it is, if it is one.
    pub path: Option<RelPath>,
    pub files: usize,
    /// The paths that its name could mean, if several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ambiguous: Vec<RelPath>,
    /// If it is too large for one pass or was moved, the areas to hunt in its place: the unreleased first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<String>,
    #[serde(skip)]
    pub released_parts: usize,
    /// Whether it has parts because its files were moved.
    #[serde(skip)]
    pub is_dispersed: bool,
    pub state: AreaState,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held_by: Option<Hold>,
    pub released: bool,
    pub probes: usize,
    /// Verified finds of its own probes, fixed or not.
    pub finds: usize,
    /// Finds per probe.
    pub hazard_rate: Option<f64>,
    pub silence: usize,
    pub required: usize,
    /// The rate of further finds per probe is below this, at 95%.
    pub upper_bound: Option<f64>,
    pub value: Value,
    pub value_from: ValueSource,
    /// Clean probes since the last find: the silence, had nothing changed.
    pub clean_probes: usize,
    /// Those of them that count nothing, because their commit is gone.
    pub commit_gone: usize,
    pub suspect_probes: usize,
    /// Found by its probes or placed in it, and neither fixed nor refuted.
    pub open_finds: usize,
    pub unverified_finds: usize,
    /// The other area whose find last reset this one.
    pub reset_by: Option<String>,
    /// The lenses behind its silence.
    pub lenses: Vec<Lens>,
    /// The lenses already used on its files as they are now.
    pub lenses_on_this_code: Vec<Lens>,
    pub next_lens: Lens,
    /// Every lens, the longest unused first.
    #[serde(skip)]
    pub rotation: [Lens; Lens::ROTATION.len()],
}

impl AreaStatus {
    /// Whether nothing is left to do here.
    pub fn is_settled(&self) -> bool {
        matches!(self.state, AreaState::Released | AreaState::Gone)
    }

    pub fn unreleased_parts(&self) -> &[String] {
        &self.parts[..self.parts.len() - self.released_parts]
    }
}

/// A find that is open or unverified.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct OpenFind {
    pub id: FindId,
    pub area: String,
    pub lens: Option<Lens>,
    /// At the place where its code is now.
    #[serde(flatten)]
    pub find: Find,
    #[serde(skip)]
    pub as_recorded: Find,
    #[serde(skip)]
    pub(crate) head: Option<Arc<str>>,
    /// Its probe's ledger, and the line there from 0.
    #[serde(skip)]
    pub ledger_line: (&'static str, u32),
}

impl OpenFind {
    pub fn is_verified(&self) -> bool {
        self.find.state != FindState::Unverified
    }

    /// On the line that it has in `text`, which may not be saved.
    pub fn placed_in(&self, text: &str) -> Self {
        let line = self.as_recorded.line_in(text).map(|index| index + 1);
        Self { find: Find { line, ..self.find.clone() }, ..self.clone() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Budget {
    pub ceiling: usize,
    pub spent: usize,
}

impl Budget {
    pub fn left(self) -> usize {
        self.ceiling.saturating_sub(self.spent)
    }
}
