//! Reading metrics, and allowing the programs that print them.

use jiff::Timestamp;
use tornado_base::{Error, Result};
use tornado_workspace::Context;

use super::programs::{Batch, Programs, allow};
use super::{decide, load};
use crate::part;
use crate::part::Program;
use crate::rules::frame::Metric;
use crate::rules::state::FlagKind;
use crate::rules::status::WallVerdict;
use crate::rules::turn::reads::Observed;
use crate::rules::wording::capital;

use crate::rules::{Decision, GoalStatus, Remedy, Run, Turn};
use crate::view::{Answer, actions, paired_read, summary};

#[derive(clap::Args)]
pub struct Request {
    /// The metric; by default all that are built in or printed by a program
    pub metric: Option<String>,
    /// A manual metric's value
    #[arg(long, value_name = "N", value_parser = crate::rules::number, allow_negative_numbers = true)]
    pub value: Option<f64>,
    /// When that value was seen, such as 2026-01-02T09:00Z; by default now
    #[arg(long, value_name = "TIME")]
    pub observed_at: Option<Timestamp>,
}

pub(super) fn read(context: &Context, id: &str, request: &Request) -> Result<Answer> {
    let batch = match request.value {
        Some(_) => Batch::default(),
        None => request.run_programs(&load(context, id)?, context)?,
    };
    let (answer, run) = decide::decide(context, |store, setting| {
        store.write(id, None, setting, |turn| request.record(turn, &batch))
    })?;
    if !answer.refusals.is_empty() {
        return Ok(answer);
    }
    let status = part::goal_status(&context.latest_snapshot()?, &run);
    let mut sentences = vec![paired_read(&status)];
    // A limit that is kept has no sentence of its own, so this confirms the one that was named.
    let entered = request.named(&run)?.map(|(id, _)| id);
    let kept = status.walls.iter().filter(|it| it.verdict == WallVerdict::Held && !it.near);
    for wall in kept.filter(|wall| Some(&wall.metric) == entered) {
        let place = usize::from(summary::breaches(&status).is_some());
        sentences.insert(place, capital(&summary::wall_sentence(wall)));
    }
    if answer.failures.is_empty() {
        sentences.extend(status.objective.reading.note.clone());
    }
    // The summary has said what is wrong, so this adds only what to do about it.
    let due = status.due.first();
    sentences.extend(due.map(|due| due.advice.clone()));
    let remedies = due.map(|due| due.main_remedies().cloned().collect()).unwrap_or_default();
    let is_alarming = is_alarming(context, &status);
    let Answer { run, failures, notes, .. } = answer;
    let said = Answer::new(sentences.join(". "), Vec::new(), status);
    Ok(Answer { run, failures, notes, remedies, is_alarming, ..said })
}

/// Whether an editor is to show an error: a limit is broken, and nobody has waived that.
pub(super) fn is_alarming(context: &Context, status: &GoalStatus) -> bool {
    context.host.keeps_pages_open()
        && summary::breaches(status).is_some()
        && status.unresolved_flags().any(|flag| flag.kind == FlagKind::Breaking)
}

impl Request {
    /// The metric that is named, if the other arguments fit it.
    fn named<'r>(&self, run: &'r Run) -> Result<Option<(&'r String, &'r Metric)>> {
        run.require_open()?;
        let named = self.metric.as_ref().map(|id| run.known_metric(id)).transpose()?;
        match named.filter(|(_, metric)| metric.source.is_manual()) {
            Some((id, _)) if self.value.is_none() => {
                let enter = actions::of(&run.id, &Remedy::Enter(id.clone()));
                Err(Error::new(format!("{id} is measured by hand"))
                    .next(run.how_to_read(id).0)
                    .offer(enter))
            }
            None if self.value.is_some() || self.observed_at.is_some() => {
                Err(Error::new("only a manual metric takes a typed value or time")
                    .next("Name one, or leave those out"))
            }
            _ => Ok(named),
        }
    }

    fn run_programs(&self, run: &Run, context: &Context) -> Result<Batch> {
        let named = self.named(run)?;
        let is_wanted = |id: &str| named.is_none_or(|(named, _)| named == id);
        let cannot_skip = named.is_some() || context.host.keeps_pages_open();
        let programs = Programs::allowed(context, run, is_wanted, |id, error| {
            if cannot_skip { Err(error) } else { Ok(format!("{id} was not measured: {error}")) }
        })?;
        programs.run(context)
    }

    fn record(&self, turn: &mut Turn, batch: &Batch) -> Decision<Answer> {
        let named = self.named(&turn.run)?.map(|(id, metric)| (id.clone(), metric.source.clone()));
        let failed = turn.read_built_ins(|id| named.as_ref().is_none_or(|it| it.0 == id))?;
        if let Some(((id, source), value)) = named.zip(self.value) {
            let observed = self.observed_at.map_or(Observed::Now, Observed::At);
            turn.read(&id, &source, &Ok(value.into()), observed)?;
        }
        batch.record(turn)?;
        let failed = failed.iter().map(|(id, error)| {
            format!("Could not measure {}: {}", turn.run.frame.label(id), error.without_command())
        });
        let failures = batch.failures.iter().cloned().chain(failed).collect();
        Ok(Answer { failures, ..Answer::default() })
    }
}

#[derive(clap::Args)]
pub struct Permission {
    /// The metric, or the checker as a claim gives it
    pub metric: String,
}

pub(super) fn permit(context: &Context, id: &str, request: &Permission) -> Result<Answer> {
    let (run, root) = (load(context, id)?, context.snapshot()?.root());
    let program = match run.known_metric(&request.metric) {
        Ok((id, metric)) => Program::of(root, &metric.source)?
            .ok_or_else(|| Error::new(format!("{id} is not measured by a program")))?,
        Err(unknown) => Program::checker(root, id, &request.metric, None).or(Err(unknown))?,
    };
    allow(&program, context)?;
    let message =
        format!("\"{}\" may run, until it or a file that it names changes", program.line());
    Ok(Answer { run: run.id, ..message.into() })
}
