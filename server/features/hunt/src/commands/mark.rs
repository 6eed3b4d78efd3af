use tornado_base::text::prose;
use tornado_base::{Error, Result, text};
use tornado_workspace::{Answers, Command, Context, Effect, Question, Snapshot, clock};

use super::arguments::{find_choices, one_of};
use super::writing::{Writing, commit};
use crate::ledger::{Find, FindState, NewProbe, Note};
use crate::part;
use crate::rules::ProbeId;
use crate::view::{Done, status_action};

/// Say what became of a bug that a review found
#[derive(clap::Args)]
pub struct Mark {
    /// The bug's id, which tornado hunt status lists
    pub find: String,
    /// What became of it
    #[arg(ignore_case = true, value_parser = one_of(|it: FindState| it.meaning().into()))]
    pub state: FindState,
    /// Why, for the record
    #[arg(long, value_parser = prose)]
    pub reason: Option<String>,
}

impl Command for Mark {
    const WORDS: &str = "hunt mark";
    const TITLE: Option<&str> = Some("Hunt: Mark a Bug as Fixed, or as Not a Bug");
    const EXAMPLES: &[&str] =
        &["3f9c2a71b0de.1 fixed", "3f9c2a71b0de.2 refuted --reason 'the caller checks'"];
    const EFFECT: Effect = Effect::Records;
    type Output = Done;

    fn run(self, context: &Context) -> Result<Done> {
        let decide = |snapshot: &Snapshot| {
            let hunt = part::hunt(snapshot)?;
            let (probe, id, find) = hunt.ledger.find(&self.find).map_err(offer_list)?;
            Ok((probe.clone(), id, find.clone(), commit(snapshot, None)?))
        };
        let (writing, (probe, id, find, head)) = Writing::start(context, decide)?;
        writing.note(Note::Mark { find: id, state: self.state, reason: self.reason })?;
        // Other tools know nothing of marks, and may be counting silence past this find.
        let is_news = !find.state.is_verified() && self.state.is_verified();
        if let Some(lens) = probe.lens.filter(|_| is_news) {
            let repeat = NewProbe {
                id: ProbeId::random(),
                by: part::recorder(context.snapshot()?),
                area: probe.area.to_string(),
                lens,
                finds: vec![Find { text: find.text.clone(), ..Find::default() }],
                head,
                saw: None,
                source: None,
                late: None,
                repeats: Some(id),
            };
            writing.writer.probe(repeat, clock::now())?;
        }
        let done =
            format!("Marked as {}: {}", self.state.in_words(), text::shorten(&find.text, 60));
        writing.done(done, Some(&probe.area))
    }

    fn questions(known: &Answers, context: &Context) -> Result<Vec<Question>> {
        let (hunt, open) = (part::hunt(context.snapshot()?)?, find_choices(context)?);
        let bug = match known.text("find") {
            Some(id) => format!("\"{}\"", text::shorten(&hunt.ledger.find(id)?.2.text, 60)),
            None if open.is_empty() => return Err(Error::new("there is no open bug to mark")),
            None => "it".into(),
        };
        Ok(vec![
            Question::new("find", "Which bug?").suggesting(open),
            Question::new("state", format!("What became of {bug}?")),
            Question::new("reason", format!("Why do you mark {bug} so?")),
        ])
    }
}

fn offer_list(error: Error) -> Error {
    error.offer(status_action(None))
}
