//! The id that git would give a file's content, worked out without running its filters.

use std::path::Path;

use bstr::ByteSlice;
use gix::attrs::StateRef;
use gix::objs::{Kind, compute_hash};
use tornado_base::RelPath;

use crate::{Id, Repo};

/// A larger file is known by its size and time instead.
const SIZE_LIMIT: u64 = 32 << 20;

/// None if there is no file to read. `staged` is the id that the index has for it.
pub(super) fn id_on_disk(
    root: &Path,
    repo: Option<&Repo>,
    path: &RelPath,
    staged: Option<Id>,
) -> Option<Id> {
    let hash_kind = repo.map_or(gix::hash::Kind::Sha1, |repo| repo.local().object_hash());
    let hash = |content: &[u8]| compute_hash(hash_kind, Kind::Blob, content).ok();
    let file = path.on_disk(root);
    let metadata = file.symlink_metadata().ok()?;
    if metadata.is_symlink() {
        return hash(file.read_link().ok()?.as_os_str().as_encoded_bytes());
    }
    if !metadata.is_file() {
        return None;
    }
    let content = (metadata.len() <= SIZE_LIMIT).then(|| std::fs::read(&file).ok()).flatten();
    let Some(content) = content else {
        return hash(format!("{} {:?}", metadata.len(), metadata.modified().ok()).as_bytes());
    };
    let id = hash(&content);
    if id != staged
        && has_crlf_lines(&content)
        && repo.is_some_and(|repo| stores_lf(repo, path, staged))
    {
        return hash(&content.replace("\r\n", "\n"));
    }
    id
}

fn has_crlf_lines(content: &[u8]) -> bool {
    content.contains_str("\r\n") && !content.contains(&0)
}

/// Whether git turns this file's CRLF into LF on the way in (gitattributes, "text").
fn stores_lf(repo: &Repo, path: &RelPath, staged: Option<Id>) -> bool {
    let local = repo.local();
    // Left to decide for itself, git does not convert a file that it already has with CRLF.
    let by_content = || {
        let staged = staged.and_then(|id| local.find_blob(id).ok());
        staged.is_none_or(|blob| !has_crlf_lines(&blob.data))
    };
    let declared = || {
        let mut stack = repo.attributes(&local, None).ok()?;
        let mut matches = stack.selected_attribute_matches(["text", "eol"]);
        stack.at_entry(path.as_bytes().as_bstr(), None).ok()?.matching_attributes(&mut matches);
        matches.iter_selected().find_map(|found| match found.assignment.state {
            StateRef::Unspecified => None,
            StateRef::Value(value) if value.as_bstr() == "auto" => Some(by_content()),
            state => Some(state != StateRef::Unset),
        })
    };
    let config = local.config_snapshot();
    declared().unwrap_or_else(|| {
        let is_input = config.string("core.autocrlf").is_some_and(|value| value == "input");
        (is_input || repo.is_set("core.autocrlf")) && by_content()
    })
}
