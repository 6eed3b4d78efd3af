//! What both forms of a scattered decision share: how they age, rank and merge.

use serde::{Deserialize, Serialize};
use tornado_base::{FileId, History, Name, RelPath};

/// Fewer times may be chance.
pub const FEWEST_TIMES: usize = 4;
/// A pattern that weighs less is too old, rare or blurred to act on.
pub const LEAST_STRENGTH: f64 = 1.0;
/// In changes, so that a quiet project is judged like a busy one.
const HALF_LIFE: f64 = 500.0;
/// A pattern has stopped after this many of its usual gaps, kept within the bounds below.
const GAPS_OF_SILENCE: i64 = 3;
const CHANGES_OF_SILENCE: (i64, i64) = (150, 600);
const YEAR: i64 = 365 * 86_400;
const SECONDS_OF_SILENCE: (i64, i64) = (YEAR, 3 * YEAR);

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "form", rename_all = "kebab-case")]
pub enum Form {
    /// Three or more files get each new name.
    Threaded,
    /// Two files, or two folders, define the same functions.
    Mirrored { sides: [RelPath; 2], functions: usize },
}

/// The cache's format cannot hold a tag among the fields.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Form")]
enum CachedForm {
    Threaded,
    Mirrored { sides: [RelPath; 2], functions: usize },
}

impl Form {
    /// With its names in fewer files, a decision is not scattered.
    pub fn fewest_files(&self) -> usize {
        match self {
            Self::Threaded => 3,
            Self::Mirrored { .. } => 2,
        }
    }
}

/// A decision as history alone shows it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pattern {
    #[serde(with = "CachedForm")]
    pub form: Form,
    pub files: Vec<FileId>,
    /// One for each change, oldest first.
    pub occurrences: Vec<Occurrence>,
    pub cost: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Occurrence {
    pub moment: usize,
    pub names: Vec<Name>,
    /// Those of the pattern's files that got them.
    pub files: Vec<FileId>,
    /// How lately it was, and how plainly it shows the pattern. At most 1.
    pub weight: f64,
}

pub fn recency(history: &History, moment: usize) -> f64 {
    0.5_f64.powf((history.changes.len() - 1 - moment) as f64 / HALF_LIFE)
}

impl Pattern {
    pub fn has_stopped(&self, history: &History) -> bool {
        let is_overdue = |clock: &dyn Fn(usize) -> i64, (least, most): (i64, i64)| {
            let times = self.occurrences.len();
            let [first, last] = [0, times - 1].map(|place| clock(self.occurrences[place].moment));
            let gap = (last - first) / (times as i64 - 1);
            clock(history.changes.len() - 1) - last > (GAPS_OF_SILENCE * gap).clamp(least, most)
        };
        is_overdue(&|moment| moment as i64, CHANGES_OF_SILENCE)
            || is_overdue(&|moment| history.changes[moment].time, SECONDS_OF_SILENCE)
    }

    /// Whether other files and changes tell this same story: they overlap, and share half the changes.
    pub fn absorbs(&self, files: &[FileId], moments: &[usize]) -> bool {
        let is_shared = |moment: &&usize| self.occurrences.iter().any(|it| it.moment == **moment);
        files.iter().any(|file| self.files.contains(file))
            && 2 * moments.iter().filter(is_shared).count() >= moments.len()
    }
}

/// Those that go on, the costliest first. A mirror within another pattern is part of that one.
pub fn merged(
    mut patterns: Vec<Pattern>,
    mirrors: Vec<Pattern>,
    history: &History,
) -> Vec<Pattern> {
    patterns.retain(|pattern| !pattern.has_stopped(history));
    for mirror in mirrors {
        let is_within = |other: &Pattern| mirror.files.iter().all(|it| other.files.contains(it));
        let moments: Vec<_> = mirror.occurrences.iter().map(|it| it.moment).collect();
        let is_told = |other: &Pattern| match other.form {
            Form::Threaded => is_within(other) && other.absorbs(&mirror.files, &moments),
            Form::Mirrored { .. } => other.absorbs(&mirror.files, &moments),
        };
        if mirror.cost >= LEAST_STRENGTH
            && !mirror.has_stopped(history)
            && !patterns.iter().any(is_told)
        {
            patterns.push(mirror);
        }
    }
    patterns.retain(|it| it.files.iter().any(|file| !is_data(&history.file(*file).path)));
    patterns.sort_by(|one, other| other.cost.total_cmp(&one.cost));
    patterns
}

/// Names that go into these alone are messages being translated, or a tool's listing.
fn is_data(path: &RelPath) -> bool {
    [".json", ".yml", ".yaml", ".xml", ".properties", ".strings", ".resx", ".arb", ".ftl", ".api"]
        .iter()
        .any(|ending| path.name().ends_with(ending.as_bytes()))
}
