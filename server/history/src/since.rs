//! What has become of the files since each of many commits.

use std::collections::BTreeMap;

use tornado_base::{RelPath, Result};

use crate::objects::Objects;
use crate::{Contents, Id, Repo, tree};

impl Repo {
    /// Calls `each` with a revision's place in the list, and every file that is not on disk as it
    /// was there, with the id that it had. A revision that is gone, in whole or part, is passed over.
    pub fn changed_since(
        &self,
        revisions: &[&str],
        contents: &Contents,
        mut each: impl FnMut(usize, BTreeMap<RelPath, Option<Id>>),
    ) -> Result<()> {
        let objects = Objects::open(self)?;
        let mut reader = objects.reader();
        // The disk is compared once, with the first commit. The others are compared with that one.
        let mut pivot = None;
        for (place, revision) in revisions.iter().enumerate() {
            let Some(commit) = self.find_commit(revision)? else { continue };
            let tree = reader.commit(commit)?.tree;
            if pivot.is_none() {
                pivot =
                    contents.differences_from(&mut reader, Some(tree)).ok().map(|it| (tree, it));
            }
            let Some((pivot, on_disk)) = &pivot else { continue };
            let Ok(to_pivot) = tree::differences(&mut reader, Some(tree), *pivot) else { continue };
            let mut then = BTreeMap::new();
            then.extend(on_disk.iter().chain(&to_pivot).map(|it| (it.path.clone(), it.old)));
            then.retain(|path, old| *old != contents.id(path));
            each(place, then);
        }
        Ok(())
    }
}
