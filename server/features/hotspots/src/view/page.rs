//! The result of `tornado hotspots`.

use serde::Serialize;
use tornado_base::{RelPath, text};
use tornado_workspace::page::{dim, toned};
use tornado_workspace::{Line, Page, Present, Presentation, Tone, line};

use crate::rules::Accepted;
use crate::{RankedFile, Ranking};

/// How many of the listed files get their partners and a goal.
const DETAILED: usize = 3;

#[derive(Serialize)]
pub struct Listed {
    pub path: RelPath,
    pub at: Option<String>,
    /// How many changes were looked at.
    pub of_last: usize,
    pub files: Vec<Explained>,
}

#[derive(Serialize)]
pub struct Explained {
    #[serde(flatten)]
    pub file: RankedFile,
    pub growth: Option<i64>,
    pub reasons: Vec<String>,
}

impl Listed {
    pub fn of(ranking: &Ranking, path: RelPath, at: Option<String>, limit: usize) -> Self {
        let explain = |file: &RankedFile| Explained {
            file: file.clone(),
            growth: file.growth(),
            reasons: file.reasons(ranking.of_last),
        };
        let files = ranking.files.iter().filter(|file| path.contains(&file.path));
        let files = files.take(limit).map(explain).collect();
        Self { path, at, of_last: ranking.of_last, files }
    }

    fn verdict_in_words(&self) -> String {
        let changes = text::count(self.of_last, "change");
        let place = if self.path.is_root() { String::new() } else { format!(" in {}", self.path) };
        let hotspots = self.files.iter().filter(|it| it.file.is_hotspot).count();
        if self.files.is_empty() {
            format!("No source file{place} was touched in the last {changes}.")
        } else if hotspots > 0 {
            let found = match &self.files[..] {
                [only] if only.file.path == self.path => {
                    format!("{} is a hotspot, so consider splitting it", only.file.name())
                }
                _ => text::count(hotspots, "hotspot") + &place,
            };
            format!(
                "{found}. A hotspot is a long file that many of the last {changes}, and many bug fixes, had to edit."
            )
        } else if self.files.iter().any(|it| it.file.lines.is_none()) {
            format!("The busiest files{place} in the last {changes}.")
        } else {
            format!("No hotspot{place}. These files came closest in the last {changes}.")
        }
    }
}

impl Present for Listed {
    fn present(&self) -> Presentation {
        let mut page = Page::new("Hotspots");
        page.paragraph(self.verdict_in_words());
        let head = ["", "File", "Lines", "Grew by", "Changes", "Bug fixes"];
        page.table(&head, self.files.iter().map(|it| row(&it.file)));
        let files = self.files.iter().map(|it| &it.file);
        page.list(files.clone().take(DETAILED).filter_map(partners));
        page.list(files.clone().filter_map(acceptance));
        if files.clone().any(|file| file.lines.is_none() || file.lines_before.is_none()) {
            page.paragraph(dim("A dash stands for a version of the file that this clone lacks."));
        }
        if self.at.is_none() {
            let hotspots: Vec<_> = files
                .filter(|file| file.is_hotspot && file.accepted.is_none())
                .take(DETAILED)
                .collect();
            let mut answers = hotspots.iter().flat_map(|file| file.answers());
            // A terminal spells out only the worst file's.
            for action in answers.by_ref().take(2) {
                page.offer(action);
            }
            page.actions.extend(answers);
        }
        Presentation::Page(page)
    }
}

fn row(file: &RankedFile) -> Vec<Line> {
    let mark = if file.is_hotspot { toned(Tone::Warning, "hot") } else { Line::default() };
    [mark, line![&file.path]].into_iter().chain(file.figures().map(Line::from)).collect()
}

fn acceptance(file: &RankedFile) -> Option<Line> {
    Some(match file.accepted.as_ref()?.trim() {
        "" => line![file.name(), " is accepted, with no reason given."],
        reason => line![file.name(), " is accepted: ", reason],
    })
}

fn partners(file: &RankedFile) -> Option<Line> {
    file.partners.first()?;
    let mut pieces = vec![line![file.name(), " often changes with "]];
    for (place, partner) in file.partners.iter().enumerate() {
        let times = format!(" ({} of {} times)", partner.together, file.changes);
        pieces.push(line![if place == 0 { "" } else { ", " }, &partner.path, times]);
    }
    Some(pieces.into_iter().collect())
}

/// The result of `tornado hotspot accept`.
#[derive(Serialize)]
pub struct Recorded {
    pub accepted: Accepted,
}

impl Present for Recorded {
    fn present(&self) -> Presentation {
        let Accepted { path, lines, .. } = &self.accepted;
        Presentation::Message(format!(
            "Accepted {path}, at {}. It returns to the Fix first list if it grows by a fifth. Commit .tornado/ to share that.",
            super::lines((*lines).into())
        ))
    }
}
