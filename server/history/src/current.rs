//! The current change: what differs from the base, in commits and in the working tree.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use tornado_base::{Change, Grain, History, MergeStyle, RelPath, Result, SetAside, store};

use crate::config::Config;
use crate::log::{self, Step};
use crate::objects::{Objects, Reader};
use crate::renames::{self, CONTENT_LIMIT, Edit, Edits};
use crate::tree::{self, Difference};
use crate::{Base, Contents, Head, Id, Kinds, Log, Repo, Steps};

/// How many of the newest changes show how this repository lands its work.
const STYLE_WINDOW: usize = 50;

pub struct Current {
    /// The files that count toward its width, sorted.
    pub files: Vec<RelPath>,
    /// The other files that it touches, sorted. tornado's own state is in neither list.
    pub uncounted: Vec<RelPath>,
    /// Whether history is single commits, so that the branch's would land one by one.
    pub one_by_one: bool,
    /// History as it would be with this change landed. Work not yet committed has an empty id.
    /// File ids are its own, and its paths are those on disk, through any rename not yet landed.
    pub landed: Arc<History>,
    landing: usize,
}

impl Current {
    pub fn read(
        repo: &Repo,
        head: &Head,
        log: &Log,
        contents: &Contents,
        config: &Config,
        kinds: &mut Kinds,
    ) -> Result<Self> {
        let objects = Objects::open(repo)?;
        let mut reader = objects.reader();
        let base = log.steps.query.base.as_ref();
        let mut differences =
            differences_from(&mut reader, contents, base.map(|base| base.commit))?;
        let on_mainline = base
            .map(|base| already_on_mainline(&mut reader, base, contents, &differences))
            .transpose()?
            .unwrap_or_default();
        differences.retain(|difference| !on_mainline.contains(&difference.path));
        let whole = pair(repo, &mut reader, differences);
        kinds.learn(repo, config, whole.touches.iter().map(|touch| &touch.path))?;
        let (mut files, mut uncounted) = (Vec::new(), Vec::new());
        for touch in &whole.touches {
            let counts = kinds.of(&touch.path).counts()
                && !matches!(touch.edit, Edit::Renamed { edited: false, .. });
            if counts { &mut files } else { &mut uncounted }.push(touch.path.clone());
        }

        let branch = base.filter(|base| base.on_branch).map(|base| base.commit).zip(head.commit);
        let one_by_one = branch.is_some() && is_single_commits(&log.history);
        let (mut steps, uncommitted) = match branch.filter(|_| !whole.touches.is_empty()) {
            Some((base, head)) => {
                let uncommitted = differences_from(&mut reader, contents, Some(head))?;
                (Steps::of_branch(&mut reader, head, base)?, pair(repo, &mut reader, uncommitted))
            }
            None => (Vec::new(), whole.clone()),
        };
        let (edits, looks_like) = if one_by_one {
            for step in &mut steps {
                step.edits.touches.retain(|touch| !on_mainline.contains(&touch.path));
            }
            (with_merge_edits(uncommitted, whole, &steps), None)
        } else {
            (whole, as_one_change(&std::mem::take(&mut steps), &uncommitted, config))
        };
        let mut steps: Vec<_> = steps.into_iter().map(Arc::new).collect();
        if !edits.touches.is_empty() {
            let before = steps.first().or(log.steps.newest_first.first());
            let (time, style) = before.map(|step| (step.time, step.style)).unwrap_or_default();
            let subject = "The current change".into();
            steps.insert(
                0,
                Arc::new(Step { time, style, subject, edits, looks_like, ..Step::default() }),
            );
        }
        let landing = steps.len();
        let landed = if landing == 0 {
            log.history.clone()
        } else {
            steps.extend(log.steps.newest_first.iter().cloned());
            Arc::new(log::assemble(repo, &log.steps, &steps, config, kinds)?)
        };
        Ok(Self { files, uncounted, one_by_one, landed, landing })
    }

    pub fn width(&self) -> usize {
        self.files.len()
    }

    pub fn touches(&self, path: &RelPath) -> bool {
        self.files.binary_search(path).is_ok() || self.uncounted.binary_search(path).is_ok()
    }

    /// The changes that it would land as, oldest first: the last ones of [`Self::landed`].
    pub fn landing(&self) -> &[Change] {
        &self.landed.changes[self.landed.changes.len() - self.landing..]
    }
}

/// A branch that lands whole is set aside if it holds only sweeps, or if any commit of it is dismissed.
fn as_one_change(commits: &[Step], uncommitted: &Edits, config: &Config) -> Option<SetAside> {
    if commits.iter().filter_map(|step| step.id).any(|id| config.dismisses(&id.to_string())) {
        return Some(SetAside::Dismissed);
    }
    let is_all_sweeps =
        uncommitted.touches.is_empty() && commits.iter().all(|step| step.looks_like.is_some());
    commits.first().filter(|_| is_all_sweeps)?.looks_like
}

fn differences_from(
    reader: &mut Reader,
    contents: &Contents,
    commit: Option<Id>,
) -> Result<Vec<Difference>> {
    let tree = commit.map(|commit| reader.commit(commit)).transpose()?.map(|commit| commit.tree);
    let mut differences = contents.differences_from(reader, tree)?;
    differences.retain(|difference| !tornado_base::kind::is_state(&difference.path));
    Ok(differences)
}

/// A branch that was squashed, or whose fix was picked, still differs from its old base.
fn already_on_mainline(
    reader: &mut Reader,
    base: &Base,
    contents: &Contents,
    differences: &[Difference],
) -> Result<FxHashSet<RelPath>> {
    let mut same = FxHashSet::default();
    for &tip in base.tips.iter().filter(|&&tip| tip != base.commit && !differences.is_empty()) {
        let (old, new) = (reader.commit(base.commit)?.tree, reader.commit(tip)?.tree);
        let there = tree::differences(reader, Some(old), new)?.into_iter();
        same.extend(
            there.filter(|there| there.new == contents.id(&there.path)).map(|there| there.path),
        );
    }
    Ok(same)
}

/// Adds what differs although no commit of the branch shows it: edits made in a merge.
fn with_merge_edits(mut uncommitted: Edits, whole: Edits, commits: &[Step]) -> Edits {
    let shown = commits.iter().flat_map(|step| &step.edits.touches).chain(&uncommitted.touches);
    let shown: FxHashSet<_> = shown.map(|touch| touch.path.clone()).collect();
    uncommitted.touches.extend(
        whole
            .touches
            .into_iter()
            .filter(|touch| !shown.contains(&touch.path) && touch.edit != Edit::Deleted),
    );
    uncommitted
}

fn pair(repo: &Repo, reader: &mut Reader, differences: Vec<Difference>) -> Edits {
    renames::pair(differences, |path, id| {
        let on_disk = || {
            store::read(&path.on_disk(repo.root()), CONTENT_LIMIT as u64)
                .ok()
                .flatten()
                .map(Into::into)
        };
        on_disk().or_else(|| reader.small_blob(&id, CONTENT_LIMIT))
    })
}

fn is_single_commits(history: &History) -> bool {
    let newest: Vec<_> = history.changes.iter().rev().take(STYLE_WINDOW).collect();
    let direct = newest.iter().filter(|change| change.style == MergeStyle::Direct).count();
    history.grain == Grain::Commit || 2 * direct > newest.len()
}
