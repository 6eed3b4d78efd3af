//! The source files that have been put out of sight since a goal began, which is no repair.

use std::collections::BTreeMap;

use bstr::ByteSlice;
use tornado_base::kind::MARKER_WINDOW;
use tornado_base::{BlobId, FileKind, RelPath, Result, store};
use tornado_workspace::{Id, Snapshot};

use crate::rules::{Exclusion, Language, Place};

/// By the path that each had, the top of what it held.
pub(super) type Hidden = BTreeMap<RelPath, Vec<u8>>;

/// Those at or below `home` in `commit` that are now marked as generated, are ignored, or have
/// moved to where no cluster is looked for, or out of `home` to where they still lack a folder.
pub(super) fn since(
    snapshot: &Snapshot,
    commit: Id,
    home: &RelPath,
    lacks_a_folder: impl Fn(&RelPath) -> bool,
) -> Result<Hidden> {
    let (repo, contents) = (snapshot.repo()?, snapshot.contents()?);
    let mut changed = repo.files_at(commit, home)?;
    changed.retain(|(path, id)| {
        let is_source = Language::of_name(path.name()).is_some() && FileKind::of(path).counts();
        is_source && contents.id(path) != Some(*id)
    });
    let is_there = |path: &RelPath| path.on_disk(snapshot.root()).is_file();
    let mut gone: Vec<_> =
        changed.iter().map(|it| it.0.clone()).filter(|it| !is_there(it)).collect();
    let mut moves = BTreeMap::new();
    if !gone.is_empty() {
        let movement = repo.movement_since(&commit.to_string(), &contents)?;
        let left = movement.into_iter().flat_map(|movement| movement.left);
        moves.extend(left.filter_map(|(from, to)| Some((from, to?))));
        gone.retain(|path| !moves.contains_key(path));
    }
    let ignored = snapshot.ignored_files_like(&gone)?;
    repo.with_blobs(|blobs| {
        let mut hidden = Hidden::new();
        for (path, id) in changed {
            let text = blobs.text(BlobId::new(id.as_bytes())).ok();
            let text = text.as_ref().map_or(&[][..], AsRef::as_ref);
            let is_copy = |file: &RelPath| {
                let size = file.on_disk(snapshot.root()).metadata().map(|file| file.len());
                size.is_ok_and(|size| size == text.len() as u64)
                    && snapshot.source(file).is_some_and(|copy| copy == text)
            };
            let is_hidden = match moves.get(&path).or(Some(&path).filter(|it| is_there(it))) {
                Some(now) => {
                    is_out_of_sight(snapshot, now)
                        || is_disguised(&path, now)
                        || (!home.contains(now) && lacks_a_folder(now))
                }
                None => ignored.iter().any(is_copy),
            };
            if is_hidden {
                hidden.insert(path, text[..text.len().min(MARKER_WINDOW)].to_vec());
            }
        }
        Ok(hidden)
    })
}

fn is_out_of_sight(snapshot: &Snapshot, file: &RelPath) -> bool {
    let Some(language) = Language::of_name(file.name()) else { return true };
    let rules = language.rules();
    snapshot.is_ignored(file)
        || !FileKind::of(file).counts()
        || rules.excludes_folder(&file.folder().to_text()).is_some()
        || rules.excludes_head(store::read_head(&file.on_disk(snapshot.root()))).is_some()
}

/// Whether it has moved to pass for a test or a story, or into a folder whose clusters are taken for
/// conventions. `task_mail.rb` in `tasks/` has found its home, though.
fn is_disguised(then: &RelPath, now: &RelPath) -> bool {
    let Some(language) = Language::of_name(now.name()) else { return true };
    let (name, folder) = (now.name().to_str_lossy(), now.folder().to_string());
    let stem = name.rsplit_once('.').map_or(&*name, |(stem, _)| stem);
    let exclusion = language.rules().excludes_stem(stem, "");
    let is_misnamed = exclusion.is_some_and(|it| it != Exclusion::EntryFile || stem.contains('.'));
    let place = Place::new(&folder, "");
    let is_misplaced =
        place.convention.is_some() && !place.is_named_for(&then.name().to_str_lossy());
    (is_misnamed && now.name() != then.name()) || (is_misplaced && now.folder() != then.folder())
}
