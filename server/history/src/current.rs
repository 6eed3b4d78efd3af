//! The current change: what differs from the base, in commits and in the working tree.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use tornado_base::{Grain, History, MergeStyle, RelPath, Result, SetAside, Versions};

use crate::config::Config;
use crate::log::{self, Step};
use crate::objects::{Objects, Reader};
use crate::renames::{self, CONTENT_LIMIT, Edit, Edits};
use crate::{Branch, Contents, Id, Kinds, Log, Repo, dismissals};

/// How many of the newest changes show how this repository lands its work.
const STYLE_WINDOW: usize = 50;

/// It says which files differ and not how, so saving a changed file again leaves it equal.
#[derive(PartialEq, Eq)]
pub struct Current {
    /// The files that count toward its width, sorted.
    pub files: Vec<RelPath>,
    /// One for each of `files`.
    pub versions: Vec<Versions>,
    /// The other files that it touches, sorted. tornado's own state is in neither list.
    pub uncounted: Vec<RelPath>,
    /// The changes that it would land as, newest first.
    landing: Vec<Arc<Step>>,
}

impl Current {
    pub fn read(
        repo: &Repo,
        branch: &Branch,
        log: &Log,
        contents: &Contents,
        config: &Config,
        kinds: &mut Kinds,
    ) -> Result<Self> {
        let objects = Objects::open(repo)?;
        let mut disk = Disk { repo, contents, reader: objects.reader() };
        let on_mainline = branch.already_on_mainline(contents);
        let whole = disk.edits_since(branch.base, &on_mainline)?;
        kinds.learn(repo, config, whole.touches.iter().map(|touch| &touch.path))?;
        let (mut files, mut versions, mut uncounted) = (Vec::new(), Vec::new(), Vec::new());
        for touch in &whole.touches {
            if touch.counts(kinds.of(&touch.path)) {
                files.push(touch.path.clone());
                versions.push(touch.versions());
            } else {
                uncounted.push(touch.path.clone());
            }
        }

        let newest = log.steps.newest_first.first();
        let landing = if branch.head.is_none() || whole.touches.is_empty() {
            unlanded(whole, newest, None).into_iter().collect()
        } else {
            // Most of what a merge under way has brought is the other side's.
            let uncommitted = match branch.is_merging {
                true => Edits::default(),
                false => disk.edits_since(branch.head, &on_mainline)?,
            };
            let one_by_one = match is_single_commits(&log.history) {
                true => Some(&branch.commits),
                false => Some(&branch.queued).filter(|queued| !queued.is_empty()),
            };
            if let Some(commits) = one_by_one {
                let commits = without_files(commits, &on_mainline);
                let rest = with_merge_edits(uncommitted, whole, &commits);
                unlanded(rest, commits.first().or(newest), None)
                    .into_iter()
                    .chain(commits)
                    .collect()
            } else {
                let looks_like =
                    match dismissals::on_branch(repo, &mut disk.reader, branch, config)? {
                        true => Some(SetAside::Dismissed),
                        false => as_one_sweep(&branch.commits, &uncommitted),
                    };
                unlanded(whole, newest, looks_like).into_iter().collect()
            }
        };
        Ok(Self { files, versions, uncounted, landing })
    }

    pub fn width(&self) -> usize {
        self.files.len()
    }

    /// History as it would be with this change landed. Work not yet committed has an empty id.
    /// File ids are its own, and its paths are those on disk, through any rename not yet landed.
    pub fn landed(
        &self,
        repo: &Repo,
        log: &Log,
        config: &Config,
        kinds: &mut Kinds,
    ) -> Result<Arc<History>> {
        if self.landing.is_empty() {
            return Ok(log.history.clone());
        }
        let steps = [&self.landing[..], &log.steps.newest_first].concat();
        log::assemble(repo, &log.steps, &steps, config, kinds).map(Arc::new)
    }
}

pub(crate) struct Disk<'d> {
    pub repo: &'d Repo,
    pub contents: &'d Contents,
    pub reader: Reader<'d>,
}

impl Disk<'_> {
    pub fn edits_since(
        &mut self,
        commit: Option<Id>,
        except: &FxHashSet<&RelPath>,
    ) -> Result<Edits> {
        let tree = commit.map(|id| self.reader.commit(id)).transpose()?.map(|commit| commit.tree);
        let mut differences = self.contents.differences_from(&mut self.reader, tree)?;
        self.contents.drop_hidden_edits(&mut differences);
        differences
            .retain(|it| !tornado_base::kind::is_state(&it.path) && !except.contains(&it.path));
        let mut edits = renames::pair(differences, |path, id| {
            let now = self.repo.file_now(path, CONTENT_LIMIT as u64).ok().flatten();
            now.map(Into::into).or_else(|| self.reader.small_blob(&id, CONTENT_LIMIT))
        });
        for touch in &mut edits.touches {
            // So that saving a changed file again leaves the change equal.
            touch.new = touch.new.map(|id| Id::null(id.kind()));
        }
        Ok(edits)
    }
}

/// A step for edits that are no commit yet. It lands as the step `before` it did.
fn unlanded(
    edits: Edits,
    before: Option<&Arc<Step>>,
    looks_like: Option<SetAside>,
) -> Option<Arc<Step>> {
    let (time, style) = before.map(|step| (step.time, step.style)).unwrap_or_default();
    let subject = "The current change".into();
    let step = Step { time, style, subject, edits, looks_like, ..Step::default() };
    (!step.edits.touches.is_empty()).then(|| Arc::new(step))
}

/// A branch that lands whole is set aside if it holds only sweeps.
fn as_one_sweep(commits: &[Arc<Step>], uncommitted: &Edits) -> Option<SetAside> {
    let is_all_sweeps =
        uncommitted.touches.is_empty() && commits.iter().all(|step| step.looks_like.is_some());
    commits.first().filter(|_| is_all_sweeps)?.looks_like
}

fn without_files(commits: &[Arc<Step>], files: &FxHashSet<&RelPath>) -> Vec<Arc<Step>> {
    let mut commits = commits.to_vec();
    for step in &mut commits {
        if step.edits.touches.iter().any(|touch| files.contains(&touch.path)) {
            Arc::make_mut(step).edits.touches.retain(|touch| !files.contains(&touch.path));
        }
    }
    commits
}

/// Adds what differs although no commit of the branch shows it: edits made in a merge.
fn with_merge_edits(mut uncommitted: Edits, whole: Edits, commits: &[Arc<Step>]) -> Edits {
    let shown = commits.iter().flat_map(|step| &step.edits.touches).chain(&uncommitted.touches);
    let shown: FxHashSet<_> = shown.map(|touch| touch.path.clone()).collect();
    let hidden = whole.touches.into_iter().filter(|touch| !shown.contains(&touch.path));
    uncommitted.touches.extend(hidden.filter(|touch| touch.edit != Edit::Deleted));
    uncommitted
}

fn is_single_commits(history: &History) -> bool {
    let newest: Vec<_> = history.changes.iter().rev().take(STYLE_WINDOW).collect();
    let direct = newest.iter().filter(|change| change.style == MergeStyle::Direct).count();
    history.grain == Grain::Commit || 2 * direct > newest.len()
}
