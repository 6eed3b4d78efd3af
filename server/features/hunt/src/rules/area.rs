//! An area, and the files that it stands for.

use tornado_base::{Error, PathSet, RelPath, Result, file_hash, text};

use crate::rules::fingerprint::Seen;
use crate::rules::moves::rebased;
use crate::rules::own_files::{base, covers};
use crate::rules::parts::is_too_large;
use crate::rules::{Contents, Fingerprint, Tree, own_files};

#[derive(Clone, Debug)]
pub(crate) enum Scope {
    /// A file, a folder, or a folder's own files. One that does not exist is a concern with no files.
    Path(RelPath),
    Globs(PathSet),
    /// The files of a path that was split up, or moved into a larger folder.
    Dispersed,
    /// The tail of several paths.
    Ambiguous(Vec<RelPath>),
}

#[derive(Clone, Debug)]
pub struct Area {
    pub name: String,
    pub files: Vec<RelPath>,
    pub(crate) scope: Scope,
    /// Whether other areas are hunted in its place: it is too large for one pass, or dispersed.
    pub(crate) has_parts: bool,
}

impl Area {
    pub(crate) fn new(name: String, files: Vec<RelPath>, scope: Scope, tree: &Tree) -> Self {
        let has_parts = matches!(scope, Scope::Dispersed) || is_too_large(&files, tree);
        Self { name, files, scope, has_parts }
    }

    pub(crate) fn at(path: RelPath, tree: &Tree) -> Self {
        Self::new(path.to_string(), tree.below(&path).cloned().collect(), Scope::Path(path), tree)
    }

    /// The file or folder that it is, if it is one.
    pub fn path(&self) -> Option<RelPath> {
        match &self.scope {
            Scope::Path(path) if !self.files.is_empty() => Some(base(path)),
            _ => None,
        }
    }

    pub fn contains(&self, path: &RelPath) -> bool {
        match &self.scope {
            Scope::Path(own) => covers(own, path),
            Scope::Globs(globs) => globs.matches(path),
            Scope::Dispersed => self.files.binary_search(path).is_ok(),
            Scope::Ambiguous(_) => false,
        }
    }

    /// Whether any of it lies at or below `path`. The root also holds concerns with no files.
    pub fn reaches(&self, path: &RelPath) -> bool {
        path.is_root() || self.files.iter().any(|file| path.contains(file))
    }

    /// Whether it is a path at or below `path`, even one that is gone.
    pub(crate) fn lies_in(&self, path: &RelPath) -> bool {
        matches!(&self.scope, Scope::Path(own) if path.contains(own))
    }

    /// What a probe of this area sees now.
    pub fn fingerprint(&self, contents: &dyn Contents) -> Fingerprint {
        self.seen(contents).fingerprint()
    }

    /// Whether it stands for files, none of which can be seen, so that no change could reopen it.
    pub(crate) fn is_unseen(&self, contents: &dyn Contents) -> bool {
        self.files.is_empty()
            && match &self.scope {
                Scope::Path(path) => {
                    own_files::folder_of(path).is_some() || contents.is_ignored(path)
                }
                Scope::Globs(_) | Scope::Dispersed | Scope::Ambiguous(_) => true,
            }
    }

    pub(crate) fn seen(&self, contents: &dyn Contents) -> Seen {
        Seen::new(self.files.iter().map(|file| hash_on_disk(file, contents)))
    }

    /// Its files as they are now, under the paths that they had when it was at `former`.
    pub(crate) fn seen_as(&self, former: &RelPath, contents: &dyn Contents) -> Seen {
        let here = self.path().unwrap_or_default();
        Seen::new(self.files.iter().map(|file| {
            let blob = contents.blob_on_disk(file).unwrap_or_default();
            file_hash(&rebased(file, &here, former), &blob)
        }))
    }
}

pub(crate) fn hash_on_disk(file: &RelPath, contents: &dyn Contents) -> u64 {
    file_hash(file, &contents.blob_on_disk(file).unwrap_or_default())
}

/// `./src/ingest/` and `src\ingest` are `src/ingest`.
pub(crate) fn tidy(name: &str) -> RelPath {
    let name = name.trim().replace('\\', "/");
    RelPath::parse(&name).unwrap_or_else(|_| RelPath::new(name))
}

/// Refuses a name that cannot go in a ledger.
pub(crate) fn check_recordable(area: &Area) -> Result<()> {
    let name = &area.name;
    match &area.scope {
        // A ledger is UTF-8, and could not say which path was meant.
        _ if name.contains(char::REPLACEMENT_CHARACTER) => {
            Err(Error::new(format!("the name {name} is not UTF-8"))
                .next("Rename it, or review the folder above it"))
        }
        Scope::Ambiguous(paths) => {
            Err(Error::new(format!("{name} could be {}", text::list(paths, 5)))
                .next("Give more of the path"))
        }
        Scope::Path(_) if area.files.is_empty() && name.contains('+') => {
            Err(Error::new(format!("{name} joins several areas")).next("Record a review of each"))
        }
        Scope::Path(_) if area.files.is_empty() => RelPath::parse(name).map(drop),
        _ => Ok(()),
    }
}
