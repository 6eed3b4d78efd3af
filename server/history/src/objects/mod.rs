//! Objects by id, several times faster than gix's own store hands them out.
//!
//! The gain comes from resolving delta chains here and caching every link of them. gix still
//! parses and inflates each entry, and its store is the last resort, which names any damage.

mod blobs;
mod cache;
mod delta;
mod directory;
mod graph;
mod loose;
mod reader;
mod search;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub use blobs::Blobs;
use bstr::ByteSlice;
use directory::Directory;
use gix::odb::pack;
pub(crate) use reader::{Bytes, OBJECT_LIMIT, Reader, damaged};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tornado_base::{Context, Result, fingerprint, store};

use crate::{Id, Repo};

const GRAFTS_LIMIT: u64 = 16 << 20;

/// The packs as they were on opening. They stay readable through a repack, and are let go with this.
pub(crate) struct Objects<'r> {
    repo: &'r Repo,
    /// The repository's own, then its alternates.
    folders: Vec<PathBuf>,
    packs: Vec<pack::Bundle>,
    packed: u64,
    directory: OnceLock<Option<Directory>>,
    pub rewrites: Rewrites,
}

/// An id always names the same content, so only these can change what reading it gives.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, Serialize, Deserialize)]
pub struct Store {
    /// A fingerprint of the grafts, the replacements and a shallow clone's boundary.
    pub rewrites: u64,
    /// How many objects are in packs, which is where a partial clone puts what it fetches.
    pub packed: u64,
}

impl Repo {
    pub fn store(&self) -> Result<Store> {
        Ok(Objects::open(self)?.store())
    }
}

/// The ways in which a repository overrules its own objects.
pub(crate) struct Rewrites {
    replacements: FxHashMap<Id, Id>,
    /// The parents of grafted commits; none, for those at a shallow clone's boundary.
    parents: FxHashMap<Id, Vec<Id>>,
}

impl Rewrites {
    /// Objects name each other by hash, so only a rewrite can make a commit its own ancestor.
    pub fn may_loop(&self) -> bool {
        !self.replacements.is_empty() || self.parents.values().any(|parents| !parents.is_empty())
    }
}

impl<'r> Objects<'r> {
    pub fn open(repo: &'r Repo) -> Result<Self> {
        let local = repo.local();
        let store = local.objects.store_ref();
        let mut folders = vec![store.path().to_owned()];
        if store.path().join("info/alternates").exists() {
            folders.extend(
                store.alternate_db_paths().context("cannot read the alternate object stores")?,
            );
        }
        let mut packs: Vec<_> =
            folders.iter().flat_map(|folder| packs_in(folder, local.object_hash())).collect();
        packs.sort_by_key(|pack| std::cmp::Reverse(pack.index.num_objects()));

        let mut parents = grafts(repo)?;
        if let Some(boundary) =
            local.shallow_commits().context("cannot read the shallow boundary")?
        {
            parents.extend(boundary.iter().map(|id| (*id, Vec::new())));
        }
        let rewrites =
            Rewrites { replacements: repo.replacements()?.into_iter().collect(), parents };
        let packed = packs.iter().map(|pack| u64::from(pack.index.num_objects())).sum();
        Ok(Self { repo, folders, packs, packed, directory: OnceLock::new(), rewrites })
    }

    pub fn store(&self) -> Store {
        let Rewrites { replacements, parents } = &self.rewrites;
        Store {
            rewrites: fingerprint(&(
                BTreeMap::from_iter(replacements),
                BTreeMap::from_iter(parents),
            )),
            packed: self.packed,
        }
    }

    /// One per thread.
    pub fn reader(&self) -> Reader<'_> {
        Reader::new(self)
    }
}

/// A pack that will not open is passed over: gix's store then reports what it held as unreadable.
fn packs_in(objects: &Path, hash: gix::hash::Kind) -> impl Iterator<Item = pack::Bundle> + use<> {
    let files =
        objects.join("pack").read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    files
        .filter(|path| path.extension().is_some_and(|extension| extension == "idx"))
        .filter_map(move |index| pack::Bundle::at(index, hash).ok())
}

/// The parents that `info/grafts` gives commits, of which gix knows nothing.
pub(crate) fn grafts(repo: &Repo) -> Result<FxHashMap<Id, Vec<Id>>> {
    let file = repo.local().common_dir().join("info/grafts");
    let content = store::read(&file, GRAFTS_LIMIT)?.unwrap_or_default();
    let mut grafts = FxHashMap::default();
    for line in content.lines().filter(|line| !line.starts_with(b"#")) {
        let ids: Result<Vec<_>, _> = line.fields().map(Id::from_hex).collect();
        if let Some((commit, parents)) =
            ids.context("a line of info/grafts is not a list of ids")?.split_first()
        {
            grafts.entry(*commit).or_insert_with(|| parents.to_vec());
        }
    }
    Ok(grafts)
}
