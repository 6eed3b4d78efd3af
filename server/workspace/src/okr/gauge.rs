//! The built-in metrics, read from the other analyses.

use tornado_base::{Error, RelPath, Result, text};
use tornado_hunt::Area;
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
        let overlaps =
            |area: &Area| path.is_root() || area.files.iter().any(|file| path.contains(file));
        let count = match builtin {
            Builtin::FilesPerChange => return self.files_per_change(path, since),
            Builtin::Clusters => {
                let scan = &self.clusters()?.scan;
                if let Some(unreadable) = scan.unreadable.iter().find(|it| path.contains(&it.file))
                {
                    return Err(Error::new(format!(
                        "cannot read {}: {}",
                        unreadable.file, unreadable.detail
                    )));
                }
                // Dismissed ones count too: a metric is measured down, not argued down.
                scan.detections
                    .iter()
                    .filter(|found| {
                        found.cluster.members.iter().any(|member| path.contains(member))
                    })
                    .count()
            }
            Builtin::OpenFinds => {
                let hunt = self.hunt()?;
                hunt.open_finds.iter().filter(|open| overlaps(&hunt.called(&open.area).0)).count()
            }
            Builtin::UnreleasedAreas => {
                let hunt = self.hunt()?;
                let released: Vec<_> = hunt
                    .areas()
                    .filter(|(area, _)| overlaps(area))
                    .map(|(_, status)| status.released)
                    .collect();
                // A place that was never probed is one area, and not released.
                released
                    .iter()
                    .filter(|is_released| !**is_released)
                    .count()
                    .max(released.is_empty().into())
            }
        };
        Ok((count as f64).into())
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
        let (before, after) = series
            .moments
            .split_at(series.moments.partition_point(|moment| Some(*moment) <= marked));
        let provisional = after.len() < WINDOW / 2;
        let judged = if provisional { series.widths.len() } else { after.len() }.min(WINDOW);
        let mean = f64::from(series.widths.iter().rev().take(judged).sum::<u32>()) / judged as f64;

        let weekly = |moments: &[usize], from: i64, to: i64| {
            moments.len() as f64 * 7.0 * DAY / ((to - from) as f64).max(DAY)
        };
        let before = &before[before.len().saturating_sub(2 * WINDOW)..];
        let note = before.first().map(|first| {
            let so_far = if provisional {
                format!("{} of {} changes", after.len(), WINDOW / 2)
            } else {
                text::count(after.len(), "change")
            };
            let now = weekly(after, since.at.as_second(), self.now().as_second());
            let then = weekly(before, changes[*first].time, since.at.as_second());
            format!("{so_far} since the repair; {now:.1} changes a week, against {then:.1} before")
        });
        Ok(Measure { value: (mean * 100.0).round() / 100.0, note, provisional })
    }
}
