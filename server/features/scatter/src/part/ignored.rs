//! The files that git ignores, where code could have been put out of sight.

use std::collections::{BTreeSet, VecDeque};

use tornado_base::{FileKind, RelPath, Result};
use tornado_workspace::Snapshot;

/// Ignored folders can be vast. The shallowest entries are looked at first.
const MOST_ENTRIES: usize = 50_000;

/// Those with the extension of one of `models`. Build output, packages and other checkouts are
/// passed over, since they hold stale copies of the source.
pub fn files_like(snapshot: &Snapshot, models: &[RelPath]) -> Result<Vec<RelPath>> {
    if models.is_empty() {
        return Ok(Vec::new());
    }
    let extension = |path: &RelPath| path.name().rsplit(|&byte| byte == b'.').next().map(Vec::from);
    let extensions: BTreeSet<_> = models.iter().map(extension).collect();
    let listing = snapshot.listing()?;
    let mut folders: VecDeque<_> = listing.folders().keys().cloned().collect();
    let (mut found, mut entries) = (Vec::new(), 0);
    while let Some(folder) = folders.pop_front().filter(|_| entries < MOST_ENTRIES) {
        let on_disk = folder.on_disk(snapshot.root());
        if !folder.is_root() && on_disk.join(".git").exists() {
            continue;
        }
        for entry in on_disk.read_dir().into_iter().flatten().flatten() {
            let path = folder.join(entry.file_name().as_encoded_bytes());
            if path.name() == b".git" || listing.contains(&path) {
                continue;
            }
            entries += 1;
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                if !matches!(FileKind::of(&path.join("a")), FileKind::Built | FileKind::Vendored) {
                    folders.push_back(path);
                }
            } else if extensions.contains(&extension(&path)) {
                found.push(path);
            }
        }
    }
    Ok(found)
}
