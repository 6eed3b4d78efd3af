//! Tracing the paths that the hunt's records name, and that are gone, through git's renames.

use std::collections::BTreeMap;
use std::sync::Arc;

use tornado_base::{RelPath, Result};
use tornado_workspace::{Branch, Part, Snapshot};

use crate::ledger::Ledger;
use crate::rules::{HuntConfig, Moves, Tree};

/// Each costs a comparison of the whole project.
const MOST_COMMITS_COMPARED: usize = 16;

pub(super) struct Traced {
    pub moves: Arc<Moves>,
    lost: Vec<RelPath>,
    tree: Arc<Tree>,
}

impl Part for Traced {
    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let (ledger, tree) = (snapshot.get::<Ledger>()?, snapshot.get::<Tree>()?);
        let heads = Moves::lost(&ledger, snapshot.config().of::<HuntConfig>(), &tree);
        let lost: Vec<_> = heads.keys().cloned().collect();
        // Saving a file moves nothing.
        if let Some(earlier) = earlier.filter(|it| it.lost == lost && Arc::ptr_eq(&it.tree, &tree))
        {
            return Ok(earlier);
        }
        let mut moves = Moves::default();
        if !lost.is_empty()
            && let Err(error) = trace(&mut moves, heads, &tree, snapshot)
        {
            tracing::debug!("cannot follow renames: {error}");
        }
        Ok(Arc::new(Self { moves: moves.into(), lost, tree }))
    }
}

fn trace(
    moves: &mut Moves,
    lost: BTreeMap<RelPath, Option<&str>>,
    tree: &Tree,
    snapshot: &Snapshot,
) -> Result<()> {
    let (repo, contents) = (snapshot.repo()?, snapshot.contents()?);
    let (branch, log) =
        (snapshot.get::<Branch>()?, snapshot.read_log(snapshot.query(None, None)?)?);
    let mut changes = vec![repo.departures_since("HEAD", &contents)?];
    changes.extend(branch.departures(&log));

    // A path that came and went within one merged branch is in no change, but its probe saw it.
    let mut by_head: BTreeMap<&str, Vec<RelPath>> = BTreeMap::new();
    for (path, head) in lost {
        let has_left = changes.iter().flatten().any(|(old, _)| path.contains(old));
        if !moves.trace(&path, &changes, tree)
            && let Some(head) = head.filter(|_| !has_left)
        {
            by_head.entry(head).or_default().push(path);
        }
    }
    for (head, paths) in by_head.into_iter().take(MOST_COMMITS_COMPARED) {
        let since = [repo.departures_since(head, &contents)?];
        paths.iter().for_each(|path| _ = moves.trace(path, &since, tree));
    }
    Ok(())
}
