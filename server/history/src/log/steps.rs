//! What each commit did, read once and then kept: none of it depends on config or the working tree.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tornado_base::{Grain, HistoryEnd, MergeStyle, Result, SetAside, text};

use super::walk::Walk;
use super::{Query, lookalike, mainline, pipeline, subject};
use crate::commit::Commit;
use crate::objects::{Objects, Reader, Rewrites};
use crate::renames::{self, CONTENT_LIMIT, Edits};
use crate::{Id, Repo, tree};

const SUBJECT_LIMIT: usize = 300;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Step {
    /// None for work that is not committed yet.
    pub id: Option<Id>,
    /// The commit that it is compared with.
    pub parent: Option<Id>,
    pub time: i64,
    pub author: String,
    pub subject: String,
    pub style: MergeStyle,
    pub edits: Edits,
    pub looks_like: Option<SetAside>,
    /// Whether a rename or a release may have been missed because a partial clone lacked a file.
    pub lacked_content: bool,
}

pub struct Steps {
    pub query: Query,
    pub(crate) newest_first: Vec<Arc<Step>>,
    pub(crate) end: HistoryEnd,
    rewrites: Rewrites,
    packed_objects: u64,
}

impl Steps {
    /// Reads the commits that `earlier` does not already hold. If nothing differs, returns `earlier`.
    pub fn read(repo: &Repo, query: Query, earlier: Option<&Arc<Self>>) -> Result<Arc<Self>> {
        let objects = Objects::open(repo)?;
        let mainline = |query: &Query| query.base.as_ref().and_then(|base| base.mainline.clone());
        let earlier = earlier.filter(|earlier| {
            earlier.rewrites == objects.rewrites
                && earlier.query.grain == query.grain
                && mainline(&earlier.query) == mainline(&query)
        });
        let packed_objects = objects.packed();
        let has_fetched = earlier.is_some_and(|earlier| earlier.packed_objects != packed_objects);
        let holds = |step: &Arc<Step>| !(step.lacked_content && has_fetched);
        if let Some(earlier) = earlier
            .filter(|earlier| earlier.query == query && earlier.newest_first.iter().all(holds))
        {
            return Ok(earlier.clone());
        }
        let known: Known = earlier
            .iter()
            .flat_map(|earlier| &earlier.newest_first)
            .filter_map(|step| Some((step.id.filter(|_| holds(step))?, step)))
            .collect();
        let mainline = mainline(&query);
        let (mut newest_first, mut end) = (Vec::new(), HistoryEnd::Root);
        let mut next = query.base.as_ref().map(|base| base.commit);
        while let Some(id) = next.filter(|_| newest_first.len() < query.limit) {
            if let Some(&step) = known.get(&id).filter(|_| query.grain == Grain::Change) {
                newest_first.push(step.clone());
                end = end_after(step);
            } else {
                let limit = query.limit - newest_first.len();
                let walk = Walk {
                    objects: &objects,
                    grain: query.grain,
                    limit,
                    mainline: mainline.as_deref(),
                };
                let (mut steps, reached) =
                    read_run(&walk, id, &|id| known.contains_key(&id), &known)?;
                newest_first.append(&mut steps);
                end = reached;
            }
            next = newest_first
                .last()
                .and_then(|step| step.parent)
                .filter(|_| query.grain == Grain::Change);
        }
        Ok(Arc::new(Self { query, newest_first, end, rewrites: objects.rewrites, packed_objects }))
    }

    /// How many had too many added and deleted files to look for edited renames among them.
    pub fn with_renames_skipped(&self) -> usize {
        self.newest_first.iter().filter(|step| step.edits.pairing_skipped).count()
    }

    /// A branch's own commits, newest first, less its merges.
    pub(crate) fn of_branch(reader: &mut Reader, heads: &[Id], base: Id) -> Result<Vec<Arc<Step>>> {
        let mut steps = Vec::new();
        for id in reader.commits_since(heads, base, super::DEFAULT_LIMIT)? {
            let commit = reader.commit(id)?;
            if let [parent] = commit.parents[..] {
                let (step, old) = (describe(&commit, Some(parent)), reader.commit(parent)?.tree);
                steps.push(Arc::new(with_edits(reader, step, Some(old), commit.tree)?));
            }
        }
        Ok(steps)
    }
}

type Known<'k> = FxHashMap<Id, &'k Arc<Step>>;

fn end_after(step: &Step) -> HistoryEnd {
    match step.looks_like {
        Some(SetAside::ShallowBoundary) => HistoryEnd::Shallow,
        Some(SetAside::Root) => HistoryEnd::Root,
        _ => HistoryEnd::Limit,
    }
}

fn read_run(
    walk: &Walk,
    start: Id,
    stop: &dyn Fn(Id) -> bool,
    known: &Known,
) -> Result<(Vec<Arc<Step>>, HistoryEnd)> {
    pipeline::run(
        walk.objects,
        |reader, emit| {
            walk.run(reader, start, stop, &mut |commit, parent| {
                emit((
                    describe(commit, parent.map(|(id, _)| id)),
                    parent.map(|(_, tree)| tree),
                    commit.tree,
                ));
            })
        },
        |reader, (step, old, new)| match step.id.and_then(|id| known.get(&id)) {
            Some(&known) => Ok(known.clone()),
            None => with_edits(reader, step, old, new).map(Arc::new),
        },
    )
}

fn with_edits(reader: &mut Reader, mut step: Step, old: Option<Id>, new: Id) -> Result<Step> {
    if let Some(id) = step.id.filter(|_| step.looks_like == Some(SetAside::SyncMerge))
        && mainline::brings_outside_work(reader, id)?
    {
        step.looks_like = None;
    }
    let mut differences = tree::differences(reader, old, new)?;
    // A new mode alone is no edit, here as in the current change.
    differences.retain(|difference| difference.old != difference.new);
    step.edits = renames::pair(differences, |_, id| {
        let content = reader.small_blob(&id, CONTENT_LIMIT);
        step.lacked_content |= content.is_none();
        content
    });
    step.looks_like = step
        .looks_like
        .or_else(|| lookalike::judge(&step.author, &step.subject, &step.edits.touches));
    if step.looks_like.is_none() {
        match lookalike::is_release(reader, &step.edits.touches) {
            Some(true) => step.looks_like = Some(SetAside::VersionBump),
            Some(false) => {}
            None => step.lacked_content = true,
        }
    }
    Ok(step)
}

/// All that the commit itself says.
fn describe(commit: &Commit, parent: Option<Id>) -> Step {
    let mut message = commit.message();
    let headline = message.next().unwrap_or_default();
    let style = match commit.parents.len() {
        2.. => MergeStyle::Merge,
        _ if subject::without_request_number(&headline).len() < headline.len() => {
            MergeStyle::Squash
        }
        _ => MergeStyle::Direct,
    };
    let is_against_first_parent = parent.as_ref() == commit.parents.first();
    let looks_like = match parent {
        None if commit.is_cut => Some(SetAside::ShallowBoundary),
        None => Some(SetAside::Root),
        Some(_)
            if style == MergeStyle::Merge
                && is_against_first_parent
                && mainline::is_sync(&headline) =>
        {
            Some(SetAside::SyncMerge)
        }
        Some(_) => None,
    };
    let is_stock = style == MergeStyle::Merge
        && (headline.starts_with("Merge ") || headline.starts_with("Auto merge "));
    let title = is_stock.then(|| message.next().and_then(|line| request_title(&line))).flatten();
    let subject = text::shorten(title.as_deref().unwrap_or(&headline), SUBJECT_LIMIT).into_owned();
    Step {
        id: Some(commit.id),
        parent,
        time: commit.time,
        author: commit.author(),
        subject,
        style,
        edits: Edits::default(),
        looks_like,
        lacked_content: false,
    }
}

/// Forges and merge bots put a pull request's title on the first line of the merge's body.
fn request_title(line: &str) -> Option<String> {
    if line.starts_with(['*', '#']) || line.starts_with("Conflicts:") || line.contains("-by: ") {
        return None;
    }
    let numbered = line
        .split_once(": ")
        .filter(|(number, _)| number.bytes().all(|byte| byte.is_ascii_digit()));
    Some(numbered.map_or(line, |(_, title)| title.split(" r=").next().unwrap_or(title)).into())
}
