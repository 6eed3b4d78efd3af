//! Reading metrics, and allowing the programs that print them.

use jiff::Timestamp;
use tornado_base::{Error, Result};
use tornado_okr::frame::{Measure, Metric, Source};
use tornado_okr::{Decision, Run, Turn};
use tornado_render::okr::{Answer, paired_read};
use tornado_workspace::okr::Program;

use super::{Which, decide};
use crate::{Arguments, Choice, Command, Context};

/// Read one metric, or every automatic one, and say whether the objective moved and the walls held
#[derive(clap::Args)]
pub struct Read {
    /// The metric; by default all that are built in or printed by a program
    metric: Option<String>,
    /// A manual metric's value
    #[arg(long, value_name = "N", value_parser = tornado_okr::number, allow_negative_numbers = true)]
    value: Option<f64>,
    /// When that value was seen, such as 2026-01-02T09:00Z; by default now
    #[arg(long, value_name = "TIME")]
    observed_at: Option<Timestamp>,
    #[command(flatten)]
    which: Which,
}

impl Command for Read {
    const WORDS: &str = "okr read";
    const TITLE: Option<&str> = Some("Read the Goal's Metrics");
    const EXAMPLES: &[&str] = &["", "test_minutes --value 6.5"];
    const ASKS_WHICH: Option<&str> = Some("run");
    const WRITES: bool = true;
    type Output = Answer;

    fn run(self, context: &Context) -> Result<Answer> {
        let (snapshot, id) = (context.snapshot()?, self.which.id(context)?);
        // Programs run before the store is locked, since they may take minutes.
        let printed = match self.value {
            Some(_) => Printed::default(),
            None => self.run_programs(&snapshot.okr_store()?.load(&id)?, context)?,
        };
        let (answer, run) = decide::decide(context, |store, setting| {
            store.write(&id, None, setting, |turn| self.record(turn, &printed))
        })?;
        if !answer.refusals.is_empty() {
            return Ok(answer);
        }
        let status = snapshot.goal_status(&run);
        let mut sentences = vec![paired_read(&status)];
        sentences.extend(status.objective.reading.note.clone());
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

/// What came of the programs.
#[derive(Default)]
struct Printed {
    outcomes: Vec<(String, Source, Result<Measure>)>,
    /// Why any was not run.
    skipped: Vec<String>,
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

    fn run_programs(&self, run: &Run, context: &Context) -> Result<Printed> {
        let (named, mut printed) = (self.named(run)?, Printed::default());
        let wanted = named.map_or_else(|| run.frame.metrics.iter().collect(), |one| vec![one]);
        for (id, Metric { source, .. }) in wanted {
            let Some(program) = Program::of(context.snapshot()?.root(), source)? else { continue };
            match allow(&program, context) {
                Ok(()) => {
                    let outcome = program.run().map(Into::into);
                    printed.outcomes.push((id.clone(), source.clone(), outcome));
                }
                Err(error) if named.is_some() || !context.host.is_terminal() => return Err(error),
                Err(error) => printed.skipped.push(format!("{id} was not read: {error}")),
            }
        }
        Ok(printed)
    }

    fn record(&self, turn: &mut Turn, printed: &Printed) -> Decision<Answer> {
        let named = self.named(&turn.run)?.map(|(id, metric)| (id.clone(), metric.source.clone()));
        let mut failed = turn.read_built_ins(|id| named.as_ref().is_none_or(|it| it.0 == id))?;
        if let Some(((id, source), value)) = named.zip(self.value) {
            turn.read(&id, &source, &Ok(value.into()), self.observed_at)?;
        }
        for (id, source, outcome) in &printed.outcomes {
            turn.read(id, source, outcome, None)?;
            failed.extend(outcome.clone().err().map(|error| (id.clone(), error)));
        }
        let failed = failed.iter().map(|(id, error)| format!("The read of {id} failed: {error}"));
        let failures = printed.skipped.iter().cloned().chain(failed).collect();
        Ok(Answer { failures, ..Answer::default() })
    }
}

fn allow(program: &Program, context: &Context) -> Result<()> {
    if !context.host.is_trusted() {
        return Err(Error::new("no program runs in a workspace that is not trusted")
            .next("Trust it in the editor"));
    }
    if program.is_allowed() {
        Ok(())
    } else {
        program.allow(decide::confirm(context, &program.question())?)
    }
}

/// Allow a metric's program, so that scripts can read it; a person confirms this
#[derive(clap::Args)]
pub struct Allow {
    /// The metric
    metric: String,
    #[command(flatten)]
    which: Which,
}

impl Command for Allow {
    const WORDS: &str = "okr allow";
    const TITLE: Option<&str> = Some("Allow a Metric's Program");
    const EXAMPLES: &[&str] = &["test_minutes"];
    const ASKS_WHICH: Option<&str> = Some("run");
    type Output = Answer;

    fn run(self, context: &Context) -> Result<Answer> {
        let snapshot = context.snapshot()?;
        let run = snapshot.okr_store()?.load(&self.which.id(context)?)?;
        let (id, metric) = run.known_metric(&self.metric)?;
        let program = Program::of(snapshot.root(), &metric.source)?;
        allow(
            &program.ok_or_else(|| Error::new(format!("{id} is not read by a program")))?,
            context,
        )?;
        Ok(Answer {
            run: run.id.clone(),
            ..format!("`{}` may run, until it or a file that it names changes", metric.source)
                .into()
        })
    }

    fn suggest(argument: &str, known: &Arguments, context: &Context) -> Result<Vec<Choice>> {
        super::suggest(argument, known, context)
    }
}
