use tornado_base::text::prose;
use tornado_base::{Result, text};
use tornado_workspace::{Answers, Command, Context, Effect, Question, Snapshot, clock};

use super::arguments::{find_choices, one_of};
use super::writing::{Writing, commit};
use crate::ledger::{Find, FindState, NewProbe, Note};
use crate::part;
use crate::rules::{ProbeId, Word};
use crate::view::Done;

/// Mark a find as fixed, refuted, open (verified) or unverified
#[derive(clap::Args)]
pub struct Mark {
    /// The find's id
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
    const TITLE: Option<&str> = Some("Hunt: Mark a Find");
    const EXAMPLES: &[&str] =
        &["3f9c2a71b0de.1 fixed", "3f9c2a71b0de.2 refuted --reason 'the caller checks'"];
    const EFFECT: Effect = Effect::Records;
    type Output = Done;

    fn run(self, context: &Context) -> Result<Done> {
        let decide = |snapshot: &Snapshot| {
            let hunt = part::hunt(snapshot)?;
            let (probe, id, find) = hunt.ledger.find(&self.find)?;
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
        let done = format!("Marked as {}: {}", self.state.name(), text::shorten(&find.text, 60));
        writing.done(done, Some(&probe.area))
    }

    fn questions(_: &Answers, context: &Context) -> Result<Vec<Question>> {
        Ok(vec![Question::new("find", "").suggesting(find_choices(context)?)])
    }
}
