//! What has got better and worse since some time.

mod clusters;
mod widths;

use jiff::Timestamp;
use serde::Serialize;
use tornado_base::{RelPath, Result, text};
use tornado_workspace::Snapshot;

use crate::page::toned;
use crate::{Page, Tone};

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
        for compare in [widths::compare, clusters::compare, Self::hunt, Self::goals] {
            let problem = compare(&mut since, snapshot, path).err().map(|error| error.to_string());
            since.unknown.extend(problem.filter(|problem| !since.unknown.contains(problem)));
        }
        since
    }

    fn add(&mut self, is_better: bool, said: String) {
        if is_better { &mut self.better } else { &mut self.worse }.push(said);
    }

    fn hunt(&mut self, snapshot: &Snapshot, path: &RelPath) -> Result<()> {
        let (hunt, time) = (snapshot.hunt()?, self.time);
        for (area, status) in hunt.areas().filter(|(area, _)| area.reaches(path)) {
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
