//! Messages beyond the protocol, for editors that declare `experimental.tornado`. One more is in
//! `overview`.

use lsp_types::Url;
use lsp_types::request::Request;
use serde::{Deserialize, Serialize};
use tornado_workspace::{Choice, FieldKind};

/// From the editor: the command table, for its palette and its completion.
pub(crate) const LIST_COMMANDS: &str = "tornado/commands";

/// From the editor: write a page afresh, without opening it. The answer is its new address, or
/// null for the page of a command that must not run again.
pub(crate) const REFRESH_PAGE: &str = "tornado/refreshPage";

/// From the editor: the files that a commit changed, each with the id of its content on each side.
pub(crate) const COMMIT_DIFF: &str = "tornado/commitDiff";

/// From the editor: the text behind one of those ids.
pub(crate) const STORED_TEXT: &str = "tornado/storedText";

/// To the editor: ask the user what is [`Prompted`]. The answer is the value, or null if they gave up.
pub(crate) enum Prompt {}

impl Request for Prompt {
    type Params = serde_json::Value;
    type Result = Option<String>;
    const METHOD: &str = "tornado/prompt";
}

#[derive(Clone, Serialize)]
pub(crate) struct Prompted {
    pub title: String,
    pub prompt: String,
    pub kind: FieldKind,
    pub choices: Vec<Choice>,
    /// Whether a value other than the choices may be typed.
    pub free: bool,
    /// Whether an empty answer will do.
    pub optional: bool,
    /// What was wrong with the last answer, and what it was.
    pub error: Option<String>,
    pub value: String,
}

/// To the editor: where its cursor is.
pub(crate) enum Cursor {}

impl Request for Cursor {
    type Params = serde_json::Value;
    type Result = Option<CursorPlace>;
    const METHOD: &str = "tornado/cursor";
}

#[derive(Serialize, Deserialize)]
pub(crate) struct CursorPlace {
    pub uri: Url,
    pub line: u32,
}
