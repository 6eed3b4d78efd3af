//! git's ignore rules as they stand in one folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;
use gix::glob::pattern::Case;
use gix::ignore::Search;
use gix::ignore::search::{Ignore, Match};
use tornado_base::{Context, RelPath, Result, store};

use super::Index;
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
    strangers: Arc<Strangers>,
}

/// What lies in the work tree, and is no part of the project whatever the patterns say.
#[derive(Default)]
struct Strangers {
    /// git's own folder, which need not be called `.git`.
    git_dir: Option<RelPath>,
    /// Where it is set, all that this does not track.
    all_but: Option<Index>,
}

impl Strangers {
    fn of(repo: &Repo) -> Result<Self> {
        let all_but = repo.has_only_tracked_files().then(|| Index::read(Some(repo))).transpose()?;
        Ok(Self { git_dir: RelPath::within(repo.root(), &repo.git_dir()), all_but })
    }

    fn include(&self, path: &[u8]) -> bool {
        self.git_dir.as_ref().is_some_and(|it| it.as_bytes() == path)
            || self.all_but.as_ref().is_some_and(|index| !index.tracks(&RelPath::new(path)))
    }
}

impl std::fmt::Debug for Strangers {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Strangers").finish_non_exhaustive()
    }
}

impl Rules {
    /// Those that hold everywhere: the user's, and `info/exclude`.
    pub fn global(repo: Option<&Repo>) -> Result<Arc<Self>> {
        let Some(repo) = repo else {
            let patterns = Search::from_overrides(WITHOUT_GIT, Ignore::default());
            return Ok(Arc::new(Self {
                patterns,
                case: Case::Sensitive,
                outer: None,
                strangers: Arc::default(),
            }));
        };
        let local = repo.local();
        let users = repo.users_ignore_file()?;
        let patterns =
            Search::from_git_dir(local.common_dir(), users, &mut Vec::new(), Ignore::default())
                .context("cannot read git's ignore files")?;
        let case = if repo.is_set("core.ignoreCase") { Case::Fold } else { Case::Sensitive };
        Ok(Arc::new(Self { patterns, case, outer: None, strangers: Strangers::of(repo)?.into() }))
    }

    /// These rules, overruled by the `.gitignore` of `folder`.
    pub fn with_file_of(self: &Arc<Self>, root: &Path, folder: &RelPath) -> Result<Arc<Self>> {
        let file = folder.join(".gitignore").on_disk(root);
        let mut patterns = Search::default();
        let content = store::read(&file, FILE_LIMIT)?.unwrap_or_default();
        patterns
            .add_patterns_buffer(&content, &file, Some(root), Ignore::default())
            .context(file.display())?;
        let (outer, strangers) = (Some(self.clone()), self.strangers.clone());
        Ok(Arc::new(Self { patterns, case: self.case, outer, strangers }))
    }

    pub fn ignore(&self, path: &[u8], is_folder: bool) -> bool {
        self.strangers.include(path) || self.rule_against(path, is_folder).is_some()
    }

    fn rule_against(&self, path: &[u8], is_folder: bool) -> Option<Match<'_>> {
        let mut nearest_first = std::iter::successors(Some(self), |rules| rules.outer.as_deref());
        nearest_first
            .find_map(|rules| {
                rules.patterns.pattern_matching_relative_path(
                    path.as_bstr(),
                    Some(is_folder),
                    self.case,
                )
            })
            .filter(|found| !found.pattern.is_negative())
    }
}

/// Why a plain `git add` leaves a file out.
pub struct Ignored {
    /// What the rule matches: the file, or a folder that it is in.
    pub path: RelPath,
    pub rule: String,
    pub rule_file: PathBuf,
    /// From one.
    pub line: usize,
}

impl Repo {
    /// The first of these files that git ignores and does not track.
    pub fn first_ignored(&self, files: &[RelPath]) -> Result<Option<Ignored>> {
        let at_root = Rules::global(Some(self))?.with_file_of(self.root(), &RelPath::root())?;
        let (mut within, mut index) = (HashMap::<&[u8], Arc<Rules>>::new(), None);
        for file in files {
            let mut steps: Vec<_> = file.folders().filter(|folder| !folder.is_empty()).collect();
            steps.reverse();
            let mut rules = at_root.clone();
            for step in steps.into_iter().chain([file.as_bytes()]) {
                let is_folder = step != file.as_bytes();
                if let Some(found) = rules.rule_against(step, is_folder) {
                    let index = match &index {
                        Some(index) => index,
                        None => index.insert(Index::read(Some(self))?),
                    };
                    if index.tracks(file) {
                        break;
                    }
                    return Ok(Some(Ignored {
                        path: RelPath::new(step),
                        rule: found.pattern.to_string(),
                        rule_file: found.source.map(Into::into).unwrap_or_default(),
                        line: found.sequence_number,
                    }));
                }
                if is_folder {
                    if !within.contains_key(step) {
                        within.insert(step, rules.with_file_of(self.root(), &RelPath::new(step))?);
                    }
                    rules = within[step].clone();
                }
            }
        }
        Ok(None)
    }
}
