//! The clusters that a commit had in the folders that have changed since, but that no file has left.
//! Whatever became of their level, nothing was done about them.

use std::cell::RefCell;
use std::collections::BTreeMap;

use tornado_base::kind::MARKER_WINDOW;
use tornado_base::{BlobId, RelPath, Result};
use tornado_workspace::{Id, Snapshot};

use super::reading::names_in;
use crate::rules::{Config, Entry, Language, Listing, Scan, Scope, examine};

/// At or below `home`, graded by what their files held then.
pub(crate) fn since(
    snapshot: &Snapshot,
    commit: Id,
    scope: &Scope,
    home: &RelPath,
) -> Result<Scan> {
    let (repo, contents, listing) = (snapshot.repo()?, snapshot.contents()?, snapshot.listing()?);
    let mut folders: BTreeMap<RelPath, BTreeMap<RelPath, _>> = BTreeMap::new();
    for (file, id) in repo.files_at(commit, home)? {
        if Language::of_name(file.name()).is_some() {
            folders.entry(file.folder()).or_default().insert(file, id);
        }
    }
    repo.with_blobs(|blobs| {
        let (blobs, mut scans) = (RefCell::new(blobs), Vec::new());
        for (folder, then) in &folders {
            let Some(now) = listing.folders().get(folder) else { continue };
            let sources = now.files.iter().filter(|it| Language::of_name(it.path.name()).is_some());
            let has_changed = !sources.map(|file| &file.path).eq(then.keys())
                || then.iter().any(|(file, id)| contents.id(file) != Some(*id));
            if !has_changed || then.keys().any(|file| contents.id(file).is_none()) {
                continue;
            }
            let text =
                |file: &RelPath| blobs.borrow_mut().text(BlobId::new(then[file].as_bytes())).ok();
            let head = |file: &RelPath| {
                let text = text(file);
                let text = text.as_ref().map_or(&[][..], AsRef::as_ref);
                Ok(text[..text.len().min(MARKER_WINDOW)].to_vec())
            };
            let is_link = |file| {
                listing.file(file).is_some_and(|it| it.is_link)
                    && contents.id(file) == Some(then[file])
            };
            let files = then.keys().map(|file| Entry { name: file.name(), is_link: is_link(file) });
            let subfolders = now.folders.iter().map(RelPath::name).collect();
            let scan =
                examine(&Listing { folder, files: files.collect(), subfolders }, scope, &head);
            let read = |file| Some((file, names_in(file, text(file)?.as_ref())));
            let names: BTreeMap<_, _> = scan.to_read().filter_map(read).collect();
            scans.push((folder, scan.graded(|file| names.get(file))));
        }
        let scans = scans.iter().map(|(folder, scan)| (*folder, scan));
        Ok(Scan::of(scans, scope, snapshot.config().of::<Config>()))
    })
}
