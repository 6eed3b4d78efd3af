//! One commit against its first parent, for an editor to show.

use tornado_base::{Error, RelPath, Result, Unread, text};

use crate::objects::Objects;
use crate::renames::{self, CONTENT_LIMIT, Edit, Touch};
use crate::{Id, Repo, tree};

const SHOWN_LIMIT: usize = 8 << 20;

pub struct Patch {
    pub subject: String,
    pub files: Vec<Patched>,
}

/// A file's name and content on each side. None where it was not there.
pub struct Patched {
    pub old: Option<(RelPath, Id)>,
    pub new: Option<(RelPath, Id)>,
}

impl Repo {
    pub fn patch(&self, revision: &str) -> Result<Patch> {
        let objects = Objects::open(self)?;
        let mut reader = objects.reader();
        let commit = reader.commit(self.resolve(revision)?)?;
        if commit.is_cut {
            return Err(Error::new("this shallow clone lacks the commit before that one")
                .next("Fetch more history"));
        }
        let parent = commit.parents.first().map(|&parent| reader.commit(parent)).transpose()?;
        let differences = tree::differences(&mut reader, parent.map(|it| it.tree), commit.tree)?;
        let edits = renames::pair(differences, |_, id| reader.small_blob(&id, CONTENT_LIMIT));
        let patched = |Touch { path, edit, old, new }| {
            let old_path = match edit {
                Edit::Renamed { from, .. } => from,
                _ => path.clone(),
            };
            Patched { old: old.map(|id| (old_path, id)), new: new.map(|id| (path, id)) }
        };
        let subject = commit.message().next().unwrap_or_default();
        Ok(Patch { subject, files: edits.touches.into_iter().map(patched).collect() })
    }

    /// A file's content as git stores it, or else a line that says why it cannot be shown.
    pub fn stored_text(&self, id: &str) -> Result<String> {
        let id = Id::from_hex(id.as_bytes()).map_err(|_| Error::new("that is no id of git's"))?;
        let reason = match Objects::open(self)?.reader().blob(&id, SHOWN_LIMIT) {
            Err(Unread::Absent) => "a submodule, or a version that this clone lacks",
            Err(Unread::Opaque) => "too large to show",
            Ok(bytes) => {
                let text = text::decode(&bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes));
                if !text.contains('\0') {
                    return Ok(text.into());
                }
                "not text"
            }
        };
        Ok(format!("({id} is {reason})\n"))
    }
}
