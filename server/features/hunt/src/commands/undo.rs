use tornado_base::text::prose;
use tornado_base::{Error, Result, text};
use tornado_workspace::{Command, Context, Effect, Person, Snapshot};

use super::writing::Writing;
use crate::ledger::{Note, Probe};
use crate::part;
use crate::view::Done;

/// Take a probe back, with its finds: a slip, or an instrument that proved suspect
#[derive(clap::Args)]
pub struct Undo {
    /// The probe's id [default: the last one that you recorded in this clone]
    pub probe: Option<String>,
    /// Why, for the record
    #[arg(long, value_parser = prose)]
    pub reason: Option<String>,
}

impl Command for Undo {
    const WORDS: &str = "hunt undo";
    const TITLE: Option<&str> = Some("Hunt: Undo the Last Probe");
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
            0 => format!("Undid the clean probe {}", probe.id),
            finds => format!("Undid the probe {} and its {}", probe.id, text::count(finds, "find")),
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
        let (number, finds) = (text::count(finds.len(), "find"), text::list(&finds, 3));
        let loss = format!("probe of {} would take its {number} too: {finds}", probe.area);
        if is_script {
            return Err(Error::new(format!("undoing your last {loss}"))
                .next(format!("If you mean that, run tornado hunt undo {}", probe.id)));
        }
        context.host.confirm(&format!("Undoing this {loss}. Undo it?")).map(drop)
    }
}
