//! What an editor asks for each command, which depends on the goal and on the answers so far.

pub(super) mod goal;
pub(super) mod work;

use tornado_base::{Error, Result};
use tornado_workspace::{Answers, Choice, Context, Question};

use super::Which;
use crate::part;
use crate::rules::wording::ending;
use crate::rules::{GoalStatus, Run};
use crate::view::actions;

/// The goals that a command can work on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goals {
    Open,
    Ended,
    /// Those with a warning to answer.
    Warned,
    All,
}

/// A goal, and what has been answered about it.
pub(super) struct Asking<'a> {
    run: &'a Run,
    known: &'a Answers<'a>,
    context: &'a Context,
}

pub(super) type Asks = fn(&Asking) -> Result<Vec<Question>>;

impl Goals {
    fn include(self, run: &Run) -> bool {
        match self {
            Self::Open => run.is_open(),
            Self::Ended => run.terminal.is_some(),
            Self::Warned => {
                run.needs_attention() && run.all_flags().iter().any(|it| it.is_unresolved())
            }
            Self::All => true,
        }
    }

    /// Which goal, unless that is plain, and then the command's own questions about it.
    pub fn ask(self, asks: Asks, known: &Answers, context: &Context) -> Result<Vec<Question>> {
        let runs = part::runs(context.snapshot()?)?;
        let named = known.text("run").map(String::from);
        let usual = Which { run: named.clone() }.id(context);
        let mut offered: Vec<_> = runs.all.values().filter(|run| self.include(run)).collect();
        offered.sort_by_key(|run| !run.is_open());
        let which =
            Question::new("run", "Which goal?").among(offered.iter().map(|run| choice(run)));
        let id = match &offered[..] {
            _ if named.is_some() || runs.all.values().next().is_none() => usual?,
            [] => return Err(self.none()),
            [only] if usual.as_ref() == Ok(&only.id) => only.id.clone(),
            _ => return Ok(vec![which.needed()]),
        };
        let run = runs.get(&id).ok_or_else(|| self.none())?;
        if self == Self::Open {
            run.require_open().map_err(|error| error.offer(actions::draft()))?;
        }
        Ok([vec![which.never()], asks(&Asking { run, known, context })?].concat())
    }

    fn none(self) -> Error {
        match self {
            Self::Open | Self::All => Error::new("no goal is open").offer(actions::draft()),
            Self::Ended => Error::new("no goal has ended"),
            Self::Warned => Error::new("no goal has an open warning"),
        }
    }
}

fn choice(run: &Run) -> Choice {
    let state = run.terminal.as_ref().map(|end| format!(" ({})", ending(&end.state)));
    Choice::new(&run.id, format!("{}{}", run.frame.intent, state.unwrap_or_default()))
}

impl Asking<'_> {
    fn status(&self) -> Result<GoalStatus> {
        Ok(part::goal_status(self.context.snapshot()?, self.run))
    }

    /// A question that a delegated goal needs answered, and that any other is spared.
    fn if_delegated(&self, question: Question) -> Question {
        if self.run.frame.delegated { question.needed() } else { question.never() }
    }
}

pub(super) fn nothing(_: &Asking) -> Result<Vec<Question>> {
    Ok(Vec::new())
}
