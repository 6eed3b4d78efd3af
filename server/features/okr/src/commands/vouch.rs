//! Closing and claiming, which vouch for the project as it is now.

use tornado_base::Result;
use tornado_workspace::{Context, Snapshot};

use super::decide::decide_with;
use super::programs::{Batch, Programs, allow};
use crate::part;
use crate::part::Program;
use crate::rules::state::Seen;
use crate::rules::turn::claims::Claim;
use crate::rules::turn::close::Close;
use crate::rules::{Decision, Run, Turn};
use crate::view::Answer;

pub(super) fn close(context: &Context, id: &str, close: &Close) -> Result<Answer> {
    let run = open_run(context, id)?;
    // Giving up a light goal claims nothing.
    if close.stop.is_some() && !run.frame.delegated {
        return super::decide::write(context, id, |turn| turn.close(close));
    }
    let mut metrics: Vec<_> = run.frame.walls.iter().map(|wall| &*wall.metric).collect();
    metrics.push(&run.frame.objective.metric);
    let batch = read_again(context, &run, &metrics, None)?;
    vouch(context, id, &batch, |turn| turn.close(close).map(Answer::from))
}

pub(super) fn claim(context: &Context, id: &str, claim: &Claim) -> Result<Answer> {
    let (run, root) = (open_run(context, id)?, context.snapshot()?.root());
    let metrics = run.metrics_behind(&claim.unit)?;
    let checker =
        claim.checker.as_ref().map(|line| Program::checker(root, id, line, claim.timeout));
    let checker = checker.transpose()?;
    if let Some(checker) = &checker {
        allow(checker, context)?;
    }
    let batch = read_again(context, &run, &metrics, checker)?;
    vouch(context, id, &batch, |turn| {
        let judgement = turn.claim(claim, batch.replay.as_ref())?;
        let not = if judgement.refusals.is_empty() { "" } else { "not " };
        let message = format!("{} is {not}accepted", judgement.unit);
        Ok(Answer::new(message, judgement.refusals.clone(), judgement))
    })
}

fn open_run(context: &Context, id: &str) -> Result<Run> {
    let run = super::load(context, id)?;
    run.require_open().map(|()| run)
}

/// Runs the programs among these metrics, and the checker. Where one may not run, its last read
/// counts if it is of the present content.
fn read_again(
    context: &Context,
    run: &Run,
    metrics: &[&str],
    checker: Option<Program>,
) -> Result<Batch> {
    // An editor runs the command again, once its question is answered.
    let will_ask = context.host.keeps_pages_open() && context.host.is_trusted();
    let skip = |id: &str, error| {
        if will_ask { Err(error) } else { Ok(format!("{id} was not measured again: {error}")) }
    };
    let mut programs = Programs::allowed(context, run, |id| metrics.contains(&id), skip)?;
    programs.checker = checker;
    programs.run(context)
}

/// Decides on reads that name the content they measured, and on no others.
fn vouch(
    context: &Context,
    id: &str,
    batch: &Batch,
    rule: impl Fn(&mut Turn) -> Decision<Answer>,
) -> Result<Answer> {
    let is_present = |snapshot: &Snapshot, seen: &Seen| match seen {
        Seen::Content(digest) if batch.same_as.as_ref() == Some(digest) => {
            part::is_as_seen(snapshot, &Seen::Content(batch.content.clone()))
        }
        Seen::Content(_) => part::is_as_seen(snapshot, seen),
        Seen::Commit(_) | Seen::Time(_) => false,
    };
    // A watcher can miss an edit, and this verdict stands for good.
    context.look_again()?;
    let (mut answer, _) = decide_with(context, is_present, |store, setting| {
        store.write(id, None, setting, |turn| batch.record(turn).and_then(|()| rule(turn)))
    })?;
    answer.notes.extend(batch.failures.iter().cloned());
    Ok(answer)
}
