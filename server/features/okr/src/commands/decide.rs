//! Gives a rule its surroundings: the clock, git, the built-in metrics, and a person to ask.

use tornado_base::Result;
use tornado_workspace::{Confirmed, Context, Person, Snapshot, clock, metric};

use crate::part;
use crate::rules::state::Seen;
use crate::rules::turn::{Human, Setting};
use crate::rules::{Decision, Run, Stop, Turn};
use crate::store::{Store, Written};
use crate::view::Answer;

pub(super) fn confirm(context: &Context, question: &str) -> Result<&'static str> {
    let answer = context.host.confirm(question);
    context.look_again()?;
    Ok(match answer? {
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
    decide_with(context, part::is_as_seen, attempt)
}

/// As [`decide`], with its own test of whether a read is of the present content.
pub(super) fn decide_with<T: Into<Answer>>(
    context: &Context,
    is_present: impl Fn(&Snapshot, &Seen) -> bool,
    attempt: impl Fn(&Store, &Setting) -> Result<Written<T>>,
) -> Result<(Answer, Run)> {
    let mut human = match context.host.person() {
        Person::Present => Human::Present,
        Person::Absent => Human::Absent,
        Person::Reachable => Human::Reachable,
    };
    loop {
        let snapshot = &context.latest_snapshot()?;
        let head = snapshot.repo().and_then(|repo| repo.head()).ok();
        let setting = Setting {
            now: clock::now(),
            human,
            gauge: &|builtin, path, since| metric::measure(snapshot, builtin, path, since),
            content: &|| Ok(part::content(snapshot)?.digest.clone()),
            is_present: &|seen| is_present(snapshot, seen),
            commit: head.as_ref().and_then(|head| head.commit).map(|commit| commit.to_string()),
            branch: head.map(|head| head.name()),
        };
        let Written { decision, run, notes } = attempt(&part::okr_store(snapshot)?, &setting)?;
        let answer = match decision {
            Ok(outcome) => outcome.into(),
            Err(Stop::Refused(refusal)) => refusal.into(),
            Err(Stop::Failed(error)) => return Err(error),
            Err(Stop::Ask(question)) => {
                human = Human::Confirmed { via: confirm(context, &question)?, question };
                continue;
            }
        };
        return Ok((Answer { run: run.id.clone(), notes, ..answer }, run));
    }
}
