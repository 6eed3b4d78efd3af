//! Whether the decisions that were found some time ago have happened again.

use std::collections::BTreeSet;

use serde::Serialize;
use tornado_base::{History, RelPath, Result};
use tornado_workspace::Snapshot;

use super::{Found, Survey};

const CHANGES_BACK: usize = 400;
const JUDGED: usize = 3;

#[derive(Serialize)]
pub struct Replay {
    pub scatter: Recurrence,
}

#[derive(Serialize)]
pub struct Recurrence {
    /// Less than usual in a short history.
    pub changes_back: usize,
    pub decisions: Vec<Forecast>,
    /// The share of them that happened again. None if there were none.
    pub recurred: Option<f64>,
}

#[derive(Serialize)]
pub struct Forecast {
    pub example: String,
    pub files: Vec<RelPath>,
    pub times_before: usize,
    pub times_since: usize,
}

/// How many of the newest changes a backtest looks ahead to.
pub fn replayed_changes(history: &History) -> usize {
    CHANGES_BACK.min(history.changes.len() / 2)
}

pub fn replay(snapshot: &Snapshot, at: Option<&str>) -> Result<Replay> {
    let now = at.map_or_else(|| snapshot.get(), |revision| Survey::at(snapshot, revision))?;
    let changes = &now.history.changes;
    let changes_back = replayed_changes(&now.history);
    let mut decisions = Vec::new();
    if changes_back > 0 {
        let moment = changes.len() - 1 - changes_back;
        let then = Survey::at(snapshot, &changes[moment].id)?;
        let outcome = |found: &Found| {
            let files = found.pattern.files.iter();
            let files: Vec<_> = files.filter_map(|it| then.same_file(*it, &now.history)).collect();
            let again = now.threads.iter().filter(|thread| {
                thread.moment > moment
                    && thread.count_of(&files) >= found.pattern.form.fewest_files()
            });
            Forecast {
                example: found.example.1.clone(),
                files: found.paths().cloned().collect(),
                times_before: found.changes.len(),
                times_since: again.map(|thread| thread.moment).collect::<BTreeSet<_>>().len(),
            }
        };
        decisions.extend(then.found.iter().take(JUDGED).map(outcome));
    }
    let again = decisions.iter().filter(|outcome| outcome.times_since > 0).count();
    let recurred = (!decisions.is_empty()).then(|| again as f64 / decisions.len() as f64);
    Ok(Replay { scatter: Recurrence { changes_back, decisions, recurred } })
}
