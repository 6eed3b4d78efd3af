//! What has become of the files since each of many commits.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use tornado_base::{RelPath, Result};

use crate::objects::Objects;
use crate::{Contents, Difference, Id, Repo, tree};

impl Repo {
    /// Calls `each` with a revision's place in the list, and every file that is not on disk as it
    /// was there, with the id that it had. A revision that is gone, in whole or part, is passed over.
    pub fn changed_since(
        &self,
        revisions: &[&str],
        contents: &Contents,
        mut each: impl FnMut(usize, &BTreeMap<RelPath, Option<Id>>),
    ) -> Result<()> {
        let objects = Objects::open(self)?;
        let mut reader = objects.reader();
        let mut commits = Vec::new();
        for (place, revision) in revisions.iter().enumerate() {
            if let Some(id) = self.find_commit(revision)? {
                let commit = reader.commit(id)?;
                commits.push((Reverse(commit.time), place, commit.tree));
            }
        }
        // Neighbours in time differ little, so each is compared with the last, and one with the disk.
        commits.sort_unstable();
        let (mut then, mut last) = (BTreeMap::new(), None);
        for (_, place, tree) in commits {
            let step = match last {
                Some(last) => tree::differences(&mut reader, Some(tree), last),
                None => contents.differences_from(&mut reader, Some(tree)),
            };
            let Ok(step) = step else { continue };
            for Difference { path, old, .. } in step {
                if old == contents.id(&path) {
                    then.remove(&path);
                } else {
                    then.insert(path, old);
                }
            }
            last = Some(tree);
            each(place, &then);
        }
        Ok(())
    }
}
