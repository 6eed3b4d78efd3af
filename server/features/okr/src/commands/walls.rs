//! The walls that ended goals leave behind.

use tornado_base::{Error, Result};
use tornado_workspace::{Answers, Choice, Command, Context, Effect, Question, action};

use super::decide;
use crate::part;
use crate::rules::is_same_name;
use crate::rules::state::PriorWall;
use crate::rules::turn::memory::Retire;
use crate::view::Answer;

/// List the limits that ended goals have left in place, or suggest for new goals
#[derive(clap::Args)]
pub struct ListWalls {}

impl Command for ListWalls {
    const WORDS: &str = "okr wall list";
    const TITLE: Option<&str> = Some("Show the Limits Left by Goals");
    const EXAMPLES: &[&str] = &[""];
    const EFFECT: Effect = Effect::Reads;
    type Output = crate::view::Library;

    fn run(self, context: &Context) -> Result<Self::Output> {
        Ok(Self::Output::of(&part::runs(context.snapshot()?)?.prior_walls))
    }
}

/// End a limit that a goal left in place; a person confirms this
#[derive(clap::Args)]
pub struct RetireWall {
    #[command(flatten)]
    pub request: Retire,
}

impl Command for RetireWall {
    const WORDS: &str = "okr wall retire";
    const TITLE: Option<&str> = Some("End a Limit Left by a Goal");
    const EXAMPLES: &[&str] = &["test_minutes --reason 'billing moved to another repository'"];
    const EFFECT: Effect = Effect::Records;
    type Output = Answer;

    fn run(self, context: &Context) -> Result<Answer> {
        let (runs, metric) = (part::runs(context.snapshot()?)?, &self.request.metric);
        let is_it =
            |prior: &&PriorWall| prior.is_standing && is_same_name(&prior.wall.metric, metric);
        let prior = runs.prior_walls.iter().find(is_it).ok_or_else(|| {
            Error::new(format!("no limit on {metric} is in place"))
                .offer(action!("Show the limits", ListWalls))
        })?;
        let request = Retire { metric: prior.wall.metric.clone(), ..self.request.clone() };
        decide::write(context, &prior.run, |turn| turn.retire_wall(&request))
    }

    fn questions(_: &Answers, context: &Context) -> Result<Vec<Question>> {
        let runs = part::runs(context.snapshot()?)?;
        let choice = |prior: &PriorWall| {
            Choice::new(
                &prior.wall.metric,
                format!("On {}, left by the goal {}", prior.label(), prior.run),
            )
        };
        let standing: Vec<_> =
            runs.prior_walls.iter().filter(|it| it.is_standing).map(choice).collect();
        if standing.is_empty() {
            return Err(Error::new("no ended goal has left a limit in place"));
        }
        Ok(vec![
            Question::new("metric", "Which limit should end?").among(standing),
            Question::new("reason", "Why is the limit no longer needed?"),
        ])
    }
}
