//! The clusters that a commit had.

use std::collections::BTreeMap;

use tornado_base::{RelPath, Result};
use tornado_workspace::{Id, Snapshot};

use crate::rules::{Config, Entry, Listing, Scan, Scope, examine};

/// Graded by names alone, by today's configuration, and today's copy of each file that still has one.
pub fn clusters_at(snapshot: &Snapshot, commit: Id) -> Result<Scan> {
    let (scope, files) =
        (snapshot.get::<Scope>()?, snapshot.repo()?.files_at(commit, &RelPath::root())?);
    let mut paths: Vec<_> = files.iter().map(|(path, _)| path).collect();
    paths.sort();
    let mut folders: BTreeMap<RelPath, Vec<Entry>> = BTreeMap::new();
    for path in paths {
        folders.entry(path.folder()).or_default().push(Entry { name: path.name(), is_link: false });
    }
    let names: Vec<_> = folders.keys().map(|folder| (folder.folder(), folder.clone())).collect();
    let mut subfolders: BTreeMap<&RelPath, Vec<&[u8]>> = BTreeMap::new();
    for (parent, folder) in names.iter().filter(|(_, folder)| !folder.is_root()) {
        subfolders.entry(parent).or_default().push(folder.name());
    }
    let (listing, read_head) = (snapshot.listing()?, snapshot.head_reader());
    let head = |file: &RelPath| match listing.file(file) {
        Some(entry) if !entry.is_link => read_head(file),
        _ => Ok(Vec::new()),
    };
    let scan = |(folder, files): (RelPath, Vec<Entry>)| {
        let subfolders = subfolders.get(&folder).cloned().unwrap_or_default();
        let scan = examine(&Listing { folder: &folder, files, subfolders }, &scope, &head);
        (folder, scan)
    };
    let scans: Vec<_> = folders.into_iter().map(scan).collect();
    Ok(Scan::of(
        scans.iter().map(|(folder, scan)| (folder, scan)),
        &scope,
        snapshot.config().of::<Config>(),
    ))
}
