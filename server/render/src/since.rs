//! What has got better and worse since some time.

use jiff::Timestamp;
use serde::Serialize;
use tornado_base::{RelPath, Result, text};
use tornado_topology::{Cluster, Scan};
use tornado_trend::{Alarm, Timeline};
use tornado_workspace::Snapshot;

use crate::trend::words::place;
use crate::{Page, Tone, page::toned};

/// Fewer changes, or a smaller shift, say nothing about width.
const FEWEST_CHANGES: usize = 5;
const SMALLEST_SHIFT: f64 = 1.25;
const EARLIER_CHANGES: usize = 150;
const LINES_SHOWN: usize = 4;

#[derive(Serialize)]
pub struct Since {
    pub time: Timestamp,
    pub better: Vec<String>,
    pub worse: Vec<String>,
    pub unknown: Vec<String>,
}

impl Since {
    /// Within `path`.
    pub fn of(snapshot: &Snapshot, path: &RelPath, time: Timestamp) -> Self {
        let mut since = Self { time, better: Vec::new(), worse: Vec::new(), unknown: Vec::new() };
        for compare in [Self::trend, Self::clusters, Self::hunt, Self::goals] {
            let problem = compare(&mut since, snapshot, path).err().map(|error| error.to_string());
            since.unknown.extend(problem.filter(|problem| !since.unknown.contains(problem)));
        }
        since
    }

    fn add(&mut self, is_better: bool, said: String) {
        if is_better { &mut self.better } else { &mut self.worse }.push(said);
    }

    fn trend(&mut self, snapshot: &Snapshot, path: &RelPath) -> Result<()> {
        let (trend, landed) = (snapshot.trend()?, snapshot.changes_by(self.time)?);
        snapshot
            .require_judgeable_history()
            .map_err(|error| tornado_base::Error::new(error.cause))?;
        let then =
            Timeline::until(snapshot.history()?, landed).assess(&snapshot.config().trend).alarms;
        let only_in = |these: &[Alarm], those: &[Alarm]| -> Vec<String> {
            let own = these.iter().filter(|alarm| {
                alarm.path.overlaps(path)
                    && !those.iter().any(|other| alarm.path.overlaps(&other.path))
            });
            own.map(|alarm| place(&alarm.path)).collect()
        };
        for place in only_in(&trend.assessment.alarms, &then) {
            self.add(false, format!("an alarm started in {place}"));
        }
        let series = trend.timeline.series(path);
        let (before, after) =
            series.widths.split_at(series.moments.partition_point(|&moment| moment < landed));
        let (was, is) =
            (typical(&before[before.len().saturating_sub(EARLIER_CHANGES)..]), typical(after));
        for ended in then.iter().filter(|alarm| {
            only_in(std::slice::from_ref(alarm), &trend.assessment.alarms).len() == 1
        }) {
            // An alarm also ends when wide changes have become the baseline, which is nothing better.
            let since = trend.timeline.series(&ended.path);
            let level =
                typical(&since.widths[since.moments.partition_point(|&moment| moment < landed)..]);
            let is_repaired = level.is_some_and(|level| level < ended.baseline * SMALLEST_SHIFT);
            let how = if is_repaired { "ended" } else { "ended with no repair to show for it" };
            self.add(is_repaired, format!("the alarm in {} {how}", place(&ended.path)));
        }
        if let Some((was, is)) =
            was.zip(is).filter(|(was, is)| was.max(*is) >= SMALLEST_SHIFT * was.min(*is))
        {
            self.add(
                is < was,
                format!(
                    "{} typically touched {is:.1} files, against {was:.1} before",
                    text::count(after.len(), "change")
                ),
            );
        }
        Ok(())
    }

    fn clusters(&mut self, snapshot: &Snapshot, path: &RelPath) -> Result<()> {
        let (history, repo) = (snapshot.history()?, snapshot.repo()?);
        let newest_then = history.changes[..snapshot.changes_by(self.time)?].last();
        let then = newest_then.map_or(Ok(Scan::default()), |change| {
            snapshot.clusters_at(repo.resolve(&change.id)?)
        })?;
        let (now, lowest) = (&snapshot.clusters()?.scan, snapshot.config().topology.show);
        let name = |cluster: &Cluster| {
            format!("the {} cluster in {}", cluster.prefix, place(&cluster.folder))
        };
        let size_in = |scan: &Scan, cluster: &Cluster| {
            let is_same = |other: &&Cluster| {
                (other.place(), &other.prefix, other.language)
                    == (cluster.place(), &cluster.prefix, cluster.language)
            };
            scan.detections
                .iter()
                .map(|found| &found.cluster)
                .find(is_same)
                .map(|same| same.members.len())
        };
        for cluster in now
            .shown(lowest)
            .map(|found| &found.cluster)
            .filter(|cluster| path.contains(&cluster.folder))
        {
            let is = cluster.members.len();
            match size_in(&then, cluster) {
                None => self.add(false, format!("{} is new, with {is} files", name(cluster))),
                Some(was) if was != is => {
                    self.add(is < was, format!("{} went from {was} files to {is}", name(cluster)))
                }
                Some(_) => {}
            }
        }
        for cluster in then
            .shown(lowest)
            .map(|found| &found.cluster)
            .filter(|cluster| path.contains(&cluster.folder))
        {
            if size_in(now, cluster).is_none() {
                self.add(true, format!("{} is gone", name(cluster)));
            }
        }
        Ok(())
    }

    fn hunt(&mut self, snapshot: &Snapshot, path: &RelPath) -> Result<()> {
        let (hunt, time) = (snapshot.hunt()?, self.time);
        for (area, status) in hunt
            .areas()
            .filter(|(area, _)| path.is_root() || area.files.iter().any(|file| path.contains(file)))
        {
            let recent: Vec<_> =
                hunt.probes_of(area).filter(|probe| probe.time > Some(time)).collect();
            let finds: usize = recent
                .iter()
                .filter(|probe| !probe.is_clean())
                .map(|probe| probe.finds().count())
                .sum();
            if status.released
                && !recent.is_empty()
                && (finds > 0 || status.silence < status.required + recent.len())
            {
                self.add(true, format!("the hazard area {} was released", status.area));
            } else if finds > 0 {
                self.add(
                    false,
                    format!("the hazard area {} gave {}", status.area, text::count(finds, "find")),
                );
            }
        }
        Ok(())
    }

    fn goals(&mut self, snapshot: &Snapshot, _: &RelPath) -> Result<()> {
        for goal in &snapshot.goals()?.0 {
            let objective = &goal.objective;
            let then = objective
                .history
                .iter()
                .rfind(|point| point.at <= self.time)
                .map(|point| point.value)
                .or(objective.baseline);
            let moved = then.zip(objective.reading.value).filter(|(was, is)| was != is);
            if let Some(((was, is), target)) = moved.zip(objective.target) {
                self.add(
                    target.shortfall(is) <= target.shortfall(was),
                    format!("the goal {} went from {was:.2} to {is:.2}", goal.run),
                );
            }
        }
        Ok(())
    }

    pub(crate) fn draw(&self, page: &mut Page) {
        let rows = [
            (Tone::Bad, "Worse", &self.worse),
            (Tone::Good, "Better", &self.better),
            (Tone::Unknown, "Unknown", &self.unknown),
        ];
        page.heading(format!("Since {}", self.time.strftime("%F %H:%M UTC")));
        if rows.iter().all(|(.., lines)| lines.is_empty()) {
            page.paragraph("Nothing got better or worse.");
        }
        let rows = rows.into_iter().flat_map(|(tone, word, lines)| {
            let more = (lines.len() > LINES_SHOWN)
                .then(|| format!("and {} more", lines.len() - LINES_SHOWN));
            lines
                .iter()
                .take(LINES_SHOWN)
                .cloned()
                .chain(more)
                .map(move |line| vec![toned(tone, word), line.into()])
        });
        page.table(&[], rows);
    }
}

/// The geometric mean, as the alarm takes it.
fn typical(widths: &[u32]) -> Option<f64> {
    (widths.len() >= FEWEST_CHANGES).then(|| tornado_trend::typical(widths))
}
