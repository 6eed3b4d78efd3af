//! How much one pass can cover, and the parts of an area that is larger.

use std::borrow::Cow;
use std::collections::BTreeMap;

use tornado_base::{FileKind, RelPath};

use crate::tree::OWN_FILES;
use crate::{Area, AreaState, AreaStatus, Hunt, Tree};

/// The most that one pass covers, counting source, tests and prose.
pub const PASS_FILES: usize = 100;
pub const PASS_BYTES: u64 = 1 << 20;

fn needs_reading(file: &&RelPath) -> bool {
    matches!(FileKind::of(file), FileKind::Source | FileKind::Test | FileKind::Prose)
}

/// One file is never too large, as it has no parts.
pub(crate) fn is_too_large<'f>(files: impl IntoIterator<Item = &'f RelPath>, tree: &Tree) -> bool {
    let files: Vec<_> = files.into_iter().filter(needs_reading).take(PASS_FILES + 1).collect();
    let bytes = || files.iter().map(|file| (tree.size_of)(file)).sum::<u64>();
    files.len() > PASS_FILES || (files.len() > 1 && bytes() > PASS_BYTES)
}

/// The area of a folder's own files. None where each file stands alone: at the root, which is the
/// whole project, and where they are too many.
fn shared_home(folder: &RelPath, tree: &Tree) -> Option<RelPath> {
    let own_files = folder.join(OWN_FILES);
    if folder.is_root() || is_too_large(tree.below(&own_files), tree) {
        return None;
    }
    let has_subfolders = tree.below(folder).count() > tree.below(&own_files).count();
    Some(if has_subfolders { own_files } else { folder.clone() })
}

impl Hunt {
    /// The area of a file that is in no configured or recorded one.
    pub(crate) fn home(&self, file: &RelPath) -> RelPath {
        let mut homes = self.homes.lock();
        let home = homes.entry(file.folder()).or_insert_with_key(|it| shared_home(it, &self.tree));
        home.as_ref().unwrap_or(file).clone()
    }

    /// What a probe made from within `file` covers: an area that config names, or else nothing
    /// beyond the file's own folder.
    pub fn area_to_probe(&self, file: &RelPath) -> (Cow<'_, Area>, Cow<'_, AreaStatus>) {
        let folder = file.folder();
        let is_near = |&index: &usize| {
            index < self.areas.configured
                || self.areas.list[index].files.iter().all(|other| other.folder() == folder)
        };
        match self.areas.most_specific(file).filter(is_near) {
            Some(index) => self.known(index),
            None => self.at(self.home(file)),
        }
    }

    /// Judges an area that is too large by its parts alone, which are the areas of its files.
    pub(crate) fn by_parts(&self, area: &Area, status: AreaStatus) -> AreaStatus {
        if !area.is_too_large {
            return status;
        }
        let mut parts = BTreeMap::new();
        for file in area.files.iter().filter(needs_reading) {
            let part = self.areas.most_specific(file).map(|index| &self.statuses[index]);
            let is_released = part.is_some_and(|part| part.released);
            parts.insert((is_released, self.area_name_of(file)), part.map_or(0, |it| it.silence));
        }
        let released_parts = parts.keys().filter(|(is_released, _)| *is_released).count();
        let released = released_parts == parts.len() && status.unverified_finds == 0;
        AreaStatus {
            state: if released { AreaState::Released } else { AreaState::TooLarge },
            released,
            held_by: None,
            silence: parts.values().copied().min().unwrap_or(0),
            upper_bound: None,
            parts: parts.into_keys().map(|(_, name)| name.into_owned()).collect(),
            released_parts,
            ..status
        }
    }
}
