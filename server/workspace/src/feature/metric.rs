//! Where a finding becomes a goal: the metrics that features measure, and the action that drafts one.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use jiff::Timestamp;
use tornado_base::{Action, Error, RelPath, Result, words};

use crate::{Id, Snapshot, action};

words!(Builtin {
    FilesPerChange = "files_per_change",
    Clusters = "clusters",
    UnreleasedAreas = "unreleased_areas",
    OpenFinds = "open_finds",
    Spread = "spread",
    Lines = "lines",
});

/// How a feature measures a built-in metric.
pub struct Gauge {
    pub metric: Builtin,
    pub measure: fn(&Snapshot, &RelPath, &Mark) -> Result<Measure>,
    /// The level that it had before its rise, which is a fair target.
    pub usual: fn(&Snapshot, &RelPath) -> Option<f64>,
    /// The command, among the actions of the feature's findings, that does a goal's work.
    pub repair: Option<&'static str>,
}

impl Gauge {
    pub const fn new(
        metric: Builtin,
        measure: fn(&Snapshot, &RelPath, &Mark) -> Result<Measure>,
    ) -> Self {
        Self { metric, measure, usual: |_, _| None, repair: None }
    }
}

/// Where "after the repair" begins: the last committed move, or else the first frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mark {
    pub at: Timestamp,
    pub commit: Option<String>,
    /// The mark of the first frame. None while the goal is only a draft.
    pub start: Option<Box<Self>>,
}

impl Mark {
    /// Its commit. A squash or a rebase takes that away, and then it is the last one before its time.
    pub fn find_commit(&self, snapshot: &Snapshot) -> Result<Id> {
        let repo = snapshot.repo()?;
        if let Some(Ok(commit)) = self.commit.as_deref().map(|commit| repo.resolve(commit)) {
            return Ok(commit);
        }
        let (history, landed) = (snapshot.history()?, snapshot.changes_by(self.at)?);
        let change = history.changes[..landed].last();
        repo.resolve(
            &change.ok_or_else(|| Error::new("the goal began before the first commit"))?.id,
        )
    }
}

/// A value, as its source gave it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Measure {
    pub value: f64,
    /// What a reader should know beside it.
    pub note: Option<String>,
    /// It still describes the time before the repair, so it cannot meet a target.
    pub provisional: bool,
}

impl From<f64> for Measure {
    fn from(value: f64) -> Self {
        Self { value, ..Self::default() }
    }
}

impl From<usize> for Measure {
    fn from(count: usize) -> Self {
        (count as f64).into()
    }
}

fn gauge(snapshot: &Snapshot, metric: Builtin) -> &'static Gauge {
    let mut gauges = snapshot.features().iter().flat_map(|feature| feature.gauges());
    gauges.find(|gauge| gauge.metric == metric).expect("a feature measures each built-in metric")
}

pub fn measure(
    snapshot: &Snapshot,
    metric: Builtin,
    path: &RelPath,
    since: &Mark,
) -> Result<Measure> {
    // A count in a place that is not there would be a zero, and so look like success. A spread and
    // lines follow their code, and a repair may well delete the file that it was known by.
    if !matches!(metric, Builtin::Spread | Builtin::Lines)
        && !path.on_disk(snapshot.root()).exists()
    {
        return Err(Error::new(format!("there is no {path} in the project"))
            .next("Correct the metric's path"));
    }
    (gauge(snapshot, metric).measure)(snapshot, path, since)
}

pub fn usual(snapshot: &Snapshot, metric: Builtin, path: &RelPath) -> Option<f64> {
    (gauge(snapshot, metric).usual)(snapshot, path)
}

// The first arguments of the command that drafts a goal. They are here so that any feature can
// offer that command without depending on the goals.
#[derive(clap::Args)]
pub struct Aim {
    /// The file or folder that the goal is about
    pub path: Option<PathBuf>,
    /// The built-in metric to bring down, or other for one of your own
    #[arg(long, default_value = "files_per_change", value_parser = objectives(), ignore_case = true)]
    pub metric: Objective,
}

impl Aim {
    pub const WORDS: &str = "okr frame draft";
}

type Objective = Option<Builtin>;

fn objectives() -> impl TypedValueParser<Value = Objective> {
    let words = Builtin::ALL.iter().map(|builtin| builtin.word()).chain(["other"]);
    PossibleValuesParser::new(words).map(|word| Builtin::parse(&word))
}

pub fn draft_action(metric: Builtin, path: &RelPath) -> Action {
    let what = match metric {
        Builtin::FilesPerChange => "narrower changes",
        Builtin::Lines => "fewer lines",
        Builtin::Clusters => "no clusters",
        Builtin::UnreleasedAreas => "enough reviews",
        Builtin::OpenFinds => "no open bugs",
        Builtin::Spread => "one home for the decision",
    };
    let place = if path.is_root() { "this repository".into() } else { path.to_string() };
    action!(format!("Draft a goal: {what} in {place}"), Aim { metric: metric, path: path })
}

/// [`draft_action`] as a command line.
pub fn draft_line(metric: Builtin, path: &RelPath) -> String {
    let path = path.to_string();
    let path = if path.starts_with('-') { format!("./{path}") } else { path };
    let quoted = shlex::try_quote(&path).unwrap_or_default();
    format!("tornado {} {quoted} --metric {metric}", Aim::WORDS)
}
