//! The built-in metrics, read from the other analyses.

use std::sync::Arc;

use tornado_base::{Error, FileKind, RelPath, Result, text};
use tornado_hunt::Hunt;
use tornado_okr::frame::{Builtin, Measure};
use tornado_okr::state::Mark;

use crate::Snapshot;

/// Files per change is the mean of this many changes, and needs half of them after the repair.
const WINDOW: usize = 10;
const DAY: f64 = 86_400.0;

impl Snapshot {
    pub fn measure(&self, builtin: Builtin, path: &RelPath, since: &Mark) -> Result<Measure> {
        // A count in a place that is not there would be a zero, and so look like success.
        if !path.on_disk(self.root()).exists() {
            return Err(Error::new(format!("there is no {path} in the project"))
                .next("Correct the metric's path"));
        }
        let count = match builtin {
            Builtin::FilesPerChange => return self.files_per_change(path, since),
            Builtin::Clusters => self.count_clusters(path)?,
            Builtin::OpenFinds => self.whole_hunt()?.open_finds_below(path).count(),
            Builtin::UnreleasedAreas => unreleased_areas(&*self.whole_hunt()?, path),
        };
        Ok((count as f64).into())
    }

    /// A line that cannot be read may be a find, so no count is right without it.
    fn whole_hunt(&self) -> Result<Arc<Hunt>> {
        let hunt = self.hunt()?;
        if let Some(problem) = hunt.ledger.problems.iter().find(|it| it.may_hide_a_find) {
            let line = problem.line.map(|line| format!(":{line}")).unwrap_or_default();
            return Err(Error::new(format!(
                "cannot read {}{line}: {}",
                problem.path, problem.cause
            ))
            .next("Mend it, and read again"));
        }
        Ok(hunt)
    }

    /// The mean width of the changes to a path before its newest ones.
    pub fn usual_width(&self, path: &RelPath) -> Option<f64> {
        let widths = self.trend().ok()?.timeline.series(path).widths;
        let earlier: Vec<_> = widths.into_iter().rev().skip(WINDOW).take(15 * WINDOW).collect();
        (!earlier.is_empty()).then(|| f64::from(earlier.iter().sum::<u32>()) / earlier.len() as f64)
    }

    fn files_per_change(&self, path: &RelPath, since: &Mark) -> Result<Measure> {
        let trend = self.trend()?;
        let (changes, series) = (trend.timeline.changes(), trend.timeline.series(path));
        if series.widths.is_empty() {
            return Err(Error::new(format!("no measured change has touched {path}")));
        }
        // A squash or a rebase takes the marked commit away, and leaves only its time.
        let marked = changes.iter().rposition(|change| Some(&change.id) == since.commit.as_ref());
        let marked = marked
            .or_else(|| changes.iter().rposition(|change| change.time <= since.at.as_second()));
        // Position alone is not enough: a mark on a stale branch lies behind changes older than it.
        let (after, before): (Vec<_>, Vec<_>) = (series.moments.iter().copied())
            .zip(series.widths.iter().copied())
            .partition(|&(moment, _)| {
                Some(moment) > marked && changes[moment].time >= since.at.as_second()
            });
        let provisional = after.len() < WINDOW / 2;
        let widths = if provisional {
            series.widths.to_vec()
        } else {
            after.iter().map(|(_, width)| *width).collect()
        };
        let judged = &widths[widths.len().saturating_sub(WINDOW)..];
        let mean = f64::from(judged.iter().sum::<u32>()) / judged.len() as f64;

        let weekly = |count: usize, from: i64, to: i64| {
            count as f64 * 7.0 * DAY / ((to - from) as f64).max(DAY)
        };
        let before = &before[before.len().saturating_sub(2 * WINDOW)..];
        let note = before.first().map(|(first, _)| {
            let so_far = if provisional {
                format!("{} of {} changes", after.len(), WINDOW / 2)
            } else {
                text::count(after.len(), "change")
            };
            let now = weekly(after.len(), since.at.as_second(), self.now().as_second());
            let then = weekly(before.len(), changes[*first].time, since.at.as_second());
            format!("{so_far} since the repair; {now:.1} changes a week, against {then:.1} before")
        });
        Ok(Measure { value: (mean * 100.0).round() / 100.0, note, provisional })
    }
}

/// All the source that was never probed is one area, and not released.
fn unreleased_areas(hunt: &Hunt, path: &RelPath) -> usize {
    let mut areas = hunt.areas().filter(|(area, _)| area.reaches(path)).peekable();
    let has_unhunted =
        areas.peek().is_none() || hunt.unhunted_below(path).any(|file| FileKind::of(file).counts());
    areas.filter(|(_, status)| !status.is_settled()).count() + usize::from(has_unhunted)
}
