//! The board: adding units, promoting them and retiring them.

use tornado_base::text::prose;

use super::*;
use crate::rules::frame::Comparator;
use crate::rules::state::{Effort, UnitKind, UnitStatus};
use crate::rules::words::{id, number, share};

#[derive(Clone, clap::Args)]
pub struct Add {
    /// The kind of work item
    #[arg(ignore_case = true)]
    pub kind: UnitKind,
    /// The question, the result or the task, in a few words
    #[arg(value_parser = prose)]
    pub title: String,
    /// Its id; by default the next of D1, C1 or P1
    #[arg(long, value_parser = id)]
    pub id: Option<String>,
    /// The question that a result rests on, or the result that a task serves
    #[arg(long, value_name = "ITEM")]
    pub under: Option<String>,
    /// The doubt that a question should settle
    #[arg(long, value_parser = prose)]
    pub uncertainty: Option<String>,
    /// When to stop looking into a question; by default when its budget is spent
    #[arg(long, value_parser = prose)]
    pub stop_rule: Option<String>,
    /// The file that will hold a question's answer
    #[arg(long, value_parser = prose)]
    pub artifact: Option<String>,
    #[command(flatten)]
    pub budget: Effort,
    /// The goal's metric that measures a result; a task takes that of its result
    #[arg(long)]
    pub metric: Option<String>,
    /// How the metric is compared with the target
    #[arg(long)]
    pub comparator: Option<Comparator>,
    /// The metric's target, or the confidence that a question's answer must reach (0.5)
    #[arg(long, value_parser = number, allow_negative_numbers = true)]
    pub target: Option<f64>,
    /// How sure its approach is, from 0 to 1
    #[arg(long, value_parser = share)]
    pub certainty: Option<f64>,
}

#[derive(Clone, clap::Args)]
pub struct Update {
    /// The work item's id
    pub unit: String,
    /// How sure its approach is now, from 0 to 1
    #[arg(long, value_parser = share)]
    pub certainty: Option<f64>,
    #[command(flatten)]
    pub budget: Effort,
}

/// Why a unit is retired.
#[derive(Clone, Copy)]
pub enum Demise<'a> {
    GivenUp { reason: &'a str },
    RatedDead { record: &'a str },
}

impl Turn<'_> {
    pub fn add_unit(&mut self, add: &Add) -> Decision<Done> {
        self.run.require_open()?;
        let (kind, noun) = (add.kind, add.kind.noun());
        let letter = kind.word()[..1].to_uppercase();
        let mut numbered = (1..).map(|number| format!("{letter}{number}"));
        let free = numbered.find(|id| self.run.unit(id).is_none());
        let id = add.id.clone().or(free).unwrap_or_default();
        if self.run.unit(&id).is_some() {
            Err(Error::new(format!("there is a work item {id} already")).next("Choose another id"))?;
        }
        let parent = add.under.as_ref().map(|id| self.run.known_unit(id).cloned()).transpose()?;
        if parent.as_ref().map(|parent| parent.kind) != kind.parent() {
            let next = match kind.parent() {
                Some(above) => format!("Name the {} that it is under", above.noun()),
                None => "Put it under nothing, and link the two afterwards".into(),
            };
            let cause = "a task goes under a result, a result under a question, and a question under nothing";
            return refuse("no_level_jump", cause, next);
        }
        let mut definition = match &parent {
            None => self.discovery(add)?,
            Some(parent) => self.contribution(add, parent)?,
        };
        definition.budget = Some(add.budget).filter(|budget| budget.is_given());
        let status = if parent.is_some() { UnitStatus::Candidate } else { UnitStatus::Active };
        let node =
            self.node(Node::new(&id, kind, status, add.certainty).defining(definition), None);
        if let Some(parent) = parent {
            let relation =
                if kind == UnitKind::Ckr { Relation::Proposes } else { Relation::DecomposesInto };
            self.edge(&parent.id, relation, &id, 1.0, &node);
            let message = format!("Added the {noun} {id}. Start it once {} is accepted", parent.id);
            return Ok(Done { message, next: Some(Remedy::Promote(id)) });
        }
        let message = format!("Added the {noun} {id}, with a budget of {}", add.budget);
        Ok(Done { message, next: None })
    }

    fn discovery(&self, add: &Add) -> Decision<Definition> {
        if !add.budget.is_positive() {
            let cause = "a question needs a budget";
            return refuse("discovery_is_budgeted", cause, "Give it some minutes or turns");
        }
        self.require_if_delegated(&[
            ("--uncertainty", add.uncertainty.is_some()),
            ("--stop-rule", add.stop_rule.is_some()),
            ("--artifact", add.artifact.is_some()),
        ])?;
        Ok(Definition {
            decision_target: Some(add.title.clone()),
            risk_or_anti_goal_uncertainty: add.uncertainty.clone().or(Some(add.title.clone())),
            stop_rule: add.stop_rule.clone().or(Some("the budget is spent".into())),
            artifact: Some(add.artifact.clone()),
            comparator: Some(Comparator::AtLeast),
            target: Some(share(&add.target.unwrap_or(0.5).to_string())?),
            ..Definition::default()
        })
    }

    fn contribution(&self, add: &Add, parent: &Unit) -> Decision<Definition> {
        let Some(metric) = add.metric.as_deref().or(parent.metric()) else {
            let cause = "a result needs a metric of its own";
            return refuse("contribution_is_measured", cause, "Add --metric and --target");
        };
        let (frame, metric) = (&self.run.frame, self.run.known_metric(metric)?.0);
        let inherited = parent.target().filter(|_| parent.metric() == Some(metric));
        let usual =
            inherited.or(frame.objective.target.filter(|_| *metric == frame.objective.metric));
        let comparator = add.comparator.or(usual.map(|usual| usual.comparator));
        let target = add.target.or(usual.map(|usual| usual.value));
        if comparator.is_none() || target.is_none() {
            let cause = format!("{metric} has no target here");
            return refuse("contribution_is_measured", cause, "Add --comparator and --target");
        }
        let statement = Some(add.title.clone());
        let common = Definition { statement, comparator, target, ..Definition::default() };
        let (parent, metric) = (Some(parent.id.clone()), Some(metric.clone()));
        Ok(match add.kind {
            UnitKind::Ckr => Definition { source_dkr: parent, metric_id: metric, ..common },
            _ => Definition { linked_ckr: parent, contribution_metric: metric, ..common },
        })
    }

    /// Makes a candidate, or a unit that was handed back, part of the plan.
    pub fn promote(&mut self, id: &str) -> Decision<String> {
        let unit = self.open_unit(id)?;
        if !matches!(unit.status, UnitStatus::Candidate | UnitStatus::HandedBack) {
            let Unit { id, status, .. } = &unit;
            Err(Error::new(format!("{id} is {}, so it cannot be started", status.meaning())))?;
        }
        let above: Vec<Unit> = self.run.lineage(id).skip(1).cloned().collect();
        if above.len() < unit.kind as usize {
            let cause = format!("{} rests on nothing", unit.id);
            return refuse("no_level_jump", cause, "Add it again, under what it rests on");
        }
        if let Some(Unit { id, kind, .. }) = above.iter().rfind(|parent| !parent.is_accepted()) {
            let refusal = if *kind == UnitKind::Dkr {
                let cause = format!("the question {id} has no accepted answer");
                Refusal::new("checkpoint_first", cause, "Answer it first")
                    .offering([Remedy::Claim(id.clone())])
            } else {
                let cause = format!("the result {id} has not been started");
                Refusal::new("no_level_jump", cause, "Start it first")
                    .offering([Remedy::Promote(id.clone())])
            };
            return Err(refusal.into());
        }
        first_of(self.blocks(Some(&unit.id)))?;
        let walls = self.active_walls(Some(&unit)).into_iter().map(|wall| wall.metric);
        let checkpoint = above.last().and_then(|dkr| dkr.acceptance.clone());
        let node = Node::new(&unit.id, unit.kind, UnitStatus::Active, None).defining(Definition {
            source_dkr_checkpoint: Some(checkpoint.clone()),
            active_anti_goals: Some(walls.collect()),
            ..Definition::default()
        });
        let node = self.node(node, checkpoint.as_deref());
        if let Some(parent) = above.first() {
            self.edge(&parent.id, Relation::Authorizes, &unit.id, 1.0, &node);
        }
        Ok(format!("{} is active", unit.id))
    }

    pub fn update_unit(&mut self, update: &Update) -> Decision<String> {
        let unit = self.open_unit(&update.unit)?;
        if update.certainty.is_none() && !update.budget.is_given() {
            Err(Error::new("there is nothing to update")
                .next("Give a certainty, or a new budget in minutes or turns"))?;
        }
        let mut node = Node::new(&unit.id, unit.kind, unit.status, update.certainty);
        if update.budget.is_given() {
            node =
                node.defining(Definition { budget: Some(update.budget), ..Definition::default() });
        }
        self.node(node, None);
        Ok(format!("Updated {}", unit.id))
    }

    /// Retires a unit and all that rests on it.
    pub fn retire(&mut self, id: &str, why: Demise) -> Decision<String> {
        let root = self.open_unit(id)?.id;
        let below = self.run.units.iter().filter(|unit| self.run.descends(&unit.id, &root));
        let below: Vec<_> = below.map(|unit| (unit.id.clone(), unit.kind)).collect();
        for (id, kind) in &below {
            let node = Node::new(id, *kind, UnitStatus::Retired, None);
            let node = match why {
                Demise::GivenUp { reason } => {
                    self.node(Node { reason: Some(reason.into()), ..node }, None)
                }
                Demise::RatedDead { record } => {
                    self.node(Node { hypothesis: Some(Rating::Dead), ..node }, Some(record))
                }
            };
            if *id != root {
                self.edge(&root, Relation::Retires, id, 1.0, &node);
            }
        }
        Ok(format!("Gave up {}", tornado_base::text::list(below.iter().map(|(id, _)| id), 10)))
    }
}
