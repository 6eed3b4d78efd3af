//! The trend analysis's inputs and its part of a snapshot.

mod save;

use std::sync::Arc;

pub use save::{save_accepted, save_dismissal, save_hand_off};
use tornado_base::{Grain, Result};
use tornado_workspace::{Base, Part, Snapshot};

use crate::rules::config::Config;
use crate::rules::rule::Rule;
use crate::rules::{Assessment, Partner, Standing, Timeline};

pub struct Trend {
    /// Where history ends. None before the first commit.
    pub base: Option<Base>,
    /// History up to there, under the names that files have on disk.
    pub timeline: Timeline,
    pub assessment: Assessment,
    pub typical_file: Option<u32>,
    /// How the current change compares, and the partners that it lacks.
    pub standing: Option<Standing>,
    pub missing: Vec<Partner>,
}

impl Trend {
    fn new(base: Option<Base>, timeline: Timeline, config: &Config) -> Self {
        Self {
            base,
            assessment: timeline.assess(config),
            typical_file: timeline.typical_file(),
            standing: timeline.standing(),
            missing: timeline.missing_from_later_changes(),
            timeline,
        }
    }
}

pub fn trend(snapshot: &Snapshot) -> Result<Arc<Trend>> {
    snapshot.get()
}

/// [`trend`], or else that of another revision, grain or rule, which has no current change.
pub fn trend_with(
    snapshot: &Snapshot,
    at: Option<&str>,
    grain: Option<Grain>,
    rule: Option<Rule>,
) -> Result<Arc<Trend>> {
    let settings = snapshot.config();
    let configured = settings.of::<Config>();
    let config = Config { rule: rule.unwrap_or(configured.rule), ..configured.clone() };
    if at.is_none() && grain.is_none() && config == *configured {
        return trend(snapshot);
    }
    let query = snapshot.query(at, grain)?;
    let base = query.base.clone();
    Ok(Arc::new(Trend::new(base, Timeline::new(snapshot.read_log(query)?.history), &config)))
}

impl Part for Trend {
    fn compute(snapshot: &Snapshot, _: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let history = snapshot.history()?;
        // History can be judged even where the work tree cannot be read.
        let timeline = match snapshot.landed() {
            Ok(landed) => Timeline::until(landed, history.changes.len()),
            Err(_) => Timeline::new(history),
        };
        Ok(Arc::new(Self::new(
            snapshot.position()?.base.clone(),
            timeline,
            snapshot.config().of::<Config>(),
        )))
    }
}
