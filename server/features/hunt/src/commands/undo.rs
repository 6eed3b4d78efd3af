use tornado_base::text::prose;
use tornado_base::{Error, Result, text};
use tornado_workspace::{Command, Context, Effect, Person, Snapshot, action};

use super::writing::Writing;
use crate::ledger::{Note, Probe};
use crate::part;
use crate::view::{Done, words};

/// Take back a review and the bugs that it found, if it was a mistake or cannot be trusted
#[derive(clap::Args)]
pub struct Undo {
    /// The review's id [default: the last one that you recorded in this clone]
    pub probe: Option<String>,
    /// Why, for the record
    #[arg(long, value_parser = prose)]
    pub reason: Option<String>,
}

impl Command for Undo {
    const WORDS: &str = "hunt undo";
    const TITLE: Option<&str> = Some("Hunt: Undo Your Last Review");
    const EXAMPLES: &[&str] = &["", "3f9c2a71b0de --reason 'the search tool was broken'"];
    const EFFECT: Effect = Effect::Records;
    type Output = Done;

    fn run(self, context: &Context) -> Result<Done> {
        let snapshot = context.snapshot()?;
        let ledger = &part::hunt(snapshot)?.ledger;
        let chosen = match &self.probe {
            Some(id) => ledger.probe(id)?,
            None => ledger.last_recorded(part::recorder(snapshot))?,
        };
        self.confirm_loss_of_finds(chosen, context)?;
        let decide = |it: &Snapshot| part::hunt(it)?.ledger.probe(&chosen.id.to_string()).cloned();
        let (writing, probe) = Writing::start(context, decide)?;
        writing.note(Note::Undo { probe: probe.id, reason: self.reason })?;
        let done = match probe.finds().count() {
            0 => format!("Undid the clean review {}", probe.id),
            finds => format!("Undid the review {} and its {}", probe.id, text::count(finds, "bug")),
        };
        writing.done(done, Some(&probe.area))
    }
}

impl Undo {
    /// A script cannot be asked, so there the id says that the finds are meant to go.
    fn confirm_loss_of_finds(&self, probe: &Probe, context: &Context) -> Result<()> {
        let finds: Vec<_> = probe.finds().map(|(_, find)| text::shorten(&find.text, 60)).collect();
        let is_script = context.host.person() == Person::Absent;
        if finds.is_empty() || (is_script && self.probe.is_some()) {
            return Ok(());
        }
        let (number, finds) = (text::count(finds.len(), "bug"), text::list(&finds, 3));
        let loss = format!(
            "review of {} would remove its {number} too: {finds}",
            words::area(&probe.area)
        );
        if is_script {
            return Err(Error::new(format!("undoing your last {loss}"))
                .offer(action!("Undo it anyway", Undo { probe: probe.id })));
        }
        context.host.confirm(&format!("Undoing this {loss}. Undo it?")).map(drop)
    }
}
