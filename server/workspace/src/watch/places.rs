//! What it means that something happened at a path.

use std::path::{Path, PathBuf};

use tornado_base::RelPath;

use crate::Events;

pub(super) struct Places {
    pub root: PathBuf,
    /// The work tree's own, then the shared one.
    pub git_dirs: Vec<PathBuf>,
}

impl Places {
    pub fn events_at(&self, path: &Path) -> Events {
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

fn git_events(inside: &RelPath) -> Events {
    let path = inside.to_text();
    match path.split('/').next().unwrap_or_default() {
        _ if path.ends_with(".lock") => Events::default(),
        "." | "config" | "config.worktree" => Events::everything(),
        "info" if path != "info/refs" && !path.starts_with("info/refs_") => Events::everything(),
        "HEAD" | "index" | "packed-refs" | "shallow" | "refs" | "reftable" => {
            Events { git: true, ..Events::default() }
        }
        _ => Events::default(),
    }
}
