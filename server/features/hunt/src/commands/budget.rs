use tornado_base::{Result, text};
use tornado_workspace::{Answers, Command, Context, Effect, Question};

use super::writing::Writing;
use crate::ledger::Note;
use crate::part;
use crate::view::Done;

/// Limit how many more reviews the hunt may take
#[derive(clap::Args)]
pub struct SetBudget {
    /// How many more reviews, or none for no limit
    #[arg(value_name = "N|none", value_parser = ceiling)]
    pub probes: Ceiling,
}

#[derive(Clone, Copy)]
pub struct Ceiling(Option<usize>);

fn ceiling(text: &str) -> Result<Ceiling, &'static str> {
    if text.trim().eq_ignore_ascii_case("none") {
        return Ok(Ceiling(None));
    }
    text.trim().parse().map(|probes| Ceiling(Some(probes))).or(Err("give a whole number, or none"))
}

impl Command for SetBudget {
    const WORDS: &str = "hunt budget";
    const TITLE: Option<&str> = Some("Hunt: Set a Budget of Reviews");
    const EXAMPLES: &[&str] = &["40", "none"];
    const EFFECT: Effect = Effect::Records;
    type Output = Done;

    fn run(self, context: &Context) -> Result<Done> {
        let Ceiling(ceiling) = self.probes;
        let (writing, probes_before) =
            Writing::start(context, |it| Ok(part::hunt(it)?.ledger.probes.len()))?;
        writing.note(Note::Budget { ceiling, probes_before })?;
        let done = match ceiling {
            Some(probes) => format!("The hunt may take {} from now", text::count(probes, "review")),
            None => "The hunt has no limit on its reviews".into(),
        };
        writing.done(done, None)
    }

    fn questions(_: &Answers, _: &Context) -> Result<Vec<Question>> {
        let words = "How many more reviews may the hunt take? Type a number, or none for no limit";
        Ok(vec![Question::new("probes", words)])
    }
}
