//! What people call the things that records name by a code.

use tornado_base::{Period, RelPath, text};
use tornado_workspace::metric::Builtin;

use super::frame::{Frame, INTEGRITY, Metric, Source};
use super::state::{FlagKind, FlagStatus, PriorWall, Signal, TARGET_REACHED, UnitKind, UnitStatus};

pub(crate) const STOPPED_BY_HUMAN: &str = "stopped_by_human";

/// `text` as the start of a sentence.
pub fn capital(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub fn place(path: &RelPath) -> String {
    if path.is_root() { "this repository".into() } else { path.to_string() }
}

/// Such as `12 hours`.
pub fn length(period: Period) -> String {
    let seconds = period.seconds() as usize;
    let units = [(86_400, "day"), (3_600, "hour"), (60, "minute")];
    let whole =
        units.into_iter().find(|(unit, _)| seconds >= *unit && seconds.is_multiple_of(*unit));
    let (unit, noun) = whole.unwrap_or((1, "second"));
    text::count(seconds / unit, noun)
}

/// What a built-in metric counts, as the subject of a sentence.
pub fn builtin_label(builtin: Builtin, path: &RelPath) -> String {
    let what = match builtin {
        Builtin::FilesPerChange => "files per change in",
        Builtin::Clusters => "the cluster count in",
        Builtin::UnreleasedAreas => "the count of areas left to review in",
        Builtin::OpenFinds => "the open bug count in",
        Builtin::Spread => "the count of files that share the decision in",
        Builtin::Lines => "the line count of",
    };
    format!("{what} {}", place(path))
}

/// The name that a person gave a metric, as words.
pub fn own_label(id: &str) -> String {
    id.replace('_', " ")
}

fn label(id: &str, metric: Option<&Metric>) -> String {
    match metric.map(|metric| &metric.source) {
        Some(Source::Builtin(builtin, path)) => builtin_label(*builtin, path),
        _ if id == INTEGRITY => "damage to the goal's records".into(),
        _ => own_label(id),
    }
}

/// How a goal ended, to follow its name.
pub fn ending(state: &str) -> String {
    match (state, FlagKind::parse(state)) {
        (TARGET_REACHED, _) => "reached its target".into(),
        (STOPPED_BY_HUMAN | "blocked", _) => "was stopped short of its target".into(),
        (_, Some(kind)) => format!("was stopped after a warning that {}", kind.meaning()),
        _ => format!("has ended ({})", state.replace('_', " ")),
    }
}

impl Frame {
    /// One of its metrics, as the subject of a sentence.
    pub fn label(&self, id: &str) -> String {
        label(id, self.metrics.get(id))
    }
}

impl PriorWall {
    pub fn label(&self) -> String {
        label(&self.wall.metric, self.metric.as_ref())
    }
}

impl Source {
    /// Where its value comes from, to follow "measured".
    pub fn origin(&self) -> String {
        match self {
            Self::Builtin(..) => "by tornado".into(),
            Self::Manual(source) => format!("by hand, from {source}"),
            Self::Command { .. } => format!("by the program {self}"),
        }
    }
}

impl FlagKind {
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Breaking => "a limit was broken",
            Self::Cannot => "a question used up its budget",
            Self::Pointless => "the work did not help",
            Self::Stalled => "work goes on while its approach is in doubt",
            Self::AuthorityDrift => "something lacks a person's approval",
        }
    }
}

impl FlagStatus {
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Acknowledged => "seen, and still open",
            other => other.word(),
        }
    }
}

impl UnitKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Dkr => "question",
            Self::Ckr => "result",
            Self::Pkr => "task",
        }
    }
}

impl UnitStatus {
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Candidate => "only proposed",
            Self::HandedBack => "handed back",
            Self::Retired => "given up",
            other => other.word(),
        }
    }
}

impl Signal {
    /// What its counter counts.
    pub fn plural(self) -> &'static str {
        match self {
            Self::Handback => "Tasks handed back",
            Self::Regression => "Things that broke again",
            Self::Rework => "Work done twice",
            Self::LateDiscovery => "Things found out too late",
            Self::DkrEmpty => "Questions that found nothing",
            Self::UngovernedWrite => "Edits made outside any step",
        }
    }
}
