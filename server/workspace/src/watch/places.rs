//! What it means that something happened at a path.

use std::path::{Path, PathBuf};

use tornado_base::RelPath;
use tornado_base::kind::is_state;

use crate::{Events, Snapshot, config, real_path};

#[derive(Default)]
pub(super) struct Places {
    pub root: PathBuf,
    /// The work tree's own, then the shared one.
    pub git_dirs: Vec<PathBuf>,
    /// Files that bear on the whole project from wherever they are, if their folder exists.
    pub rule_files: Vec<PathBuf>,
}

impl Places {
    pub fn of(snapshot: &Snapshot) -> Self {
        let (root, repo) = (snapshot.root(), snapshot.repo().ok());
        let users = repo.iter().flat_map(|it| [it.users_ignore_file(), it.users_attributes_file()]);
        let own = snapshot.features().iter().flat_map(|feature| feature.rule_files());
        let own = own.map(|name| root.join(name));
        let linked_config = Some(root.join(config::FILE)).filter(|file| file.is_symlink());
        let real = |file: PathBuf| dunce::canonicalize(&file).unwrap_or_else(|_| real_path(&file));
        // There the index says which files the project has.
        let index = repo.iter().filter(|it| it.has_only_tracked_files());
        let index = index.map(|it| it.git_dir().join("index"));
        let rule_files =
            users.flatten().flatten().chain(own).chain(linked_config).chain(index).map(real);
        Self {
            root: root.into(),
            git_dirs: repo.iter().flat_map(|repo| [repo.git_dir(), repo.common_dir()]).collect(),
            rule_files: rule_files.filter(|file| file.parent().is_some_and(Path::is_dir)).collect(),
        }
    }

    pub fn events_at(&self, path: &Path) -> Events {
        if self.rule_files.iter().any(|file| file == path) {
            return Events::everything();
        }
        if let Some(inside) =
            self.git_dirs.iter().find_map(|git_dir| RelPath::within(git_dir, path))
        {
            return git_events(&inside);
        }
        match RelPath::within(&self.root, path) {
            Some(path) if path.is_root() || path.as_bytes() == b".git" => Events::everything(),
            Some(path) if path.name() == b".git" => Events::at(path.folder()),
            Some(path) => Events::at(path),
            None => Events::default(),
        }
    }
}

/// Whether nothing depends on `path`, as with a log that git ignores and a server keeps writing.
pub(super) fn is_noise(snapshot: &Snapshot, path: &RelPath) -> bool {
    let (Ok(listing), Ok(contents)) = (snapshot.listing(), snapshot.contents()) else {
        return false;
    };
    let matters_anyway = || {
        is_state(path)
            || path.name().starts_with(b".git")
            || listing.contains(path)
            || contents.index().tracks(path)
            // A rule for files says nothing of a new folder of that name.
            || path.on_disk(snapshot.root()).is_dir()
    };
    listing.ignores(path) && !matters_anyway()
}

fn git_events(inside: &RelPath) -> Events {
    let path = inside.to_text();
    match path.split('/').next().unwrap_or_default() {
        _ if path.ends_with(".lock") => Events::default(),
        "." | "config" | "config.worktree" => Events::everything(),
        "info" if path != "info/refs" && !path.starts_with("info/refs_") => Events::everything(),
        "HEAD" | "ORIG_HEAD" | "FETCH_HEAD" | "MERGE_HEAD" | "index" | "packed-refs"
        | "shallow" | "refs" | "reftable" | "rebase-merge" | "rebase-apply" => {
            Events { git: true, ..Events::default() }
        }
        _ => Events::default(),
    }
}
