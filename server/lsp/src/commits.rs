//! A commit's diff, read from git's objects so that no program has to run.

use lsp_types::Url;
use serde::{Deserialize, Serialize};
use tornado_base::{Context, Error, RelPath, Result, text};
use tornado_workspace::{Id, Repo};

use crate::documents::file_of;
use crate::state::State;

#[derive(Deserialize)]
pub(crate) struct GitObject {
    /// A file or a page of the project that holds it.
    uri: Url,
    id: String,
}

#[derive(Serialize)]
pub(crate) struct Diff {
    subject: String,
    /// Each file before and after. Null where it was not there.
    files: Vec<[Option<Version>; 2]>,
}

#[derive(Serialize)]
struct Version {
    uri: Url,
    id: String,
}

pub(crate) async fn diff(state: &State, commit: GitObject) -> Result<Diff> {
    read(state, commit, |repo, id, uri_of| {
        let patch = repo.patch(id)?;
        let version =
            |(path, id): (RelPath, Id)| Some(Version { uri: uri_of(&path)?, id: id.to_string() });
        let files = patch.files.into_iter().map(|it| [it.old, it.new].map(|it| version(it?)));
        Ok(Diff { subject: text::printable(&patch.subject).into(), files: files.collect() })
    })
    .await
}

pub(crate) async fn text(state: &State, version: GitObject) -> Result<String> {
    read(state, version, |repo, id, _| repo.stored_text(id)).await
}

type UriOf<'u> = dyn Fn(&RelPath) -> Option<Url> + 'u;

async fn read<T: Send + 'static>(
    state: &State,
    GitObject { uri, id }: GitObject,
    read: fn(&Repo, &str, &UriOf) -> Result<T>,
) -> Result<T> {
    let closed = || Error::new("that commit's project is not open");
    let project = file_of(&uri).and_then(|file| state.project_of(&file)).ok_or_else(closed)?;
    let repo = project.ready().await.ok_or_else(closed)?.snapshot.repo()?;
    let reading = tokio::task::spawn_blocking(move || read(&repo, &id, &|path| project.uri(path)));
    reading.await.context("cannot read that commit")?
}
