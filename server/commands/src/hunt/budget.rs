use tornado_base::{Result, text};
use tornado_hunt::ledger::Note;
use tornado_render::hunt::Done;

use super::writing::Writing;
use crate::{Command, Context};

/// Set a ceiling on the probes from now on
#[derive(clap::Args)]
pub struct SetBudget {
    /// How many probes the hunt may take, or none
    #[arg(value_name = "N|none", value_parser = ceiling)]
    probes: Ceiling,
}

#[derive(Clone, Copy)]
struct Ceiling(Option<usize>);

fn ceiling(text: &str) -> Result<Ceiling, &'static str> {
    if text.trim().eq_ignore_ascii_case("none") {
        return Ok(Ceiling(None));
    }
    text.trim().parse().map(|probes| Ceiling(Some(probes))).or(Err("give a whole number, or none"))
}

impl Command for SetBudget {
    const WORDS: &str = "hunt budget";
    const TITLE: Option<&str> = Some("Hunt: Set a Budget");
    const EXAMPLES: &[&str] = &["40", "none"];
    const WRITES: bool = true;
    type Output = Done;

    fn run(self, context: &Context) -> Result<Done> {
        let Ceiling(ceiling) = self.probes;
        let (writing, probes_before) =
            Writing::start(context, |it| Ok(it.hunt()?.ledger.probes.len()))?;
        writing.note(Note::Budget { ceiling, probes_before })?;
        let done = match ceiling {
            Some(probes) => format!("The hunt may take {} from now", text::count(probes, "probe")),
            None => "The hunt has no budget".into(),
        };
        writing.done(done, None)
    }
}
