//! The section, and the sentences that every view shares.

mod backtest;
mod page;

pub use backtest::Replayed;
pub use page::{Listed, Recorded};
use tornado_base::{Action, figure, text};
use tornado_workspace::metric::{Builtin, draft_action};
use tornado_workspace::{Row, Section, Tone, action};

use crate::commands::{Accept, Show};
use crate::{RankedFile, Ranking};

/// Less growth than this share of a file is not worth a word.
const NOTABLE_GROWTH: f64 = 0.1;

pub fn section(ranking: &Ranking) -> Section {
    let hotspots: Vec<_> = ranking.open().collect();
    let unmeasured = ranking.unmeasured().map(|file| &file.path);
    let accepted = ranking.hotspots().count() - hotspots.len();
    let (mut summary, tone) = match (&hotspots[..], text::list(unmeasured, 1)) {
        ([], files) if !files.is_empty() => {
            (format!("unknown: this clone lacks the contents of {files}"), Tone::Unknown)
        }
        ([], _) if accepted > 0 => ("none left to fix".into(), Tone::Plain),
        ([], _) => {
            (format!("none in the last {}", text::count(ranking.of_last, "change")), Tone::Plain)
        }
        ([only], _) => (format!("1 file, {}", ranking.name_of(only)), Tone::Warning),
        ([worst, ..], _) => {
            (format!("{} files, led by {}", hotspots.len(), ranking.name_of(worst)), Tone::Warning)
        }
    };
    if accepted > 0 {
        summary += &format!(", {accepted} accepted");
    }
    let row = |file: &&RankedFile| Row {
        label: ranking.name_of(file),
        detail: file.reasons(ranking.of_last).join(", "),
        tone: Tone::Warning,
        path: Some(file.path.clone()),
        action: Some(file.show_action()),
        ..Row::default()
    };
    Section {
        summary,
        tone,
        rows: hotspots.iter().map(row).collect(),
        action: Some(action!("Show hotspots", Show)),
        ..Section::default()
    }
}

impl Ranking {
    /// A file's name, with its folder where another ranked file has the same.
    pub(crate) fn name_of(&self, file: &RankedFile) -> String {
        let has_namesake =
            self.files.iter().any(|it| it.path != file.path && it.path.name() == file.path.name());
        match file.path.folder() {
            folder if has_namesake && !folder.is_root() => {
                format!("{}/{}", String::from_utf8_lossy(folder.name()), file.name())
            }
            _ => file.name(),
        }
    }
}

impl RankedFile {
    /// Why it ranks where it does, such as `2,400 lines` and `edited in 31 of the last 500 changes`.
    pub fn reasons(&self, of_last: usize) -> Vec<String> {
        let mut reasons = Vec::from_iter(self.lines.map(|count| lines(count.into())));
        reasons.extend(self.work(of_last));
        if let (Some(growth), Some(before @ 1..)) = (self.growth(), self.lines_before)
            && growth as f64 >= NOTABLE_GROWTH * f64::from(before)
        {
            reasons.push(format!("grown by {}", lines(growth)));
        }
        reasons
    }

    /// How often it was edited, and how often to fix a bug.
    pub(crate) fn work(&self, of_last: usize) -> Vec<String> {
        let all = text::count(of_last, "change");
        let mut work = vec![format!("edited in {} of the last {all}", self.changes)];
        match self.fixes {
            0 => {}
            1 => work.push("1 of them a bug fix".into()),
            fixes => work.push(format!("{fixes} of them bug fixes")),
        }
        work
    }

    /// Its lines, growth, changes and fixes.
    pub(crate) fn figures(&self) -> [String; 4] {
        let growth = match self.growth() {
            None => "–".into(),
            Some(growth @ 1..) => format!("+{}", figure::exact(growth as f64)),
            Some(growth) => figure::exact(growth as f64),
        };
        let lines = self.lines.map_or("–".into(), |lines| figure::exact(lines.into()));
        [lines, growth, self.changes.to_string(), self.fixes.to_string()]
    }

    pub(crate) fn name(&self) -> String {
        String::from_utf8_lossy(self.path.name()).into()
    }

    pub(crate) fn show_action(&self) -> Action {
        action!(format!("Show why {} is a hotspot", self.name()), Show { path: self.path })
    }

    fn answers(&self) -> [Action; 2] {
        let title = format!("Accept that {} stays one file…", self.name());
        [draft_action(Builtin::Lines, &self.path), action!(title, Accept { file: self.path })]
    }
}

pub fn lines(count: i64) -> String {
    format!("{} line{}", figure::exact(count as f64), if count == 1 { "" } else { "s" })
}
