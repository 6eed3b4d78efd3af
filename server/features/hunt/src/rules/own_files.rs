//! Paths that stand for files of one folder, without its subfolders: `src/*` for all of them, and
//! `src/*(a.rs to m.rs)` for a run of them in order of name.

use bstr::ByteSlice;
use tornado_base::RelPath;

const ALL: &[u8] = b"*";
const TO: &[u8] = b" to ";

pub(crate) fn all(folder: &RelPath) -> RelPath {
    folder.join(ALL)
}

pub(crate) fn run(first: &RelPath, last: &RelPath) -> RelPath {
    first.folder().join([b"*(", first.name(), TO, last.name(), b")"].concat())
}

fn ends_of_run(name: &[u8]) -> Option<(&[u8], &[u8])> {
    name.strip_prefix(b"*(")?.strip_suffix(b")")?.split_once_str(TO)
}

/// `src` for `src/*`. None for an ordinary path.
pub(crate) fn folder_of(path: &RelPath) -> Option<RelPath> {
    (path.name() == ALL || ends_of_run(path.name()).is_some()).then(|| path.folder())
}

/// The file or folder that an area's path is about.
pub(crate) fn base(path: &RelPath) -> RelPath {
    folder_of(path).unwrap_or_else(|| path.clone())
}

/// Whether `file` is at or below `path`, or is one of the own files that it stands for.
pub(crate) fn covers(path: &RelPath, file: &RelPath) -> bool {
    let is_beside = || path.folders().next() == file.folders().next();
    match ends_of_run(path.name()) {
        Some((first, last)) => (first..=last).contains(&file.name()) && is_beside(),
        None if path.name() == ALL => is_beside(),
        None => path.contains(file),
    }
}
