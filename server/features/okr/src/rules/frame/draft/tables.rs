//! The tables of a draft, with the place of each value that can be wrong.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;
use tornado_base::{Period, RelPath};
use tornado_workspace::metric::Builtin;

use crate::rules::frame::{Cadence, Comparator, Envelope, Level, Metric, Review, Source, WallKind};

const USUAL_TIMEOUT: Period = Period::minutes(1);
const SHELL_WORDS: [&str; 6] = ["|", "||", "&&", ";", "<", ">"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DraftFile {
    pub run: Option<Spanned<String>>,
    pub intent: Spanned<String>,
    #[serde(default)]
    pub delegated: bool,
    pub objective: ObjectiveTable,
    #[serde(default)]
    pub wall: Vec<WallTable>,
    #[serde(default)]
    pub metric: BTreeMap<Spanned<String>, MetricTable>,
    pub envelope: Option<Spanned<Envelope>>,
    pub cadence: Option<Spanned<Cadence>>,
    #[serde(default)]
    pub review: Vec<Spanned<Review>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ObjectiveTable {
    pub metric: Spanned<String>,
    pub comparator: Comparator,
    pub target: Spanned<f64>,
    pub baseline: Option<Spanned<f64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WallTable {
    pub metric: Spanned<String>,
    pub comparator: Comparator,
    pub threshold: Spanned<f64>,
    pub kind: WallKind,
    pub warn_at: Option<Spanned<f64>>,
    pub level: Option<Level>,
    pub reducing_dkr: Option<String>,
    pub guards: Option<Vec<RelPath>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct MetricTable {
    pub builtin: Option<Builtin>,
    pub path: Option<RelPath>,
    pub manual: Option<String>,
    pub command: Option<CommandLine>,
    pub timeout: Option<Period>,
    pub max_age: Option<Period>,
    pub owner: Option<String>,
    pub definition: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a command line, or a list of its words")]
pub(super) enum CommandLine {
    Line(String),
    Words(Vec<String>),
}

impl MetricTable {
    /// A problem is worded to follow the metric's name.
    pub fn metric(&self) -> Result<Metric, &'static str> {
        let source = match (self.builtin, self.manual.as_deref().map(str::trim), &self.command) {
            (Some(builtin), None, None) => {
                Source::Builtin(builtin, self.path.clone().unwrap_or_default())
            }
            (None, ..) if self.path.is_some() => return Err("takes a path only if it is builtin"),
            (None, Some(""), None) => return Err("must say in manual where a person looks it up"),
            (None, Some(source), None) => Source::Manual(source.into()),
            (None, None, Some(command)) => {
                let timeout = self.timeout.unwrap_or(USUAL_TIMEOUT);
                Source::Command { line: command.words()?, timeout }
            }
            _ => return Err("needs exactly one of builtin, manual and command"),
        };
        let max_age = Some(
            self.max_age.ok_or("needs max_age, such as \"1d\": how long a measurement counts")?,
        );
        let (owner, definition) = (self.owner.clone(), self.definition.clone());
        Ok(Metric { source, max_age, owner, definition })
    }

    /// Whether someone answers for what it means.
    pub fn is_accountable(&self) -> bool {
        self.builtin.is_some() || (self.owner.is_some() && self.definition.is_some())
    }
}

impl CommandLine {
    fn words(&self) -> Result<Vec<String>, &'static str> {
        let words = match self {
            Self::Line(line) => shlex::split(line).ok_or("has an unclosed quote in its command")?,
            Self::Words(words) => words.clone(),
        };
        if words.is_empty() || words.iter().any(|word| word.contains('\0')) {
            return Err("names no program in its command");
        }
        if words.iter().any(|word| SHELL_WORDS.contains(&word.as_str())) {
            return Err("runs without a shell: for a pipe or a redirection, write sh -c '...'");
        }
        Ok(words)
    }
}
