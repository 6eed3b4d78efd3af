//! The configured and recorded areas, and which of them a name or a file belongs to.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use tornado_base::{RelPath, text};

use crate::ledger::Probe;
use crate::rules::area::{Scope, tidy};
use crate::rules::moves::Fate;
use crate::rules::{Area, HuntConfig, Moves, Tree, own_files};

/// What a name stands for.
pub(crate) enum Meaning {
    Known(usize),
    /// Named by its whole path, which no later folder can make ambiguous.
    New(Area),
}

/// The configured and recorded areas. Names that mean the same path are one area.
#[derive(Debug, Default)]
pub(crate) struct Areas {
    pub list: Vec<Area>,
    by_name: FxHashMap<String, usize>,
    by_path: FxHashMap<RelPath, usize>,
    /// The areas of a folder's own files, by that folder.
    by_own_files: FxHashMap<RelPath, Vec<usize>>,
    /// Those that no path stands for.
    pathless: Vec<usize>,
    /// How many of the list, from its start, come from config.
    pub configured: usize,
    pub moves: Arc<Moves>,
}

impl Areas {
    pub fn configured(config: &HuntConfig, tree: &Tree, moves: Arc<Moves>) -> Self {
        let mut areas = Self { moves, ..Self::default() };
        for (name, area) in &config.areas {
            if area.paths.is_empty() {
                areas.add(name, tree);
                continue;
            }
            let files = tree.files().iter().filter(|file| area.paths.matches(file));
            areas.by_name.insert(name.clone(), areas.list.len());
            areas.pathless.push(areas.list.len());
            let scope = Scope::Globs(area.paths.clone());
            areas.list.push(Area::new(name.clone(), files.cloned().collect(), scope, tree));
        }
        areas.configured = areas.list.len();
        areas
    }

    /// tornado records a whole path. Once that is gone, it must not pass for the tail of another.
    pub fn keep_lost_paths(&mut self, probes: &[Probe], tree: &Tree) {
        let (mut whole, mut others) = (BTreeSet::new(), BTreeSet::new());
        for probe in probes {
            if !probe.is_ours {
                others.insert(&*probe.area);
            } else if probe.saw.as_ref().is_some_and(|saw| saw.has_files())
                && self.moves.former(probe).is_none()
            {
                whole.insert(&*probe.area);
            }
        }
        // Where another tool has recorded a tail, tornado writes that too.
        let tails: BTreeSet<_> = others.into_iter().map(tidy).collect();
        for path in whole.into_iter().map(tidy).filter(|it| !tree.has(it) && !tails.contains(it)) {
            let name = path.to_string();
            let is_it = |found: &RelPath| text::folded(&found.to_text()) == text::folded(&name);
            if matches!(self.get(&name, tree), Meaning::New(_))
                && !tree.resolve(&path).iter().any(is_it)
            {
                self.by_name.insert(name, self.list.len());
                self.push(self.new_at(path, tree));
            }
        }
    }

    fn new_at(&self, path: RelPath, tree: &Tree) -> Area {
        match self.moves.fate(&path) {
            Some(Fate::Dispersed(files)) => {
                Area::new(path.to_string(), files.clone(), Scope::Dispersed, tree)
            }
            _ => Area::at(path, tree),
        }
    }

    /// Whether git shows that its files were deleted, and that none was moved.
    pub fn is_deleted(&self, area: &Area) -> bool {
        let Scope::Path(path) = &area.scope else { return false };
        matches!(self.moves.fate(path), Some(Fate::Deleted))
    }

    fn push(&mut self, area: Area) -> usize {
        if matches!(area.scope, Scope::Dispersed) {
            self.pathless.push(self.list.len());
        }
        if let Scope::Path(path) = &area.scope {
            self.by_path.insert(path.clone(), self.list.len());
            if let Some(folder) = own_files::folder_of(path) {
                self.by_own_files.entry(folder).or_default().push(self.list.len());
            }
        }
        self.list.push(area);
        self.list.len() - 1
    }

    pub fn add(&mut self, name: &str, tree: &Tree) -> usize {
        if let Some(&index) = self.by_name.get(name) {
            return index;
        }
        let spelling = self.moves.follow(&tidy(name), None).to_string();
        let index = match self.get(name, tree) {
            Meaning::Known(index) => {
                // The fuller spelling names it, so the order of the lines does not matter.
                let known = &mut self.list[index].name;
                if (spelling.len(), &spelling) > (known.len(), known) {
                    *known = spelling;
                }
                index
            }
            Meaning::New(area) => self.push(Area { name: spelling, ..area }),
        };
        self.by_name.insert(name.into(), index);
        index
    }

    pub fn get(&self, name: &str, tree: &Tree) -> Meaning {
        let typed = self.moves.follow(&tidy(name), None);
        let spelling = typed.to_text();
        let is_it =
            |&&index: &&usize| text::folded(&self.list[index].name) == text::folded(&spelling);
        let known = self.by_name.get(&*spelling).or_else(|| self.pathless.iter().find(is_it));
        if let Some(&index) = known {
            return Meaning::Known(index);
        }
        let mut paths = tree.resolve(&typed);
        if paths.len() > 1 {
            let scope = Scope::Ambiguous(paths);
            return Meaning::New(Area::new(spelling.into(), Vec::new(), scope, tree));
        }
        let path = paths.pop().unwrap_or(typed);
        match self.at(&path) {
            Some(index) => Meaning::Known(index),
            None => Meaning::New(self.new_at(path, tree)),
        }
    }

    pub fn at(&self, path: &RelPath) -> Option<usize> {
        self.by_path.get(path).copied()
    }

    pub fn name_of(&self, name: &str, tree: &Tree) -> String {
        match self.get(name, tree) {
            Meaning::Known(index) => self.list[index].name.clone(),
            Meaning::New(area) => area.name,
        }
    }

    /// [`Self::name_of`], at no cost, for a configured or recorded spelling.
    pub fn name_for<'a>(&'a self, spelling: &'a str) -> &'a str {
        self.by_name.get(spelling).map_or(spelling, |&index| &self.list[index].name)
    }

    pub fn containing<'a>(&'a self, place: &'a RelPath) -> impl Iterator<Item = usize> + 'a {
        let paths = [place.as_bytes()].into_iter().chain(place.folders());
        let globs = self.pathless.iter().filter(|&&index| self.list[index].contains(place));
        let own_files = |folder| self.by_own_files.get(folder).into_iter().flatten();
        let beside = place.folders().take(1).flat_map(own_files);
        let beside = beside.filter(|&&index| self.list[index].contains(place));
        let above = paths.filter_map(|path| self.by_path.get(path));
        // The place may itself be a folder.
        own_files(place.as_bytes()).chain(beside).chain(above).chain(globs).copied()
    }

    /// The areas that a find with no place in this one resets: those that hold the whole of it, or
    /// of any path that its name could mean.
    pub fn enclosing(&self, index: usize, tree: &Tree) -> Vec<usize> {
        let area = &self.list[index];
        match &area.scope {
            Scope::Ambiguous(paths) => {
                paths.iter().flat_map(|path| self.around(&Area::at(path.clone(), tree))).collect()
            }
            // Its parts stand in for it, and what happened in it could be in any of them.
            _ if area.has_parts => {
                let overlapping = area.files.iter().flat_map(|file| self.containing(file));
                overlapping.collect::<BTreeSet<_>>().into_iter().collect()
            }
            _ => self.around(area),
        }
    }

    fn around(&self, area: &Area) -> Vec<usize> {
        let holds_all =
            |&outer: &usize| area.files.iter().all(|file| self.list[outer].contains(file));
        let by_files = area.files.first().into_iter().flat_map(|file| self.containing(file));
        let mut around: Vec<_> = by_files.filter(holds_all).collect();
        // A path keeps its place when its files are gone.
        if let (Scope::Path(path), []) = (&area.scope, &area.files[..]) {
            around.extend(self.containing(path));
        }
        around
    }

    /// The smallest area that holds `file`, if one pass can cover it.
    pub fn most_specific(&self, file: &RelPath) -> Option<usize> {
        self.containing(file)
            .filter(|&index| !self.list[index].has_parts)
            .min_by_key(|&index| self.list[index].files.len().max(1))
    }
}
