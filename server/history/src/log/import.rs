//! Another project's history, merged in below a folder. Its commits name files without that folder.

use rustc_hash::{FxHashMap, FxHashSet};
use tornado_base::{RelPath, Result};

use crate::Id;
use crate::commit::Commit;
use crate::objects::Reader;
use crate::tree::{Entry, Tree};

const DEPTH_LIMIT: usize = 6;
/// How many commits may follow the one that moved a project into its folder, before it is merged.
const AFTER_THE_MOVE: usize = 10;

pub(super) struct Place {
    pub folder: RelPath,
    /// The newest commit that has the project at its root.
    pub newest: Id,
    /// The commit after it that moved everything, where the merge did not.
    pub moved_by: Option<Id>,
}

/// Where a merge puts the project on its second parent. None for a merge of this project's own.
pub(super) fn place(reader: &mut Reader, merge: &Commit) -> Result<Option<Place>> {
    let &[first, second] = &merge.parents[..] else { return Ok(None) };
    let mut side = reader.commit(second)?;
    if side.tree == merge.tree {
        return Ok(None);
    }
    let whole = Tree::read(reader, Some(&merge.tree))?;
    let theirs = Tree::read(reader, Some(&side.tree))?;
    let (whole, theirs) = (whole.entries()?, theirs.entries()?);
    let (same, named) = likeness(&whole, &theirs);
    if 2 * same <= theirs.len() || 2 * named <= whole.len() {
        let before = reader.commit(first)?.tree;
        if let Some(folder) = folder_holding(reader, side.tree, before, merge.tree)? {
            return Ok(Some(Place { folder, newest: second, moved_by: None }));
        }
    }
    if 2 * named > whole.len() {
        return Ok(None);
    }
    for _ in 0..AFTER_THE_MOVE {
        let &[parent] = &side.parents[..] else { break };
        let parent = reader.commit(parent)?;
        if let Some(folder) = folder_holding(reader, parent.tree, parent.tree, side.tree)? {
            return Ok(Some(Place { folder, newest: parent.id, moved_by: Some(side.id) }));
        }
        side = parent;
    }
    Ok(None)
}

/// Of the folders that differ between `old` and `new`, the one most like the root of `project`, if
/// it is more like it than the root of `new` is.
fn folder_holding(reader: &mut Reader, project: Id, old: Id, new: Id) -> Result<Option<RelPath>> {
    let project = Tree::read(reader, Some(&project))?;
    let project = project.entries()?;
    let (mut best, mut found) = ((0, 0), None);
    let mut waiting = vec![(RelPath::root(), 0, Some(old), new)];
    while let Some((folder, depth, old, new)) = waiting.pop() {
        let (old, new) = (Tree::read(reader, old.as_deref())?, Tree::read(reader, Some(&new))?);
        let (old, new) = (old.entries()?, new.entries()?);
        let (same, named) = likeness(&new, &project);
        if depth == 0 {
            best = (same, named);
        } else if (same, named) > best && 2 * named > project.len() {
            (best, found) = ((same, named), Some(folder.clone()));
        }
        for entry in new.iter().filter(|entry| entry.is_folder() && depth < DEPTH_LIMIT) {
            let was = old.iter().find(|it| it.name == entry.name && it.is_folder()).map(|it| it.id);
            if was != Some(entry.id) {
                let (was, is) = (was.map(ToOwned::to_owned), entry.id.to_owned());
                waiting.push((folder.join(entry.name), depth + 1, was, is));
            }
        }
    }
    Ok(found)
}

/// How many of a project's entries a folder has: with the same content, and by name.
fn likeness(folder: &[Entry], project: &[Entry]) -> (usize, usize) {
    let (mut same, mut named) = (0, 0);
    let mut folder = folder.iter().peekable();
    for theirs in project {
        while folder.next_if(|ours| ours.order(theirs).is_lt()).is_some() {}
        if let Some(ours) = folder.next_if(|ours| ours.name == theirs.name) {
            same += usize::from(ours.id == theirs.id);
            named += 1;
        }
    }
    (same, named)
}

/// The folder of each imported commit, learnt from the merges on the way back through history.
#[derive(Default)]
pub(super) struct Imports {
    folders: FxHashMap<Id, RelPath>,
    moves: FxHashSet<Id>,
}

impl Imports {
    /// The folder that this commit's files are in now: the root, unless it was imported. None for
    /// a commit that only made a project ready to be imported. Children have to come first.
    pub fn folder_of(&mut self, reader: &mut Reader, commit: &Commit) -> Result<Option<RelPath>> {
        let folder = self.folders.remove(&commit.id);
        let place = place(reader, commit)?;
        if let Some(folder) = &folder {
            for &parent in &commit.parents {
                self.folders.entry(parent).or_insert_with(|| folder.clone());
            }
        }
        let folder = folder.unwrap_or_default();
        if let Some(place) = place {
            self.folders.insert(place.newest, folder.join(place.folder.as_bytes()));
            self.moves.extend(place.moved_by);
        }
        Ok((!self.moves.contains(&commit.id)).then_some(folder))
    }
}
