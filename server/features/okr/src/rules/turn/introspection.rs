//! Introspection: someone other than the orchestrator says which hypotheses still stand.

use tornado_base::text;
use tornado_base::text::prose;

use super::units::Demise;
use super::*;
use crate::rules::frame::Level;
use crate::rules::state::{UnitKind, UnitStatus};
use crate::rules::words::{is_same_name, pair};

fn rating(text: &str) -> Result<(String, Rating)> {
    pair(text, |word| Rating::try_from(word.to_owned()).map_err(Error::new))
}

fn violation(text: &str) -> Result<Violation> {
    let (level, what) = pair(text, prose)?;
    Ok(Violation { level: Level::try_from(level).map_err(Error::new)?, violation: what })
}

#[derive(Clone, clap::Args)]
pub struct Introspect {
    /// Who challenged the approach
    #[arg(long, value_parser = prose)]
    pub challenger: String,
    /// Their verdict on each question that is active or answered: intact, drifted or dead
    #[arg(long, value_name = "QUESTION=VERDICT", value_parser = rating)]
    pub rate: Vec<(String, Rating)>,
    /// A rule that was broken, at the level approach, plan or task
    #[arg(long, value_name = "LEVEL=TEXT", value_parser = violation)]
    pub violation: Vec<Violation>,
    /// What to work out next
    #[arg(long, value_parser = prose)]
    pub target: String,
    /// Something to find out about that; three to six in all
    #[arg(long, required = true, value_parser = prose)]
    pub question: Vec<String>,
}

impl Turn<'_> {
    pub fn introspect(&mut self, request: &Introspect) -> Decision<String> {
        self.run.require_open()?;
        let mut ratings = BTreeMap::new();
        for (id, rating) in &request.rate {
            ratings.insert(self.run.known_unit(id)?.id.clone(), *rating);
        }
        let is_live = |dkr: &&Unit| matches!(dkr.status, UnitStatus::Active | UnitStatus::Accepted);
        let live = self.run.units_of(UnitKind::Dkr).filter(is_live);
        let is_challenger = |author: &str| is_same_name(author, &request.challenger);
        let has_worked = live.clone().flat_map(|unit| &unit.workers).any(|id| is_challenger(id));
        if has_worked || is_challenger("orchestrator") {
            let cause = format!("{} cannot challenge their own work", request.challenger);
            return refuse("challenger_is_independent", cause, "Name someone else");
        }
        let unrated =
            text::list(live.map(|unit| &unit.id).filter(|id| !ratings.contains_key(*id)), 10);
        if !unrated.is_empty() {
            let cause = format!("there is no verdict on {unrated}");
            let next = "Rate each as intact, drifted or dead";
            return refuse("hypotheses_are_rated", cause, next);
        }
        if !(3..=6).contains(&request.question.len()) {
            let cause = "a challenge needs three to six things to find out";
            return refuse("target_is_questioned", cause, "Give that many");
        }
        let record = self.record(Record::Introspection(Introspection {
            challenger: request.challenger.clone(),
            hypotheses: ratings.clone(),
            violations: request.violation.clone(),
            target: request.target.clone(),
            questions: request.question.clone(),
            prompts_seen: Some(self.run.introspection_prompts()),
        }));
        let mut message = "The challenge is recorded".to_owned();
        for (id, _) in ratings.iter().filter(|(_, rating)| **rating == Rating::Dead) {
            message += &format!(". {}", self.retire(id, Demise::RatedDead { record: &record })?);
        }
        Ok(message)
    }
}
