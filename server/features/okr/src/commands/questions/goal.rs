//! The questions about measurements, steps, warnings and the end, which any goal may have.

use tornado_base::{Error, Result};
use tornado_workspace::{Choice, Question};

use super::{Asking, work};
use crate::rules::Remedy;
use crate::rules::frame::{Metric, Source};
use crate::rules::state::FlagKind;
use crate::rules::wording::capital;

impl Asking<'_> {
    pub(super) fn metrics(&self, is_wanted: impl Fn(&Source) -> bool) -> Vec<Choice> {
        let frame = &self.run.frame;
        let wanted = frame.metrics.iter().filter(|(_, metric)| is_wanted(&metric.source));
        let choice = |(id, metric): (&String, &Metric)| {
            Choice::new(
                id,
                format!("{}, measured {}", capital(&frame.label(id)), metric.source.origin()),
            )
        };
        wanted.map(choice).collect()
    }
}

pub fn read(asking @ Asking { run, known, .. }: &Asking) -> Result<Vec<Question>> {
    let manual = asking.metrics(Source::is_manual);
    let is_by_hand = manual.len() == run.frame.metrics.len() || known.0.contains_key("value");
    let which = Question::new("metric", "Which figure do you want to enter?").among(manual);
    let Some(named) = known.text("metric") else {
        return Ok(vec![if is_by_hand { which.needed() } else { which.never() }]);
    };
    let (id, metric) = run.known_metric(named)?;
    let Source::Manual(source) = &metric.source else { return Ok(Vec::new()) };
    let mut words = format!("What does {source} show for {}?", run.frame.label(id));
    if let Some(last) = run.reads.get(id).and_then(|series| series.points.last()) {
        words += &format!(" The last figure was {}.", last.value);
    }
    Ok(vec![Question::new("value", words).needed()])
}

pub fn allow(asking: &Asking) -> Result<Vec<Question>> {
    let programs = asking.metrics(|source| matches!(source, Source::Command { .. }));
    Ok(vec![
        Question::new("metric", "Which metric's program, or which checker, may run?")
            .suggesting(programs),
    ])
}

pub fn admit(asking @ Asking { run, known, .. }: &Asking) -> Result<Vec<Question>> {
    let (frame, envelope) = (&run.frame, &run.frame.envelope);
    let mut questions = vec![Question::new(
        "key",
        "What do you call this step? Without a name, it is only tried out.",
    )];
    let workable = work::units(run, work::is_workable);
    if frame.delegated && workable.is_empty() {
        return Err(work::nothing_to(run, "take a step on"));
    }
    questions.push(asking.if_delegated(
        Question::new("unit", "Which question or task is it part of?").among(workable),
    ));
    let kinds = [&envelope.allowed, &envelope.approval_gates, &envelope.forbidden];
    if kinds.iter().any(|kinds| !kinds.is_empty()) {
        let allowed = envelope.allowed.iter().map(|kind| Choice::new(kind, "allowed"));
        let gated = envelope
            .approval_gates
            .iter()
            .map(|kind| Choice::new(kind, "needs a person's approval"));
        questions.push(
            Question::new("kind", "What kind of step is it?")
                .suggesting(allowed.chain(gated))
                .needed(),
        );
    }
    if !envelope.paths.is_empty() {
        questions
            .push(Question::new("path", "Which file or folder does it touch?").repeated().needed());
    }
    for wall in frame.walls.iter().filter(|wall| frame.metrics.contains_key(&wall.metric)) {
        let Some(limit) = wall.limit else { continue };
        let words =
            format!("What will {} be afterwards? It must be {limit}.", frame.label(&wall.metric));
        let question = Question::new("project", words).after(format!("{}=", wall.metric));
        questions.push(match (frame.delegated, known.0.contains_key("project")) {
            (true, _) => question.needed(),
            (false, true) => question.optional(),
            (false, false) => question.never(),
        });
    }
    Ok(questions)
}

pub fn commit(Asking { run, known, .. }: &Asking) -> Result<Vec<Question>> {
    let steps: Vec<_> = run.steps_under_way().map(|key| Choice::new(key, "under way")).collect();
    if steps.is_empty() && !known.has("key") {
        return Err(Error::new(format!("the goal {} has no step under way", run.id))
            .offer(crate::view::actions::check_step(&run.id)));
    }
    Ok(vec![Question::new("key", "Which step is done?").among(steps)])
}

fn warning(run: &crate::rules::Run) -> Question {
    let open = run.all_flags().into_iter().filter(|flag| flag.is_unresolved());
    Question::new("flag", "Which warning?")
        .among(open.map(|flag| Choice::new(flag.id, capital(&flag.cause))))
}

pub fn acknowledge(Asking { run, .. }: &Asking) -> Result<Vec<Question>> {
    Ok(vec![warning(run), Question::new("reason", "What is being done about it?")])
}

pub fn waive(Asking { run, .. }: &Asking) -> Result<Vec<Question>> {
    Ok(vec![warning(run), Question::new("reason", "Why may work go on in spite of the warning?")])
}

pub fn resolve(Asking { run, known, .. }: &Asking) -> Result<Vec<Question>> {
    let mut reason = Question::new("reason", "What took the warning's cause away?");
    if known.text("flag").is_some_and(|flag| flag.starts_with(FlagKind::Breaking.word())) {
        let usual = ["The figure was entered by mistake", "It is back within its limit"];
        reason = reason.suggesting(usual.map(|usual| Choice::new(usual, "")));
    }
    Ok(vec![warning(run), reason])
}

pub fn close(asking @ Asking { run, known, .. }: &Asking) -> Result<Vec<Question>> {
    let status = asking.status()?;
    let is_reached = status.due.iter().any(|due| due.remedies == [Remedy::Close]);
    // Closing runs the programs again, and they may find the target reached.
    let may_be = status.sources.values().any(|source| matches!(source, Source::Command { .. }));
    let words = format!("The goal {} is not reached. Why do you want to stop it?", run.id);
    let stop = match Question::new("stop", words) {
        stop if is_reached || !known.0.contains_key("stop") => stop.never(),
        stop if may_be => {
            Question { words: stop.words + " Leave this empty to measure again first.", ..stop }
        }
        stop => stop.needed(),
    };
    let opinion =
        Question::new("second_opinion", "Which file holds someone else's opinion of the result?");
    Ok(vec![stop, asking.if_delegated(opinion)])
}
