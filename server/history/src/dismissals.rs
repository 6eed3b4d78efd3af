//! Dismissals that come with the change that they are for. A rebase or a landing gives that change
//! another id, so it is known by bringing the dismissal.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use tornado_base::{RelPath, Result, kind, text};

use crate::config::{CommitPrefix, Config};
use crate::log::Step;
use crate::objects::{Objects, Reader};
use crate::renames::CONTENT_LIMIT;
use crate::{Branch, Id, Repo, tree};

/// The steps that brought the dismissal of a commit which is none of them.
pub(crate) fn in_history(
    repo: &Repo,
    steps: &[Arc<Step>],
    config: &Config,
) -> Result<FxHashSet<Id>> {
    let mut dismissed = FxHashSet::default();
    if config.dismissed.is_empty() {
        return Ok(dismissed);
    }
    let ids = ids_of(steps);
    let is_stray = |commit: &&CommitPrefix| !ids.iter().any(|id| commit.matches(id));
    let strays: Vec<_> = config.dismissed_commits().filter(is_stray).collect();
    if strays.is_empty() {
        return Ok(dismissed);
    }
    let objects = Objects::open(repo)?;
    let mut reader = objects.reader();
    for step in steps {
        let (Some(id), Some(parent)) = (step.id, step.parent) else { continue };
        let touched = step.edits.touches.iter().map(|touch| &touch.path);
        let edited: Vec<_> = touched.filter(|path| kind::is_config(path)).collect();
        if edited.is_empty() {
            continue;
        }
        let Some(after) = text_at(&mut reader, id, |file| edited.contains(&file))? else {
            continue;
        };
        let named = strays.iter().copied().filter(|commit| commit.is_in(&after));
        if is_any_new(repo, &mut reader, named.collect(), &[parent])? == Some(true) {
            dismissed.insert(id);
        }
    }
    Ok(dismissed)
}

/// Whether a branch brings a dismissal of its own, or holds nothing but dismissed commits.
pub(crate) fn on_branch(
    repo: &Repo,
    reader: &mut Reader,
    branch: &Branch,
    config: &Config,
) -> Result<bool> {
    let Some(head) = branch.head.filter(|_| !config.dismissed.is_empty()) else { return Ok(false) };
    let ids = ids_of(&branch.commits);
    if !ids.is_empty() && ids.iter().all(|id| config.dismisses(id)) {
        return Ok(true);
    }
    // One that is only on disk stays there through a switch, and so is any branch's.
    let committed = config_at(reader, head)?.unwrap_or_default();
    let is_its_own = |commit: &&CommitPrefix| {
        commit.is_in(&committed) || ids.iter().any(|id| commit.matches(id))
    };
    let named = config.dismissed_commits().filter(is_its_own).collect();
    let mainline: Vec<_> = branch.base.iter().chain(&branch.tips).copied().collect();
    let is_new = is_any_new(repo, reader, named, &mainline)?;
    Ok(is_new.unwrap_or_else(|| ids.iter().any(|id| config.dismisses(id))))
}

fn ids_of(steps: &[Arc<Step>]) -> Vec<String> {
    steps.iter().filter_map(|step| Some(step.id?.to_string())).collect()
}

/// Whether `mainline` has neither landed nor dismissed one of `named`. None if this clone lacks
/// the configuration that it had.
fn is_any_new(
    repo: &Repo,
    reader: &mut Reader,
    mut named: Vec<&CommitPrefix>,
    mainline: &[Id],
) -> Result<Option<bool>> {
    if named.is_empty() {
        return Ok(Some(false));
    }
    for &commit in mainline {
        let Some(before) = config_at(reader, commit)? else { return Ok(None) };
        named.retain(|commit| !commit.is_in(&before));
    }
    for prefix in named {
        let Some(commit) = repo.find_commit(prefix.as_str())? else { return Ok(Some(true)) };
        if reader.merge_base(commit, mainline)? != Some(commit) {
            return Ok(Some(true));
        }
    }
    Ok(Some(false))
}

fn config_at(reader: &mut Reader, commit: Id) -> Result<Option<String>> {
    text_at(reader, commit, |_| true)
}

/// The wanted ones among `tornado.toml` and the saved answers, joined and in lower case, as ids
/// are. None if one cannot be read.
fn text_at(
    reader: &mut Reader,
    commit: Id,
    is_wanted: impl Fn(&RelPath) -> bool,
) -> Result<Option<String>> {
    let (root, settings) = (reader.commit(commit)?.tree, RelPath::new(kind::CONFIG));
    let mut files = reader.answers_at(commit)?;
    if let Some((blob, _)) = tree::find(reader, root, &settings)? {
        files.push((settings, blob));
    }
    let texts = files.iter().filter(|(file, _)| is_wanted(file)).map(|(_, blob)| {
        let content = reader.small_blob(blob, CONTENT_LIMIT)?;
        Some(text::decode(&content).ok()?.to_ascii_lowercase() + "\n")
    });
    Ok(texts.collect())
}
