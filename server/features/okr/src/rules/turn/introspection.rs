//! Introspection: someone other than the orchestrator says which hypotheses still stand.

use tornado_base::text::prose;
use tornado_base::{text, words};

use super::*;
use crate::rules::frame::Level;
use crate::rules::state::{UnitKind, UnitStatus};
use crate::rules::words::{is_same_name, pair};

words!(Rating { Intact = "intact", Drifted = "drifted", Dead = "dead" });

fn rating(text: &str) -> Result<(String, Rating)> {
    pair(text, |word| Rating::try_from(word.to_owned()).map_err(Error::new))
}

fn violation(text: &str) -> Result<(Level, String)> {
    let (level, what) = pair(text, prose)?;
    Ok((Level::try_from(level).map_err(Error::new)?, what))
}

#[derive(Clone, clap::Args)]
pub struct Introspect {
    /// Who challenged the hypotheses
    #[arg(long, value_parser = prose)]
    pub challenger: String,
    /// A verdict on each live DKR: intact, drifted or dead
    #[arg(long, value_name = "DKR=VERDICT", value_parser = rating)]
    pub rate: Vec<(String, Rating)>,
    /// A violation, at the level approach, plan or task
    #[arg(long, value_name = "LEVEL=TEXT", value_parser = violation)]
    pub violation: Vec<(Level, String)>,
    /// What the next round shapes
    #[arg(long, value_parser = prose)]
    pub target: String,
    /// A question for evidence about that; three to six in all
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
        let live = self.run.units.iter().filter(|unit| {
            unit.kind == UnitKind::Dkr
                && matches!(unit.status, UnitStatus::Active | UnitStatus::Accepted)
        });
        let is_challenger = |author: &str| is_same_name(author, &request.challenger);
        let has_worked = live.clone().flat_map(|unit| &unit.workers).any(|id| is_challenger(id));
        if has_worked || is_challenger("orchestrator") {
            return refuse(
                "challenger_is_independent",
                format!("{} cannot challenge their own work", request.challenger),
                "Name someone else",
            );
        }
        let unrated =
            text::list(live.map(|unit| &unit.id).filter(|id| !ratings.contains_key(*id)), 10);
        if !unrated.is_empty() {
            return refuse(
                "hypotheses_are_rated",
                format!("there is no verdict on {unrated}"),
                "Add --rate DKR=intact, drifted or dead for each",
            );
        }
        if !(3..=6).contains(&request.question.len()) {
            return refuse(
                "target_is_questioned",
                "a target takes three to six questions",
                "Give --question that many times",
            );
        }
        let violations = request
            .violation
            .iter()
            .map(|(level, what)| json!({"level": level, "violation": what}));
        let record = self.append(
            Log::Checkins,
            "introspection",
            json!({
                "challenger": request.challenger,
                "hypotheses": ratings,
                "violations": violations.collect::<Value>(),
                "target": request.target,
                "questions": request.question,
                "prompts_seen": self.run.introspection_prompts(),
            }),
        );
        let mut message = "Introspection is recorded".to_owned();
        for (id, _) in ratings.iter().filter(|(_, rating)| **rating == Rating::Dead) {
            message = format!(
                "{message}. {}",
                self.retire(id, json!({"hypothesis": Rating::Dead, "source_ref": record}))?
            );
        }
        Ok(message)
    }
}
