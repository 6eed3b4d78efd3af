//! The trend analysis's inputs and its part of a snapshot.

mod save;

use std::sync::Arc;

use tornado_base::{Grain, Result};
use tornado_trend::config::Config;
use tornado_trend::rule::Rule;
use tornado_trend::{Assessment, Partner, Standing, Timeline};

use crate::{Base, Part, Snapshot};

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

impl Snapshot {
    pub fn trend(&self) -> Result<Arc<Trend>> {
        self.get()
    }

    /// [`Self::trend`], or else that of another revision, grain or rule, which has no current change.
    pub fn trend_with(
        &self,
        at: Option<&str>,
        grain: Option<Grain>,
        rule: Option<Rule>,
    ) -> Result<Arc<Trend>> {
        let configured = &self.config().trend;
        let config = Config { rule: rule.unwrap_or(configured.rule), ..configured.clone() };
        if at.is_none() && grain.is_none() && config == *configured {
            return self.trend();
        }
        let query = self.query(at, grain)?;
        let base = query.base.clone();
        Ok(Arc::new(Trend::new(base, Timeline::new(self.read_log(query)?.history), &config)))
    }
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
            &snapshot.config().trend,
        )))
    }
}
