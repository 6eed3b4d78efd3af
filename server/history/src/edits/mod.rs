//! Reading what changes did inside their files. No language is parsed, and nothing is fetched.

mod code;
mod compare;
mod lines;
mod mentions;
mod syntax;
mod vocabulary;

use std::sync::Arc;

pub use code::{code_and_imports, code_lines, numbered_code_lines};
pub use mentions::{Mention, mentions};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use syntax::Syntax;
use tornado_base::{
    BlobId, Depth, Edit, Edits, FileEdit, History, RelPath, Result, Unread, Versions, store,
};
pub use vocabulary::NamesAtStart;

use crate::log::pipeline;
use crate::objects::{Bytes, Objects, Reader};
use crate::{Contents, Id, Repo, tree};

/// A larger file is not read.
const SIZE_LIMIT: usize = 2 << 20;

/// Reads edits, and remembers those of its last reading for the next.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct EditReader {
    known: FxHashMap<(Versions, Syntax), FileEdit>,
    #[serde(skip)]
    has_learnt: bool,
}

/// One file of one change.
#[derive(Clone, Copy)]
pub struct Wanted<'w> {
    pub path: &'w RelPath,
    pub versions: Versions,
    /// Empty for work that is not committed.
    pub commit: &'w str,
}

impl EditReader {
    /// Whether its last reading found an edit that it had not known.
    pub fn has_learnt(&self) -> bool {
        self.has_learnt
    }

    /// The edits of the changes at `moments`. Without `contents`, work on disk is absent.
    pub fn changes(
        &mut self,
        repo: &Repo,
        contents: Option<&Contents>,
        history: &Arc<History>,
        moments: &[usize],
    ) -> Result<Edits> {
        let mut wanted = Vec::new();
        for change in moments.iter().map(|&moment| &history.changes[moment]) {
            for (&file, &versions) in change.files.iter().zip(&change.versions) {
                wanted.push(Wanted {
                    path: &history.file(file).path,
                    versions,
                    commit: &change.id,
                });
            }
        }
        let mut edits = self.files(repo, contents, wanted)?.into_iter();
        let of = |&moment: &usize| {
            (moment, edits.by_ref().take(history.changes[moment].width()).collect())
        };
        Ok(Edits { history: history.clone(), by_moment: moments.iter().map(of).collect() })
    }

    /// One for each of `wanted`.
    pub fn files(
        &mut self,
        repo: &Repo,
        contents: Option<&Contents>,
        mut wanted: Vec<Wanted>,
    ) -> Result<Vec<FileEdit>> {
        let (earlier, mut unread) = (std::mem::take(&mut self.known), Vec::new());
        let mut keys = Vec::with_capacity(wanted.len());
        self.known.reserve(wanted.len());
        self.has_learnt = false;
        for file in &mut wanted {
            let is_on_disk = file.versions.new == Some(BlobId::ON_DISK);
            if let Some(contents) = contents.filter(|_| is_on_disk) {
                file.versions.new = contents.id_in_change(file.path, file.versions.old);
            }
            let key = (file.versions, Syntax::of(file.path));
            keys.push(key);
            // What was absent may have been fetched since.
            match earlier.get(&key).filter(|edit| **edit != Err(Unread::Absent)) {
                Some(edit) => _ = self.known.insert(key, edit.clone()),
                None => unread.push((*file, is_on_disk && contents.is_some())),
            }
        }
        if !unread.is_empty() {
            // A file's versions are stored as differences from each other, the newest usually whole.
            unread.reverse();
            unread.sort_by_key(|(file, _)| file.path);
            let objects = Objects::open(repo)?;
            let (read, ()) = pipeline::run(
                &objects,
                |_, emit| {
                    unread.into_iter().for_each(emit);
                    Ok(())
                },
                |reader, (file, is_on_disk)| {
                    let edit = read(reader, file, is_on_disk.then_some(repo));
                    Ok(((file.versions, Syntax::of(file.path)), edit.map(Arc::new)))
                },
            )?;
            self.has_learnt = read.iter().any(|(_, edit)| *edit != Err(Unread::Absent));
            self.known.extend(read);
        }
        Ok(keys.iter().map(|key| self.known[key].clone()).collect())
    }
}

/// With `work_tree`, a new version that git has not stored is looked for there.
pub(crate) fn read(
    reader: &mut Reader,
    file: Wanted,
    work_tree: Option<&Repo>,
) -> Result<Edit, Unread> {
    let mut stored = |id: Option<BlobId>| id.map_or(Ok(Bytes::default()), |id| content(reader, id));
    let new = match (stored(file.versions.new), work_tree) {
        (Err(Unread::Absent), Some(repo)) => on_disk(repo, file.path),
        (new, _) => new,
    };
    match new.and_then(|new| Ok((stored(file.versions.old)?, new))) {
        Ok((old, new)) => compare::edit(&old, &new, Syntax::of(file.path)),
        Err(Unread::Absent) if is_submodule(reader, file) => {
            Ok(Edit { added: 1, removed: 1, lines: 1, depth: Depth::Versions, ..Edit::default() })
        }
        Err(why) => Err(why),
    }
}

fn content(reader: &mut Reader, id: BlobId) -> Result<Bytes, Unread> {
    let id = reader.id_of(id);
    reader.blob(&id, SIZE_LIMIT)
}

fn on_disk(repo: &Repo, path: &RelPath) -> Result<Bytes, Unread> {
    let file = path.on_disk(repo.root());
    let metadata = file.symlink_metadata().map_err(|_| Unread::Absent)?;
    if metadata.is_symlink() || metadata.len() > SIZE_LIMIT as u64 {
        return Err(Unread::Opaque);
    }
    store::read(&file, SIZE_LIMIT as u64).ok().flatten().map(Into::into).ok_or(Unread::Absent)
}

/// A submodule's id is a commit of another repository, so it is never here.
fn is_submodule(reader: &mut Reader, file: Wanted) -> bool {
    let Some(commit) =
        Id::from_hex(file.commit.as_bytes()).ok().and_then(|id| reader.commit(id).ok())
    else {
        return false;
    };
    let holder = match (file.versions.new, commit.parents.first()) {
        (None, Some(&parent)) => reader.commit(parent),
        _ => Ok(commit),
    };
    holder.and_then(|commit| tree::is_submodule(reader, commit.tree, file.path)) == Ok(true)
}

impl crate::Blobs<'_> {
    /// One version of a file, as its edit saw it: to count its lines, or find where a name is written.
    pub fn text(&mut self, id: BlobId) -> Result<impl AsRef<[u8]> + use<>, Unread> {
        let text = content(&mut self.0, id)?;
        compare::count_lines(&text).map(|_| text)
    }

    /// How many lines that version has.
    pub fn lines(&mut self, id: BlobId) -> Result<u32, Unread> {
        Ok(compare::count_lines(&content(&mut self.0, id)?)? as u32)
    }
}
