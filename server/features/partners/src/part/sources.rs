//! Reading the source files as they were before a change, and what the change did to them.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tornado_base::cache::{self, Cache};
use tornado_base::{BlobId, FileId, History, RelPath, Result, Unread};
use tornado_workspace::{Blobs, Events, Part, Snapshot, code_lines};

use crate::rules::{Marks, Past, Sources, Trace};

/// The marks of each source file at the base, with the name that told what is a comment in it.
/// None where it could not be read.
#[derive(Serialize, Deserialize)]
struct Library(Cache<BlobId, Option<(RelPath, Arc<Marks>)>>);

impl Part for Library {
    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let history = snapshot.history()?;
        let versions = versions(&history, history.changes.len());
        let paths: FxHashMap<_, _> =
            versions.into_iter().map(|(file, id)| (id, &history.file(file).path)).collect();
        let read = |ids: &[&BlobId]| {
            snapshot.repo()?.in_batches(ids, |blobs, &id| {
                Some(marks(blobs, paths[id], *id).map(|marks| (paths[id].clone(), marks)))
            })
        };
        let known = earlier.or_else(|| snapshot.recall());
        let known = known.as_ref().map(|known| &known.0);
        let holds = |id: &BlobId, read: &Option<(RelPath, _)>| {
            read.as_ref().is_some_and(|(path, _)| path == paths[id])
        };
        let marks = cache::renew(known, paths.keys().copied(), holds, read)?;
        let was_known = |id| known.and_then(|it| it.get(id)).is_some_and(|read| holds(id, read));
        let has_news = marks.iter().any(|(key, marks)| marks.is_some() && !was_known(key));
        let library = Arc::new(Self(marks));
        if has_news {
            snapshot.keep(&library);
        }
        Ok(library)
    }

    /// A fetch may have brought what was absent.
    fn is_touched(events: &Events) -> bool {
        events.git
    }
}

pub fn sources(snapshot: &Snapshot, past: Past) -> Result<Sources> {
    let library = snapshot.get::<Library>()?;
    let versions = versions(&past.habits.history, past.end).into_iter();
    Ok(versions
        .filter_map(|(file, id)| Some((file, library.0.get(&id)?.as_ref()?.1.clone())))
        .collect())
}

/// What each source file held after the changes before `end`.
pub fn versions(history: &History, end: usize) -> FxHashMap<FileId, BlobId> {
    let mut held = FxHashMap::default();
    for change in &history.changes[..end] {
        for (file, versions) in change.files.iter().zip(&change.versions) {
            match versions.new {
                Some(id) => held.insert(*file, id),
                None => held.remove(file),
            };
        }
    }
    held
}

pub fn marks(blobs: &mut Blobs, path: &RelPath, id: BlobId) -> Option<Arc<Marks>> {
    Some(Marks::of(&slices(&code_lines(path, blobs.text(id).ok()?.as_ref()))).into())
}

/// A version that is not there is empty.
pub fn stored(blobs: &mut Blobs, id: Option<BlobId>) -> Option<Vec<u8>> {
    id.map_or(Some(Vec::new()), |id| Some(blobs.text(id).ok()?.as_ref().to_vec()))
}

pub fn trace(path: &RelPath, old: &[u8], new: &[u8]) -> Arc<Trace> {
    Trace::between(&slices(&code_lines(path, old)), &slices(&code_lines(path, new))).into()
}

fn slices(lines: &[impl AsRef<[u8]>]) -> Vec<&[u8]> {
    lines.iter().map(AsRef::as_ref).collect()
}

/// What the current change has done to some files.
#[derive(Default)]
pub struct Traces {
    pub by_path: FxHashMap<RelPath, Arc<Trace>>,
    /// Those whose earlier version this clone lacks.
    pub absent: Vec<RelPath>,
}

impl Traces {
    pub fn of(snapshot: &Snapshot, files: &[RelPath]) -> Result<Self> {
        let (current, edits) = (snapshot.current()?, snapshot.current_edits()?);
        let (mut absent, mut texts) = (Vec::new(), Vec::new());
        snapshot.repo()?.with_blobs(|blobs| {
            let edited = edits.iter().zip(&current.versions);
            for ((path, edit), versions) in edited.filter(|((path, _), _)| files.contains(path)) {
                match edit {
                    Ok(_) => {
                        let new = versions.new.map_or(Some(Vec::new()), |_| snapshot.source(path));
                        texts.extend(stored(blobs, versions.old).zip(new).map(|it| (path, it)));
                    }
                    Err(Unread::Absent) => absent.push(path.clone()),
                    Err(Unread::Opaque) => {}
                }
            }
            Ok(())
        })?;
        let traces = texts
            .par_iter()
            .map(|&(path, (ref old, ref new))| (path.clone(), trace(path, old, new)));
        Ok(Self { by_path: traces.collect(), absent })
    }
}
