//! Hands the rules of a move the project's files, as the editor holds them or else as they are on disk.

use std::collections::BTreeMap;

use bstr::ByteSlice;
use rayon::prelude::*;
use tornado_base::{RelPath, Result, kind, store, text};
use tornado_workspace::{Branch, FolderEntry, Host, LeftOut, Snapshot};

use crate::rules::moves::{Reference, Search, Text};

pub struct Sources<'s> {
    pub snapshot: &'s Snapshot,
    pub host: &'s dyn Host,
}

#[derive(Default, serde::Serialize)]
pub struct Searched {
    pub references: Vec<Reference>,
    /// Files whose copy on disk has references, and that the editor holds with other text.
    pub unsaved: Vec<RelPath>,
    /// What could not be searched, and so may hold more.
    pub unsearched: Vec<RelPath>,
}

impl Sources<'_> {
    /// Folder by folder.
    pub fn files(&self) -> Result<Vec<RelPath>> {
        Ok(self.snapshot.listing()?.files().map(|file| file.path.clone()).collect())
    }

    pub fn text(&self, file: &RelPath) -> Option<String> {
        self.open_text(file).or_else(|| self.saved_text(file))
    }

    fn open_text(&self, file: &RelPath) -> Option<String> {
        self.host.open_text(&file.on_disk(self.snapshot.root()))
    }

    fn saved_text(&self, file: &RelPath) -> Option<String> {
        self.snapshot.source(file).as_deref().map(decode)
    }

    pub fn is_open(&self, file: &RelPath) -> bool {
        self.open_text(file).is_some()
    }

    pub fn is_on_disk(&self, path: &RelPath) -> bool {
        path.on_disk(self.snapshot.root()).symlink_metadata().is_ok()
    }

    pub fn has_unsaved_edits(&self, file: &RelPath) -> bool {
        let texts = self.open_text(file).and_then(|open| Some((open, self.saved_text(file)?)));
        texts.is_some_and(|(open, saved)| differs(&open, &saved))
    }

    /// By path, the last committed text of those `files` that HEAD or recent history had.
    pub fn committed_texts(&self, files: &[&RelPath]) -> Result<BTreeMap<RelPath, String>> {
        let (snapshot, mut texts) = (self.snapshot, BTreeMap::new());
        let Ok(repo) = snapshot.repo() else { return Ok(texts) };
        let Some(head) = repo.head()?.commit else { return Ok(texts) };
        let text_at = |commit, file: &RelPath| {
            repo.with_blobs(|blobs| Ok(blobs.at(commit, file)?.as_deref().map(decode)))
        };
        let mut gone = Vec::new();
        for &file in files {
            if let Some(text) = text_at(head, file)? {
                texts.insert(file.clone(), text);
            } else {
                gone.push(file);
            }
        }
        if gone.is_empty() {
            return Ok(texts);
        }
        let log = snapshot.read_log(snapshot.query(None, None)?)?;
        let changes = snapshot.get::<Branch>()?.movements(&log);
        for file in gone {
            let took_it = changes.iter().find(|it| it.left.iter().any(|(old, _)| old == file));
            let Some(id) = took_it.and_then(|change| change.id.as_ref()) else { continue };
            if let Some(text) = text_at(repo.resolve(&format!("{id}^"))?, file)? {
                texts.insert(file.clone(), text);
            }
        }
        Ok(texts)
    }

    /// `unmended` holds the moved files' earlier texts, by their old paths.
    pub fn search(
        &self,
        renames: &[(RelPath, RelPath)],
        unmended: &BTreeMap<RelPath, String>,
    ) -> Result<Searched> {
        let mut all = Searched::default();
        if renames.is_empty() {
            return Ok(all);
        }
        let listing = self.snapshot.listing()?;
        let either = |from: &RelPath, to: &RelPath| self.text(from).or_else(|| self.text(to));
        let search = Search::new(renames, &self.files()?, either)?;
        let is_record = |path| kind::is_state(path) && path.as_bytes() != kind::CONFIG.as_bytes();
        let files: Vec<_> = listing.files().filter(|file| !is_record(&file.path)).collect();
        let (root, host) = (self.snapshot.root(), self.host);
        let in_file = |file: &&FolderEntry| {
            let path = &file.path;
            let moved = renames.iter().find(|(from, to)| from == path || to == path);
            let unmended = moved.and_then(|(from, _)| unmended.get(from)).map(String::as_str);
            let references = |now: &str| search.in_text(&Text { path, now, unmended });
            let mut found = Searched::default();
            let Some(saved) = searchable(&path.on_disk(root), file.is_link) else {
                found.unsearched.push(path.clone());
                return found;
            };
            found.references = references(&saved);
            let open = host.open_text(&path.on_disk(root));
            if let Some(open) = open.filter(|open| differs(open, &saved)) {
                if !found.references.is_empty() {
                    found.unsaved.push(path.clone());
                }
                found.references = references(&open);
            }
            found
        };
        for mut found in files.par_iter().map(in_file).collect::<Vec<_>>() {
            all.references.append(&mut found.references);
            all.unsaved.append(&mut found.unsaved);
            all.unsearched.append(&mut found.unsearched);
        }
        all.references.sort_by(|one, other| one.path.cmp(&other.path));
        let unlisted = listing.folders().iter().filter(|(_, folder)| folder.problem.is_some());
        all.unsearched.extend(unlisted.map(|(path, _)| path.clone()));
        all.unsearched.extend(self.snapshot.get::<LeftOut>()?.0.iter().cloned());
        Ok(all)
    }
}

/// Far above what is read as source, since a bundle or a table may name a path too.
const SEARCH_LIMIT: u64 = 32 << 20;

/// A link's text is where it leads, and a binary file has none. None if it cannot be read.
fn searchable(file: &std::path::Path, is_link: bool) -> Option<String> {
    if is_link {
        return Some(format!("./{}", file.read_link().ok()?.display()));
    }
    let head = store::read_head(file).ok()?;
    let is_utf16 = head.starts_with(b"\xff\xfe") || head.starts_with(b"\xfe\xff");
    // Source may hold a NUL in a string, but not one in every hundred bytes.
    if !is_utf16 && head.iter().filter(|byte| **byte == 0).count() * 100 > head.len() {
        return Some(String::new());
    }
    store::read(file, SEARCH_LIMIT).ok()?.as_deref().map(decode)
}

fn decode(bytes: &[u8]) -> String {
    text::decode(bytes).unwrap_or_else(|_| bytes.to_str_lossy()).into()
}

/// Editors have their own ways with line ends and byte-order marks, and may know a file's encoding
/// where we do not.
fn differs(open: &str, saved: &str) -> bool {
    let is_garbled = saved.contains('\u{fffd}');
    let counts =
        |letter: &char| !matches!(letter, '\r' | '\u{feff}') && (letter.is_ascii() || !is_garbled);
    let [open, saved] =
        [open, saved].map(|text| text.trim_end_matches(['\r', '\n']).chars().filter(counts));
    open.ne(saved)
}
