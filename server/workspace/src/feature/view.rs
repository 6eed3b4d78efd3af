//! What a feature shows, in terms that every editor and the terminal share.

use std::path::Path;

use serde::Serialize;
use tornado_base::{Action, Diagnostic, RelPath, Result};

use crate::{Page, Snapshot, Tone};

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

/// Which lenses get a file's first line, where there is not room for all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LensRank {
    /// On a file that is the feature's own, such as a model. Its actions are offered on every line.
    Own,
    /// On every file. A click explains it, with its card.
    Figure,
    Further,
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

impl Lens {
    /// Two titles of this many columns fit side by side in a split editor.
    pub const COLUMNS: usize = 38;

    /// The first of these titles that fits, or else the last, cut short.
    pub fn fitted(titles: impl IntoIterator<Item = String>) -> String {
        let mut last = String::new();
        for title in titles {
            if title.chars().count() <= Self::COLUMNS {
                return title;
            }
            last = title;
        }
        tornado_base::text::shorten(&last, Self::COLUMNS).into()
    }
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
    /// The kind of finding that it stands for, so that it goes when that is switched off.
    #[serde(skip)]
    pub diagnostic: Option<&'static Diagnostic>,
    /// Whether it goes under the last row that does not, as a limit goes under its goal.
    #[serde(skip)]
    pub is_nested: bool,
}

/// A feature's part of the report, which opens with the summary of its [`Section`].
pub struct Chapter {
    /// Its anchor on the page.
    pub id: &'static str,
    /// Its heading.
    pub question: &'static str,
    /// The CSS that it alone needs.
    pub style: &'static str,
    /// Gives HTML from a template, which has escaped the users' text.
    pub draw: fn(&Snapshot) -> Result<String>,
}
