//! Which names are new: in no source file before the change that brought them.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use tornado_base::{BlobId, Edits, Name, RelPath, Result, Unread, Vocabulary};

use super::{compare, content};
use crate::log::pipeline;
use crate::objects::{Objects, Reader};
use crate::{Id, Repo, tree};

/// The names in the source after the oldest change that was read. Each commit moves that change
/// on by one, so they are counted by file, and only the files that differ are read again.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct NamesAtStart {
    counted: FxHashSet<Id>,
    holders: Arc<FxHashMap<Name, u32>>,
}

impl NamesAtStart {
    /// The names of the files that `count` at the start of `edits`, and those that came later.
    pub fn vocabulary(
        &mut self,
        repo: &Repo,
        edits: &Edits,
        count: impl Fn(&RelPath) -> bool,
    ) -> Result<Vocabulary> {
        let mut moments = edits.moments();
        let oldest = moments.next().map(|moment| edits.history.changes[moment].id.as_bytes());
        let Some(Ok(oldest)) = oldest.map(Id::from_hex) else { return Ok(Vocabulary::default()) };
        let mut files = repo.files_at(oldest, &RelPath::root())?;
        files.retain(|(path, _)| count(path));
        let objects = Objects::open(repo)?;
        self.move_to(&objects, &files)?;

        let mut vocabulary = Vocabulary { at_start: self.holders.clone(), ..Vocabulary::default() };
        let mut reader = objects.reader();
        for (path, _) in files.iter().filter(|(_, id)| !self.counted.contains(id)) {
            let root = reader.commit(oldest)?.tree;
            vocabulary.absent += usize::from(!tree::is_submodule(&mut reader, root, path)?);
        }
        for moment in moments {
            for edit in &edits.by_moment[&moment] {
                vocabulary.absent += usize::from(*edit == Err(Unread::Absent));
                for &name in edit.iter().flat_map(|edit| &edit.came) {
                    if vocabulary.is_new(name, moment) {
                        vocabulary.arrivals.insert(name, moment as u32);
                    }
                }
            }
        }
        Ok(vocabulary)
    }

    /// Whether it counts the same files.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.counted == other.counted
    }

    fn move_to(&mut self, objects: &Objects, files: &[(RelPath, Id)]) -> Result<()> {
        let wanted: FxHashSet<_> = files.iter().map(|(_, id)| *id).collect();
        let gone: Vec<_> = self.counted.difference(&wanted).copied().collect();
        // What git has since pruned cannot be taken away.
        if 2 * gone.len() > self.counted.len() || !self.count(objects, gone, -1)? {
            *self = Self::default();
        }
        let mut seen = FxHashSet::default();
        let new = files.iter().map(|(_, id)| *id).filter(|id| !self.counted.contains(id));
        self.count(objects, new.filter(|id| seen.insert(*id)).collect(), 1).map(drop)
    }

    /// Adds the names of `files`, or takes them away. False if one of them is absent.
    fn count(&mut self, objects: &Objects, files: Vec<Id>, sign: i32) -> Result<bool> {
        let this = Mutex::new(self);
        let (were_read, ()) = pipeline::run(
            objects,
            |_, emit| {
                files.into_iter().for_each(emit);
                Ok(())
            },
            |reader, id| {
                let names = long_names(reader, id);
                Ok(names.map(|names| this.lock().count_one(id, names, sign)).is_some())
            },
        )?;
        Ok(!were_read.contains(&false))
    }

    fn count_one(&mut self, file: Id, names: FxHashSet<Name>, sign: i32) {
        if sign > 0 {
            self.counted.insert(file)
        } else {
            self.counted.remove(&file)
        };
        let holders = Arc::make_mut(&mut self.holders);
        for name in names {
            match holders.entry(name) {
                Entry::Occupied(last) if sign < 0 && *last.get() == 1 => _ = last.remove(),
                entry => {
                    let count = entry.or_default();
                    *count = count.saturating_add_signed(sign);
                }
            }
        }
    }
}

/// None if this clone lacks the file.
fn long_names(reader: &mut Reader, id: Id) -> Option<FxHashSet<Name>> {
    let text = content(reader, BlobId::new(id.as_bytes()));
    match text.and_then(|text| compare::count_lines(&text).map(|_| text)) {
        Ok(text) => {
            let names = Name::all_in(&text).map(|(name, _)| name);
            Some(names.filter(|name| name.letters() >= Vocabulary::SHORTEST).collect())
        }
        Err(Unread::Opaque) => Some(FxHashSet::default()),
        Err(Unread::Absent) => None,
    }
}
