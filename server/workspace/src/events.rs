//! What happened between one snapshot and the next.

use std::collections::BTreeSet;

use tornado_base::RelPath;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Events {
    /// Files and folders that were created, changed or removed. The root stands for all of them.
    pub paths: BTreeSet<RelPath>,
    /// Whether references, the index or git's configuration may have changed.
    pub git: bool,
}

impl Events {
    /// For when anything may have happened.
    pub fn everything() -> Self {
        Self { paths: [RelPath::root()].into(), git: true }
    }

    /// For when this one file or folder has changed.
    pub fn at(path: RelPath) -> Self {
        Self { paths: [path].into(), git: false }
    }

    /// For after a command has written.
    pub fn own_state() -> Self {
        Self { paths: tornado_base::kind::STATE.map(RelPath::new).into(), git: false }
    }

    pub fn is_everything(&self) -> bool {
        self.paths.first().is_some_and(RelPath::is_root)
    }

    /// Whether files may have joined or left the project that no path here leads to.
    pub fn may_change_what_is_listed(&self) -> bool {
        self.is_everything()
            || self.paths.iter().any(|path| matches!(path.name(), b".gitignore" | b".git"))
    }

    pub fn is_empty(&self) -> bool {
        self.paths.is_empty() && !self.git
    }

    pub fn merge(&mut self, other: Self) {
        self.paths.extend(other.paths);
        self.git |= other.git;
    }

    /// Whether this file may have changed, by itself or with a folder above it.
    pub fn touch(&self, path: &RelPath) -> bool {
        self.paths.contains(path) || path.folders().any(|folder| self.paths.contains(folder))
    }

    /// Whether this file or folder, or anything in it, may have changed.
    pub fn touch_within(&self, path: &str) -> bool {
        let path = RelPath::new(path);
        self.touch(&path) || self.paths.iter().any(|touched| path.contains(touched))
    }
}
