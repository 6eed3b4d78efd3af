//! The parts of a snapshot that come from the files on disk.

use std::io;
use std::sync::Arc;

use tornado_base::{Error, RelPath, Result, store, text};
use tornado_history::{Contents, Listing};

use crate::{Events, Part, Snapshot, keep_if_equal};

/// A larger file is not read as source.
pub const SOURCE_LIMIT: u64 = 4 << 20;

/// The outermost paths that git has and the disk lacks by design. In a bare repository, the root.
#[derive(PartialEq)]
pub struct LeftOut(pub Vec<RelPath>);

impl Snapshot {
    /// The files that git does not ignore, folder by folder.
    pub fn listing(&self) -> Result<Arc<Listing>> {
        self.get()
    }

    /// The id of what each file holds.
    pub fn contents(&self) -> Result<Arc<Contents>> {
        self.get()
    }

    /// Whether `path` is on disk but not listed: git ignores it, or it is another repository's.
    pub fn is_ignored(&self, path: &RelPath) -> bool {
        path.on_disk(self.root()).symlink_metadata().is_ok()
            && self.listing().is_ok_and(|listing| !listing.contains(path))
    }

    /// A source file's bytes. None if it is missing, very large, or behind a symbolic link.
    pub fn source(&self, file: &RelPath) -> Option<Vec<u8>> {
        let on_disk = store::confine(self.root(), file).ok()?;
        if self.view().is_staged {
            return self.repo().ok()?.file_now(file, SOURCE_LIMIT).ok()?;
        }
        store::read(&on_disk, SOURCE_LIMIT).ok()?
    }

    /// The text of a file of settings. None if it is missing.
    pub fn text(&self, file: &RelPath, limit: u64) -> Result<Option<String>> {
        let Some(repo) = self.repo().ok().filter(|repo| !repo.reads_disk()) else {
            return store::read_text(&file.on_disk(self.root()), limit);
        };
        let copy = repo.file_now(file, limit)?;
        copy.map(|copy| Ok(text::decode(&copy)?.into())).transpose()
    }

    /// Reads as much of a file's start as can hold a generated marker, also in a rayon task.
    pub fn head_reader(&self) -> impl Fn(&RelPath) -> io::Result<Vec<u8>> + Sync {
        let staged = self.view().is_staged.then(|| self.repo().ok()).flatten();
        move |file| match &staged {
            Some(repo) => repo.head_now(file),
            None => store::read_head(&file.on_disk(self.root())),
        }
    }

    /// Refuses state that is in git but not on disk. Read, it would seem empty; written, it would
    /// replace what is committed.
    pub fn require_checked_out(&self, state: &str) -> Result<()> {
        match self.get::<LeftOut>()?.0.iter().find(|path| path.overlaps(&RelPath::new(state))) {
            None => Ok(()),
            Some(path) if path.is_root() => {
                Err(Error::new(format!("a bare repository has no {state}"))
                    .next("Use a clone of it"))
            }
            Some(_) => Err(Error::new(format!("{state} is outside the sparse checkout"))
                .next(format!("Add {state} to the sparse checkout"))
                .in_terminal(format!("git sparse-checkout add {state}"))),
        }
    }

    /// Refuses to vouch for files that could not be seen.
    pub fn require_every_folder_listed(&self) -> Result<()> {
        let listing = self.listing()?;
        listing.folders().values().find_map(|folder| folder.problem.clone()).map_or(Ok(()), Err)
    }
}

impl Part for LeftOut {
    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let paths = match snapshot.repo().ok().filter(|repo| repo.leaves_files_out()) {
            Some(repo) if repo.is_bare() => vec![RelPath::root()],
            Some(_) => snapshot.contents()?.index().left_out(&*snapshot.listing()?),
            None => Vec::new(),
        };
        Ok(keep_if_equal(Self(paths), earlier))
    }
}

impl Part for Listing {
    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let (root, events) = (snapshot.root(), snapshot.events());
        match earlier.filter(|_| !events.is_everything()) {
            Some(earlier) if events.paths.is_empty() => Ok(earlier),
            Some(earlier) => earlier.updated(root, &events.paths).map(Arc::new),
            None => Self::read(root, snapshot.repo().ok().as_deref()).map(Arc::new),
        }
    }

    fn is_touched(events: &Events) -> bool {
        !events.paths.is_empty()
    }
}

impl Part for Contents {
    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let (repo, listing, events) =
            (snapshot.repo().ok(), snapshot.listing()?, snapshot.events());
        match earlier.filter(|_| !events.is_everything()) {
            Some(earlier) => earlier.updated(repo, &listing, &events.paths, events.git),
            None => Self::read(snapshot.root(), repo, &listing),
        }
        .map(Arc::new)
    }

    fn is_touched(events: &Events) -> bool {
        events.git || !events.paths.is_empty()
    }
}
