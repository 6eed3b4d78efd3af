//! New names that one change put into several files.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tornado_base::{Edit, Edits, FileEdit, FileId, Name, RelPath, Versions, Vocabulary};

/// A wider change is a feature or a sweep, in which any files may meet.
const WIDEST_CHANGE: usize = 30;
/// A name that arrives in more files at once is a library's or a helper's.
const MOST_FILES: usize = 12;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Thread {
    pub moment: usize,
    pub names: Vec<Name>,
    /// Those that were there before, sorted, each with the lines that it gained.
    pub files: Vec<(FileId, u32)>,
}

impl Thread {
    pub fn ids(&self) -> impl Iterator<Item = FileId> + Clone {
        self.files.iter().map(|(file, _)| *file)
    }

    pub fn count_of(&self, files: &[FileId]) -> usize {
        self.ids().filter(|file| files.contains(file)).count()
    }
}

/// Oldest first.
pub fn threads(edits: &Edits, vocabulary: &Vocabulary) -> Vec<Thread> {
    let mut threads = Vec::new();
    for moment in edits.moments() {
        let change = &edits.history.changes[moment];
        if change.is_measured() && change.width() <= WIDEST_CHANGE {
            let files = edits.of(moment).into_iter().flatten().zip(&change.versions);
            let path = |file| &edits.history.file(file).path;
            threads.extend(threads_of_change(moment, files, path, vocabulary));
        }
    }
    threads
}

pub fn threads_of_change<'c>(
    moment: usize,
    files: impl Iterator<Item = ((FileId, &'c FileEdit), &'c Versions)>,
    path: impl Fn(FileId) -> &'c RelPath,
    vocabulary: &Vocabulary,
) -> Vec<Thread> {
    let mut edited = BTreeMap::new();
    let mut receivers: BTreeMap<Name, Vec<FileId>> = BTreeMap::new();
    for ((file, edit), versions) in files {
        let Ok(edit) = edit else { continue };
        if versions.old.is_none() || is_tooling(path(file)) {
            continue;
        }
        edited.insert(file, &**edit);
        for &name in edit.came.iter().filter(|name| vocabulary.is_new(**name, moment)) {
            receivers.entry(name).or_default().push(file);
        }
    }
    let mut by_files: BTreeMap<Vec<FileId>, Vec<Name>> = BTreeMap::new();
    for (name, files) in receivers {
        if (2..=MOST_FILES).contains(&files.len()) {
            by_files.entry(files).or_default().push(name);
        }
    }
    let mut threads = Vec::new();
    for (files, names) in by_files {
        if !is_renaming(&Vec::from_iter(files.iter().map(|file| edited[file]))) {
            let files = files.iter().map(|file| (*file, edited[file].added)).collect();
            threads.push(Thread { moment, names, files });
        }
    }
    threads
}

/// The jobs of a CI service repeat each other, but are not the program's design.
fn is_tooling(path: &RelPath) -> bool {
    path.as_bytes().starts_with(b".") && !path.folder().is_root()
}

/// Whether the new name only took the place of an old one.
fn is_renaming(edits: &[&Edit]) -> bool {
    let went_from_all = |name: &Name| {
        name.letters() >= Vocabulary::SHORTEST
            && edits.iter().all(|edit| edit.went.binary_search(name).is_ok())
    };
    edits.iter().all(|edit| 2 * edit.removed >= edit.added)
        && edits[0].went.iter().any(went_from_all)
}
