//! What the caller of a command can do. A front end implements this, and commands know no more of it.

use std::path::Path;

use tornado_base::{Diagnostic, RelPath, Result};

use crate::{Events, Reply};

pub trait Host: Send + Sync {
    /// Asks a person, in a way that no argument can answer. A "no" is an error.
    ///
    /// Ask before writing anything: an editor that cannot wait for the answer fails the command,
    /// and runs it again once the person has confirmed the very same question.
    fn confirm(&self, question: &str) -> Result<Confirmed>;

    fn person(&self) -> Person;

    /// False in a workspace that the editor does not trust, where no program may be run.
    fn is_trusted(&self) -> bool;

    /// Whether a page stays open, so that it may be long and offer actions.
    fn keeps_pages_open(&self) -> bool;

    /// Prints a result, or opens its page or its file. The warning must not be missed.
    fn show(&self, reply: &dyn Reply, warning: Option<String>) -> Result<()>;

    /// Shows a command's last word, as against what it showed on the way.
    fn conclude(&self, reply: &dyn Reply, warning: Option<String>) -> Result<()> {
        self.show(reply, warning)
    }

    /// Returns once whatever else it shows takes account of `events`.
    fn refresh(&self, events: Events);

    /// What the caller holds for `file`, saved or not, if it has it open.
    fn open_text(&self, _file: &Path) -> Option<String> {
        None
    }

    /// None unless the caller is an editor that renames files when asked to.
    fn renamer(&self) -> Option<&dyn Renamer> {
        None
    }

    /// False for a kind of finding that the user has switched off.
    fn shows(&self, _: &Diagnostic) -> bool {
        true
    }

    /// Standard input, if it is open and free to be read.
    fn input(&self) -> Result<Box<dyn std::io::Read>>;
}

/// Source files move only through an editor, whose language servers can then mend the imports.
pub trait Renamer {
    /// Has each file renamed, in this order, and replaces none. Some may have moved even after an
    /// error, and an editor may skip one without saying so: only the disk tells.
    ///
    /// `involved` are files that a language server should have open from the start.
    fn rename(
        &self,
        label: &str,
        renames: &[(RelPath, RelPath)],
        involved: &[RelPath],
    ) -> Result<()>;
}

/// Where a person said yes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Confirmed {
    InTerminal,
    InEditor,
}

/// Whether there is anyone to ask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Person {
    /// A question gets its answer at once.
    Present,
    /// A question stops the command, which runs again once it is answered.
    Reachable,
    /// A script is calling.
    Absent,
}
