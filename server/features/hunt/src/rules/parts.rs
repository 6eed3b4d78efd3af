//! How much one pass can cover, and the parts of an area that is larger.

use std::borrow::Cow;
use std::collections::BTreeMap;

use tornado_base::{FileKind, RelPath};

use crate::rules::area::Scope;
use crate::rules::own_files::covers;
use crate::rules::{Area, AreaState, AreaStatus, Hunt, Tree, own_files};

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

fn waits_for(whole: &Area, file: &RelPath) -> bool {
    matches!(whole.scope, Scope::Dispersed) || (whole.has_parts && needs_reading(&file))
}

/// The areas that a folder's own files fall into, in order, each after the last file that it holds.
pub(crate) type Homes = Vec<(RelPath, RelPath)>;

impl Hunt {
    /// The area of a file that is in no configured or recorded one.
    pub(crate) fn home(&self, file: &RelPath) -> RelPath {
        let mut by_folder = self.homes.lock();
        let homes = by_folder.entry(file.folder()).or_insert_with_key(|it| self.homes_in(it));
        let home = homes.get(homes.partition_point(|(last, _)| last < file)).or(homes.last());
        home.map(|(_, home)| home).filter(|home| covers(home, file)).unwrap_or(file).clone()
    }

    fn homes_in(&self, folder: &RelPath) -> Homes {
        // That folder is the whole project, so each file at the root stands alone.
        if folder.is_root() {
            return Homes::new();
        }
        let all = own_files::all(folder);
        let files: Vec<_> = self.tree.below(&all).collect();
        if is_too_large(files.iter().copied(), &self.tree) {
            return self.runs(&files);
        }
        let has_subfolders = self.tree.below(folder).count() > files.len();
        let last = files.last().copied().unwrap_or(folder).clone();
        vec![(last, if has_subfolders { all } else { folder.clone() })]
    }

    /// Cuts the files that are in no area yet into runs, each with room to grow by a third.
    fn runs(&self, files: &[&RelPath]) -> Homes {
        let mut runs: Vec<(&RelPath, &RelPath)> = Vec::new();
        let mut load = None;
        for &file in files {
            if self.areas.most_specific(file).is_some() {
                load = None;
                continue;
            }
            let (number, size) =
                if needs_reading(&file) { (1, (self.tree.size_of)(file)) } else { (0, 0) };
            let fits = |(files, bytes): &(usize, u64)| {
                *files <= PASS_FILES * 3 / 4 && *bytes <= PASS_BYTES * 3 / 4
            };
            load = load.map(|(files, bytes)| (files + number, bytes + size)).filter(fits);
            match runs.last_mut().filter(|_| load.is_some()) {
                Some((_, last)) => *last = file,
                None => {
                    runs.push((file, file));
                    load = Some((number, size));
                }
            }
        }
        let home = |(first, last): (&RelPath, &RelPath)| {
            (last.clone(), if first == last { last.clone() } else { own_files::run(first, last) })
        };
        runs.into_iter().map(home).collect()
    }

    /// Whether the release of an area that has parts waits for this file's.
    pub(crate) fn is_in_a_part(&self, file: &RelPath) -> bool {
        let mut around = self.areas.containing(file).map(|index| &self.areas.list[index]);
        around.any(|area| waits_for(area, file))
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

    /// Judges an area that is too large or dispersed by its parts alone, which are the areas of its files.
    pub(crate) fn by_parts(&self, area: &Area, status: AreaStatus) -> AreaStatus {
        if !area.has_parts {
            return status;
        }
        let mut parts = BTreeMap::new();
        for file in area.files.iter().filter(|file| waits_for(area, file)) {
            let part = self.areas.most_specific(file).map(|index| &self.statuses[index]);
            let is_released = part.is_some_and(|part| part.released);
            parts.insert((is_released, self.area_name_of(file)), part.map_or(0, |it| it.silence));
        }
        let released_parts = parts.keys().filter(|(is_released, _)| *is_released).count();
        let released = released_parts == parts.len() && status.unverified_finds == 0;
        let is_dispersed = matches!(area.scope, Scope::Dispersed);
        let waiting = if is_dispersed { AreaState::Moved } else { AreaState::TooLarge };
        AreaStatus {
            state: if released { AreaState::Released } else { waiting },
            is_dispersed,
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
