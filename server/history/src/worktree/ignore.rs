//! git's ignore rules as they stand in one folder.

use std::path::Path;
use std::sync::Arc;

use bstr::ByteSlice;
use gix::glob::pattern::Case;
use gix::ignore::Search;
use gix::ignore::search::Ignore;
use tornado_base::{Context, RelPath, Result, store};

use crate::Repo;

/// git skips a larger ignore file too.
const FILE_LIMIT: u64 = 100 << 20;
/// Without git there is seldom an ignore file to keep these out.
const WITHOUT_GIT: [&str; 6] = ["node_modules/", ".venv/", "__pycache__/", ".hg/", ".svn/", ".jj/"];

#[derive(Debug)]
pub(super) struct Rules {
    patterns: Search,
    case: Case,
    outer: Option<Arc<Rules>>,
}

impl Rules {
    /// Those that hold everywhere: the user's, and `info/exclude`.
    pub fn global(repo: Option<&Repo>) -> Result<Arc<Self>> {
        let Some(repo) = repo else {
            let patterns = Search::from_overrides(WITHOUT_GIT, Ignore::default());
            return Ok(Arc::new(Self { patterns, case: Case::Sensitive, outer: None }));
        };
        let local = repo.local();
        let users = repo.users_ignore_file()?;
        let patterns =
            Search::from_git_dir(local.common_dir(), users, &mut Vec::new(), Ignore::default())
                .context("cannot read git's ignore files")?;
        let case = if repo.is_set("core.ignoreCase") { Case::Fold } else { Case::Sensitive };
        Ok(Arc::new(Self { patterns, case, outer: None }))
    }

    /// These rules, overruled by the `.gitignore` of `folder`.
    pub fn with_file_of(self: &Arc<Self>, root: &Path, folder: &RelPath) -> Result<Arc<Self>> {
        let file = folder.join(".gitignore").on_disk(root);
        let mut patterns = Search::default();
        let content = store::read(&file, FILE_LIMIT)?.unwrap_or_default();
        patterns
            .add_patterns_buffer(&content, &file, Some(root), Ignore::default())
            .context(file.display())?;
        Ok(Arc::new(Self { patterns, case: self.case, outer: Some(self.clone()) }))
    }

    pub fn ignore(&self, path: &[u8], is_folder: bool) -> bool {
        let mut nearest_first = std::iter::successors(Some(self), |rules| rules.outer.as_deref());
        nearest_first
            .find_map(|rules| {
                rules.patterns.pattern_matching_relative_path(
                    path.as_bstr(),
                    Some(is_folder),
                    self.case,
                )
            })
            .is_some_and(|found| !found.pattern.is_negative())
    }
}
