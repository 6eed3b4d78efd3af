//! Open finds and unreleased areas, as the metrics of a goal.

use std::sync::Arc;

use tornado_base::{Error, FileKind, RelPath, Result};
use tornado_workspace::Snapshot;
use tornado_workspace::metric::{Builtin, Gauge};

use crate::part;
use crate::rules::Hunt;

pub const GAUGES: &[Gauge] = &[
    Gauge::new(Builtin::OpenFinds, |snapshot, path, _| {
        Ok(whole_hunt(snapshot)?.open_finds_below(path).count().into())
    }),
    Gauge::new(Builtin::UnreleasedAreas, |snapshot, path, _| {
        Ok(unreleased_areas(&*whole_hunt(snapshot)?, path).into())
    }),
];

/// A line that cannot be read may be a find, so no count is right without it.
fn whole_hunt(snapshot: &Snapshot) -> Result<Arc<Hunt>> {
    let hunt = part::hunt(snapshot)?;
    if let Some(problem) = hunt.ledger.problems.iter().find(|it| it.may_hide_a_find) {
        let line = problem.line.map(|line| format!(":{line}")).unwrap_or_default();
        return Err(Error::new(format!("cannot read {}{line}: {}", problem.path, problem.cause))
            .next("Repair it, and measure again"));
    }
    Ok(hunt)
}

/// All the source that was never probed is one area, and not released.
fn unreleased_areas(hunt: &Hunt, path: &RelPath) -> usize {
    let mut areas = hunt.areas().filter(|(area, _)| area.reaches(path)).peekable();
    let has_unhunted =
        areas.peek().is_none() || hunt.unhunted_below(path).any(|file| FileKind::of(file).counts());
    areas.filter(|(_, status)| !status.is_settled()).count() + usize::from(has_unhunted)
}
