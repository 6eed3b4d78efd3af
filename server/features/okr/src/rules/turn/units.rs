//! The board: adding units, promoting them and retiring them.

use tornado_base::text::prose;

use super::graph::Relation;
use super::*;
use crate::rules::frame::Comparator;
use crate::rules::state::{Effort, Unit, UnitKind, UnitStatus};
use crate::rules::words::{id, number, share};

#[derive(Clone, clap::Args)]
pub struct Add {
    /// The kind of unit
    #[arg(ignore_case = true)]
    pub kind: UnitKind,
    /// A DKR's decision to unlock, a CKR's contribution or a PKR's task
    #[arg(value_parser = prose)]
    pub title: String,
    /// Its id; by default the next of D1, C1 or P1
    #[arg(long, value_parser = id)]
    pub id: Option<String>,
    /// A CKR's DKR, or a PKR's CKR
    #[arg(long, value_name = "UNIT")]
    pub under: Option<String>,
    /// The uncertainty that a DKR reduces
    #[arg(long, value_parser = prose)]
    pub uncertainty: Option<String>,
    /// When a DKR stops; by default when its budget is spent
    #[arg(long, value_parser = prose)]
    pub stop_rule: Option<String>,
    /// The file that a DKR returns
    #[arg(long, value_parser = prose)]
    pub artifact: Option<String>,
    #[command(flatten)]
    pub budget: Effort,
    /// The frame's metric that measures a CKR; a PKR takes its CKR's
    #[arg(long)]
    pub metric: Option<String>,
    /// How the metric is held against the target
    #[arg(long)]
    pub comparator: Option<Comparator>,
    /// The metric's target, or the confidence that a DKR must reach (0.5)
    #[arg(long, value_parser = number, allow_negative_numbers = true)]
    pub target: Option<f64>,
    /// How sure its approach is, from 0 to 1
    #[arg(long, value_parser = share)]
    pub certainty: Option<f64>,
}

#[derive(Clone, clap::Args)]
pub struct Update {
    /// The unit's id
    pub unit: String,
    /// How sure its approach is now, from 0 to 1
    #[arg(long, value_parser = share)]
    pub certainty: Option<f64>,
    #[command(flatten)]
    pub budget: Effort,
}

impl Turn<'_> {
    pub fn add_unit(&mut self, add: &Add) -> Decision<String> {
        self.run.require_open()?;
        let kind = add.kind;
        let mut numbered =
            (1..).map(|number| format!("{}{number}", kind.word()[..1].to_uppercase()));
        let id = add
            .id
            .clone()
            .or_else(|| numbered.find(|id| self.run.unit(id).is_none()))
            .unwrap_or_default();
        if self.run.unit(&id).is_some() {
            Err(Error::new(format!("there is a unit {id} already")).next("Choose another id"))?;
        }
        let parent = add.under.as_ref().map(|id| self.run.known_unit(id).cloned()).transpose()?;
        if parent.as_ref().map(|parent| parent.kind) != kind.parent() {
            let next = kind.parent().map_or(
                "Leave out --under, and link it with `tornado okr unit link`".into(),
                |above| format!("Name a {above} with --under"),
            );
            return refuse(
                "no_level_jump",
                format!("a {kind} sits one level below its parent: dkr, then ckr, then pkr"),
                next,
            );
        }
        let fields = match &parent {
            None => self.discovery(add)?,
            Some(parent) => self.contribution(add, parent)?,
        };
        let fields = merged(fields, json!({"budget": add.budget.is_given().then_some(add.budget)}));
        let status = if parent.is_some() { UnitStatus::Candidate } else { UnitStatus::Active };
        let node = self.node(&id, kind, status, add.certainty, json!({"unit": fields}));
        if let Some(parent) = parent {
            let relation =
                if kind == UnitKind::Ckr { Relation::Proposes } else { Relation::DecomposesInto };
            self.edge(&parent.id, relation, &id, 1.0, &node);
            return Ok(format!(
                "Added the {kind} {id} as a candidate. Next: tornado okr unit promote {id}"
            ));
        }
        Ok(format!("Added the {kind} {id}, with a budget of {}", add.budget))
    }

    fn discovery(&self, add: &Add) -> Decision<Value> {
        if !add.budget.is_positive() {
            return refuse(
                "discovery_is_budgeted",
                "a DKR needs a budget",
                "Add --minutes or --turns",
            );
        }
        self.require_if_delegated(&[
            ("--uncertainty", add.uncertainty.is_some()),
            ("--stop-rule", add.stop_rule.is_some()),
            ("--artifact", add.artifact.is_some()),
        ])?;
        Ok(json!({
            "decision_target": add.title,
            "risk_or_anti_goal_uncertainty": add.uncertainty.as_ref().unwrap_or(&add.title),
            "stop_rule": add.stop_rule.as_deref().unwrap_or("the budget is spent"),
            "artifact": add.artifact,
            "comparator": Comparator::AtLeast,
            "target": share(&add.target.unwrap_or(0.5).to_string())?,
        }))
    }

    fn contribution(&self, add: &Add, parent: &Unit) -> Decision<Value> {
        let Some(metric) = add.metric.as_deref().or(parent.metric()) else {
            return refuse(
                "contribution_is_measured",
                "a CKR needs a metric of its own",
                "Add --metric and --target",
            );
        };
        let (frame, metric) = (&self.run.frame, self.run.known_metric(metric)?.0);
        let usual = parent
            .target()
            .filter(|_| parent.metric() == Some(metric))
            .or(frame.objective.target.filter(|_| *metric == frame.objective.metric));
        let Some((comparator, target)) = add
            .comparator
            .or(usual.map(|usual| usual.comparator))
            .zip(add.target.or(usual.map(|usual| usual.value)))
        else {
            return refuse(
                "contribution_is_measured",
                format!("{metric} has no target here"),
                "Add --comparator and --target",
            );
        };
        let (link, measure) = if add.kind == UnitKind::Ckr {
            ("source_dkr", "metric_id")
        } else {
            ("linked_ckr", "contribution_metric")
        };
        Ok(json!({
            "statement": add.title,
            link: parent.id,
            measure: metric,
            "comparator": comparator,
            "target": target,
        }))
    }

    /// Makes a candidate, or a unit that was handed back, part of the plan.
    pub fn promote(&mut self, id: &str) -> Decision<String> {
        self.run.require_open()?;
        let unit = self.run.known_unit(id)?.clone();
        if !matches!(unit.status, UnitStatus::Candidate | UnitStatus::HandedBack) {
            Err(Error::new(format!(
                "{} is {}, so there is nothing to promote",
                unit.id, unit.status
            )))?;
        }
        let above: Vec<Unit> = self.run.lineage(id).skip(1).cloned().collect();
        if above.len() < unit.kind as usize {
            return refuse(
                "no_level_jump",
                format!("{} has no parent one level up", unit.id),
                "Add it anew with --under",
            );
        }
        match above.iter().rfind(|parent| !parent.is_accepted()) {
            Some(Unit { id, kind: UnitKind::Dkr, .. }) => refuse(
                "checkpoint_first",
                format!("{id} has no accepted checkpoint"),
                format!("Run `tornado okr claim {id}`"),
            )?,
            Some(Unit { id, .. }) => refuse(
                "no_level_jump",
                format!("the CKR {id} is not accepted"),
                format!("Run `tornado okr unit promote {id}`"),
            )?,
            None => first_of(self.blocks(Some(&unit.id)))?,
        }
        let walls: Vec<_> =
            self.active_walls(Some(&unit)).into_iter().map(|wall| wall.metric).collect();
        let checkpoint = above.last().and_then(|dkr| dkr.acceptance.clone());
        let fields = json!({"source_dkr_checkpoint": checkpoint, "active_anti_goals": walls});
        let node = self.node(
            &unit.id,
            unit.kind,
            UnitStatus::Active,
            None,
            json!({"unit": fields, "source_ref": checkpoint}),
        );
        if let Some(parent) = above.first() {
            self.edge(&parent.id, Relation::Authorizes, &unit.id, 1.0, &node);
        }
        Ok(format!("{} is active", unit.id))
    }

    pub fn update_unit(&mut self, update: &Update) -> Decision<String> {
        self.run.require_open()?;
        let unit = self.run.known_unit(&update.unit)?.clone();
        if update.certainty.is_none() && !update.budget.is_given() {
            Err(Error::new("there is nothing to update")
                .next("Give --certainty, or a new budget with --minutes or --turns"))?;
        }
        let budget = update.budget.is_given().then(|| json!({"budget": update.budget}));
        self.node(&unit.id, unit.kind, unit.status, update.certainty, json!({"unit": budget}));
        Ok(format!("Updated {}", unit.id))
    }

    /// Retires a unit and all that rests on it. `why` goes into each node event.
    pub fn retire(&mut self, id: &str, why: Value) -> Decision<String> {
        self.run.require_open()?;
        let root = self.run.known_unit(id)?.id.clone();
        let below = self.run.units.iter().filter(|unit| self.run.descends(&unit.id, &root));
        let below: Vec<_> = below.map(|unit| (unit.id.clone(), unit.kind)).collect();
        for (id, kind) in &below {
            let node = self.node(id, *kind, UnitStatus::Retired, None, why.clone());
            if *id != root {
                self.edge(&root, Relation::Retires, id, 1.0, &node);
            }
        }
        Ok(format!("Retired {}", tornado_base::text::list(below.iter().map(|(id, _)| id), 10)))
    }
}
