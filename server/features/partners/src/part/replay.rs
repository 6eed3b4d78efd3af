//! Reads what the backtest replays.

use tornado_base::{Result, Versions};
use tornado_scatter::{replayed_changes, scatter_at};
use tornado_workspace::{Blobs, Snapshot};

use super::sources::{marks, stored, trace, versions};
use crate::rules::{Backtest, Habits};

/// It starts where the decisions' own backtest does, so that those are found only once.
pub fn replay(snapshot: &Snapshot, at: Option<&str>) -> Result<Backtest> {
    let (repo, history) = (snapshot.repo()?, snapshot.read_log(snapshot.query(at, None)?)?.history);
    let end = history.changes.len();
    let start = end - replayed_changes(&history);
    let scatter = match start.checked_sub(1) {
        Some(before) => scatter_at(snapshot, &history.changes[before].id)?,
        None => Default::default(),
    };
    let path = |file| &history.file(file).path;
    let sources = repo.in_batches(&Vec::from_iter(versions(&history, start)), |blobs, it| {
        Some((it.0, marks(blobs, path(it.0), it.1)?))
    })?;
    let read = |blobs: &mut Blobs, file, versions: &Versions| {
        Some(trace(path(file), &stored(blobs, versions.old)?, &stored(blobs, versions.new)?))
    };
    let traces = repo.in_batches(&history.changes[start..], |blobs, change| {
        let files = change.files.iter().zip(&change.versions);
        Some(files.map(|(file, it)| read(blobs, *file, it).unwrap_or_default()).collect())
    })?;
    let (_, decisions) = super::decisions(&scatter, &history);
    let habits = Habits::new(history.clone(), end);
    Ok(Backtest::run(&habits, &traces, sources.into_iter().collect(), &decisions))
}
