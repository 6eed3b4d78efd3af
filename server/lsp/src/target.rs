//! Which project a command is for, and where in it the user is.

use std::sync::Arc;

use lsp_types::Url;
use serde_json::json;
use tornado_base::{Error, Result};
use tornado_workspace::{Place, find_root};

use crate::ask;
use crate::documents::file_of;
use crate::extensions::Cursor;
use crate::projects::Project;
use crate::state::State;

/// `named` is a folder's path or its URI.
pub(crate) fn named_project(state: &Arc<State>, named: &str) -> Result<Arc<Project>> {
    let folder =
        Url::parse(named).ok().and_then(|uri| file_of(&uri)).unwrap_or_else(|| named.into());
    if folder.is_relative() {
        return Err(Error::new(format!(
            "the repository {named:?} is no absolute path or file URI"
        )));
    }
    Ok(state.project_at(find_root(&folder)?, &folder))
}

/// The only project, or the one that the user is working in, or the one that they choose.
pub(crate) async fn likely_project(state: &State) -> Result<Option<Arc<Project>>> {
    let mut projects = state.all_projects();
    if projects.len() < 2 {
        return projects.pop().map(Some).ok_or_else(|| {
            Error::new("no project is open").next("Open a folder, or a file in a git repository")
        });
    }
    if let Some(project) = cursor(state).await.and_then(|place| state.project_of(&place.file)) {
        return Ok(Some(project));
    }
    if !state.abilities().plugin {
        return Ok(projects.into_iter().next());
    }
    let roots: Vec<_> = projects.iter().map(|project| project.root.display().to_string()).collect();
    Ok(ask::pick(state, "Which project?", &roots).await?.map(|chosen| projects.swap_remove(chosen)))
}

pub(crate) async fn cursor(state: &State) -> Option<Place> {
    if state.abilities().plugin
        && let Ok(Some(place)) = state.client.send_request::<Cursor>(json!({})).await
    {
        return Some(Place { file: file_of(&place.uri)?, line: place.line });
    }
    state.last_place.borrow().clone()
}
