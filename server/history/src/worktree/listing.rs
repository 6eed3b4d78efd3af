//! The project's files, folder by folder. Ignored folders, links and nested repositories are never entered.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use gix::index::entry::{Flags, Mode};
use rayon::prelude::*;
use tornado_base::{Context, Error, RelPath, Result};

use super::Index;
use super::ignore::Rules;
use crate::Repo;

const ENTRY_LIMIT: usize = 2_000_000;
const DEPTH_LIMIT: usize = 128;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FolderEntry {
    pub path: RelPath,
    pub is_link: bool,
}

/// One folder. Its `Arc` stays the same until something directly in it changes.
#[derive(Debug)]
pub struct Folder {
    /// Sorted.
    pub files: Vec<FolderEntry>,
    /// Sorted.
    pub folders: Vec<RelPath>,
    /// Why it could not be listed.
    pub problem: Option<Error>,
    /// Those in force around it, and in it.
    outer_rules: Arc<Rules>,
    rules: Arc<Rules>,
}

impl Folder {
    fn empty(rules: &Arc<Rules>) -> Self {
        let (files, folders) = Default::default();
        Self { files, folders, problem: None, outer_rules: rules.clone(), rules: rules.clone() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Listing {
    folders: BTreeMap<RelPath, Arc<Folder>>,
}

impl Listing {
    pub fn read(root: &Path, repo: Option<&Repo>) -> Result<Self> {
        if repo.is_some_and(Repo::is_bare) {
            return Ok(Self::default());
        }
        if let Some(index) = repo.and_then(|repo| repo.staged.as_deref()) {
            return Ok(Self::of_index(index, &Rules::global(repo)?));
        }
        let walk = Walk { root, entries: AtomicUsize::new(0) };
        let folders = walk.tree(RelPath::root(), &Rules::global(repo)?);
        walk.finish(Self { folders: folders.into_iter().collect() })
    }

    fn of_index(index: &Index, rules: &Arc<Rules>) -> Self {
        let mut folders = BTreeMap::from([(RelPath::root(), Folder::empty(rules))]);
        for entry in index.state.entries() {
            // As on disk, so that what a sparse checkout leaves out is known to be left out.
            if entry.mode.is_submodule() || entry.flags.contains(Flags::SKIP_WORKTREE) {
                continue;
            }
            let path = index.path(entry);
            let above: Vec<_> = path.folders().map(RelPath::new).collect();
            for pair in above.windows(2).rev() {
                if !folders.contains_key(&pair[0]) {
                    folders.insert(pair[0].clone(), Folder::empty(rules));
                    folders
                        .entry(pair[1].clone())
                        .and_modify(|it| it.folders.push(pair[0].clone()));
                }
            }
            let file = FolderEntry { path, is_link: entry.mode == Mode::SYMLINK };
            folders.entry(file.path.folder()).and_modify(|folder| folder.files.push(file));
        }
        // The index has `a.b/` before `a/`.
        folders.values_mut().for_each(|folder| folder.folders.sort());
        Self {
            folders: folders.into_iter().map(|(path, folder)| (path, Arc::new(folder))).collect(),
        }
    }

    /// This listing after something happened to each of `touched`. Only their folders are read.
    pub fn updated(&self, root: &Path, touched: &BTreeSet<RelPath>) -> Result<Self> {
        let walk = Walk { root, entries: AtomicUsize::new(0) };
        // For each folder to read again, whether all below it has to be read too.
        let mut stale: BTreeMap<RelPath, bool> = BTreeMap::new();
        for path in touched {
            if self.folders.contains_key(path) {
                stale.insert(path.clone(), true);
            }
            if let Some((folder, _)) = self.nearest_above(path) {
                *stale.entry(folder.clone()).or_default() |= path.name() == b".gitignore";
            }
        }
        let mut next = self.clone();
        for (path, is_deep) in stale {
            // One that was dropped or read anew along with its parent is done.
            let Some(old) = next
                .folders
                .get(&path)
                .filter(|now| Arc::ptr_eq(now, &self.folders[&path]))
                .cloned()
            else {
                continue;
            };
            if is_deep {
                next.remove_tree(&path);
                next.folders.extend(walk.tree(path, &old.outer_rules));
                continue;
            }
            let new = walk.folder(&path, &old.outer_rules);
            for gone in old.folders.iter().filter(|inner| new.folders.binary_search(inner).is_err())
            {
                next.remove_tree(gone);
            }
            for added in
                new.folders.iter().filter(|inner| old.folders.binary_search(inner).is_err())
            {
                next.folders.extend(walk.tree(added.clone(), &new.rules));
            }
            next.folders.insert(path, Arc::new(new));
        }
        walk.finish(next)
    }

    fn remove_tree(&mut self, path: &RelPath) {
        if let Some(folder) = self.folders.remove(path) {
            folder.folders.iter().for_each(|inner| self.remove_tree(inner));
        }
    }

    /// In order of path, the root first.
    pub fn folders(&self) -> &BTreeMap<RelPath, Arc<Folder>> {
        &self.folders
    }

    pub fn files(&self) -> impl Iterator<Item = &FolderEntry> {
        self.folders.values().flat_map(|folder| &folder.files)
    }

    /// The files at or below `path`.
    pub fn files_below<'l>(&'l self, path: &'l RelPath) -> impl Iterator<Item = &'l FolderEntry> {
        let from_here = self
            .folders
            .range::<RelPath, _>(path..)
            .take_while(|(folder, _)| folder.as_bytes().starts_with(path.as_bytes()));
        let below = from_here
            .filter(|(folder, _)| path.contains(folder))
            .flat_map(|(_, folder)| &folder.files);
        self.file(path).into_iter().chain(below)
    }

    pub fn file(&self, path: &RelPath) -> Option<&FolderEntry> {
        let files = &self.folders.get(path.folders().next()?)?.files;
        files.binary_search_by(|file| file.path.cmp(path)).ok().map(|place| &files[place])
    }

    /// Whether `path` is a listed file or folder.
    pub fn contains(&self, path: &RelPath) -> bool {
        self.folders.contains_key(path) || self.file(path).is_some()
    }

    fn nearest_above(&self, path: &RelPath) -> Option<(&RelPath, &Arc<Folder>)> {
        path.folders().find_map(|folder| self.folders.get_key_value(folder))
    }

    /// The folders between `path` and the nearest listed one, innermost first.
    pub(super) fn unlisted_above<'p>(&self, path: &'p RelPath) -> impl Iterator<Item = &'p [u8]> {
        path.folders().take_while(|folder| !self.folders.contains_key(*folder))
    }

    /// Whether git ignores a file of this name, were it there.
    pub fn ignores(&self, path: &RelPath) -> bool {
        let Some((_, found)) = self.nearest_above(path) else { return false };
        // What lies in an ignored folder is ignored with it.
        let outermost = self.unlisted_above(path).last();
        found.rules.ignore(outermost.unwrap_or(path.as_bytes()), outermost.is_some())
    }
}

struct Walk<'w> {
    root: &'w Path,
    entries: AtomicUsize,
}

impl Walk<'_> {
    fn is_over_limit(&self) -> bool {
        self.entries.load(Ordering::Relaxed) > ENTRY_LIMIT
    }

    fn finish(&self, listing: Listing) -> Result<Listing> {
        if self.is_over_limit() {
            return Err(Error::new(format!(
                "{} holds more than {ENTRY_LIMIT} files and folders",
                self.root.display()
            ))
            .next("Open one project at a time, or add build output to .gitignore"));
        }
        Ok(listing)
    }

    fn tree(&self, path: RelPath, outer_rules: &Arc<Rules>) -> Vec<(RelPath, Arc<Folder>)> {
        if self.is_over_limit() {
            return Vec::new();
        }
        let folder = self.folder(&path, outer_rules);
        let mut all: Vec<_> = folder
            .folders
            .par_iter()
            .flat_map_iter(|inner| self.tree(inner.clone(), &folder.rules))
            .collect();
        all.push((path, Arc::new(folder)));
        all
    }

    fn folder(&self, path: &RelPath, outer_rules: &Arc<Rules>) -> Folder {
        let mut folder = Folder::empty(outer_rules);
        folder.problem = self.fill(path, &mut folder).err();
        self.entries.fetch_add(folder.files.len() + folder.folders.len(), Ordering::Relaxed);
        folder
    }

    fn fill(&self, path: &RelPath, folder: &mut Folder) -> Result<()> {
        let doing = format_args!("cannot list {path}");
        if path.folders().count() > DEPTH_LIMIT {
            return Err(format!("it is more than {DEPTH_LIMIT} folders deep")).context(doing);
        }
        let entries = match path.on_disk(self.root).read_dir() {
            // It went while its parent was being read; the event for that follows.
            Err(error) if error.kind() == std::io::ErrorKind::NotFound && !path.is_root() => {
                return Ok(());
            }
            entries => entries.context(doing)?,
        };
        let mut found = Vec::new();
        for entry in entries {
            let entry = entry.context(doing)?;
            let (name, Ok(kind)) = (entry.file_name(), entry.file_type()) else { continue };
            match name.as_encoded_bytes() {
                b".git" if path.is_root() => continue,
                b".git" => return Ok(()),
                b".gitignore" if kind.is_file() => {
                    folder.rules = folder.outer_rules.with_file_of(self.root, path)?
                }
                _ => {}
            }
            found.push((path.join(name.as_encoded_bytes()), kind));
        }
        found.sort_unstable_by(|one, other| one.0.cmp(&other.0));
        for (path, kind) in found
            .into_iter()
            .filter(|(path, kind)| !folder.rules.ignore(path.as_bytes(), kind.is_dir()))
        {
            if kind.is_dir() {
                folder.folders.push(path);
            } else if kind.is_file() || kind.is_symlink() {
                folder.files.push(FolderEntry { path, is_link: kind.is_symlink() });
            }
        }
        Ok(())
    }
}
