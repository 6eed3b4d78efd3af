//! The questions about planned work, which is mostly that of delegated goals.

use tornado_base::{Error, Result};
use tornado_workspace::{Choice, Question, action};

use super::Asking;
use crate::commands::rules::AddUnit;
use crate::rules::Run;
use crate::rules::record::Rating;
use crate::rules::state::{Unit, UnitKind, UnitStatus};
use crate::rules::wording::capital;

const CHECK: &str = "Write it as: claim | file that shows it | verdict";

pub(super) fn units(run: &Run, is_wanted: impl Fn(&Unit) -> bool) -> Vec<Choice> {
    let choice = |unit: &Unit| {
        let (noun, status) = (capital(unit.kind.noun()), unit.status.meaning());
        Choice::new(&unit.id, format!("{noun}, {status}: {}", unit.title()))
    };
    run.units.iter().filter(|unit| is_wanted(unit)).map(choice).collect()
}

pub(super) fn nothing_to(run: &Run, verb: &str) -> Error {
    Error::new(format!("the goal {} has no work to {verb}", run.id))
        .offer(action!("Add some work…", AddUnit { which.run: run.id }))
}

fn is_live(unit: &Unit) -> bool {
    !matches!(unit.status, UnitStatus::Done | UnitStatus::Retired)
}

impl Asking<'_> {
    /// Refuses at once if there is nothing to choose.
    fn unit(&self, verb: &str, is_wanted: impl Fn(&Unit) -> bool) -> Result<Question> {
        let choices = units(self.run, is_wanted);
        if choices.is_empty() && !self.known.has("unit") {
            return Err(nothing_to(self.run, verb));
        }
        Ok(Question::new("unit", format!("What do you want to {verb}?")).among(choices))
    }

    fn chosen(&self, argument: &str) -> Option<&Unit> {
        self.run.unit(self.known.text(argument)?)
    }

    /// Needed, unless the same amount has been given in turns.
    fn minutes(&self, words: &str) -> Question {
        let question = Question::new("minutes", words);
        if self.known.has("turns") { question.never() } else { question.needed() }
    }
}

pub fn add(asking @ Asking { run, known, .. }: &Asking) -> Result<Vec<Question>> {
    let mut questions = vec![Question::new("kind", "What do you want to add?")];
    let Some(kind) = known.text("kind").and_then(UnitKind::parse) else { return Ok(questions) };
    let title = Question::new("title", format!("What is the {}?", kind.noun()));
    let Some(above) = kind.parent() else {
        questions.extend([title, asking.minutes("How many minutes may it take to answer?")]);
        let more = [
            ("uncertainty", "Which doubt should the answer settle?"),
            ("stop_rule", "When should the search stop?"),
            ("artifact", "Which file will hold the answer?"),
        ];
        questions.extend(more.map(|(name, words)| asking.if_delegated(Question::new(name, words))));
        return Ok(questions);
    };
    let parents = units(run, |unit| unit.kind == above && unit.status != UnitStatus::Retired);
    if parents.is_empty() {
        return Err(Error::new(format!(
            "a {} rests on a {}, and there is none",
            kind.noun(),
            above.noun()
        ))
        .next(format!("Add a {} first", above.noun())));
    }
    let under = Question::new("under", format!("Which {} does it rest on?", above.noun()));
    questions.extend([title, under.among(parents).needed()]);
    if kind == UnitKind::Ckr {
        questions.push(
            Question::new("metric", "Which metric shows the result?")
                .among(asking.metrics(|_| true))
                .needed(),
        );
        if known.text("metric").is_some_and(|metric| metric != run.frame.objective.metric) {
            questions
                .push(Question::new("comparator", "How is it compared with its target?").needed());
            questions.push(Question::new("target", "What is its target?").needed());
        }
    }
    Ok(questions)
}

pub fn promote(asking: &Asking) -> Result<Vec<Question>> {
    let is_waiting =
        |unit: &Unit| matches!(unit.status, UnitStatus::Candidate | UnitStatus::HandedBack);
    Ok(vec![asking.unit("start", is_waiting)?])
}

pub fn update(asking: &Asking) -> Result<Vec<Question>> {
    Ok(vec![
        asking.unit("update", is_live)?,
        Question::new("certainty", "How sure is its approach now, from 0 to 1?"),
        Question::new("minutes", "If it needs a new budget, how many minutes?"),
    ])
}

pub fn estimate(asking: &Asking) -> Result<Vec<Question>> {
    Ok(vec![
        asking.unit("estimate", |unit| is_live(unit) && unit.estimate.is_none())?,
        asking.minutes("How many minutes will it take?"),
    ])
}

pub fn link(Asking { run, .. }: &Asking) -> Result<Vec<Question>> {
    if run.units.len() < 2 {
        return Err(nothing_to(run, "link"));
    }
    Ok(vec![
        Question::new("from", "Where does the link start?").among(units(run, |_| true)),
        Question::new("relation", "What does it do to the other?"),
        Question::new("to", "Where does the link lead?").among(units(run, |_| true)),
        Question::new("evidence", "Which file shows that?"),
    ])
}

pub fn retire(asking: &Asking) -> Result<Vec<Question>> {
    Ok(vec![asking.unit("give up", is_live)?, Question::new("reason", "Why do you give it up?")])
}

pub(super) fn is_workable(unit: &Unit) -> bool {
    unit.status == UnitStatus::Active && unit.kind != UnitKind::Ckr
}

pub fn packet(asking: &Asking) -> Result<Vec<Question>> {
    Ok(vec![asking.unit("hand to a worker", is_workable)?])
}

pub fn progress(asking: &Asking) -> Result<Vec<Question>> {
    let events = [
        ("heartbeat", "The work goes on"),
        ("unknown", "It ran into something unknown"),
        ("finish", "It is finished"),
    ];
    let workers = asking.chosen("unit").into_iter().flat_map(|unit| &unit.workers);
    Ok(vec![
        asking.unit("report on", is_workable)?,
        Question::new("event", "How is it going?")
            .among(events.map(|(it, detail)| Choice::new(it, detail))),
        Question::new("worker", "Who is working on it?")
            .suggesting(workers.map(|id| Choice::new(id, ""))),
        Question::new("minutes", "How many minutes were spent since the last report?"),
    ])
}

pub fn signal(asking: &Asking) -> Result<Vec<Question>> {
    let signals = crate::rules::state::Signal::ALL.iter().map(|it| Choice::new(it, it.plural()));
    Ok(vec![
        Question::new("signal", "What kind of setback was it?").among(signals),
        asking.unit("record a setback on", |_| true)?,
        Question::new("cause", "Why did it happen?"),
    ])
}

pub fn claim(asking: &Asking) -> Result<Vec<Question>> {
    let mut questions = vec![asking.unit("finish", |unit| unit.status == UnitStatus::Active)?];
    let Some(unit) = asking.chosen("unit") else { return Ok(questions) };
    let evidence = Question::new("evidence", "Which file shows it?");
    if unit.kind == UnitKind::Dkr {
        questions.extend([
            Question::new("conclusion", format!("What is the answer to: {}", unit.title()))
                .needed(),
            Question::new("confidence", "How sure is that answer, from 0 to 1?").needed(),
            evidence.needed(),
        ]);
    } else {
        questions.push(asking.if_delegated(evidence));
    }
    let proof = [
        ("checker", "Which program checks that, such as ./check.sh?"),
        ("author", "Who did the work?"),
        ("verifier", "Who else has checked it?"),
    ];
    questions.extend(proof.map(|(name, words)| asking.if_delegated(Question::new(name, words))));
    Ok(questions)
}

pub fn check_in(asking @ Asking { run, .. }: &Asking) -> Result<Vec<Question>> {
    let checks = [
        ("hallucination", "Which claim did you check against its source?"),
        ("missing_context", "What missing context did you look for?"),
        ("unexpected", "Which result was not expected?"),
        ("violation", "What did you check about the limits?"),
    ];
    let mut open =
        units(run, |unit| unit.kind == UnitKind::Dkr && unit.status == UnitStatus::Active);
    open.push(Choice::new("none-open", "No doubt is left"));
    let review = [
        ("problem", "What is the problem, said afresh?"),
        ("learned", "What do you know now that you did not before?"),
        ("alternatives", "Which other ways did you consider?"),
        ("assumptions", "Which assumptions may be wrong?"),
        ("dkr_decision", "Which questions will you add, go on with or drop?"),
    ];
    let mut full =
        Vec::from(checks.map(|(name, words)| Question::new(name, format!("{words} {CHECK}"))));
    full.push(Question::new("why", "Which question deals with the deepest doubt?").among(open));
    full.extend(review.map(|(name, words)| Question::new(name, words)));
    let decision =
        Question::new("decision", format!("What have you decided to do next in {}?", run.id));
    Ok([decision].into_iter().chain(full.into_iter().map(|it| asking.if_delegated(it))).collect())
}

pub fn introspect(Asking { run, .. }: &Asking) -> Result<Vec<Question>> {
    let mut questions = vec![Question::new(
        "challenger",
        "Who challenged the approach? It cannot be someone who worked on it.",
    )];
    let is_rated = |dkr: &&Unit| matches!(dkr.status, UnitStatus::Active | UnitStatus::Accepted);
    for dkr in run.units_of(UnitKind::Dkr).filter(is_rated) {
        let ratings = [
            (Rating::Intact, "It still holds"),
            (Rating::Drifted, "It has gone off course"),
            (Rating::Dead, "Give it up"),
        ];
        let words = format!("What is their verdict on {}: {}", dkr.id, dkr.title());
        let question = Question::new("rate", words).after(format!("{}=", dkr.id));
        questions
            .push(question.among(ratings.map(|(it, detail)| Choice::new(it, detail))).needed());
    }
    questions.push(Question::new("target", "What should be worked out next?"));
    questions.push(
        Question::new("question", "What is there to find out about it? Give three to six things.")
            .repeated(),
    );
    Ok(questions)
}
