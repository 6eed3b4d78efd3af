//! How a command's result reaches a person.

use std::path::PathBuf;

use serde::Serialize;
use tornado_base::{Action, Finding};

use crate::Page;

/// A command's result. Serialised, it is the command's JSON, which has to be one object.
pub trait Present: Serialize + Send + 'static {
    fn present(&self) -> Presentation;

    /// What to do next: buttons in an editor, command lines anywhere else.
    fn next_steps(&self) -> Vec<Action> {
        Vec::new()
    }

    /// The page that shows what it changed. An editor opens that, in place of offering the next
    /// steps, unless the verdict is against.
    fn page_after(&self) -> Option<Action> {
        None
    }

    /// An editor shows [`Verdict::Against`] as an error: the message, or a page's first paragraph.
    /// So those start with the verdict.
    fn verdict(&self) -> Verdict {
        Verdict::Fine
    }

    /// What SARIF and GitHub's annotations are made from. None if the result has no findings to give.
    fn annotations(&self) -> Option<Vec<Finding>> {
        None
    }

    /// The same for a pull request's diff, whose lines may not be those of the files checked out.
    fn annotations_on_diff(&self) -> Option<Vec<Finding>> {
        self.annotations()
    }
}

pub enum Presentation {
    /// One line: printed in a terminal, a message in an editor.
    Message(String),
    /// Drawn in a terminal, opened as Markdown in an editor.
    Page(Page),
    /// Lines for another program, printed as they are. Make users' text printable first.
    Verbatim(String),
    /// A file that editors open, at a line counted from zero. A terminal prints the message.
    Open { file: PathBuf, line: u32, message: String },
    /// A file for the system's own viewer, such as a workbook. A terminal prints the message.
    External { file: PathBuf, message: String },
}

/// What the exit status says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Fine = 0,
    /// An alarm, a veto, a refused claim, a damaged store.
    Against = 1,
    /// There is a result to show, but nothing could be judged.
    Unjudged = 2,
}
