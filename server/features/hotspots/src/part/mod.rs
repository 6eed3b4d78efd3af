//! Hands the rules their history and the files' lengths.

mod lengths;

use std::sync::Arc;

use lengths::Lengths;
use rustc_hash::FxHashMap;
use tornado_base::{BlobId, FileEdit, Result};
use tornado_workspace::{Events, Part, Snapshot, keep_if_equal};

use crate::rules::backtest::{Backtest, backtest, cuts};
use crate::rules::{Ranking, Work, work};

struct Ranked {
    ranking: Arc<Ranking>,
    lengths: Arc<Lengths>,
}

/// The ranking by history up to the base, with the names and lengths that files have on disk.
pub fn hotspots(snapshot: &Snapshot) -> Result<Arc<Ranking>> {
    Ok(snapshot.get::<Ranked>()?.ranking.clone())
}

/// [`hotspots`], with the lengths that files had before the current change.
pub fn hotspots_at_base(snapshot: &Snapshot) -> Result<Ranking> {
    let (history, end) = (snapshot.landed()?, snapshot.history()?.changes.len());
    let (ranked, mut work) = (snapshot.get::<Ranked>()?, work(&history, end));
    work.retain(|work| history.file(work.file).exists);
    Ok(Ranking::new(
        (&history, end),
        &work,
        |id| ranked.lengths.of(id),
        &FxHashMap::default(),
        snapshot.config().of(),
    ))
}

/// The ranking as it stood at a revision.
pub fn hotspots_at(snapshot: &Snapshot, revision: &str) -> Result<Ranking> {
    let history = snapshot.read_log(snapshot.query(Some(revision), None)?)?.history;
    let end = history.changes.len();
    let work = work(&history, end);
    let lengths = Lengths::default().updated(snapshot, work.iter().flat_map(both_versions))?;
    Ok(Ranking::new(
        (&history, end),
        &work,
        |id| lengths.of(id),
        &FxHashMap::default(),
        snapshot.config().of(),
    ))
}

pub fn replay(snapshot: &Snapshot, at: Option<&str>) -> Result<Backtest> {
    let history = snapshot.read_log(snapshot.query(at, None)?)?.history;
    let work = cuts(&history).into_iter().flat_map(|cut| work(&history, cut));
    let lengths = Lengths::default().updated(snapshot, work.map(|work| work.last))?;
    Ok(backtest(&history, |id| lengths.of(id)))
}

fn both_versions(work: &Work) -> impl Iterator<Item = BlobId> + use<> {
    work.first.into_iter().chain([work.last])
}

impl Part for Ranked {
    const IS_SLOW: bool = true;

    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        // History can be ranked even where the work tree cannot be read.
        let history = snapshot.history()?;
        let (end, history) = (history.changes.len(), snapshot.landed().unwrap_or(history));
        let edits = snapshot.current_edits().unwrap_or_default();
        let mut work = work(&history, end);
        work.retain(|work| history.file(work.file).exists);

        let known = earlier.as_ref().map(|earlier| earlier.lengths.clone());
        let known = known.or_else(|| snapshot.recall()).unwrap_or_default();
        let lengths = Arc::new(known.updated(snapshot, work.iter().flat_map(both_versions))?);
        if lengths != known {
            snapshot.keep(&lengths);
        }
        let lines = |edit: &FileEdit| edit.clone().map(|edit| edit.lines);
        let edited = edits.iter().map(|(path, edit)| (path, lines(edit))).collect();
        let ranking = Ranking::new(
            (&history, end),
            &work,
            |id| lengths.of(id),
            &edited,
            snapshot.config().of(),
        );
        let ranking = keep_if_equal(ranking, earlier.map(|earlier| earlier.ranking.clone()));
        Ok(Arc::new(Self { ranking, lengths }))
    }

    /// A fetch may have brought what was absent.
    fn is_touched(events: &Events) -> bool {
        events.git
    }
}
