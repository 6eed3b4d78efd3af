//! What has got better and worse since some time.

use jiff::Timestamp;
use serde::Serialize;
use tornado_base::RelPath;

use crate::page::toned;
use crate::{Page, Snapshot, Tone};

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
        for feature in snapshot.features().iter() {
            if let Err(error) = feature.compare(&mut since, snapshot, path)
                && !since.unknown.contains(&error.to_string())
            {
                since.unknown.push(error.to_string());
            }
        }
        since
    }

    pub fn add(&mut self, is_better: bool, said: String) {
        if is_better { &mut self.better } else { &mut self.worse }.push(said);
    }

    pub fn draw(&self, page: &mut Page) {
        let rows = [
            (Tone::Bad, "Worse", &self.worse),
            (Tone::Good, "Better", &self.better),
            (Tone::Unknown, "Unknown", &self.unknown),
        ];
        page.heading(format!("Since {}", self.time.strftime("%-d %B %Y, %H:%M UTC")));
        if rows.iter().all(|(.., lines)| lines.is_empty()) {
            page.paragraph("Nothing got better or worse.");
        }
        let mut shown = Vec::new();
        for (tone, word, lines) in rows {
            let row = |line: String| vec![toned(tone, word), line.into()];
            shown.extend(lines.iter().take(LINES_SHOWN).cloned().map(row));
            if lines.len() > LINES_SHOWN {
                shown.push(row(format!("and {} more", lines.len() - LINES_SHOWN)));
            }
        }
        page.table(&[], shown);
    }
}
