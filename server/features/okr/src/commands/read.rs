//! Reading metrics, and allowing the programs that print them.

use jiff::Timestamp;
use tornado_base::{Error, Result};
use tornado_workspace::{Arguments, Choice, Command, Context, Effect, Events};

use super::programs::{Batch, allow};
use super::vouch::CHECKER_TIMEOUT;
use super::{Which, decide};
use crate::part;
use crate::part::Program;
use crate::rules::frame::Metric;
use crate::rules::turn::reads::Observed;
use crate::rules::{Decision, Run, Turn};
use crate::view::{Answer, paired_read};

/// Read one metric, or every automatic one, and say whether the objective moved and the walls held
#[derive(clap::Args)]
pub struct Read {
    /// The metric; by default all that are built in or printed by a program
    pub metric: Option<String>,
    /// A manual metric's value
    #[arg(long, value_name = "N", value_parser = crate::rules::number, allow_negative_numbers = true)]
    pub value: Option<f64>,
    /// When that value was seen, such as 2026-01-02T09:00Z; by default now
    #[arg(long, value_name = "TIME")]
    pub observed_at: Option<Timestamp>,
    #[command(flatten)]
    pub which: Which,
}

impl Command for Read {
    const WORDS: &str = "okr read";
    const TITLE: Option<&str> = Some("Read the Goal's Metrics");
    const EXAMPLES: &[&str] = &["", "test_minutes --value 6.5"];
    const ASKS_WHICH: Option<&str> = Some("run");
    const EFFECT: Effect = Effect::Records;
    type Output = Answer;

    fn run(self, context: &Context) -> Result<Answer> {
        let (snapshot, id) = (context.snapshot()?, self.which.id(context)?);
        let batch = match self.value {
            Some(_) => Batch::default(),
            None => self.run_programs(&part::okr_store(snapshot)?.load(&id)?, context)?,
        };
        let (answer, run) = decide::decide(context, |store, setting| {
            store.write(&id, None, setting, |turn| self.record(turn, &batch))
        })?;
        if !answer.refusals.is_empty() {
            return Ok(answer);
        }
        let status = part::goal_status(&snapshot.after(Events::everything()), &run);
        let mut sentences = vec![paired_read(&status)];
        if answer.failures.is_empty() {
            sentences.extend(status.objective.reading.note.clone());
        }
        sentences.extend(status.due.first().map(|due| due.text.clone()));
        Ok(Answer {
            run: answer.run,
            failures: answer.failures,
            notes: answer.notes,
            ..Answer::new(sentences.join(". "), Vec::new(), status)
        })
    }

    fn suggest(argument: &str, known: &Arguments, context: &Context) -> Result<Vec<Choice>> {
        super::suggest(argument, known, context)
    }
}

impl Read {
    /// The metric that is named, if the other arguments fit it.
    fn named<'r>(&self, run: &'r Run) -> Result<Option<(&'r String, &'r Metric)>> {
        run.require_open()?;
        let named = self.metric.as_ref().map(|id| run.known_metric(id)).transpose()?;
        match named.filter(|(_, metric)| metric.source.is_manual()) {
            Some((id, _)) if self.value.is_none() => {
                Err(Error::new(format!("{id} is read by hand")).next(run.how_to_read(id)))
            }
            None if self.value.is_some() || self.observed_at.is_some() => {
                Err(Error::new("only a manual metric takes a typed value or time")
                    .next("Name one, or leave those out"))
            }
            _ => Ok(named),
        }
    }

    fn run_programs(&self, run: &Run, context: &Context) -> Result<Batch> {
        let (named, snapshot) = (self.named(run)?, context.snapshot()?);
        let wanted = named.map_or_else(|| run.frame.metrics.iter().collect(), |one| vec![one]);
        let (mut allowed, mut skipped) = (Vec::new(), Vec::new());
        for (id, Metric { source, .. }) in wanted {
            let Some(program) = Program::of(snapshot.root(), source)? else { continue };
            match allow(&program, context) {
                Ok(()) => allowed.push((id, source, program)),
                Err(error) if named.is_some() || context.host.keeps_pages_open() => {
                    return Err(error);
                }
                Err(error) => skipped.push(format!("{id} was not read: {error}")),
            }
        }
        let (mut batch, _) = Batch::run(snapshot, &allowed, None::<fn()>)?;
        batch.failures.extend(skipped);
        Ok(batch)
    }

    fn record(&self, turn: &mut Turn, batch: &Batch) -> Decision<Answer> {
        let named = self.named(&turn.run)?.map(|(id, metric)| (id.clone(), metric.source.clone()));
        let failed = turn.read_built_ins(|id| named.as_ref().is_none_or(|it| it.0 == id))?;
        if let Some(((id, source), value)) = named.zip(self.value) {
            let observed = self.observed_at.map_or(Observed::Now, Observed::At);
            turn.read(&id, &source, &Ok(value.into()), observed)?;
        }
        batch.record(turn)?;
        let failed = failed.iter().map(|(id, error)| format!("The read of {id} failed: {error}"));
        let failures = batch.failures.iter().cloned().chain(failed).collect();
        Ok(Answer { failures, ..Answer::default() })
    }
}

/// Allow a metric's program or a claim's checker, so that scripts can run it; a person confirms this
#[derive(clap::Args)]
pub struct Allow {
    /// The metric, or the checker as a claim gives it
    pub metric: String,
    #[command(flatten)]
    pub which: Which,
}

impl Command for Allow {
    const WORDS: &str = "okr allow";
    const TITLE: Option<&str> = Some("Allow a Metric's Program");
    const EXAMPLES: &[&str] = &["test_minutes", "'sh check.sh'"];
    const ASKS_WHICH: Option<&str> = Some("run");
    const EFFECT: Effect = Effect::Writes;
    type Output = Answer;

    fn run(self, context: &Context) -> Result<Answer> {
        let snapshot = context.snapshot()?;
        let run = part::okr_store(snapshot)?.load(&self.which.id(context)?)?;
        let root = snapshot.root();
        let program = match run.known_metric(&self.metric) {
            Ok((id, metric)) => Program::of(root, &metric.source)?
                .ok_or_else(|| Error::new(format!("{id} is not read by a program")))?,
            Err(unknown) => {
                Program::checker(root, &run.id, &self.metric, CHECKER_TIMEOUT).or(Err(unknown))?
            }
        };
        allow(&program, context)?;
        Ok(Answer {
            run: run.id.clone(),
            ..format!("`{}` may run, until it or a file that it names changes", program.line())
                .into()
        })
    }

    fn suggest(argument: &str, known: &Arguments, context: &Context) -> Result<Vec<Choice>> {
        super::suggest(argument, known, context)
    }
}
