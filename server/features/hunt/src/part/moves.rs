//! Tracing the paths that the hunt's records name through git's renames.

use std::collections::BTreeMap;
use std::sync::Arc;

use tornado_base::{RelPath, Result};
use tornado_workspace::{Branch, Part, Snapshot};

use crate::ledger::{FindState, Ledger};
use crate::rules::{HuntConfig, Mention, Moves, Trail, Tree};

/// Each costs a comparison of the whole project.
const MOST_COMMITS_COMPARED: usize = 16;
/// How many new files are opened to look for the code of one find.
const MOST_FILES_SEARCHED: usize = 200;

pub(super) struct Traced {
    pub moves: Arc<Moves>,
    mentions: Vec<Mention>,
    tree: Arc<Tree>,
}

impl Part for Traced {
    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let (ledger, tree) = (snapshot.get::<Ledger>()?, snapshot.get::<Tree>()?);
        let mentions = Mention::all(&ledger, snapshot.config().of::<HuntConfig>(), &tree);
        // Saving a file moves nothing.
        if let Some(earlier) =
            earlier.filter(|it| it.mentions == mentions && it.tree.shares_files_with(&tree))
        {
            return Ok(earlier);
        }
        let mut moves = Moves::default();
        if !mentions.is_empty()
            && let Err(error) = trace(&mut moves, &mentions, &ledger, &tree, snapshot)
        {
            tracing::debug!("cannot follow renames: {error}");
        }
        Ok(Arc::new(Self { moves: moves.into(), mentions, tree }))
    }
}

fn trace(
    moves: &mut Moves,
    mentions: &[Mention],
    ledger: &Ledger,
    tree: &Tree,
    snapshot: &Snapshot,
) -> Result<()> {
    let (repo, contents) = (snapshot.repo()?, snapshot.contents()?);
    let (branch, log) =
        (snapshot.get::<Branch>()?, snapshot.read_log(snapshot.query(None, None)?)?);
    let mut changes = Vec::from_iter(repo.movement_since("HEAD", &contents)?);
    changes.extend(branch.movements(&log));
    let trail = Trail::new(&changes, tree);

    // No single change shows a path that came and went within one merged branch, nor a copy whose
    // original was deleted later. The commit of its probe does.
    let mut by_head: BTreeMap<&str, Vec<&[Mention]>> = BTreeMap::new();
    for of_path in mentions.chunk_by(|one, next| one.path == next.path) {
        moves.trace(of_path, &trail);
        let path = &of_path[0].path;
        if !tree.has(path)
            && !moves.leads_somewhere(path)
            && let Some(head) = Mention::latest(of_path).and_then(|it| it.head.as_deref())
        {
            by_head.entry(head).or_default().push(of_path);
        }
    }
    let mut by_head = Vec::from_iter(by_head);
    by_head.sort_by_key(|(_, paths)| paths.iter().all(|it| trail.has_left(&it[0].path)));
    for (head, paths) in by_head.into_iter().take(MOST_COMMITS_COMPARED) {
        let since = Vec::from_iter(repo.movement_since(head, &contents)?);
        let trail = Trail::new(&since, tree);
        paths.iter().for_each(|of_path| moves.trace(of_path, &trail));
    }
    follow_code(moves, ledger, &trail, snapshot);
    Ok(())
}

/// Git sees no rename where one change both moves a file and puts another in its place. The lines
/// that a find was recorded among still show where its code went.
fn follow_code(moves: &mut Moves, ledger: &Ledger, trail: &Trail, snapshot: &Snapshot) {
    let text = |file: &RelPath| Some(String::from_utf8_lossy(&snapshot.source(file)?).into_owned());
    for probe in &ledger.probes {
        for (_, find) in probe.finds() {
            let (Some(place), Some(outline)) = (&find.path, &find.outline) else { continue };
            let resembles = |file: &&RelPath| text(file).is_some_and(|it| outline.resembles(&it));
            if matches!(find.state, FindState::Fixed | FindState::Refuted)
                || moves.follow(place, probe.head.as_deref()) != *place
                || resembles(&place)
            {
                continue;
            }
            let mention = Mention::by(probe, place.clone());
            let holds_it = |file: &&RelPath| text(file).is_some_and(|it| outline.is_in(&it));
            let mut added = trail.added_after(&mention).take(MOST_FILES_SEARCHED);
            if let Some(now) = added.find(holds_it) {
                moves.note(&mention, now.clone());
            }
        }
    }
}
