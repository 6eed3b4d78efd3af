//! Each file's kind, from config, attributes, its name and today's copy, in that order.

use std::path::Path;

use gix::attrs::StateRef;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use tornado_base::kind::{has_generated_marker, is_state};
use tornado_base::{FileKind, RelPath, Result, store};

use crate::Repo;
use crate::config::Config;

/// The kinds worked out so far. It is kept between reads, since each takes a look at the file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Kinds(FxHashMap<RelPath, FileKind>);

impl Kinds {
    /// For a path not yet learnt, what its name says.
    pub fn of(&self, path: &RelPath) -> FileKind {
        self.0.get(path).copied().unwrap_or_else(|| FileKind::of(path))
    }

    /// Looks again at the files that may have changed. None if each is still what it was.
    pub fn rechecked(
        &self,
        repo: &Repo,
        config: &Config,
        is_stale: impl Fn(&RelPath) -> bool,
    ) -> Result<Option<Self>> {
        let mut fresh = Self::default();
        fresh.learn(repo, config, self.0.keys().filter(|path| is_stale(path)))?;
        let any_differs = fresh.0.iter().any(|(path, kind)| self.0.get(path) != Some(kind));
        Ok(any_differs.then(|| Self(self.0.clone().into_iter().chain(fresh.0).collect())))
    }

    pub(crate) fn learn<'p>(
        &mut self,
        repo: &Repo,
        config: &Config,
        paths: impl Iterator<Item = &'p RelPath>,
    ) -> Result<()> {
        let mut paths: Vec<_> = paths.filter(|path| !self.0.contains_key(*path)).collect();
        if paths.is_empty() {
            return Ok(());
        }
        // In order, so that each folder's attributes are read once.
        paths.sort_unstable();
        paths.dedup();
        let (declared, apparent) = rayon::join(
            || declared_kinds(repo, &paths),
            || paths.par_iter().map(|path| apparent_kind(repo.root(), path)).collect::<Vec<_>>(),
        );
        for ((path, [generated, vendored]), apparent) in
            paths.into_iter().zip(declared?).zip(apparent)
        {
            let kind = match (generated, vendored, apparent) {
                _ if is_state(path) => FileKind::State,
                _ if config.count.paths.matches(path) => FileKind::Source,
                _ if config.set_aside.paths.matches(path) => FileKind::Excluded,
                (Some(true), ..) => FileKind::Generated,
                (_, Some(true), _) => FileKind::Vendored,
                (Some(false), _, FileKind::Generated | FileKind::Built)
                | (_, Some(false), FileKind::Vendored) => FileKind::Source,
                _ => apparent,
            };
            self.0.insert(path.clone(), kind);
        }
        Ok(())
    }
}

fn apparent_kind(root: &Path, path: &RelPath) -> FileKind {
    match FileKind::of(path) {
        FileKind::Source if is_marked(&path.on_disk(root)) => FileKind::Generated,
        kind => kind,
    }
}

fn is_marked(file: &Path) -> bool {
    // A link could lead out of the repository, and a pipe would never answer.
    file.symlink_metadata().is_ok_and(|metadata| metadata.is_file())
        && store::read_head(file).is_ok_and(|head| has_generated_marker(&head))
}

/// What `linguist-generated` and `linguist-vendored` say of each path.
fn declared_kinds(repo: &Repo, paths: &[&RelPath]) -> Result<Vec<[Option<bool>; 2]>> {
    let local = repo.local();
    let mut stack = repo.attributes(&local)?;
    let mut matches = stack.selected_attribute_matches(["linguist-generated", "linguist-vendored"]);
    let mut declared = |path: &RelPath| {
        let mut answers = [None; 2];
        // A name that this platform cannot hold, such as `..`, has no attributes.
        let Ok(entry) = stack.at_entry(bstr::BStr::new(path.as_bytes()), None) else {
            return answers;
        };
        entry.matching_attributes(&mut matches);
        for (answer, found) in answers.iter_mut().zip(matches.iter_selected()) {
            *answer = match found.assignment.state {
                StateRef::Set => Some(true),
                StateRef::Unset => Some(false),
                StateRef::Value(value) => Some(value.as_bstr() != "false"),
                StateRef::Unspecified => None,
            };
        }
        answers
    };
    Ok(paths.iter().map(|path| declared(path)).collect())
}
