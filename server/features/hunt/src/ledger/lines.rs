//! JSON Lines, read so that a bad line costs that line alone.

use serde::{Deserialize, Serialize};
use tornado_base::{Error, RelPath, text};

use super::WORTH;

/// Something wrong in a ledger.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    pub path: RelPath,
    /// From 1. None if the whole file is unreadable.
    pub line: Option<u32>,
    pub cause: String,
    pub may_hide_a_find: bool,
}

impl Problem {
    pub fn may_hide_an_appraisal(&self) -> bool {
        self.path.as_bytes() == WORTH.as_bytes()
    }

    pub(super) fn whole_file(file: &str, error: &Error) -> Self {
        Self::new(file, None, error.cause.clone())
    }

    pub(super) fn on_line(file: &str, index: u32, cause: String) -> Self {
        Self::new(file, Some(index + 1), cause)
    }

    fn new(file: &str, line: Option<u32>, cause: String) -> Self {
        Self { path: RelPath::new(file), line, cause, may_hide_a_find: file != WORTH }
    }
}

/// Calls `each` with the index and the text of every line that is not blank.
pub(super) fn for_each(bytes: &[u8], mut each: impl FnMut(u32, &str)) {
    // Lossy, because a line torn in the middle of a character must not cost the whole file.
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    for (index, line) in (0..).zip(text.lines()) {
        // A merge can leave one side's byte-order mark in the middle.
        let line = line.trim_start_matches('\u{feff}').trim();
        if !line.is_empty() {
            each(index, line);
        }
    }
}

/// The error is a cause, for a [`Problem`].
pub(super) fn parse<'a, T: Deserialize<'a>>(line: &'a str) -> Result<T, String> {
    if !line.starts_with('{') {
        let what = if text::is_conflict_marker(line) {
            "a merge conflict marker"
        } else {
            "not a JSON object"
        };
        return Err(format!("it is {what}"));
    }
    serde_json::from_str(line).map_err(|error| {
        if error.is_eof() {
            "it is cut off".into()
        } else {
            error.to_string().replace(" at line 1 column", " at column")
        }
    })
}
