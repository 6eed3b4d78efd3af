//! What each commit did, read once and then kept: none of it depends on config or the working tree.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tornado_base::{Grain, HistoryEnd, MergeStyle, RelPath, Result, SetAside, text};

use super::unfold::{self, Sides, Unfolded};
use super::walk::Walk;
use super::{Query, lookalike, mainline, pipeline, subject};
use crate::commit::Commit;
use crate::objects::{Objects, Reader, Store};
use crate::renames::{self, CONTENT_LIMIT, Edit, Edits};
use crate::{Id, Repo, tree};

const SUBJECT_LIMIT: usize = 300;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
    /// Whether it may have been misjudged because a partial clone lacked a file.
    pub lacked_content: bool,
    /// The folder that its project has since been imported into, which its paths start with.
    pub folder: RelPath,
}

pub struct Steps {
    pub query: Query,
    pub(crate) newest_first: Vec<Arc<Step>>,
    pub(crate) end: HistoryEnd,
    /// What they were made from. It is the very same as before if no commit had to be read.
    pub commits: Arc<CommitsRead>,
}

/// What was read of each commit, which holds wherever the branch goes next.
#[derive(Serialize, Deserialize)]
pub struct CommitsRead {
    grain: Grain,
    mainline: Option<String>,
    store: Store,
    /// The mainline, before any merge gave way to the changes that it stands for.
    line: Vec<Arc<Step>>,
    sides: Sides,
    /// The changes behind those merges.
    parts: Vec<Arc<Step>>,
}

impl Steps {
    /// Reads the commits that `earlier` does not already hold.
    pub fn read(repo: &Repo, query: Query, earlier: Option<&Arc<CommitsRead>>) -> Result<Self> {
        let objects = Objects::open(repo)?;
        let (grain, store) = (query.grain, objects.store());
        let mainline = query.base.as_ref().and_then(|base| base.mainline.clone());
        let earlier = earlier.filter(|earlier| {
            earlier.store.rewrites == store.rewrites
                && (earlier.grain, &earlier.mainline) == (grain, &mainline)
        });
        let has_fetched = earlier.is_some_and(|earlier| earlier.store != store);
        let holds = |step: &Step| !(step.lacked_content && has_fetched);
        let by_id = |steps: fn(&CommitsRead) -> &[Arc<Step>]| -> Known {
            let steps = earlier.into_iter().flat_map(|earlier| steps(earlier));
            steps.filter_map(|step| Some((step.id.filter(|_| holds(step))?, step))).collect()
        };
        let walk = Walk {
            objects: &objects,
            grain,
            limit: query.limit,
            mainline: mainline.as_deref(),
            finds_imports: true,
        };
        let start = query.base.as_ref().map(|base| base.commit);
        let (line, mut end) = read_line(walk, start, &by_id(|it| &it.line))?;
        let (mut sides, mut confirmed) = Default::default();
        if mainline.is_some() {
            sides = unfold::sides(&objects, &line, earlier.map(|earlier| &earlier.sides))?;
            confirmed = unfold::with_releases(&objects, &line, &sides)?;
        }
        let Unfolded { newest_first, parts, has_more } =
            unfold::changes(&objects, &line, &confirmed, query.limit, &by_id(|it| &it.parts))?;
        if has_more {
            end = HistoryEnd::Limit;
        }
        let are_same = |then: &[Arc<Step>], now: &[Arc<Step>]| {
            then.iter().map(Arc::as_ptr).eq(now.iter().map(Arc::as_ptr))
        };
        let commits = match earlier {
            Some(it) if are_same(&it.line, &line) && are_same(&it.parts, &parts) => it.clone(),
            _ => Arc::new(CommitsRead { grain, mainline, store, line, sides, parts }),
        };
        Ok(Self { query, newest_first, end, commits })
    }

    /// How many had too many added and deleted files to look for edited renames among them.
    pub fn with_renames_skipped(&self) -> usize {
        self.newest_first.iter().filter(|step| step.edits.pairing_skipped).count()
    }

    /// A branch's own commits, newest first, less its merges.
    pub(crate) fn of_branch(reader: &mut Reader, heads: &[Id], base: Id) -> Result<Vec<Arc<Step>>> {
        let mut steps = Vec::new();
        for id in reader.commits_since(heads, base, super::DEFAULT_LIMIT)? {
            if reader.commit(id)?.parents.len() == 1 {
                steps.push(Arc::new(read_step(reader, id)?));
            }
        }
        Ok(steps)
    }
}

pub(super) type Known<'k> = FxHashMap<Id, &'k Arc<Step>>;

/// One commit, compared with its first parent.
pub(crate) fn read_step(reader: &mut Reader, id: Id) -> Result<Step> {
    let commit = reader.commit(id)?;
    let parent = commit.parents.first().map(|id| reader.commit(*id)).transpose()?;
    let step = describe(&commit, parent.as_ref().map(|parent| parent.id));
    with_edits(reader, step, parent.map(|parent| parent.tree), commit.tree)
}

/// Newest first from `next`, reading only the runs that are not `known`.
fn read_line(
    walk: Walk,
    mut next: Option<Id>,
    known: &Known,
) -> Result<(Vec<Arc<Step>>, HistoryEnd)> {
    let (mut line, mut end) = (Vec::new(), HistoryEnd::Root);
    while let Some(id) = next.filter(|_| line.len() < walk.limit) {
        if let Some(&step) = known.get(&id).filter(|_| walk.grain == Grain::Change) {
            line.push(step.clone());
            end = end_after(step);
        } else {
            let rest = Walk { limit: walk.limit - line.len(), ..walk };
            let (mut steps, reached) = read_run(&rest, id, known)?;
            line.append(&mut steps);
            end = reached;
        }
        next = line.last().and_then(|step| step.parent).filter(|_| walk.grain == Grain::Change);
    }
    Ok((line, end))
}

fn end_after(step: &Step) -> HistoryEnd {
    match step.looks_like {
        Some(SetAside::ShallowBoundary) => HistoryEnd::Shallow,
        Some(SetAside::Root) => HistoryEnd::Root,
        _ => HistoryEnd::Limit,
    }
}

fn read_run(walk: &Walk, start: Id, known: &Known) -> Result<(Vec<Arc<Step>>, HistoryEnd)> {
    pipeline::run(
        walk.objects,
        |reader, emit| {
            walk.run(reader, start, &|id| known.contains_key(&id), &mut |commit, parent, folder| {
                emit((
                    describe(commit, parent.map(|(id, _)| id)),
                    parent.map(|(_, tree)| tree),
                    commit.tree,
                    folder,
                ));
            })
        },
        |reader, (step, old, new, folder)| match step.id.and_then(|id| known.get(&id)) {
            Some(&known) if known.folder == folder => Ok(known.clone()),
            _ => Ok(Arc::new(moved_into(folder, with_edits(reader, step, old, new)?))),
        },
    )
}

fn moved_into(folder: RelPath, mut step: Step) -> Step {
    for touch in step.edits.touches.iter_mut().filter(|_| !folder.is_root()) {
        touch.path = folder.join(touch.path.as_bytes());
        if let Edit::Renamed { from, .. } = &mut touch.edit {
            *from = folder.join(from.as_bytes());
        }
    }
    Step { folder, ..step }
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
    if step.looks_like.is_none()
        && let Some(claim) = lookalike::judge(&step.author, &step.subject, &step.edits.touches)
    {
        let writes_code = lookalike::writes_code(reader, &step.edits.touches);
        step.lacked_content |= writes_code.is_none();
        if writes_code != Some(true) {
            step.looks_like = Some(claim);
        }
    }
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
        folder: RelPath::root(),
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
