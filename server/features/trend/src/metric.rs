//! Files per change, as the metric of a goal.

use tornado_base::{Error, RelPath, Result, text};
use tornado_workspace::Snapshot;
use tornado_workspace::metric::{Builtin, Gauge, Mark, Measure};

use crate::part::{self, Trend};
use crate::rules::{Alarm, typical};

pub const GAUGES: &[Gauge] =
    &[Gauge { metric: Builtin::FilesPerChange, measure: files_per_change, usual: usual_width }];

/// Files per change is the typical width of this many changes, and needs half of them after the repair.
const WINDOW: usize = 10;
const DAY: f64 = 86_400.0;

/// The alarm that `tornado trend PATH` puts on that very path.
fn alarm_on(trend: &Trend, path: &RelPath) -> Option<Alarm> {
    trend.timeline.alarms_at(path, &trend.assessment).into_iter().find(|alarm| alarm.path == *path)
}

/// The level that a path's alarm rose from, or else that of the changes before its newest ones.
fn usual_width(snapshot: &Snapshot, path: &RelPath) -> Option<f64> {
    let trend = part::trend(snapshot).ok()?.about(path, snapshot);
    if let Some(alarm) = alarm_on(&trend, path) {
        let handed_on = trend.timeline.hand_on(&alarm, &trend.assessment, String::new());
        return Some(handed_on.baseline.get());
    }
    let widths = trend.timeline.series(path).widths;
    let earlier: Vec<_> = widths.into_iter().rev().skip(WINDOW).take(15 * WINDOW).collect();
    (!earlier.is_empty()).then(|| typical(&earlier))
}

fn files_per_change(snapshot: &Snapshot, path: &RelPath, since: &Mark) -> Result<Measure> {
    let trend = part::trend(snapshot)?;
    let (changes, series) = (trend.timeline.changes(), trend.timeline.series(path));
    if series.widths.is_empty() {
        return Err(Error::new(format!("no measured change has touched {path}")));
    }
    // A squash or a rebase takes the marked commit away, and leaves only its time.
    let marked = changes.iter().rposition(|change| Some(&change.id) == since.commit.as_ref());
    let marked =
        marked.or_else(|| changes.iter().rposition(|change| change.time <= since.at.as_second()));
    // Position alone is not enough: a mark on a stale branch lies behind changes older than it.
    let (after, before): (Vec<_>, Vec<_>) =
        (series.moments.iter().copied()).zip(series.widths.iter().copied()).partition(
            |&(moment, _)| Some(moment) > marked && changes[moment].time >= since.at.as_second(),
        );
    let provisional = after.len() < WINDOW / 2;
    let newest = |widths: &[u32]| typical(&widths[widths.len().saturating_sub(WINDOW)..]);
    let level = if provisional {
        let alarm = alarm_on(&trend.clone().about(path, snapshot), path);
        alarm.map_or_else(|| newest(&series.widths), |alarm| alarm.recent)
    } else {
        newest(&after.iter().map(|(_, width)| *width).collect::<Vec<_>>())
    };

    let weekly =
        |count: usize, from: i64, to: i64| count as f64 * 7.0 * DAY / ((to - from) as f64).max(DAY);
    let before = &before[before.len().saturating_sub(2 * WINDOW)..];
    let note = before.first().map(|(first, _)| {
        let so_far = if provisional {
            format!("{} of {} changes", after.len(), WINDOW / 2)
        } else {
            text::count(after.len(), "change")
        };
        let now = weekly(after.len(), since.at.as_second(), snapshot.now().as_second());
        let then = weekly(before.len(), changes[*first].time, since.at.as_second());
        format!("{so_far} since the repair; {now:.1} changes a week, against {then:.1} before")
    });
    Ok(Measure { value: (level * 100.0).round() / 100.0, note, provisional })
}
