//! git's index, and the names that its files may have on disk.

use std::sync::OnceLock;

use bstr::ByteSlice;
use gix::index::{Entry, State};
use rustc_hash::FxHashMap;
use tornado_base::{Context, RelPath, Result};

use crate::Repo;

pub(super) struct Index {
    pub state: State,
    /// How the file system takes two spellings for one name, as on macOS and Windows.
    ignores_case: bool,
    composes_accents: bool,
    /// Each entry's place, by its folded path.
    by_folded: OnceLock<FxHashMap<Vec<u8>, usize>>,
}

impl Index {
    pub fn read(repo: Option<&Repo>) -> Result<Self> {
        let local = repo.map(Repo::local);
        let state = match &local {
            Some(local) if local.index_path().exists() => {
                local.open_index().context("cannot read git's index")?.into()
            }
            Some(local) => State::new(local.object_hash()),
            None => State::new(gix::hash::Kind::Sha1),
        };
        let is_set = |key| repo.is_some_and(|repo| repo.is_set(key));
        Ok(Self {
            state,
            ignores_case: is_set("core.ignoreCase"),
            // git heeds this on macOS alone.
            composes_accents: cfg!(target_os = "macos") && is_set("core.precomposeUnicode"),
            by_folded: OnceLock::new(),
        })
    }

    pub fn path(&self, entry: &Entry) -> RelPath {
        RelPath::new(entry.path(&self.state))
    }

    pub fn entry(&self, path: &RelPath) -> Option<&Entry> {
        self.state.entries().get(self.state.entry_range(path.as_bytes().as_bstr())?.start)
    }

    pub fn below(&self, folder: &RelPath) -> &[Entry] {
        if folder.is_root() {
            return self.state.entries();
        }
        self.state.prefixed_entries(folder.join("").as_bytes().as_bstr()).unwrap_or_default()
    }

    /// The entry for a file that has this name on disk, however the index spells it.
    pub fn entry_on_disk(&self, path: &RelPath) -> Option<&Entry> {
        let entries = self.state.entries();
        let fold_all = || entries.iter().map(|it| self.fold(&self.path(it))).zip(0..).collect();
        self.entry(path).or_else(|| {
            let folds = self.ignores_case || self.composes_accents;
            let by_folded = folds.then(|| self.by_folded.get_or_init(fold_all))?;
            by_folded.get(&self.fold(path)).map(|&place| &entries[place])
        })
    }

    fn fold(&self, path: &RelPath) -> Vec<u8> {
        let composed = self.composes_accents.then(|| path.composed());
        let bytes = composed.as_deref().unwrap_or(path).as_bytes();
        if self.ignores_case { bytes.to_ascii_lowercase() } else { bytes.into() }
    }
}
