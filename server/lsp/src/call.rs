//! A command on its way, and the protocol's commands that are not in the table.

use std::sync::Arc;

use tornado_base::Action;
use tornado_workspace::{Arguments, Entry};

use crate::projects::Project;

/// Offers a lens's actions, or all that can be done at a line.
pub(crate) const MENU: &str = "tornado.editor.menu";
/// Opens a lens's card as a page.
pub(crate) const EXPLAIN: &str = "tornado.editor.explain";
pub(crate) const SUBMIT: &str = "tornado.editor.submit";
pub(crate) const CONFIRM: &str = "tornado.editor.confirm";

/// A command of the table, about to run.
#[derive(Clone)]
pub(crate) struct Call {
    pub entry: &'static Entry,
    pub arguments: Arguments,
    pub project: Arc<Project>,
    /// The questions that the user has already said yes to.
    pub confirmed: Vec<String>,
    /// What to offer with its result.
    pub then: Option<Action>,
}

impl Call {
    pub fn new(entry: &'static Entry, arguments: Arguments, project: Arc<Project>) -> Self {
        Self { entry, arguments, project, confirmed: Vec::new(), then: None }
    }
}
