//! Direct reads: the only thing that says where a metric stands.

use tornado_base::text;
use tornado_workspace::metric::Measure;

use super::*;
use crate::rules::frame::{INTEGRITY, Metric, Source};
use crate::rules::state::Seen;
use crate::rules::status::Freshness;
use crate::rules::words::is_same_name;

/// When a value was found.
#[derive(Clone, Copy)]
pub enum Observed<'a> {
    Now,
    /// As a person says.
    At(Timestamp),
    /// Just now, by a program that ran on the content with this digest.
    Of(&'a str),
}

impl Run {
    pub fn known_metric(&self, id: &str) -> Result<(&String, &Metric)> {
        let metrics = &self.frame.metrics;
        let loosely = || metrics.iter().find(|(known, _)| is_same_name(known, id));
        metrics.get_key_value(id).or_else(loosely).ok_or_else(|| {
            let next = if id == INTEGRITY {
                "Tornado checks that limit by itself".into()
            } else {
                format!("It has {}", text::list(metrics.keys(), 10))
            };
            Error::new(format!("the goal {} has no metric {id}", self.id)).next(next)
        })
    }
}

impl Turn<'_> {
    /// Records a value, or the failure to get one. `source` is what was really consulted.
    pub fn read(
        &mut self,
        id: &str,
        source: &Source,
        outcome: &Result<Measure>,
        observed: Observed,
    ) -> Decision<()> {
        self.run.require_open()?;
        let (id, metric) = self.run.known_metric(id)?;
        if metric.source != *source {
            let cause = format!("the goal changed while {id} was measured");
            Err(Error::new(cause).next("Measure it again"))?;
        }
        let observed_at = if let Observed::At(time) = observed { time } else { self.now };
        if observed_at > self.setting.now {
            Err(Error::new("that time is in the future")
                .next("Give the time at which you saw the value"))?;
        }
        let frame = &self.run.frame;
        let role = match frame.wall(id) {
            Some(_) => "anti_goal",
            None if *id == frame.objective.metric => "objective",
            None => "ckr",
        };
        let mut origin = ReadOrigin {
            metric_kind: role,
            source: source.to_string(),
            read_method: source.method(),
            ..ReadOrigin::default()
        };
        let read = MetricRead { metric_id: id.clone(), ..MetricRead::default() };
        let record = match outcome {
            Err(Error { cause, .. }) => Record::ReadFailure(MetricRead {
                origin: Some(origin),
                cause: Some(cause.clone()),
                ..read
            }),
            Ok(measure) => {
                let is_fresh = metric.max_age.is_some_and(|age| age.after(observed_at) >= self.now);
                let status = if is_fresh { Freshness::Fresh } else { Freshness::Stale };
                origin.freshness = Some(Age { status, max_age: metric.max_age });
                origin.target = frame.bound(id).map(|bound| bound.value);
                let content_digest = self.content_seen(observed)?;
                Record::MetricRead(MetricRead {
                    origin: Some(origin),
                    value: Some(measure.value),
                    note: measure.note.clone(),
                    provisional: measure.provisional.then_some(true),
                    observed_at: Some(observed_at),
                    commit: content_digest.as_ref().and(self.setting.commit.clone()),
                    content_digest,
                    ..read
                })
            }
        };
        self.record(record);
        Ok(())
    }

    /// None for a value that was seen before the files last changed.
    fn content_seen(&self, observed: Observed) -> Result<Option<String>> {
        match observed {
            Observed::Of(content) => Ok(Some(content.into())),
            Observed::At(time) if !(self.setting.is_present)(&Seen::Time(time)) => Ok(None),
            Observed::At(_) | Observed::Now => (self.setting.content)().map(Some),
        }
    }

    /// Reads each built-in metric that `wanted` picks, and returns the failures.
    pub fn read_built_ins(
        &mut self,
        wanted: impl Fn(&str) -> bool,
    ) -> Decision<Vec<(String, Error)>> {
        self.run.require_open()?;
        let mut failures = Vec::new();
        let metrics = self.run.frame.metrics.clone();
        for (id, Metric { source, .. }) in metrics.into_iter().filter(|(id, _)| wanted(id)) {
            if let Some(outcome) = source.measure(self.setting.gauge, &self.run.mark) {
                self.read(&id, &source, &outcome, Observed::Now)?;
                if let Err(error) = outcome {
                    failures.push((id, error));
                }
            }
        }
        self.settle();
        Ok(failures)
    }

    /// Puts today's built-in metrics on record ahead of a decision. One that fails reads as stale.
    pub(super) fn refresh(&mut self) -> Decision<()> {
        self.read_built_ins(|_| true).map(drop)
    }
}
