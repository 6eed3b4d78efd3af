//! Telling the editor what has changed: diagnostics, lenses and the overview.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;
use tornado_base::{Reach, RelPath};

use crate::overview::Overview;
use crate::projects::{Project, Published};
use crate::state::{Diagnostics, Sent, State};
use crate::{convert, findings, folders, overview};

/// Neovim makes a buffer for each, and keeps it.
const UNOPENED_LIMIT: usize = 500;

pub(crate) async fn keep_publishing(state: Arc<State>) {
    loop {
        // In a task of its own, so that a panic costs one round.
        let round = state.clone();
        _ = tokio::spawn(async move { publish(&round).await }).await;
        state.outdated.notified().await;
    }
}

/// Sends whatever differs from what was last sent.
pub(crate) async fn publish(state: &Arc<State>) {
    let mut sent = state.sent.lock().await;
    let working = state.clone();
    let Ok(wanted) = tokio::task::spawn_blocking(move || wanted(&working)).await else { return };
    for (file, (uri, _)) in &sent.diagnostics {
        if wanted.diagnostics.get(file).is_none_or(|(now, _)| now != uri) {
            state.client.publish_diagnostics(uri.clone(), Vec::new(), None).await;
        }
    }
    for (file, shown @ (uri, diagnostics)) in &wanted.diagnostics {
        if state.forgotten.remove(file).is_some() || sent.diagnostics.get(file) != Some(shown) {
            state.client.publish_diagnostics(uri.clone(), diagnostics.clone(), None).await;
        }
    }
    state.forgotten.retain(|file| wanted.diagnostics.contains_key(file));
    let is_outdated =
        |(file, titles)| sent.lens_titles.get(file).is_some_and(|earlier| earlier != titles);
    if state.abilities().lens_refresh && wanted.lens_titles.iter().any(is_outdated) {
        let client = state.client.clone();
        tokio::spawn(async move { client.code_lens_refresh().await });
    }
    if wanted.overview != sent.overview {
        state.client.send_notification::<Overview>(wanted.overview.clone()).await;
    }
    *sent = wanted;
}

/// Notes which lenses the editor now has. It may have asked between two rounds, or before a file's
/// first, and so hold some that no round has seen.
pub(crate) async fn note_lenses(state: Arc<State>, file: PathBuf, titles: Vec<String>) {
    let mut sent = state.sent.lock().await;
    if sent.lens_titles.get(&file) != Some(&titles) {
        sent.lens_titles.insert(file, titles);
        state.outdated.notify_one();
    }
}

fn wanted(state: &State) -> Sent {
    let mut wanted = Sent::default();
    let projects: Vec<_> = state
        .all_projects()
        .into_iter()
        .filter_map(|project| Some((project.newest()?, project)))
        .collect();
    let (open, open_files): (Vec<_>, HashSet<_>) = state
        .documents
        .iter()
        .map(|it| ((it.key().clone(), it.uri.clone()), it.file.clone()))
        .unzip();
    wanted.diagnostics = on_unopened_paths(state, &projects, |file| open_files.contains(file));
    for (file, uri) in open {
        let Some(located) = state.locate(&uri) else { continue };
        let lenses = crate::lenses::shown(state, &located, None);
        let findings = located.project.newest().map(|it| findings::shown(state, &located, &it));
        let diagnostic = |finding| {
            convert::diagnostic(&located.project, finding, Some(&located.text), state.abilities())
        };
        let mut diagnostics: Vec<_> = findings.iter().flatten().map(diagnostic).collect();
        if !state.abilities().lenses {
            diagnostics.extend(lenses.iter().map(|it| convert::hint(it.kind, it.line, &it.title)));
        }
        let titles = lenses.into_iter().map(|lens| lens.title).collect();
        wanted.lens_titles.insert(file.clone(), titles);
        if !diagnostics.is_empty() {
            // A page may already stand in for a folder.
            wanted.diagnostics.entry(file).or_insert((uri, Vec::new())).1.extend(diagnostics);
        }
    }
    if state.abilities().plugin {
        let settings = state.settings.borrow().clone();
        let each = projects.iter().filter_map(|(published, project)| {
            overview::of(project, &published.board.showing(|it| settings.shows_diagnostic(it.code)))
        });
        wanted.overview = json!({"projects": each.collect::<Vec<_>>()});
    }
    wanted
}

fn on_unopened_paths(
    state: &State,
    projects: &[(Published, Arc<Project>)],
    is_open: impl Fn(&Path) -> bool,
) -> Diagnostics {
    let settings = state.settings.borrow().clone();
    let mut candidates = Vec::new();
    for (published, project) in projects {
        // An editor opened below the root is told of that part, the folders above it, and our own files.
        let folders = state.folders.iter().filter(|folder| *folder.value() == project.root);
        let folders: Vec<_> =
            folders.filter_map(|folder| RelPath::within(&project.root, folder.key())).collect();
        let is_in_view = |path: &RelPath| {
            folders.is_empty()
                || tornado_base::kind::is_state(path)
                || folders.iter().any(|folder| folder.overlaps(path))
        };
        let shown = published.board.findings.iter().filter(|finding| {
            finding.reach != Reach::WhileOpen
                && settings.shows_diagnostic(finding.kind.code)
                && is_in_view(&finding.path)
        });
        candidates.extend(shown.map(|finding| (finding, project)));
    }
    candidates.sort_by_key(|(finding, _)| (finding.reach != Reach::Everywhere, finding.severity));
    let mut shown = Diagnostics::new();
    for (finding, project) in candidates {
        let file = finding.path.on_disk(&project.root);
        if is_open(&file) || (shown.len() >= UNOPENED_LIMIT && !shown.contains_key(&file)) {
            continue;
        }
        let file = folders::stand_in(state, project, finding).unwrap_or(file);
        let Some(uri) = project.uri_of_file(&file) else { continue };
        shown.entry(file).or_insert((uri, Vec::new())).1.push(convert::diagnostic(
            project,
            finding,
            None,
            state.abilities(),
        ));
    }
    shown
}
