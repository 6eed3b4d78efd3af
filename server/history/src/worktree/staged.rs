//! Comparing the index with a tree, and with an earlier index.

use std::collections::BTreeMap;

use bstr::ByteSlice;
use gix::index::extension::Tree as CachedTree;
use gix::index::{Entry, State};
use tornado_base::{RelPath, Result};

use crate::Id;
use crate::objects::Reader;
use crate::tree::{self, Tree};

/// For each file that differs, its id in the tree and in the index.
pub(super) type Differences = BTreeMap<RelPath, (Option<Id>, Option<Id>)>;

pub(super) fn differences(
    reader: &mut Reader,
    tree: Option<Id>,
    index: &State,
) -> Result<Differences> {
    let mut comparison = Comparison { reader, index, found: Differences::new() };
    comparison.folder(&RelPath::root(), tree, index.entries(), index.tree())?;
    Ok(comparison.found)
}

struct Comparison<'c, 'o> {
    reader: &'c mut Reader<'o>,
    index: &'c State,
    found: Differences,
}

impl Comparison<'_, '_> {
    /// `entries` are those below `folder`, and `cached` is the tree that git last made of them.
    fn folder(
        &mut self,
        folder: &RelPath,
        tree: Option<Id>,
        mut entries: &[Entry],
        cached: Option<&CachedTree>,
    ) -> Result<()> {
        if cached.is_some_and(|cached| cached.num_entries.is_some() && Some(cached.id) == tree) {
            return Ok(());
        }
        let tree = Tree::read(self.reader, tree.as_deref())?;
        let mut committed: BTreeMap<_, _> = tree
            .entries()?
            .iter()
            .map(|entry| ((entry.name, entry.is_folder()), entry.id.to_owned()))
            .collect();
        let (index, start) = (self.index, folder.join("").as_bytes().len());
        while let Some(first) = entries.first() {
            let rest: &[u8] = &first.path(index)[start..];
            let (name, is_folder) =
                rest.find_byte(b'/').map_or((rest, false), |slash| (&rest[..slash], true));
            let (path, old) = (folder.join(name), committed.remove(&(name, is_folder)));
            let length = entries.partition_point(|entry| {
                let other = &entry.path(index)[start..];
                if is_folder { other.starts_with(&rest[..=name.len()]) } else { other == rest }
            });
            let own = entries.split_off(..length.max(1)).unwrap_or_default();
            if first.mode.is_sparse() && rest.len() == name.len() + 1 {
                self.trees(&path, old, Some(first.id))?;
            } else if is_folder {
                let cached = cached
                    .and_then(|cached| cached.children.iter().find(|child| *child.name == *name));
                self.folder(&path, old, own, cached)?;
            } else if old != Some(first.id) {
                self.found.insert(path, (old, Some(first.id)));
            }
        }
        for ((name, is_folder), id) in committed {
            if is_folder {
                self.trees(&folder.join(name), Some(id), None)?;
            } else {
                self.found.insert(folder.join(name), (Some(id), None));
            }
        }
        Ok(())
    }

    fn trees(&mut self, folder: &RelPath, old: Option<Id>, new: Option<Id>) -> Result<()> {
        tree::diff(self.reader, old, new, &mut |below, old, new| {
            self.found.insert(
                folder.join(below),
                (old.map(ToOwned::to_owned), new.map(ToOwned::to_owned)),
            );
        })
    }
}

/// The paths that one index has and the other lacks, or has with other content or flags.
pub(super) fn changed_entries(old: &State, new: &State) -> Vec<RelPath> {
    let mut changed = Vec::new();
    let mut before = old.entries().iter().peekable();
    for entry in new.entries() {
        let path = entry.path(new);
        while let Some(gone) = before.next_if(|earlier| earlier.path(old) < path) {
            changed.push(RelPath::new(gone.path(old)));
        }
        let earlier = before.next_if(|earlier| earlier.path(old) == path);
        if earlier.is_none_or(|earlier| (earlier.id, earlier.flags) != (entry.id, entry.flags)) {
            changed.push(RelPath::new(path));
        }
    }
    changed.extend(before.map(|gone| RelPath::new(gone.path(old))));
    changed
}
