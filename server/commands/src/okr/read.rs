//! Reading metrics, and allowing the programs that print them.

use jiff::Timestamp;
use tornado_base::{Error, Result};
use tornado_okr::frame::Source;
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
        let snapshot = context.snapshot()?;
        let run = snapshot.okr_store().load(&self.which.id(context)?)?;
        run.require_open()?;
        let named = self.metric.as_ref().map(|id| run.known_metric(id)).transpose()?;
        let is_manual = named.is_some_and(|(_, metric)| matches!(metric.source, Source::Manual(_)));
        if let Some((id, _)) = named.filter(|_| is_manual && self.value.is_none()) {
            return Err(Error::new(format!("{id} is read by hand")).next(run.how_to_read(id)));
        }
        if !is_manual && (self.value.is_some() || self.observed_at.is_some()) {
            return Err(Error::new("only a manual metric takes a typed value or time")
                .next("Name one, or leave those out"));
        }
        let is_wanted = |id: &str| named.is_none_or(|(named, _)| named == id);

        // Programs run before the store is locked, since they may take minutes.
        let (mut outcomes, mut failures) = (Vec::new(), Vec::new());
        for (id, metric) in run.frame.metrics.iter().filter(|(id, _)| is_wanted(id)) {
            let outcome = match Program::of(snapshot.root(), &metric.source)? {
                None => self.value.map(Ok),
                Some(program) => match allow(&program, context) {
                    Ok(()) => Some(program.run()),
                    Err(error) if named.is_some() || !context.host.is_terminal() => {
                        return Err(error);
                    }
                    Err(error) => {
                        failures.push(format!("{id} was not read: {error}"));
                        None
                    }
                },
            };
            outcomes.extend(outcome.map(|outcome| (id, &metric.source, outcome.map(Into::into))));
        }
        let (answer, run) = decide::decide(context, |store, setting| {
            store.write(&run.id, None, setting, |turn| {
                let mut failed = turn.read_built_ins(is_wanted)?;
                for (id, source, outcome) in &outcomes {
                    turn.read(id, source, outcome, self.observed_at)?;
                    failed.extend(outcome.clone().err().map(|error| ((*id).clone(), error)));
                }
                let failed =
                    failed.iter().map(|(id, error)| format!("The read of {id} failed: {error}"));
                Ok(Answer {
                    failures: failures.iter().cloned().chain(failed).collect(),
                    ..Answer::default()
                })
            })
        })?;
        if !answer.refusals.is_empty() {
            return Ok(answer);
        }
        let status = snapshot.goal_status(&run);
        let next =
            status.objective.reading.note.iter().chain(status.due.first().map(|due| &due.text));
        let message = [paired_read(&status)]
            .iter()
            .chain(next)
            .map(String::as_str)
            .collect::<Vec<_>>()
            .join(". ");
        Ok(Answer {
            run: answer.run,
            failures: answer.failures,
            notes: answer.notes,
            ..Answer::new(message, Vec::new(), status)
        })
    }

    fn suggest(argument: &str, known: &Arguments, context: &Context) -> Result<Vec<Choice>> {
        super::suggest(argument, known, context)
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
        let run = snapshot.okr_store().load(&self.which.id(context)?)?;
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
