//! Each file's kind, from config, attributes, its name and today's copy, in that order.

use std::collections::BTreeSet;

use gix::attrs::StateRef;
use gix::index::State;
use gix::index::entry::{Flags, Mode, Stat};
use rayon::prelude::*;
use tornado_base::kind::is_state;
use tornado_base::{Cache, FileKind, RelPath, Result, cache};

use crate::config::Config;
use crate::objects::{Bytes, Objects, Reader};
use crate::{Id, Repo, tree};

const BLOB_LIMIT: usize = 32 << 20;

/// The kinds worked out so far. It is kept between reads, since each takes a look at the file.
#[derive(Clone, Debug, Default)]
pub struct Kinds(Cache<RelPath, FileKind>);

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
        if fresh.0.iter().all(|(path, kind)| self.0[path] == *kind) {
            return Ok(None);
        }
        let renewed = cache::renew(
            Some(&self.0),
            self.0.keys().cloned(),
            |path, _| !fresh.0.contains_key(path),
            |stale| Ok(stale.iter().map(|path| fresh.of(path)).collect()),
        );
        Ok(Some(Self(renewed?)))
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
        let head = Committed::if_left_out(repo)?;
        let (declared, apparent) = rayon::join(
            || declared_kinds(repo, head.as_ref(), &paths),
            || apparent_kinds(repo, head.as_ref(), &paths),
        );
        for ((path, [generated, vendored]), apparent) in
            paths.into_iter().zip(declared?).zip(apparent?)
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

/// HEAD's files, where some of them are not on disk.
struct Committed<'r> {
    objects: Objects<'r>,
    tree: Id,
}

impl<'r> Committed<'r> {
    fn if_left_out(repo: &'r Repo) -> Result<Option<Self>> {
        let tree = if repo.leaves_files_out() { repo.head_tree()? } else { None };
        tree.map(|tree| Ok(Self { objects: Objects::open(repo)?, tree })).transpose()
    }

    fn file(&self, reader: &mut Reader, path: &RelPath) -> Result<Option<(Id, Bytes)>> {
        let Some((id, false)) = tree::find(reader, self.tree, path)? else { return Ok(None) };
        Ok(reader.small_blob(&id, BLOB_LIMIT).map(|blob| (id, blob)))
    }

    /// The `.gitattributes` above these paths, as an index. A sparse index does not list them.
    fn attributes(&self, paths: &[&RelPath]) -> Result<State> {
        let (mut reader, mut index) = (self.objects.reader(), State::new(self.tree.kind()));
        let folders: BTreeSet<_> = paths.iter().flat_map(|path| path.folders()).collect();
        for file in folders.into_iter().map(|folder| RelPath::new(folder).join(".gitattributes")) {
            if let Some((id, _)) = self.file(&mut reader, &file)? {
                let (stat, path) = (Stat::default(), file.as_bytes().into());
                index.dangerously_push_entry(stat, id, Flags::empty(), Mode::FILE, path);
            }
        }
        index.sort_entries();
        Ok(index)
    }
}

/// From each name, and from the top of the file on disk or, if git leaves it out, in HEAD.
fn apparent_kinds(
    repo: &Repo,
    head: Option<&Committed>,
    paths: &[&RelPath],
) -> Result<Vec<FileKind>> {
    let on_disk = |path: &&RelPath| match FileKind::of(path) {
        FileKind::Source => {
            repo.head_now(path).map_or(FileKind::Source, |top| FileKind::with_head(path, &top))
        }
        kind => kind,
    };
    let mut kinds: Vec<_> = paths.par_iter().map(on_disk).collect();
    let Some(head) = head else { return Ok(kinds) };
    let mut reader = head.objects.reader();
    for (path, kind) in paths.iter().zip(&mut kinds).filter(|(_, kind)| kind.counts()) {
        if !path.on_disk(repo.root()).exists()
            && let Some((_, blob)) = head.file(&mut reader, path)?
        {
            *kind = FileKind::with_head(path, &blob);
        }
    }
    Ok(kinds)
}

/// What `linguist-generated` and `linguist-vendored` say of each path.
fn declared_kinds(
    repo: &Repo,
    head: Option<&Committed>,
    paths: &[&RelPath],
) -> Result<Vec<[Option<bool>; 2]>> {
    let local = repo.local();
    let mut stack =
        repo.attributes(&local, head.map(|head| head.attributes(paths)).transpose()?)?;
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
