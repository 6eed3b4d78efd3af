//! The hunt analysis's inputs and its part of a snapshot.

mod moves;
mod next;

use std::path::Path;
use std::sync::Arc;

pub use next::{neighbourhood, open_bugs, ranked_areas};
use tornado_base::{RelPath, Result, kind, store};
use tornado_workspace::{Contents, Events, Id, Part, Repo, SOURCE_LIMIT, Snapshot};

use crate::ledger;
use crate::ledger::{Ledger, Recorder};
use crate::rules::{Area, Difference, Fingerprint, Hunt, HuntConfig, Tree};

/// A smaller file is not worth opening to see whether it is binary.
const SURELY_SMALL: u64 = 64 << 10;

/// The ledgers, replayed against the files on disk.
pub fn hunt(snapshot: &Snapshot) -> Result<Arc<Hunt>> {
    snapshot.get()
}

/// This user in this clone.
pub fn recorder(snapshot: &Snapshot) -> Recorder {
    let email = snapshot.repo().ok().and_then(|repo| repo.author_email());
    Recorder::new(&email.unwrap_or_default(), snapshot.root())
}

/// What a probe of `area` sees now.
pub fn fingerprint(snapshot: &Snapshot, area: &Area) -> Result<Fingerprint> {
    Ok(area.fingerprint(&Files::of(snapshot)?))
}

/// Whether the area's files are as one of `commits` had them. One with none stands for them all.
pub fn is_unchanged_since(snapshot: &Snapshot, commits: &[String], area: &Area) -> bool {
    let (commits, mut is_same) = (commits.iter().map(String::as_str).collect::<Vec<_>>(), false);
    if let Ok(files) = Files::of(snapshot) {
        crate::rules::Contents::changed_since(&files, &commits, &mut |_, changed| {
            let mut changed = changed.iter().filter(|file| !kind::is_state(&file.path));
            is_same |= !changed.any(|file| area.files.is_empty() || area.contains(&file.path));
        });
    }
    is_same
}

impl Part for Ledger {
    fn compute(snapshot: &Snapshot, _: Option<Arc<Self>>) -> Result<Arc<Self>> {
        snapshot.require_checked_out(ledger::FOLDER)?;
        let ledger = Self::load(snapshot.root(), snapshot.now());
        // The clock will catch up with it.
        if ledger.probes.iter().any(|probe| probe.is_ahead) {
            snapshot.never_carry_over();
        }
        Ok(Arc::new(ledger))
    }

    fn is_touched(events: &Events) -> bool {
        events.touch_within(ledger::FOLDER)
    }
}

impl Part for Tree {
    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let (contents, listing, events) =
            (snapshot.contents()?, snapshot.listing()?, snapshot.events());
        // A file was saved, or one that an editor makes while saving has come and gone.
        let is_as_it_was = |tree: &Self, path: &RelPath| match listing.file(path) {
            _ if kind::is_state(path) => true,
            Some(_) => tree.has_file(path),
            None => !tree.has(path) && !listing.contains(path) && contents.id(path).is_none(),
        };
        let kept = earlier.filter(|tree| {
            !events.git
                && !events.may_change_what_is_listed()
                && events.paths.iter().all(|path| is_as_it_was(tree, path))
        });
        let (root, sizes) = (snapshot.root().to_owned(), contents.clone());
        let size_of = Box::new(move |file: &RelPath| match sizes.known_size(file) {
            Some(size @ ..=SURELY_SMALL) => size,
            _ => size_to_read(&file.on_disk(&root)),
        });
        Ok(Arc::new(match kept {
            Some(tree) => tree.resized(size_of),
            None => Self::new(contents.files(), size_of),
        }))
    }
}

/// Nobody reads a binary file, or one so large that it can only be data.
fn size_to_read(file: &Path) -> u64 {
    let size = file.symlink_metadata().map_or(0, |file| file.len());
    let is_binary = || store::read_head(file).is_ok_and(|head| head.contains(&0));
    if size > SOURCE_LIMIT || (size > SURELY_SMALL && is_binary()) { 0 } else { size }
}

impl Part for Hunt {
    fn compute(snapshot: &Snapshot, _: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let (ledger, tree, files) = (snapshot.get()?, snapshot.get()?, Files::of(snapshot)?);
        let moves = snapshot.get::<moves::Traced>()?.moves.clone();
        Ok(Arc::new(Self::replay(
            ledger,
            snapshot.config().of::<HuntConfig>(),
            tree,
            moves,
            &files,
        )))
    }
}

struct Files<'s> {
    snapshot: &'s Snapshot,
    contents: Arc<Contents>,
    repo: Option<Arc<Repo>>,
}

impl<'s> Files<'s> {
    fn of(snapshot: &'s Snapshot) -> Result<Self> {
        Ok(Self { snapshot, contents: snapshot.contents()?, repo: snapshot.repo().ok() })
    }
}

impl crate::rules::Contents for Files<'_> {
    fn blob_on_disk(&self, file: &RelPath) -> Option<String> {
        self.contents.id(file).map(|id| id.to_string())
    }

    fn text(&self, file: &RelPath) -> Option<String> {
        Some(String::from_utf8_lossy(&self.snapshot.source(file)?).into_owned())
    }

    fn text_at(&self, commit: &str, file: &RelPath) -> Option<String> {
        let repo = self.repo.as_ref()?;
        let commit = repo.resolve(commit).ok()?;
        let bytes = repo.with_blobs(|blobs| blobs.at(commit, file)).ok()??;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }

    fn is_ignored(&self, path: &RelPath) -> bool {
        self.snapshot.is_ignored(path)
    }

    fn changed_since(&self, commits: &[&str], each: &mut dyn FnMut(usize, Vec<Difference>)) {
        let Some(repo) = &self.repo else { return };
        let compared = repo.changed_since(commits, &self.contents, |commit, files| {
            let then = |(path, id): (&RelPath, &Option<Id>)| Difference {
                path: path.clone(),
                blob_then: id.map(|id| id.to_string()),
            };
            each(commit, files.iter().map(then).collect());
        });
        // The commits that were not reached count as gone, which the status says.
        if let Err(error) = compared {
            tracing::warn!("cannot read the commits of some probes: {error}");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tree_is_kept_until_a_file_comes_or_goes() {
        let folder = tempfile::tempdir().unwrap();
        let mut snapshot = Snapshot::new(folder.path().into(), tornado_workspace::Features(&[]));
        let mut is_kept_after = |name: &str, content: Option<&str>| {
            let (before, file) = (snapshot.get::<Tree>().unwrap(), folder.path().join(name));
            match content {
                Some(content) => std::fs::write(file, content).unwrap(),
                None => std::fs::remove_file(file).unwrap(),
            }
            let paths = [name, "swap~"].map(RelPath::new).into();
            snapshot = snapshot.after(Events { paths, git: false });
            before.shares_files_with(&snapshot.get::<Tree>().unwrap())
        };
        assert!(!is_kept_after("a.rs", Some("new")));
        assert!(is_kept_after("a.rs", Some("saved")));
        assert!(!is_kept_after("a.rs", None));
    }
}
