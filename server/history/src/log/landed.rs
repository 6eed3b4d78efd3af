//! Dismissals that came with their branch. Landing it gives the change another id.

use std::sync::Arc;

use bstr::ByteSlice;
use rustc_hash::FxHashSet;
use tornado_base::{Change, RelPath, Result, kind};

use super::Step;
use crate::config::{CommitPrefix, Config};
use crate::objects::{Objects, Reader};
use crate::renames::CONTENT_LIMIT;
use crate::{Id, Repo, tree};

/// The steps that added the dismissal of a commit which had not landed before them.
pub(super) fn self_dismissed(
    repo: &Repo,
    steps: &[Arc<Step>],
    changes: &[Change],
    config: &Config,
) -> Result<FxHashSet<Id>> {
    let strays: Vec<_> = config
        .dismissed_commits()
        .filter(|commit| !changes.iter().any(|change| commit.matches(&change.id)))
        .map(CommitPrefix::as_str)
        .collect();
    let mut dismissed = FxHashSet::default();
    if strays.is_empty() {
        return Ok(dismissed);
    }
    let (objects, file) = (Objects::open(repo)?, RelPath::new(kind::CONFIG));
    let mut reader = objects.reader();
    for step in steps.iter().filter(|step| step.edits.touches.iter().any(|it| it.path == file)) {
        let (Some(id), Some(parent)) = (step.id, step.parent) else { continue };
        let (before, after) =
            (text_at(&mut reader, parent, &file)?, text_at(&mut reader, id, &file)?);
        let Some((before, after)) = before.zip(after) else { continue };
        for added in strays.iter().filter(|it| after.contains_str(it) && !before.contains_str(it)) {
            let is_earlier = match repo.find_commit(added)? {
                Some(commit) => reader.merge_base(commit, &[parent])? == Some(commit),
                None => false,
            };
            dismissed.extend((!is_earlier).then_some(id));
        }
    }
    Ok(dismissed)
}

/// In lower case, as ids are. Empty if there was no such file, and None if this clone lacks it.
fn text_at(reader: &mut Reader, commit: Id, file: &RelPath) -> Result<Option<Vec<u8>>> {
    let root = reader.commit(commit)?.tree;
    let Some((blob, _)) = tree::find(reader, root, file)? else { return Ok(Some(Vec::new())) };
    Ok(reader.small_blob(&blob, CONTENT_LIMIT).map(|text| text.to_ascii_lowercase()))
}
