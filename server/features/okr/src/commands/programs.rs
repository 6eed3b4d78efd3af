//! Runs metrics' programs and checkers. That comes before the store is locked, since they may take
//! minutes, so each result is tied to the content that it was found on.

use tornado_base::{Error, RelPath, Result, kind, text};
use tornado_workspace::metric::Measure;
use tornado_workspace::process::Failure;
use tornado_workspace::{Context, Snapshot};

use super::decide;
use crate::part;
use crate::part::{Content, Program};
use crate::rules::frame::Source;
use crate::rules::turn::claims::Replay;
use crate::rules::turn::reads::Observed;
use crate::rules::{Decision, Run, Turn};

/// What came of some programs.
#[derive(Default)]
pub(super) struct Batch {
    outcomes: Vec<(String, Source, Result<Measure>)>,
    pub replay: Option<Result<Replay>>,
    /// What went wrong, with what the programs printed. It is shown, and never stored.
    pub failures: Vec<String>,
    /// The digest of the content that their results vouch for.
    pub content: String,
    /// The digest before they ran, if that differs only by their own output.
    pub same_as: Option<String>,
}

/// The programs that may run.
#[derive(Default)]
pub(super) struct Programs<'a> {
    metrics: Vec<(String, Source, Program<'a>)>,
    pub checker: Option<Program<'a>>,
    skipped: Vec<String>,
}

impl<'a> Programs<'a> {
    /// Those of the wanted metrics. `skip` words why one may not run, or fails the command.
    pub fn allowed(
        context: &'a Context,
        run: &Run,
        is_wanted: impl Fn(&str) -> bool,
        skip: impl Fn(&str, Error) -> Result<String>,
    ) -> Result<Self> {
        let (root, mut programs) = (context.snapshot()?.root(), Self::default());
        for (id, metric) in run.frame.metrics.iter().filter(|(id, _)| is_wanted(id)) {
            let Some(program) = Program::of(root, &metric.source)? else { continue };
            match allow(&program, context) {
                Ok(()) => programs.metrics.push((id.clone(), metric.source.clone(), program)),
                Err(error) => programs.skipped.push(skip(id, error)?),
            }
        }
        Ok(programs)
    }

    pub fn run(self, context: &Context) -> Result<Batch> {
        let mut batch = Batch::default();
        if self.metrics.is_empty() && self.checker.is_none() {
            return Ok(Batch { failures: self.skipped, ..batch });
        }
        let before = part::content(&context.look_again()?)?;
        for (id, source, program) in self.metrics {
            let outcome = program.measure().map(Measure::from);
            if let Err(failure) = &outcome {
                batch.failures.push(format!("Could not measure {id}: {}", failure.shown()));
            }
            batch.outcomes.push((id, source, outcome.map_err(|failure| failure.error)));
        }
        let checked = self.checker.map(|checker| checker.run().map(|_| checker.files));
        batch.tie(&before, &context.look_again()?)?;
        batch.failures.extend(self.skipped);
        batch.replay = checked.map(|checked| batch.replay_of(checked));
        Ok(batch)
    }
}

impl Batch {
    fn replay_of(&mut self, checked: Result<Vec<RelPath>, Failure>) -> Result<Replay> {
        let Failure { error, printed } = match checked {
            Ok(files) => return Ok(Replay { files, content: self.content.clone() }),
            Err(failure) => failure,
        };
        if !printed.is_empty() {
            self.failures.push(format!("The checker's last line was: {printed}"));
        }
        let hint = "Make it pass. If it is a script that is not executable, name what runs it, \
                    as in --checker 'sh check.sh'";
        Err(Error { next_step: error.next_step.or(Some(hint.into())), ..error })
    }

    /// A log or a report that a program leaves behind is not a change to what it measured.
    fn tie(&mut self, before: &Content, now: &Snapshot) -> Result<()> {
        let (after, contents) = (part::content(now)?, now.contents()?);
        let is_work = |file: &&RelPath| contents.index().tracks(file) || kind::is_code(file);
        let changed = text::list(before.differences(&after).filter(is_work), 3);
        if changed.is_empty() {
            (self.content, self.same_as) = (after.digest.clone(), Some(before.digest.clone()));
        } else {
            self.content = before.digest.clone();
            self.failures.push(format!(
                "{changed} changed while a program ran, so its result is out of date. \
                 If the program writes there, have git ignore that file"
            ));
        }
        Ok(())
    }

    pub fn record(&self, turn: &mut Turn) -> Decision<()> {
        for (id, source, outcome) in &self.outcomes {
            turn.read(id, source, outcome, Observed::Of(&self.content))?;
        }
        Ok(())
    }
}

/// Asks a person, unless one has allowed it before.
pub(super) fn allow(program: &Program, context: &Context) -> Result<()> {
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
