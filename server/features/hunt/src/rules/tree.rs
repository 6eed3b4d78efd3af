//! The project's files, and what a path or the tail of one means among them.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use bstr::ByteSlice;
use rustc_hash::{FxBuildHasher, FxHashMap};
use tornado_base::{RelPath, kind, text};

use crate::rules::own_files;
use crate::rules::own_files::{base, covers};

/// Every file that an area can hold, in order. Our own state is in none.
pub struct Tree {
    files: Vec<RelPath>,
    /// How many bytes a reviewer would have to read in a file.
    pub(crate) size_of: Box<dyn Fn(&RelPath) -> u64 + Send + Sync>,
    /// Files and folders by the hash of their [folded](text::folded) name.
    by_name: OnceLock<FxHashMap<u64, Vec<RelPath>>>,
}

impl Tree {
    pub fn new(
        files: impl IntoIterator<Item = RelPath>,
        size_of: impl Fn(&RelPath) -> u64 + Send + Sync + 'static,
    ) -> Self {
        let mut files: Vec<_> = files.into_iter().filter(|file| !kind::is_state(file)).collect();
        files.sort();
        files.dedup();
        Self { files, size_of: Box::new(size_of), by_name: OnceLock::new() }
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
        let namesakes = self.by_name.get_or_init(|| self.index()).get(&name_key(name));
        let name = name.composed();
        let ending = |same: fn(&[u8], &[u8]) -> bool| -> Vec<RelPath> {
            let ends_in_name = |path: &&RelPath| {
                let path = path.composed();
                let start = path.as_bytes().len().saturating_sub(name.as_bytes().len());
                let (before, tail) = path.as_bytes().split_at(start);
                matches!(before, [] | [.., b'/']) && same(tail, name.as_bytes())
            };
            namesakes.into_iter().flatten().filter(ends_in_name).cloned().collect()
        };
        let exact = ending(|tail, name| tail == name);
        if exact.is_empty() { ending(|tail, name| fold(tail) == fold(name)) } else { exact }
    }

    fn index(&self) -> FxHashMap<u64, Vec<RelPath>> {
        let mut by_name: FxHashMap<u64, Vec<RelPath>> = FxHashMap::default();
        let mut previous: &[u8] = b"";
        for file in &self.files {
            let is_new = |folder: &&[u8]| {
                !folder.is_empty()
                    && !previous.strip_prefix(*folder).is_some_and(|rest| rest.starts_with_str("/"))
            };
            for path in file.folders().take_while(is_new).map(RelPath::new).chain([file.clone()]) {
                by_name.entry(name_key(&path)).or_default().push(path);
            }
            previous = file.as_bytes();
        }
        by_name
    }
}

fn name_key(path: &RelPath) -> u64 {
    FxBuildHasher.hash_one(fold(path.name()))
}

fn fold(name: &[u8]) -> String {
    text::folded(&name.to_str_lossy())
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
