//! Which names are new: in no source file before the change that brought them.

use parking_lot::Mutex;
use rustc_hash::FxHashSet;
use tornado_base::{BlobId, Edits, Name, RelPath, Result, Unread, Vocabulary};

use super::{compare, content};
use crate::log::pipeline;
use crate::objects::Objects;
use crate::{Id, Repo};

impl Repo {
    /// The names of the files that `count` after the oldest change of `edits`, and those that came later.
    pub fn vocabulary(
        &self,
        edits: &Edits,
        count: impl Fn(&RelPath) -> bool,
    ) -> Result<Vocabulary> {
        let mut moments = edits.moments();
        let oldest = moments.next().map(|moment| edits.history.changes[moment].id.as_bytes());
        let Some(Ok(oldest)) = oldest.map(Id::from_hex) else { return Ok(Vocabulary::default()) };
        let is_long = |name: &Name| name.letters() >= Vocabulary::SHORTEST;
        let mut files = self.files_at(oldest, &RelPath::root())?;
        files.retain(|(path, _)| count(path));
        let vocabulary = Mutex::new(Vocabulary::default());
        pipeline::run(
            &Objects::open(self)?,
            |_, emit| {
                files.into_iter().for_each(emit);
                Ok(())
            },
            |reader, (path, id)| {
                let text = content(reader, BlobId::new(id.as_bytes()));
                match text.and_then(|text| compare::count_lines(&text).map(|_| text)) {
                    Ok(text) => {
                        let names = Name::all_in(&text).map(|(name, _)| name).filter(is_long);
                        let names: FxHashSet<_> = names.collect();
                        vocabulary
                            .lock()
                            .arrivals
                            .extend(names.into_iter().map(|name| (name, None)));
                    }
                    Err(Unread::Absent) => {
                        let root = reader.commit(oldest)?.tree;
                        if !crate::tree::is_submodule(reader, root, &path)? {
                            vocabulary.lock().absent += 1;
                        }
                    }
                    Err(Unread::Opaque) => {}
                }
                Ok(())
            },
        )?;
        let mut vocabulary = vocabulary.into_inner();
        for moment in moments {
            for edit in &edits.by_moment[&moment] {
                vocabulary.absent += usize::from(*edit == Err(Unread::Absent));
                for name in edit.iter().flat_map(|edit| &edit.came).copied().filter(is_long) {
                    vocabulary.arrivals.entry(name).or_insert(Some(moment as u32));
                }
            }
        }
        Ok(vocabulary)
    }
}
