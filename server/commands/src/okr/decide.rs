//! Gives a rule its surroundings: the clock, git, the built-in metrics, and a person to ask.

use tornado_base::Result;
use tornado_okr::rules::{Human, Setting};
use tornado_okr::state::Seen;
use tornado_okr::store::Written;
use tornado_okr::{Decision, Run, Stop, Store, Turn};
use tornado_render::okr::Answer;
use tornado_workspace::{Events, Snapshot, clock};

use crate::{Confirmed, Context};

pub(super) fn confirm(context: &Context, question: &str) -> Result<&'static str> {
    Ok(match context.host.confirm(question)? {
        Confirmed::InTerminal => "terminal",
        Confirmed::InEditor => "editor",
    })
}

pub(super) fn write<T: Into<Answer>>(
    context: &Context,
    run: &str,
    rule: impl Fn(&mut Turn) -> Decision<T>,
) -> Result<Answer> {
    Ok(decide(context, |store, setting| store.write(run, None, setting, &rule))?.0)
}

/// Runs `attempt`, and again with the answer if it has a question. No lock is held while a person
/// thinks.
pub(super) fn decide<T: Into<Answer>>(
    context: &Context,
    attempt: impl Fn(&Store, &Setting) -> Result<Written<T>>,
) -> Result<(Answer, Run)> {
    decide_with(context, Snapshot::is_as_seen, attempt)
}

/// As [`decide`], with its own test of whether a read is of the present content.
pub(super) fn decide_with<T: Into<Answer>>(
    context: &Context,
    is_present: impl Fn(&Snapshot, &Seen) -> bool,
    attempt: impl Fn(&Store, &Setting) -> Result<Written<T>>,
) -> Result<(Answer, Run)> {
    let mut human = match (context.host.can_ask(), context.host.is_terminal()) {
        (true, _) => Human::Present,
        (false, true) => Human::Absent,
        (false, false) => Human::Reachable,
    };
    loop {
        // The files may have changed while a program ran, or while a person thought.
        let snapshot = context.snapshot()?.after(Events::everything());
        let head = snapshot.repo().and_then(|repo| repo.head()).ok();
        let setting = Setting {
            now: clock::now(),
            human,
            gauge: &|builtin, path, since| snapshot.measure(builtin, path, since),
            content: &|| Ok(snapshot.content()?.digest.clone()),
            is_present: &|seen| is_present(&snapshot, seen),
            commit: head.as_ref().and_then(|head| head.commit).map(|commit| commit.to_string()),
            branch: head.map(|head| head.name()),
        };
        let Written { decision, run, notes } = attempt(&snapshot.okr_store()?, &setting)?;
        let answer = match decision {
            Ok(outcome) => outcome.into(),
            Err(stop @ (Stop::Refused(_) | Stop::Failed(_))) => refused(stop)?,
            Err(Stop::Ask(question)) => {
                human = Human::Confirmed { via: confirm(context, &question)?, question };
                continue;
            }
        };
        return Ok((Answer { run: run.id.clone(), notes, ..answer }, run));
    }
}

/// A refusal is a result; anything else that stops a rule is an error.
pub(super) fn refused(stop: Stop) -> Result<Answer> {
    match stop {
        Stop::Refused(refusal) => Ok(Answer::new("Refused".into(), vec![refusal], ())),
        Stop::Failed(error) => Err(error),
        Stop::Ask(question) => Err(tornado_base::Error::new(question)),
    }
}
