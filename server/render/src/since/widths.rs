//! Alarms that started or ended, and the typical width then and now.

use tornado_base::{Error, RelPath, Result, text};
use tornado_trend::{Alarm, Timeline};
use tornado_workspace::Snapshot;

use super::Since;
use crate::trend::words::place;

/// Fewer changes, or a smaller shift, say nothing about width.
const FEWEST_CHANGES: usize = 5;
const SMALLEST_SHIFT: f64 = 1.25;
const EARLIER_CHANGES: usize = 150;

pub(super) fn compare(since: &mut Since, snapshot: &Snapshot, path: &RelPath) -> Result<()> {
    let (trend, landed) = (snapshot.trend()?, snapshot.changes_by(since.time)?);
    snapshot.require_judgeable_history().map_err(|error| Error::new(error.cause))?;
    let then = Timeline::until(snapshot.history()?, landed).assess(&snapshot.config().trend).alarms;
    let now = &trend.assessment.alarms;
    let before_and_after = |path: &RelPath| {
        let mut series = trend.timeline.series(path);
        let after = series.widths.split_off(series.moments.partition_point(|&it| it < landed));
        (series.widths, after)
    };
    for started in only_in(now, &then, path) {
        since.add(false, format!("an alarm started in {}", place(&started.path)));
    }
    for ended in only_in(&then, now, path) {
        // An alarm also ends when wide changes have become the baseline, which is nothing better.
        let level = typical(&before_and_after(&ended.path).1);
        let is_repaired = level.is_some_and(|level| level < ended.baseline * SMALLEST_SHIFT);
        let how = if is_repaired { "ended" } else { "ended with no repair to show for it" };
        since.add(is_repaired, format!("the alarm in {} {how}", place(&ended.path)));
    }
    let (before, after) = before_and_after(path);
    if let Some(was) = typical(&before[before.len().saturating_sub(EARLIER_CHANGES)..])
        && let Some(is) = typical(&after)
        && was.max(is) >= SMALLEST_SHIFT * was.min(is)
    {
        let changes = text::count(after.len(), "change");
        let said = format!("{changes} typically touched {is:.1} files, against {was:.1} before");
        since.add(is < was, said);
    }
    Ok(())
}

fn only_in<'a>(these: &'a [Alarm], those: &[Alarm], path: &RelPath) -> Vec<&'a Alarm> {
    let is_in_both = |alarm: &Alarm| those.iter().any(|other| alarm.path.overlaps(&other.path));
    these.iter().filter(|alarm| alarm.path.overlaps(path) && !is_in_both(alarm)).collect()
}

/// The geometric mean, as the alarm takes it.
fn typical(widths: &[u32]) -> Option<f64> {
    (widths.len() >= FEWEST_CHANGES).then(|| tornado_trend::typical(widths))
}
