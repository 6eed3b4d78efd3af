//! The content that a read measures: every file of the project but tornado's own records and
//! exports.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jiff::Timestamp;
use tornado_base::{RelPath, Result, file_hash, kind};
use tornado_workspace::{Contents, Export, Part, Snapshot};

use crate::rules::state::Seen;

/// The same in every clone that has these files, whether or not they are committed.
pub struct Content {
    hashes: BTreeMap<RelPath, u64>,
    pub digest: String,
    exports: BTreeSet<RelPath>,
    submodules: BTreeSet<RelPath>,
    made_from: Arc<Contents>,
}

impl Content {
    /// The files that were added, edited or removed between the two.
    pub fn differences<'c>(&'c self, other: &'c Self) -> impl Iterator<Item = &'c RelPath> {
        let added = other.hashes.keys().filter(|file| !self.hashes.contains_key(*file));
        let own = self.hashes.iter().filter(|(file, hash)| other.hashes.get(*file) != Some(hash));
        own.map(|(file, _)| file).chain(added)
    }

    /// The files that may count differently in `now`. None if any may.
    fn doubtful_in(&self, now: &Contents) -> Option<BTreeSet<RelPath>> {
        let mut doubtful = now.may_differ_from(&self.made_from)?;
        doubtful.extend(self.exports.iter().chain(&self.submodules).cloned());
        Some(doubtful)
    }
}

impl Part for Content {
    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let (contents, listing) = (snapshot.contents()?, snapshot.listing()?);
        let doubtful = earlier.as_ref().and_then(|it| Some((it, it.doubtful_in(&contents)?)));
        let (mut hashes, files): (_, Vec<_>) = match doubtful {
            Some((earlier, doubtful)) => {
                let mut hashes = earlier.hashes.clone();
                doubtful.iter().for_each(|file| _ = hashes.remove(file));
                (hashes, doubtful.into_iter().filter(|file| contents.has(file)).collect())
            }
            None => (BTreeMap::new(), contents.files().collect()),
        };
        let (mut exports, mut submodules) = (BTreeSet::new(), BTreeSet::new());
        for file in files.into_iter().filter(|file| !kind::is_state(file)) {
            let place = || file.on_disk(snapshot.root());
            // Git's id for a submodule is the commit last staged, whatever it holds by now.
            let id = if listing.file(&file).is_none() && place().join(".git").exists() {
                submodules.insert(file.clone());
                content(&Snapshot::new(place(), snapshot.features()))?.digest.clone()
            } else {
                let id = contents.id(&file).map(|id| id.to_string()).unwrap_or_default();
                if contents.is_executable(&file) { id + "x" } else { id }
            };
            let hash = file_hash(&file, &id);
            // What was no export, and has not changed, need not be opened again.
            if earlier.as_ref().is_none_or(|it| it.hashes.get(&file) != Some(&hash)) {
                exports.extend(Export::untouched(snapshot.root(), &file));
            }
            hashes.insert(file, hash);
        }
        // No watch reports an edit inside one.
        if !submodules.is_empty() {
            snapshot.never_carry_over();
        }
        exports.iter().for_each(|file| _ = hashes.remove(file));
        let digest = format!("{:016x}", hashes.values().copied().fold(0, u64::wrapping_add));
        Ok(Arc::new(Self { hashes, digest, exports, submodules, made_from: contents }))
    }
}

pub fn content(snapshot: &Snapshot) -> Result<Arc<Content>> {
    snapshot.get()
}

/// Whether the files are as a read saw them, as far as its record lets one tell.
pub fn is_as_seen(snapshot: &Snapshot, seen: &Seen) -> bool {
    let compared = match seen {
        Seen::Content(digest) => content(snapshot).map(|content| content.digest == *digest),
        Seen::Commit(commit) => is_as_in(snapshot, commit),
        Seen::Time(time) => is_unwritten_since(snapshot, *time),
    };
    compared.unwrap_or(false)
}

fn is_as_in(snapshot: &Snapshot, commit: &str) -> Result<bool> {
    let (content, mut is_same) = (content(snapshot)?, false);
    snapshot.repo()?.changed_since(&[commit], &*snapshot.contents()?, |_, changed| {
        is_same = changed.keys().all(|file| kind::is_state(file) || content.exports.contains(file));
    })?;
    Ok(is_same)
}

/// A folder's time shows that a file has left it.
fn is_unwritten_since(snapshot: &Snapshot, time: Timestamp) -> Result<bool> {
    let (content, listing) = (content(snapshot)?, snapshot.listing()?);
    let is_later = |path: &RelPath| {
        let written = path.on_disk(snapshot.root()).symlink_metadata().and_then(|it| it.modified());
        let written = written.ok().and_then(|written| Timestamp::try_from(written).ok());
        written.is_some_and(|written| written.as_second() > time.as_second())
    };
    let folders = listing.folders().keys().filter(|folder| !kind::is_state(folder));
    Ok(!content.hashes.keys().chain(folders).any(is_later))
}
