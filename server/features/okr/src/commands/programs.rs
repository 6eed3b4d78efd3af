//! Runs metrics' programs and checkers. That comes before the store is locked, since they may take
//! minutes, so each result is tied to the content that it was found on.

use tornado_base::{Error, RelPath, Result, text};
use tornado_topology::rules::Language;
use tornado_workspace::metric::Measure;
use tornado_workspace::process::Failure;
use tornado_workspace::{Context, Events, Snapshot};

use super::decide;
use crate::part;
use crate::part::{Content, Program};
use crate::rules::frame::Source;
use crate::rules::turn::reads::Observed;
use crate::rules::{Decision, Turn};

/// What came of some programs.
#[derive(Default)]
pub(super) struct Batch {
    outcomes: Vec<(String, Source, Result<Measure>)>,
    /// What went wrong, with what the programs printed. It is shown, and never stored.
    pub failures: Vec<String>,
    /// The digest of the content that their results vouch for.
    pub content: String,
    /// The digest before they ran, if that differs only by their own output.
    pub same_as: Option<String>,
}

impl Batch {
    /// Runs the metrics' programs, and then `also`.
    pub fn run<T>(
        snapshot: &Snapshot,
        metrics: &[(&String, &Source, Program)],
        also: Option<impl FnOnce() -> T>,
    ) -> Result<(Self, Option<T>)> {
        let mut batch = Self::default();
        if metrics.is_empty() && also.is_none() {
            return Ok((batch, None));
        }
        // A person may have gone on working while being asked for permission.
        let snapshot = snapshot.after(Events::everything());
        let before = part::content(&snapshot)?;
        for &(id, source, ref program) in metrics {
            let outcome = program.measure().map(Measure::from).map_err(|failure: Failure| {
                batch.failures.push(format!("The read of {id} failed: {}", failure.shown()));
                failure.error
            });
            batch.outcomes.push((id.clone(), source.clone(), outcome));
        }
        let also = also.map(|also| also());
        batch.tie(&before, &snapshot.after(Events::everything()))?;
        Ok((batch, also))
    }

    /// A log or a report that a program leaves behind is not a change to what it measured.
    fn tie(&mut self, before: &Content, now: &Snapshot) -> Result<()> {
        let (after, contents) = (part::content(now)?, now.contents()?);
        let is_work = |file: &&RelPath| {
            contents.index().tracks(file) || Language::of_name(file.name()).is_some()
        };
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
