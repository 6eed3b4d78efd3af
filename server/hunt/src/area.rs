//! Areas: from the names in config and in ledgers to the files that each stands for.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use tornado_base::{Error, PathSet, RelPath, Result, text};

use crate::fingerprint::{Seen, file_hash};
use crate::ledger::Probe;
use crate::{Contents, Fingerprint, HuntConfig, Tree};

#[derive(Clone, Debug)]
pub(crate) enum Scope {
    /// A file or a folder. One that does not exist is a concern with no files.
    Path(RelPath),
    Globs(PathSet),
    /// The tail of several paths.
    Ambiguous(Vec<RelPath>),
}

#[derive(Clone, Debug)]
pub struct Area {
    pub name: String,
    pub files: Vec<RelPath>,
    pub(crate) scope: Scope,
}

impl Area {
    pub(crate) fn at(path: RelPath, tree: &Tree) -> Self {
        let files = tree.below(&path).cloned().collect();
        Self { name: path.to_string(), files, scope: Scope::Path(path) }
    }

    /// The file or folder that it is, if it is one.
    pub fn path(&self) -> Option<&RelPath> {
        match &self.scope {
            Scope::Path(path) if !self.files.is_empty() => Some(path),
            _ => None,
        }
    }

    pub fn contains(&self, path: &RelPath) -> bool {
        match &self.scope {
            Scope::Path(own) => own.contains(path),
            Scope::Globs(globs) => globs.matches(path),
            Scope::Ambiguous(_) => false,
        }
    }

    /// Whether any of it lies at or below `path`. The root also holds concerns with no files.
    pub fn reaches(&self, path: &RelPath) -> bool {
        path.is_root() || self.files.iter().any(|file| path.contains(file))
    }

    /// Whether it is a path at or below `path`, even one that is gone.
    pub(crate) fn lies_in(&self, path: &RelPath) -> bool {
        matches!(&self.scope, Scope::Path(own) if path.contains(own))
    }

    /// What a probe of this area sees now.
    pub fn fingerprint(&self, contents: &dyn Contents) -> Fingerprint {
        self.seen(contents).fingerprint()
    }

    /// Whether it stands for files, none of which can be seen, so that no change could reopen it.
    pub(crate) fn is_unseen(&self, contents: &dyn Contents) -> bool {
        self.files.is_empty()
            && match &self.scope {
                Scope::Path(path) => contents.is_ignored(path),
                Scope::Globs(_) | Scope::Ambiguous(_) => true,
            }
    }

    pub(crate) fn seen(&self, contents: &dyn Contents) -> Seen {
        Seen::new(self.files.iter().map(|file| hash_on_disk(file, contents)))
    }
}

pub(crate) fn hash_on_disk(file: &RelPath, contents: &dyn Contents) -> u64 {
    file_hash(file, &contents.blob_on_disk(file).unwrap_or_default())
}

/// `./src/ingest/` and `src\ingest` are `src/ingest`.
fn tidy(name: &str) -> RelPath {
    let name = name.trim().replace('\\', "/");
    RelPath::parse(&name).unwrap_or_else(|_| RelPath::new(name))
}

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
    with_globs: Vec<usize>,
}

impl Areas {
    pub fn configured(config: &HuntConfig, tree: &Tree) -> Self {
        let mut areas = Self::default();
        for (name, area) in &config.areas {
            if area.paths.is_empty() {
                areas.add(name, tree);
                continue;
            }
            let files = tree.files().iter().filter(|file| area.paths.matches(file));
            areas.by_name.insert(name.clone(), areas.list.len());
            areas.with_globs.push(areas.list.len());
            areas.list.push(Area {
                name: name.clone(),
                files: files.cloned().collect(),
                scope: Scope::Globs(area.paths.clone()),
            });
        }
        areas
    }

    /// tornado records a whole path. Once that is gone, it must not pass for the tail of another.
    pub fn keep_lost_paths(&mut self, probes: &[Probe], tree: &Tree) {
        let (mut whole, mut others) = (BTreeSet::new(), BTreeSet::new());
        for probe in probes {
            if !probe.is_ours {
                others.insert(&*probe.area);
            } else if probe.saw.as_ref().is_some_and(|saw| saw.has_files()) {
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
                self.push(Area::at(path, tree));
            }
        }
    }

    fn push(&mut self, area: Area) -> usize {
        if let Scope::Path(path) = &area.scope {
            self.by_path.insert(path.clone(), self.list.len());
        }
        self.list.push(area);
        self.list.len() - 1
    }

    pub fn add(&mut self, name: &str, tree: &Tree) -> usize {
        if let Some(&index) = self.by_name.get(name) {
            return index;
        }
        let spelling = tidy(name).to_string();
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
        let typed = tidy(name);
        let spelling = typed.to_text();
        let is_it =
            |&&index: &&usize| text::folded(&self.list[index].name) == text::folded(&spelling);
        let known = self.by_name.get(&*spelling).or_else(|| self.with_globs.iter().find(is_it));
        if let Some(&index) = known {
            return Meaning::Known(index);
        }
        let mut paths = tree.resolve(&typed);
        if paths.len() > 1 {
            let scope = Scope::Ambiguous(paths);
            return Meaning::New(Area { name: spelling.into(), files: Vec::new(), scope });
        }
        let path = paths.pop().unwrap_or(typed);
        match self.by_path.get(&path) {
            Some(&index) => Meaning::Known(index),
            None => Meaning::New(Area::at(path, tree)),
        }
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
        let globs = self.with_globs.iter().filter(|&&index| self.list[index].contains(place));
        paths.filter_map(|path| self.by_path.get(path)).chain(globs).copied()
    }

    /// The areas that hold the whole of this one, or of any path that its name could mean.
    pub fn enclosing(&self, index: usize, tree: &Tree) -> Vec<usize> {
        let area = &self.list[index];
        match &area.scope {
            Scope::Ambiguous(paths) => {
                paths.iter().flat_map(|path| self.around(&Area::at(path.clone(), tree))).collect()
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
        if let Scope::Path(path) = &area.scope {
            around.extend(self.containing(path));
        }
        around
    }

    /// The smallest area that holds `file`.
    pub fn most_specific(&self, file: &RelPath) -> Option<usize> {
        self.containing(file).min_by_key(|&index| self.list[index].files.len().max(1))
    }
}

/// Refuses a name that cannot go in a ledger.
pub(crate) fn check_recordable(area: &Area) -> Result<()> {
    let name = &area.name;
    match &area.scope {
        // A ledger is UTF-8, and could not say which path was meant.
        _ if name.contains(char::REPLACEMENT_CHARACTER) => {
            Err(Error::new(format!("the name {name} is not UTF-8"))
                .next("Rename it, or probe the folder above it"))
        }
        Scope::Ambiguous(paths) => {
            Err(Error::new(format!("{name} could be {}", text::list(paths, 5)))
                .next("Give more of the path"))
        }
        Scope::Path(_) if area.files.is_empty() && name.contains('+') => {
            Err(Error::new(format!("{name} joins several areas")).next("Record a probe for each"))
        }
        Scope::Path(_) if area.files.is_empty() => RelPath::parse(name).map(drop),
        _ => Ok(()),
    }
}
