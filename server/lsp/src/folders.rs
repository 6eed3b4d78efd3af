//! A folder's finding, for an editor that lists a folder but fails when it is chosen.

use std::path::PathBuf;

use tornado_base::Finding;
use tornado_workspace::{Page, line};

use crate::projects::Project;
use crate::state::State;
use crate::{convert, show};

/// A page named after the folder, with the finding's evidence and its actions, to list in its
/// place. None where the finding's own path will do.
pub(crate) fn stand_in(state: &State, project: &Project, finding: &Finding) -> Option<PathBuf> {
    if !state.abilities().fails_on_folders || !finding.path.on_disk(&project.root).is_dir() {
        return None;
    }
    let (name, title) = match finding.path.is_root() {
        true => ("repository".into(), "This repository".into()),
        false => (String::from_utf8_lossy(finding.path.name()), finding.path.to_string()),
    };
    let mut page = Page::new(title);
    page.paragraph(&finding.message);
    page.list(finding.related.iter().map(|it| line![&it.path, ": ", &it.message]));
    let actions = finding.actions.iter().flat_map(|it| it.shortcuts.iter().chain([it]));
    let commands: Vec<_> = actions.map(|action| convert::command(project, action)).collect();
    let name: String = name.chars().take(40).collect();
    show::write_page(state, project, &name, page, &commands).ok()
}
