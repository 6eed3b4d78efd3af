//! What a feature shows, in terms that every editor and the terminal share.

use std::path::Path;

use jiff::Timestamp;
use serde::Serialize;
use tornado_base::{Action, Finding, RelPath, Result};
use tornado_workspace::Snapshot;

use crate::{Page, Tone};

/// One feature's face.
///
/// The methods that take a [`Document`] answer requests, so they only look things up: in parts
/// that [`Self::findings`] or [`Self::section`] have asked for, which the worker has then computed.
pub trait View: Sync {
    /// The heading of its section.
    fn title(&self) -> &'static str;

    /// The kinds of lens that it shows.
    fn lens_switches(&self) -> &'static [Switch] {
        &[]
    }

    /// The codes of its findings. Each has a page in `docs/diagnostics/`.
    fn diagnostic_switches(&self) -> &'static [Switch] {
        &[]
    }

    /// An error here or from [`Self::section`] shows as "unknown", with its cause.
    fn findings(&self, _: &Snapshot) -> Result<Vec<Finding>> {
        Ok(Vec::new())
    }

    /// Its part of `status`, of VS Code's side view and of the status line.
    fn section(&self, _: &Snapshot) -> Result<Option<Section>> {
        Ok(None)
    }

    /// When its findings or its section next change with nothing but the clock.
    fn expires(&self, _: &Snapshot) -> Option<Timestamp> {
        None
    }

    fn lenses(&self, _: &Snapshot, _: &Document) -> Vec<Lens> {
        Vec::new()
    }

    /// For a file that is checked as it is typed: its findings, which replace those of the saved
    /// file, and whose paths are ignored. This runs on every keystroke, so decide by name first.
    fn typed_findings(&self, _: &Snapshot, _: &Document) -> Option<Vec<Finding>> {
        None
    }

    /// Its findings in a file that is being edited, moved to where their code now is. They replace
    /// the saved file's findings of the same codes. This too runs on every keystroke.
    fn moved_findings(&self, _: &Snapshot, _: &Document) -> Vec<Finding> {
        Vec::new()
    }
}

/// Something that a user can turn off in their editor's settings.
#[derive(Serialize)]
pub struct Switch {
    pub name: &'static str,
    pub about: &'static str,
}

/// A file in an editor.
pub struct Document<'d> {
    pub file: &'d Path,
    /// None for a file kept outside the project, such as a draft.
    pub path: Option<RelPath>,
    /// As typed, saved or not. Empty if the editor has not opened it.
    pub text: &'d str,
    /// The cursor's line, from zero, where that is known.
    pub cursor: Option<u32>,
}

/// A figure above a line. Hovering there shows its card, and its actions are code actions too.
pub struct Lens {
    /// The name of its switch in the user's settings.
    pub kind: &'static str,
    pub line: u32,
    pub title: String,
    pub card: Page,
    pub actions: Vec<Action>,
    /// Whether a click offers all the actions, rather than running the first.
    pub is_menu: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Section {
    /// One line that says how things stand.
    pub summary: String,
    pub tone: Tone,
    /// A few words for a status line, if there is anything worth its space.
    pub brief: Option<String>,
    /// Most important first. The terminal shows none; the side view shows the first hundred.
    pub rows: Vec<Row>,
    /// The command that tells more.
    #[serde(skip)]
    pub action: Option<Action>,
}

/// A line of the side view, which leads to its action or else to its path.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Row {
    pub label: String,
    pub detail: String,
    pub tone: Tone,
    pub path: Option<RelPath>,
    #[serde(skip)]
    pub action: Option<Action>,
}
