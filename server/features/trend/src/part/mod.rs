//! The trend analysis's inputs and its part of a snapshot.

pub(crate) mod causes;

use std::sync::Arc;

use tornado_base::{Error, Grain, History, RelPath, Result};
use tornado_workspace::{Base, Part, Snapshot};

use crate::rules::config::Config;
use crate::rules::rule::Rule;
use crate::rules::{Assessment, Standing, Timeline};

#[derive(Clone)]
pub struct Trend {
    /// Where history ends. None before the first commit.
    pub base: Option<Base>,
    /// History up to there, under the names that files have on disk.
    pub timeline: Timeline,
    pub assessment: Assessment,
    pub typical_file: Option<u32>,
    /// How the current change compares.
    pub standing: Option<Standing>,
    pub contents: Contents,
    /// Without the current change.
    pub(crate) past: Arc<History>,
    pub(crate) config: Config,
}

/// Whether the changes' contents were read, to explain a rise.
#[derive(Clone, Debug, PartialEq)]
pub enum Contents {
    NotNeeded,
    Read,
    /// Then nothing is explained.
    Unread(Error),
}

impl Trend {
    /// Contents are read only if the widths alone would raise an alarm, or to judge a repair.
    fn new(
        snapshot: &Snapshot,
        base: Option<Base>,
        past: Arc<History>,
        timeline: Timeline,
        config: Config,
    ) -> Arc<Self> {
        let trend = Self {
            base,
            assessment: timeline.assess(&config),
            typical_file: timeline.typical_file(),
            standing: timeline.standing(),
            timeline,
            contents: Contents::NotNeeded,
            past,
            config,
        };
        if trend.assessment.alarms.is_empty() && trend.config.handed_on.is_empty() {
            trend.into()
        } else {
            Arc::new(trend).explained(snapshot)
        }
    }

    /// With contents read, for looking beyond what is watched: at one path, or at the past.
    pub fn explained(mut self: Arc<Self>, snapshot: &Snapshot) -> Arc<Self> {
        if self.contents == Contents::NotNeeded {
            let trend = Arc::make_mut(&mut self);
            match causes::of_history(snapshot, &trend.past) {
                Ok((causes, edits)) => {
                    (trend.timeline.causes, trend.timeline.edits) = (causes, edits);
                    trend.assessment = trend.timeline.assess(&trend.config);
                    trend.contents = Contents::Read;
                }
                Err(error) => trend.contents = Contents::Unread(error),
            }
        }
        self
    }

    /// With contents read if `path` would otherwise be said to have an alarm, or to have had one.
    pub fn about(self: Arc<Self>, path: &RelPath, snapshot: &Snapshot) -> Arc<Self> {
        let may_be_explained =
            self.contents == Contents::NotNeeded && self.timeline.has_risen(path, &self.assessment);
        if may_be_explained { self.explained(snapshot) } else { self }
    }
}

pub fn trend(snapshot: &Snapshot) -> Result<Arc<Trend>> {
    snapshot.get()
}

/// [`trend`], with contents read even if no alarm needs them.
pub fn explained(snapshot: &Snapshot) -> Result<Arc<Trend>> {
    Ok(snapshot.get::<Explained>()?.0.clone())
}

struct Explained(Arc<Trend>);

impl Part for Explained {
    fn compute(snapshot: &Snapshot, _: Option<Arc<Self>>) -> Result<Arc<Self>> {
        Ok(Arc::new(Self(trend(snapshot)?.explained(snapshot))))
    }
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
    let history = snapshot.read_log(query)?.history;
    Ok(Trend::new(snapshot, base, history.clone(), Timeline::new(history), config))
}

impl Part for Trend {
    fn compute(snapshot: &Snapshot, _: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let history = snapshot.history()?;
        // History can be judged even where the work tree cannot be read.
        let timeline = match snapshot.landed() {
            Ok(landed) => Timeline::until(landed, history.changes.len()),
            Err(_) => Timeline::new(history.clone()),
        };
        let (base, config) = (snapshot.position()?.base.clone(), snapshot.config());
        let trend = Self::new(snapshot, base, history, timeline, config.of::<Config>().clone());
        match &trend.contents {
            // A rise that is about to be explained must not show as an alarm meanwhile.
            Contents::Unread(error) if snapshot.has_put_off() => Err(error.clone()),
            _ => Ok(trend),
        }
    }
}
