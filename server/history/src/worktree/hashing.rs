//! The id that git would give a file's content, worked out without running its filters.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;
use std::sync::atomic::AtomicBool;

use bstr::ByteSlice;
use gix::attrs::StateRef;
use gix::objs::{Kind, compute_hash, compute_stream_hash};
use gix::progress::Discard;
use tornado_base::RelPath;

use crate::{Id, Repo};

/// A larger file is hashed as a stream, with its line ends as they are.
pub(super) const SIZE_LIMIT: u64 = 32 << 20;
const LFS_HEADER: &str = "version https://git-lfs.github.com/spec/v1\n";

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
    let size = metadata.len();
    // A file that cannot be read is known by its size and time.
    let unread = || hash(format!("{size} {:?}", metadata.modified().ok()).as_bytes());
    if repo.is_some_and(|repo| is_in_lfs(repo, path))
        && let Some(pointer) = lfs_pointer(&file, size)
    {
        return hash(pointer.as_bytes());
    }
    if size > SIZE_LIMIT {
        let streamed = File::open(&file).ok().and_then(|mut file| {
            let stop = AtomicBool::new(false);
            compute_stream_hash(hash_kind, Kind::Blob, &mut file, size, &mut Discard, &stop).ok()
        });
        return streamed.or_else(unread);
    }
    let Ok(content) = std::fs::read(&file) else { return unread() };
    let id = hash(&content);
    if id != staged
        && has_crlf_lines(&content)
        && repo.is_some_and(|repo| stores_lf(repo, path, staged))
    {
        return hash(&content.replace("\r\n", "\n"));
    }
    id
}

/// Whether git hands this file to Git LFS on the way in.
fn is_in_lfs(repo: &Repo, path: &RelPath) -> bool {
    let local = repo.local();
    let is_declared = || {
        let mut stack = repo.attributes(&local, None).ok()?;
        let mut matches = stack.selected_attribute_matches(["filter"]);
        stack.at_entry(path.as_bytes().as_bstr(), None).ok()?.matching_attributes(&mut matches);
        Some(matches.iter_selected().next()?.assignment.state.as_bstr()? == "lfs")
    };
    let config = local.config_snapshot();
    ["filter.lfs.clean", "filter.lfs.process"].iter().any(|&key| config.string(key).is_some())
        && is_declared() == Some(true)
}

/// What Git LFS stores in place of a file. None for one that it passes through: an empty file, or
/// a pointer whose content was never fetched.
fn lfs_pointer(file: &Path, size: u64) -> Option<String> {
    let (mut file, mut head) = (File::open(file).ok()?, Vec::new());
    file.by_ref().take(LFS_HEADER.len() as u64).read_to_end(&mut head).ok()?;
    if head.is_empty() || (size < 1024 && head == LFS_HEADER.as_bytes()) {
        return None;
    }
    file.rewind().ok()?;
    let (kind, stop) = (gix::hash::Kind::Sha256, AtomicBool::new(false));
    let digest = gix::hash::bytes(&mut file, size, kind, &mut Discard, &stop).ok()?;
    Some(format!("{LFS_HEADER}oid sha256:{digest}\nsize {size}\n"))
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
