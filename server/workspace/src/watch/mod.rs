//! Keeping watches on a project's folders, and turning what they report into [`Events`].

mod bell;
mod places;
mod stamps;
mod system;

use std::collections::BTreeMap;
use std::io::ErrorKind::{NotADirectory, NotFound, PermissionDenied};
use std::path::{Path, PathBuf};

use bell::Bell;
use notify::RecursiveMode::{self, NonRecursive, Recursive};
use notify::event::{EventKind, ModifyKind};
use notify::{ErrorKind, PathOp, Watcher};
use places::Places;
use rustc_hash::FxHashMap;
use stamps::Stamps;
use system::WATCHES_EACH_FOLDER;
pub(crate) use system::native;
use tornado_base::kind::{STATE, is_state};

use crate::{Events, Snapshot};

pub(crate) struct Watch {
    /// None once it has failed.
    watcher: Option<Box<dyn Watcher>>,
    watched: BTreeMap<PathBuf, RecursiveMode>,
    /// Watches that may have ended, or that now follow a folder which has moved elsewhere.
    lost: Vec<PathBuf>,
    folder_limit: usize,
    covers_all: bool,
    places: Places,
    stamps: Stamps,
    bell: Option<Bell>,
}

impl Watch {
    pub fn new(watcher: notify::Result<Box<dyn Watcher>>) -> Self {
        let watcher =
            watcher.inspect_err(|error| tracing::warn!("cannot watch files, so polling: {error}"));
        let mut watch = Self {
            watcher: watcher.ok(),
            bell: None,
            watched: BTreeMap::new(),
            lost: Vec::new(),
            folder_limit: system::folder_limit(),
            covers_all: false,
            places: Places::default(),
            stamps: Stamps::default(),
        };
        watch.hang_new_bell();
        watch
    }

    /// Whether changes can be missed, so that the project has to be looked over from time to time.
    pub fn needs_polling(&self) -> bool {
        self.watcher.is_none() || !self.covers_all
    }

    /// Asks for a report that [`is_echo`](Self::is_echo), and follows all that has happened so
    /// far. False if none will come, or if changes can be missed.
    pub fn ring(&self) -> bool {
        !self.needs_polling() && self.bell.as_ref().is_some_and(Bell::ring)
    }

    pub fn is_echo(&self, report: &notify::Result<notify::Event>) -> bool {
        let (Some(bell), Ok(event)) = (&self.bell, report) else { return false };
        event.paths.iter().any(|path| path == bell.path())
    }

    /// A late echo of the old one is then not taken for the next.
    pub fn hang_new_bell(&mut self) {
        let Some(watcher) = &mut self.watcher else { return };
        let bell = Bell::new().filter(|bell| watcher.watch(bell.path(), NonRecursive).is_ok());
        if let Some(old) = std::mem::replace(&mut self.bell, bell) {
            _ = watcher.unwatch(old.path());
        }
    }

    /// What has happened where no watch could report it.
    pub fn unreported(&mut self, snapshot: &Snapshot) -> Events {
        let earlier = std::mem::replace(&mut self.stamps, Stamps::of(snapshot));
        earlier.replaced_folders().for_each(|folder| self.lose_from(folder));
        if earlier.are_outdated() { Events::everything() } else { Events::default() }
    }

    /// Watches the folders that `snapshot` has. Returns what may have been missed in the new ones.
    pub fn follow(&mut self, snapshot: &Snapshot) -> Events {
        let earlier = std::mem::replace(&mut self.places, Places::of(snapshot));
        let mut missed = self.unreported(snapshot);
        let mut new = self.wanted(snapshot);
        let Some(watcher) = &mut self.watcher else { return missed };
        let unwanted = self.watched.extract_if(.., |folder, _| new.remove(folder).is_none());
        for folder in self.lost.drain(..).chain(unwanted.map(|(folder, _)| folder)) {
            // This fails for a watch that has already ended with its folder.
            _ = watcher.unwatch(&folder);
        }
        let mut new = BTreeMap::from_iter(new);
        self.add(&mut new);
        if earlier.rule_files != self.places.rule_files {
            missed = Events::everything();
        }
        for folder in new.keys() {
            missed.git |= self.places.git_dirs.iter().any(|git_dir| folder.starts_with(git_dir));
            missed.merge(self.places.events_at(folder));
        }
        self.watched.extend(new);
        // Nothing above the root is watched, and inotify keeps its removal quiet for as long as it
        // is someone's working folder. So an empty root may have gone, or be about to.
        let has_content = snapshot.root().read_dir().is_ok_and(|mut it| it.next().is_some());
        self.covers_all &= has_content && self.watched.contains_key(snapshot.root());
        missed
    }

    /// Leaves in `folders` those that are now watched. The others are tried again next time.
    fn add(&mut self, folders: &mut BTreeMap<PathBuf, RecursiveMode>) {
        let operation = |(folder, mode): (&PathBuf, &RecursiveMode)| match mode {
            Recursive => PathOp::watch_recursive(folder),
            NonRecursive => PathOp::watch_non_recursive(folder),
        };
        let mut operations: Vec<_> = folders.iter().map(operation).collect();
        while let Some(watcher) = self.watcher.as_mut().filter(|_| !operations.is_empty())
            && let Err(failure) = watcher.update_paths(operations)
        {
            match (&failure.origin, &failure.source.kind) {
                (None, _) | (_, ErrorKind::MaxFilesWatch) => {
                    tracing::warn!("cannot watch files, so polling: {}", failure.source);
                    self.watcher = None;
                }
                (Some(origin), cause) => {
                    folders.remove(origin.as_path());
                    self.covers_all &= has_nothing_to_watch(cause);
                }
            }
            operations = failure.remaining;
        }
    }

    fn wanted(&mut self, snapshot: &Snapshot) -> FxHashMap<PathBuf, RecursiveMode> {
        let Places { root, git_dirs, rule_files } = &self.places;
        let mut wanted = FxHashMap::from_iter([(root.clone(), NonRecursive)]);
        let listing = snapshot
            .listing()
            .ok()
            .filter(|listing| !WATCHES_EACH_FOLDER || listing.folders().len() <= self.folder_limit);
        // What mends a repository that will not open, such as `safe.directory`, is seldom in it.
        let is_refused = git_dirs.is_empty() && root.join(".git").exists();
        self.covers_all = listing.is_some() && !is_refused && !system::is_shared(root);
        if let Some(listing) = listing.filter(|_| WATCHES_EACH_FOLDER) {
            let ignored = snapshot.contents().map(|it| it.index().unlisted_folders(&listing));
            let ignored = ignored.iter().flatten().filter(|it| it.on_disk(root).is_dir());
            let folders = listing.folders().keys().chain(ignored).filter(|it| !is_state(it));
            wanted.extend(folders.map(|folder| (folder.on_disk(root), NonRecursive)));
        }
        let rules = rule_files.iter().filter_map(|file| place_to_watch(file));
        wanted.extend(rules.map(|it| (it.into(), NonRecursive)));
        // These matter whether or not git ignores them.
        let state = STATE.iter().map(|name| root.join(name));
        let git = git_dirs
            .iter()
            .flat_map(|git_dir| ["refs", "reftable", "info"].map(|name| git_dir.join(name)));
        let is_real_folder =
            |path: &PathBuf| path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir());
        wanted.extend(state.chain(git).filter(is_real_folder).map(|folder| (folder, Recursive)));
        wanted.extend(git_dirs.iter().map(|git_dir| (git_dir.clone(), NonRecursive)));
        if !WATCHES_EACH_FOLDER {
            // One watch covers them all, and Windows moves no folder that has a watch inside it.
            wanted.retain(|folder, _| !folder.starts_with(root));
            wanted.insert(root.clone(), Recursive);
        }
        wanted
    }

    pub fn translate(
        &mut self,
        report: notify::Result<notify::Event>,
        snapshot: &Snapshot,
    ) -> Events {
        // After an overflow or an error, any folder may have been replaced unseen.
        let Some(event) = report.ok().filter(|event| !event.need_rescan()) else {
            self.lost.extend(std::mem::take(&mut self.watched).into_keys());
            return Events::everything();
        };
        let mut events = Events::default();
        for path in &event.paths {
            // A watch goes with its folder, even if another takes the name at once.
            if matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))) {
                self.lose_from(path);
            }
            events.merge(self.places.events_at(path));
        }
        events.paths.retain(|path| !places::is_noise(snapshot, path));
        events
    }

    fn lose_from(&mut self, path: &Path) {
        let from_here = self.watched.range(path.to_owned()..).map(|(folder, _)| folder);
        let below: Vec<_> =
            from_here.take_while(|folder| folder.starts_with(path)).cloned().collect();
        below.iter().for_each(|folder| _ = self.watched.remove(folder));
        self.lost.extend(below);
    }
}

/// inotify follows a file's inode, which an editor replaces when it saves. And on any system, only
/// its folder can tell that a file has been made.
fn place_to_watch(file: &Path) -> Option<&Path> {
    if !WATCHES_EACH_FOLDER && file.exists() {
        return Some(file);
    }
    file.parent().filter(|folder| folder.exists())
}

/// The folder has gone or cannot be read. Its parent's watch tells when that changes.
fn has_nothing_to_watch(cause: &ErrorKind) -> bool {
    match cause {
        ErrorKind::PathNotFound => true,
        ErrorKind::Io(error) => matches!(error.kind(), NotFound | NotADirectory | PermissionDenied),
        _ => false,
    }
}
