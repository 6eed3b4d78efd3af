use tornado_base::text::prose;
use tornado_base::{Result, text};
use tornado_hunt::ledger::Note;
use tornado_render::hunt::Done;
use tornado_workspace::Snapshot;

use super::writing::Writing;
use crate::{Command, Context};

/// Take a probe back, with its finds: a slip, or an instrument that proved suspect
#[derive(clap::Args)]
pub struct Undo {
    /// The probe's id [default: the last one that tornado recorded]
    probe: Option<String>,
    /// Why, for the record
    #[arg(long, value_parser = prose)]
    reason: Option<String>,
}

impl Command for Undo {
    const WORDS: &str = "hunt undo";
    const TITLE: Option<&str> = Some("Hunt: Undo the Last Probe");
    const EXAMPLES: &[&str] = &["", "3f9c2a71b0de --reason 'the search tool was broken'"];
    const WRITES: bool = true;
    type Output = Done;

    fn run(self, context: &Context) -> Result<Done> {
        let decide = |snapshot: &Snapshot| {
            let ledger = &snapshot.hunt()?.ledger;
            match &self.probe {
                Some(id) => ledger.probe(id).cloned(),
                None => ledger.last_recorded().cloned(),
            }
        };
        let (writing, probe) = Writing::start(context, decide)?;
        writing.note(Note::Undo { probe: probe.id, reason: self.reason })?;
        let done = match probe.finds().count() {
            0 => format!("Undid the clean probe {}", probe.id),
            finds => format!("Undid the probe {} and its {}", probe.id, text::count(finds, "find")),
        };
        writing.done(done, Some(&probe.area))
    }
}
