//! Turning what the operating system reports into [`Events`].

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use notify::RecursiveMode::{self, NonRecursive, Recursive};
use notify::{ErrorKind, EventKindMask, PathOp, RecommendedWatcher, Watcher};
use tornado_base::RelPath;
use tornado_base::kind::STATE;

use crate::{Events, Snapshot};

/// inotify takes one watch per folder from an allowance that all the user's programs share.
/// Elsewhere one watch covers a whole tree.
const WATCHES_EACH_FOLDER: bool = cfg!(any(target_os = "linux", target_os = "android"));
const FOLDER_LIMIT: usize = 16_384;

pub(crate) struct Watch {
    /// None once it has failed.
    watcher: Option<RecommendedWatcher>,
    watched: BTreeMap<PathBuf, RecursiveMode>,
    folder_limit: usize,
    covers_all: bool,
    root: PathBuf,
    /// The work tree's own, then the shared one.
    git_dirs: Vec<PathBuf>,
}

impl Watch {
    pub fn new(root: &Path, report: impl notify::EventHandler) -> Self {
        let config = notify::Config::default()
            .with_event_kinds(EventKindMask::CORE)
            .with_follow_symlinks(false);
        let watcher = RecommendedWatcher::new(report, config)
            .inspect_err(|error| tracing::warn!("cannot watch files, so polling: {error}"));
        let allowance = std::fs::read_to_string("/proc/sys/fs/inotify/max_user_watches")
            .ok()
            .and_then(|text| text.trim().parse::<usize>().ok());
        Self {
            watcher: watcher.ok(),
            watched: BTreeMap::new(),
            folder_limit: allowance
                .map_or(FOLDER_LIMIT, |allowance| FOLDER_LIMIT.min(allowance / 2)),
            covers_all: false,
            root: root.into(),
            git_dirs: Vec::new(),
        }
    }

    /// Whether changes can be missed, so that the project has to be looked over from time to time.
    pub fn needs_polling(&self) -> bool {
        self.watcher.is_none() || !self.covers_all
    }

    /// Watches the folders that `snapshot` has. Returns what may have been missed in the new ones.
    pub fn follow(&mut self, snapshot: &Snapshot) -> Events {
        self.git_dirs =
            snapshot.repo().map(|repo| vec![repo.git_dir(), repo.common_dir()]).unwrap_or_default();
        let wanted = self.wanted(snapshot);
        let Some(watcher) = &mut self.watcher else { return Events::default() };
        let gone = self.watched.keys().filter(|folder| !wanted.contains_key(*folder));
        let new: Vec<_> = wanted
            .iter()
            .filter(|(folder, mode)| self.watched.get(*folder) != Some(mode))
            .collect();
        let watch = |&(folder, mode): &(&PathBuf, &RecursiveMode)| match mode {
            Recursive => PathOp::watch_recursive(folder),
            NonRecursive => PathOp::watch_non_recursive(folder),
        };
        let mut operations: Vec<_> =
            gone.map(PathOp::unwatch).chain(new.iter().map(watch)).collect();
        while !operations.is_empty() {
            let Err(failure) = watcher.update_paths(operations) else { break };
            // A folder that has gone or cannot be read is no reason to give up on the others.
            if matches!(failure.source.kind, ErrorKind::MaxFilesWatch) {
                tracing::warn!("out of file watches, so polling");
                self.watcher = None;
                break;
            }
            operations = failure.remaining;
        }
        let mut missed = Events::default();
        for (folder, _) in new {
            missed.git |= self.git_dirs.iter().any(|git_dir| folder.starts_with(git_dir));
            missed.merge(self.events_at(folder));
        }
        self.watched = wanted;
        missed
    }

    fn wanted(&mut self, snapshot: &Snapshot) -> BTreeMap<PathBuf, RecursiveMode> {
        let mut wanted = BTreeMap::from([(
            self.root.clone(),
            if WATCHES_EACH_FOLDER { NonRecursive } else { Recursive },
        )]);
        let listing = snapshot
            .listing()
            .ok()
            .filter(|listing| !WATCHES_EACH_FOLDER || listing.folders().len() <= self.folder_limit);
        self.covers_all = listing.is_some();
        if WATCHES_EACH_FOLDER {
            let folders = listing.iter().flat_map(|listing| listing.folders().keys());
            let folders = folders.filter(|folder| !tornado_base::kind::is_state(folder));
            wanted.extend(folders.map(|folder| (folder.on_disk(&self.root), NonRecursive)));
        }
        // These matter whether or not git ignores them.
        let state = STATE.iter().map(|name| self.root.join(name));
        let git = self
            .git_dirs
            .iter()
            .flat_map(|git_dir| ["refs", "reftable", "info"].map(|name| git_dir.join(name)));
        let is_real_folder =
            |path: &PathBuf| path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir());
        wanted.extend(state.chain(git).filter(is_real_folder).map(|folder| (folder, Recursive)));
        wanted.extend(self.git_dirs.iter().map(|git_dir| (git_dir.clone(), NonRecursive)));
        wanted
    }

    pub fn translate(&mut self, report: notify::Result<notify::Event>) -> Events {
        use notify::EventKind::{Modify, Remove};
        let Some(event) = report.ok().filter(|event| !event.need_rescan()) else {
            self.watched.clear();
            return Events::everything();
        };
        let mut events = Events::default();
        for path in &event.paths {
            // A watch dies with its folder, even if another takes its name at once.
            if matches!(event.kind, Remove(_) | Modify(notify::event::ModifyKind::Name(_)))
                && self.watched.contains_key(path)
            {
                self.watched.retain(|folder, _| !folder.starts_with(path));
            }
            events.merge(self.events_at(path));
        }
        events
    }

    fn events_at(&self, path: &Path) -> Events {
        if let Some(inside) =
            self.git_dirs.iter().find_map(|git_dir| RelPath::within(git_dir, path))
        {
            return git_events(&inside);
        }
        match RelPath::within(&self.root, path) {
            Some(path) if path.as_bytes() == b".git" => Events::everything(),
            Some(path) if path.name() == b".git" => {
                Events { paths: [path.folder()].into(), git: false }
            }
            Some(path) => Events { git: path.is_root(), paths: [path].into() },
            None => Events::default(),
        }
    }
}

fn git_events(inside: &RelPath) -> Events {
    let path = inside.to_text();
    match path.split('/').next().unwrap_or_default() {
        _ if path.ends_with(".lock") => Events::default(),
        "." | "config" => Events::everything(),
        "info" if path != "info/refs" && !path.starts_with("info/refs_") => Events::everything(),
        "HEAD" | "index" | "packed-refs" | "shallow" | "refs" | "reftable" => {
            Events { git: true, ..Events::default() }
        }
        _ => Events::default(),
    }
}
