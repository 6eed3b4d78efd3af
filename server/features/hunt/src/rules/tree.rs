//! The project's files, and what a path or the tail of one means among them.

use std::sync::{Arc, OnceLock};

use bstr::ByteSlice;
use tornado_base::{RelPath, kind, text};

use crate::rules::own_files;
use crate::rules::own_files::{base, covers};

/// Every file that an area can hold, in order. Our own state is in none.
pub struct Tree {
    files: Arc<[RelPath]>,
    /// How many bytes a reviewer would have to read in a file.
    pub(crate) size_of: SizeOf,
    by_ending: Arc<OnceLock<ByEnding>>,
}

pub type SizeOf = Box<dyn Fn(&RelPath) -> u64 + Send + Sync>;
/// Files and folders, sorted by their paths read [backwards].
type ByEnding = Vec<(Vec<u8>, RelPath)>;

impl Tree {
    pub fn new(files: impl IntoIterator<Item = RelPath>, size_of: SizeOf) -> Self {
        let mut files: Vec<_> = files.into_iter().filter(|file| !kind::is_state(file)).collect();
        files.sort();
        files.dedup();
        Self { files: files.into(), size_of, by_ending: Arc::default() }
    }

    /// The same files, after some were edited.
    pub fn resized(&self, size_of: SizeOf) -> Self {
        Self { files: self.files.clone(), size_of, by_ending: self.by_ending.clone() }
    }

    /// Whether one is the other, [resized](Self::resized).
    pub fn shares_files_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.files, &other.files)
    }

    pub(crate) fn files(&self) -> &[RelPath] {
        &self.files
    }

    /// The files that `path` [covers].
    pub(crate) fn below(&self, path: &RelPath) -> impl Iterator<Item = &RelPath> {
        below(&self.files, |file| file, path)
    }

    pub fn has_file(&self, path: &RelPath) -> bool {
        self.files.binary_search(path).is_ok()
    }

    pub fn has(&self, path: &RelPath) -> bool {
        self.below(path).next().is_some()
    }

    /// `name` itself if it exists, else every path that ends in it. Letter case decides only
    /// between paths that would both do, and how an accent is stored never does.
    pub(crate) fn resolve(&self, name: &RelPath) -> Vec<RelPath> {
        if self.has(name) {
            return vec![name.clone()];
        }
        if let Some(folder) = own_files::folder_of(name) {
            return self.resolve(&folder).iter().map(|folder| folder.join(name.name())).collect();
        }
        let (all, ending) = (self.by_ending.get_or_init(|| self.index()), backwards(name));
        let from_here = &all[all.partition_point(|(key, _)| *key < ending)..];
        let alike = from_here.iter().take_while(|(key, _)| key.starts_with(&ending));
        let mut paths: Vec<_> = alike.map(|(_, path)| path.clone()).collect();
        let name = name.composed();
        let is_exact = |path: &RelPath| path.composed().as_bytes().ends_with(name.as_bytes());
        if paths.iter().any(is_exact) {
            paths.retain(is_exact);
        }
        paths.sort();
        paths
    }

    fn index(&self) -> ByEnding {
        let mut by_ending = Vec::new();
        let mut previous: &[u8] = b"";
        for file in self.files() {
            let is_new = |folder: &&[u8]| {
                !folder.is_empty()
                    && !previous.strip_prefix(*folder).is_some_and(|rest| rest.starts_with_str("/"))
            };
            for path in file.folders().take_while(is_new).map(RelPath::new).chain([file.clone()]) {
                by_ending.push((backwards(&path), path));
            }
            previous = file.as_bytes();
        }
        by_ending.sort_unstable();
        by_ending
    }
}

/// A path [folded](text::folded) and reversed, so that each of its tails is a prefix.
fn backwards(path: &RelPath) -> Vec<u8> {
    text::folded(&path.to_text()).bytes().rev().chain([b'/']).collect()
}

/// The items of a list sorted by path that `path` [covers].
pub(crate) fn below<'a, T>(
    sorted: &'a [T],
    path_of: fn(&T) -> &RelPath,
    path: &RelPath,
) -> impl Iterator<Item = &'a T> + use<'a, T> {
    let itself = sorted.binary_search_by(|item| path_of(item).cmp(path)).ok();
    let prefix = base(path).join("");
    let rest = &sorted[sorted.partition_point(|item| *path_of(item) < prefix)..];
    let end = rest.partition_point(|item| path_of(item).as_bytes().starts_with(prefix.as_bytes()));
    let itself = itself.filter(|_| own_files::folder_of(path).is_none());
    let path = path.clone();
    let inside = rest[..end].iter().filter(move |item| covers(&path, path_of(item)));
    itself.map(|index| &sorted[index]).into_iter().chain(inside)
}
