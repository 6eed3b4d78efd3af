//! Files per change, as the metric of a goal.

use std::collections::BTreeSet;

use tornado_base::{Error, RelPath, Result, text};
use tornado_workspace::Snapshot;
use tornado_workspace::metric::{Builtin, Gauge, Mark, Measure};

use crate::part;
use crate::rules::{Alarm, Assessment, Moment, Timeline, typical};
use crate::view::words::{place, what_counts};

pub const GAUGES: &[Gauge] =
    &[Gauge { usual: usual_width, ..Gauge::new(Builtin::FilesPerChange, files_per_change) }];

/// Files per change is the typical width of this many changes, and needs half of them after the repair.
const WINDOW: usize = 10;
const DAY: f64 = 86_400.0;

/// The alarm that `tornado trend PATH` puts on that very path.
fn alarm_on(timeline: &Timeline, assessment: &Assessment, path: &RelPath) -> Option<Alarm> {
    timeline.alarms_at(path, assessment).into_iter().find(|alarm| alarm.path == *path)
}

/// The level that a path's alarm rose from, or else that of the changes before its newest ones.
fn usual_width(snapshot: &Snapshot, path: &RelPath) -> Option<f64> {
    let trend = part::trend(snapshot).ok()?.about(path, snapshot);
    if let Some(alarm) = alarm_on(&trend.timeline, &trend.assessment, path) {
        let handed_on = trend.timeline.hand_on(&alarm, &trend.assessment, String::new());
        return Some(handed_on.baseline.get());
    }
    let widths = trend.timeline.series(path).widths;
    let earlier: Vec<_> = widths.into_iter().rev().skip(WINDOW).take(15 * WINDOW).collect();
    (!earlier.is_empty()).then(|| typical(&earlier))
}

/// The alarm's figure, or else that of the newest changes. None if there are none.
fn level(timeline: &Timeline, assessment: &Assessment, path: &RelPath) -> Option<f64> {
    let alarm = alarm_on(timeline, assessment, path);
    alarm.map(|alarm| alarm.recent).or_else(|| newest(&timeline.series(path).widths))
}

fn newest(widths: &[u32]) -> Option<f64> {
    (!widths.is_empty()).then(|| typical(&widths[widths.len().saturating_sub(WINDOW)..]))
}

/// Where the changes after a mark begin. Position alone is not enough: a mark on a stale branch
/// lies behind changes older than it.
fn first_after(timeline: &Timeline, mark: &Mark) -> Moment {
    let (changes, time) = (timeline.changes(), mark.at.as_second());
    let mut later = timeline.moment_after(mark.commit.as_deref(), time)..changes.len();
    later.find(|&moment| changes[moment].time >= time).unwrap_or(changes.len())
}

fn files_per_change(snapshot: &Snapshot, path: &RelPath, since: &Mark) -> Result<Measure> {
    let trend = part::explained(snapshot)?;
    let (timeline, rounded) = (&trend.timeline, |level: f64| (level * 100.0).round() / 100.0);
    let today = level(timeline, &trend.assessment, path)
        .ok_or_else(|| Error::new(format!("no measured change has touched {}", place(path))))?;
    let Some(start) = &since.start else { return Ok(rounded(today).into()) };

    let (changes, repaired) = (timeline.changes(), first_after(timeline, since));
    let is_after =
        |moment: Moment| moment >= repaired && changes[moment].time >= since.at.as_second();
    let began = first_after(timeline, start);
    let proof = timeline.proof(path, began, &trend.config, is_after);
    let (after, before): (Vec<_>, Vec<_>) =
        timeline.series(path).moments.into_iter().partition(|&moment| is_after(moment));
    let provisional = proof.changes < WINDOW / 2;
    // Other work may raise the figure, which a wall has to see. Only comparable work lowers it.
    let (comparable, other) = if provisional {
        let then = timeline.as_it_was(began);
        (level(&then, &then.assess(&trend.config), path), Some(today))
    } else {
        let all = BTreeSet::from_iter(after.iter().chain(&proof.moments).copied());
        (newest(&proof.widths), newest(&timeline.widths_of_work(&Vec::from_iter(all))))
    };
    let value = rounded(comparable.into_iter().chain(other).fold(0.0, f64::max));

    let so_far = if provisional {
        format!("{} of {} changes", proof.changes, WINDOW / 2)
    } else {
        text::count(proof.changes, "change")
    };
    let mut note = format!("{so_far} since the repair{}", what_counts(&proof));
    let weekly =
        |count: usize, from: i64, to: i64| count as f64 * 7.0 * DAY / ((to - from) as f64).max(DAY);
    let before = &before[before.len().saturating_sub(2 * WINDOW)..];
    if let Some(&first) = before.first() {
        let now = weekly(after.len(), since.at.as_second(), snapshot.now().as_second());
        let then = weekly(before.len(), changes[first].time, since.at.as_second());
        note += &format!("; {now:.1} changes a week, against {then:.1} before");
    }
    Ok(Measure { value, note: Some(note), provisional })
}
