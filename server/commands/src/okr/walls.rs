//! The walls that ended goals leave behind.

use tornado_base::{Error, Result};
use tornado_okr::is_same_name;
use tornado_okr::rules::memory::Retire;
use tornado_okr::state::PriorWall;
use tornado_render::okr::Answer;

use super::decide;
use crate::{Arguments, Choice, Command, Context};

/// List the standing walls, and the library's candidates
#[derive(clap::Args)]
pub struct ListWalls {}

impl Command for ListWalls {
    const WORDS: &str = "okr wall list";
    const TITLE: Option<&str> = Some("Show the Standing Walls");
    const EXAMPLES: &[&str] = &[""];
    type Output = tornado_render::okr::Library;

    fn run(self, context: &Context) -> Result<Self::Output> {
        Ok(Self::Output::of(&context.snapshot()?.runs()?.prior_walls))
    }
}

/// Retire a standing wall; a person confirms this
#[derive(clap::Args)]
pub struct RetireWall {
    #[command(flatten)]
    request: Retire,
}

impl Command for RetireWall {
    const WORDS: &str = "okr wall retire";
    const TITLE: Option<&str> = Some("Retire a Standing Wall");
    const EXAMPLES: &[&str] = &["test_minutes --reason 'billing moved to another repository'"];
    const WRITES: bool = true;
    type Output = Answer;

    fn run(self, context: &Context) -> Result<Answer> {
        let (runs, metric) = (context.snapshot()?.runs()?, &self.request.metric);
        let is_it =
            |prior: &&PriorWall| prior.is_standing && is_same_name(&prior.wall.metric, metric);
        let prior = runs.prior_walls.iter().find(is_it).ok_or_else(|| {
            Error::new(format!("no wall {metric} is standing")).next("See `tornado okr wall list`")
        })?;
        let request = Retire { metric: prior.wall.metric.clone(), ..self.request.clone() };
        decide::write(context, &prior.run, |turn| turn.retire_wall(&request))
    }

    fn suggest(argument: &str, _: &Arguments, context: &Context) -> Result<Vec<Choice>> {
        let runs = context.snapshot()?.runs()?;
        let standing =
            runs.prior_walls.iter().filter(|prior| prior.is_standing && argument == "metric");
        Ok(standing
            .map(|prior| Choice::new(&prior.wall.metric, format!("from {}", prior.run)))
            .collect())
    }
}
