//! Which files hold the decisions' names: in a commit, and on disk.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use tornado_base::kind::has_generated_marker;
use tornado_base::{BlobId, FileKind, Name, RelPath, Result, Unread};
use tornado_workspace::{Id, Repo, Snapshot, code_lines, mentions};

use super::Survey;
use crate::rules::{Holders, Holding, Role};

/// The files of one commit.
#[derive(Default, Serialize, Deserialize)]
pub struct Tree {
    pub holders: Holders,
    names: FxHashSet<Name>,
    ids: FxHashMap<RelPath, Id>,
    /// The files whose contents this clone lacks.
    absent: FxHashSet<RelPath>,
}

impl Tree {
    /// Those of another commit. Unless some name is new, only the files that differ are read.
    pub fn moved_to(&self, repo: &Repo, commit: Id, names: FxHashSet<Name>) -> Result<Self> {
        if names.is_empty() {
            return Ok(Self::default());
        }
        let files = repo.files_at(commit, &RelPath::root())?;
        let has_every_name = names.is_subset(&self.names);
        let mut known: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for holding in self.holders.all().filter(|it| names.contains(&it.mention.name)) {
            known.entry(&holding.path).or_default().push(holding.clone());
        }
        let mut tree = Self { names, ..Self::default() };
        let found = repo.in_batches(&files, |blobs, (path, id)| {
            let is_same = self.ids.get(path) == Some(id) && !self.absent.contains(path);
            if has_every_name && is_same {
                return known.get(path).cloned().map(Ok);
            }
            if !matches!(FileKind::of(path), FileKind::Source | FileKind::Generated) {
                return None;
            }
            match blobs.text(BlobId::new(id.as_bytes())) {
                Ok(text) => Some(Ok(tree.holdings(path, text.as_ref()))),
                Err(Unread::Absent) => Some(Err(path.clone())),
                Err(Unread::Opaque) => None,
            }
        })?;
        for holdings in found {
            match holdings {
                Ok(holdings) => tree.holders.extend(holdings),
                Err(absent) => _ = tree.absent.insert(absent),
            }
        }
        tree.ids = files.into_iter().collect();
        Ok(tree)
    }

    pub fn has(&self, file: &RelPath) -> bool {
        self.ids.contains_key(file)
    }

    /// Those of a file's `lost` holdings that it still has a line for, under another spelling.
    fn respelt(
        &self,
        snapshot: &Snapshot,
        path: &RelPath,
        lost: &[&Holding],
    ) -> Result<Vec<Holding>> {
        let (Some(id), Some(now)) = (self.ids.get(path), snapshot.source(path)) else {
            return Ok(Vec::new());
        };
        let id = BlobId::new(id.as_bytes());
        let then = snapshot.repo()?.with_blobs(|blobs| {
            Ok(blobs.text(id).map(|text| text.as_ref().to_vec()).unwrap_or_default())
        })?;
        let then: FxHashSet<_> = code_lines(path, &then).into_iter().collect();
        let new = code_lines(path, &now).into_iter().filter(|line| !then.contains(line));
        let mut new: Vec<_> = new.map(|line| String::from_utf8_lossy(&line).into_owned()).collect();
        let mut respelt = Vec::new();
        for &holding in lost {
            // One line that serves every name is a repair, so each line is taken once.
            if let Some(at) = new.iter().position(|line| holding.is_respelt_as(line)) {
                new.remove(at);
                respelt.push(Holding { role: Role::Respelt, ..holding.clone() });
            }
        }
        Ok(respelt)
    }

    /// A file's name and content alone decide its role, so that no setting can lower a spread.
    fn holdings(&self, path: &RelPath, text: &[u8]) -> Vec<Holding> {
        let role = match Role::of(FileKind::of(path)) {
            None => return Vec::new(),
            Some(Role::Source) if has_generated_marker(text) => Role::Hidden,
            Some(role) => role,
        };
        let found = mentions(path, text, |name| self.names.contains(&name));
        found.into_iter().map(|mention| Holding { path: path.clone(), role, mention }).collect()
    }
}

impl Survey {
    /// Only the files that differ from the surveyed commit are read.
    pub fn holders_now(&self, snapshot: &Snapshot) -> Result<Holders> {
        let tree = &self.tree;
        if self.found.is_empty() || snapshot.repo()?.is_bare() {
            return Ok(tree.holders.clone());
        }
        let contents = snapshot.contents()?;
        let (mut now, mut kept) = (Holders::default(), FxHashSet::default());
        for path in contents.files().collect::<FxHashSet<_>>() {
            let is_same = tree.ids.get(&path).is_some_and(|id| contents.id(&path) == Some(*id));
            let is_code = || Role::of(FileKind::of(&path)).is_some();
            // A file that cannot be read is not taken to have lost anything.
            match (!is_same && is_code()).then(|| snapshot.source(&path)).flatten() {
                Some(text) => now.extend(tree.holdings(&path, &text)),
                None => _ = kept.insert(path),
            }
        }
        now.extend(tree.holders.all().filter(|holding| kept.contains(&holding.path)).cloned());

        let names = self.found.iter().flat_map(|found| found.names());
        let mut lost: FxHashMap<&RelPath, Vec<&Holding>> = FxHashMap::default();
        for name in names.collect::<FxHashSet<_>>() {
            for holding in tree.holders.sources(name) {
                if now.in_source(name, &holding.path).is_none() {
                    lost.entry(&holding.path).or_default().push(holding);
                }
            }
        }
        for (path, holdings) in &lost {
            now.extend(tree.respelt(snapshot, path, holdings)?);
        }
        let lost: Vec<_> = lost.into_keys().cloned().collect();
        for path in snapshot.ignored_files_like(&lost)? {
            let is_output = lost.iter().all(|source| Snapshot::may_be_output(&path, source));
            let role = if is_output { Role::Output } else { Role::Hidden };
            let holdings = tree.holdings(&path, &snapshot.source(&path).unwrap_or_default());
            let hidden = holdings.into_iter().filter(|_| !kept.contains(&path));
            now.extend(hidden.map(|holding| Holding { role, ..holding }));
        }
        Ok(now)
    }
}
