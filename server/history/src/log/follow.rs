//! Following files through their renames, from the newest change back.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tornado_base::{FileId, FileKind, FileRecord, RelPath, SetAside};

use super::Step;
use crate::renames::Edit;

pub(super) struct Followed {
    /// With every kind left as source.
    pub files: Vec<FileRecord>,
    /// For each step, the file of each of its touches.
    pub touched: Vec<Vec<FileId>>,
}

pub(super) fn files(newest_first: &[Arc<Step>]) -> Followed {
    let mut files = Vec::new();
    // Who bears each name at this point; None where a later file took it.
    let mut bearers: FxHashMap<&RelPath, Option<FileId>> = FxHashMap::default();
    let mut touched = Vec::with_capacity(newest_first.len());
    for step in newest_first {
        let touches = &step.edits.touches;
        let mut ids = Vec::with_capacity(touches.len());
        for touch in touches {
            let mut is_new_name = false;
            let bearer = bearers.entry(&touch.path).or_insert_with(|| {
                is_new_name = true;
                None
            });
            ids.push(*bearer.get_or_insert_with(|| {
                let exists = is_new_name && touch.edit != Edit::Deleted;
                files.push(FileRecord {
                    path: touch.path.clone(),
                    kind: FileKind::Source,
                    exists,
                    created: None,
                });
                FileId(files.len() as u32 - 1)
            }));
            // A first commit or a shallow boundary adds files of any age.
            let is_start =
                matches!(step.looks_like, Some(SetAside::Root | SetAside::ShallowBoundary));
            if let Some(id) = bearer.filter(|_| touch.edit == Edit::Added && !is_start) {
                files[id.index()].created = Some(step.time);
            }
            if matches!(touch.edit, Edit::Added | Edit::Renamed { .. }) {
                *bearer = None;
            }
        }
        // Only now, since two files may have swapped names.
        for (touch, &id) in touches.iter().zip(&ids) {
            if let Edit::Renamed { from, .. } = &touch.edit {
                bearers.insert(from, Some(id));
            }
        }
        touched.push(ids);
    }
    Followed { files, touched }
}
