//! A frame as the store holds it. We write one shape, and read those of other tools too.

use serde_json::{Map, Value, json};
use tornado_base::RelPath;

use super::*;
use crate::rules::json::{Object, merged};
use crate::rules::okra::{approval, metric_id};

impl Frame {
    /// The document, less what only its recording knows.
    pub(crate) fn document(&self) -> Value {
        let Objective { metric, target, baseline } = &self.objective;
        let integrity = json!({
            "anti_goal_id": INTEGRITY,
            "metric_id": INTEGRITY,
            "comparator": "==",
            "threshold": 0,
            "type": "tripwire",
            "coverage": "readable",
            "read_method": "tornado okr verify",
            "source_of_truth": "this run's store",
        });
        let walls = self.walls.iter().map(|wall| wall.document(self.metrics.get(&wall.metric)));
        let contracts = self.metrics.iter().map(|(id, metric)| (id.clone(), metric.document()));
        json!({
            "frame_version": self.version,
            "intent": self.intent,
            "delegated": self.delegated,
            "objective": {
                "metric_id": metric,
                "baseline": baseline,
                "comparator": target.map(|target| target.comparator),
                "target": target.map(|target| target.value),
            },
            "anti_goals": walls.chain([integrity]).collect::<Value>(),
            "metric_contracts": contracts.collect::<Map<_,
            _>>(),
            "action_envelope": self.envelope,
            "cadence": self.cadence,
            "prior_anti_goal_review": self.reviews,
        })
    }

    pub(crate) fn from_document(document: &Object) -> Self {
        let aim = document.object(&["objective"]);
        let baseline = aim.number(&["baseline"]);
        let rises = baseline.zip(aim.number(&["target"])).map(|(from, to)| from < to);
        let direction =
            rises.map(|rises| if rises { Comparator::AtLeast } else { Comparator::AtMost });
        let objective = Objective {
            metric: metric_id(&aim),
            target: bound(&aim, direction.unwrap_or(Comparator::Exactly)),
            baseline,
        };

        let entries: Vec<Object> = document.get(&["anti_goals"]).unwrap_or_default();
        let contracts = document.object(&["metric_contracts"]);
        let listed: Vec<Object> = document.get(&["metric_contracts"]).unwrap_or_default();
        let mut metrics = BTreeMap::new();
        let roles = entries.iter().map(|entry| (entry, "anti_goals")).chain([(&aim, "objective")]);
        for (entry, role) in roles.filter(|(entry, _)| {
            entry.string(&["coverage"]).is_none_or(|how| !how.starts_with("reducing"))
        }) {
            let id = metric_id(entry);
            let by_key = contracts.object(&[&id, role]);
            let contract =
                listed.iter().find(|contract| metric_id(contract) == id).unwrap_or(&by_key);
            metrics.insert(id, Metric::from_document(contract, entry));
        }
        let by_key =
            contracts.members().filter(|(id, _)| !matches!(*id, "objective" | "anti_goals"));
        for (id, contract) in by_key.filter_map(|(id, raw)| Some((id, Object::parse(raw)?))) {
            metrics.entry(id.into()).or_insert_with(|| Metric::from_document(&contract, &contract));
        }
        metrics.remove(INTEGRITY);

        let version = document.raw("frame_version").unwrap_or_default();
        let reviews: Vec<Object> = document.get(&["prior_anti_goal_review"]).unwrap_or_default();
        Self {
            version: version
                .matches(char::is_numeric)
                .collect::<String>()
                .parse()
                .unwrap_or(1)
                .max(1),
            intent: document.string(&["intent", "design_intent", "mission"]).unwrap_or_default(),
            delegated: document.get(&["delegated"]).unwrap_or_default(),
            objective,
            walls: entries
                .iter()
                .map(Wall::from_document)
                .filter(|wall| wall.metric != INTEGRITY)
                .collect(),
            metrics,
            // Other tools describe their envelope in sentences, which no move's kind could match.
            envelope: document
                .raw("recorded_by")
                .and(document.get(&["action_envelope"]))
                .unwrap_or_default(),
            cadence: document.get(&["cadence"]).unwrap_or_default(),
            reviews: reviews.iter().map(review).collect(),
            approval: approval(document),
        }
    }
}

impl Wall {
    pub(crate) fn document(&self, metric: Option<&Metric>) -> Value {
        let wall = json!({
            "anti_goal_id": self.metric,
            "metric_id": self.metric,
            "type": self.kind,
            "comparator": self.limit.map(|limit| limit.comparator),
            "threshold": self.limit.map(|limit| limit.value),
            "warn_at": self.warn_at,
            "activation_condition": self.level,
            "guards": self.guards,
            "coverage": self.coverage(metric),
            "reducing_dkr": self.reducing_dkr,
        });
        merged(merged(json!({}), wall), metric.map(Metric::document))
    }

    pub(crate) fn from_document(entry: &Object) -> Self {
        Self {
            metric: metric_id(entry),
            limit: bound(entry, Comparator::AtMost),
            kind: entry.get(&["type"]).unwrap_or(WallKind::Tripwire),
            warn_at: entry.number(&["warn_at"]),
            level: entry.get(&["activation_condition"]).unwrap_or(Level::Approach),
            reducing_dkr: entry.string(&["reducing_dkr"]),
            guards: entry.get(&["guards"]).unwrap_or_default(),
        }
    }
}

impl Metric {
    fn document(&self) -> Value {
        let common = json!({
            "source_of_truth": self.source.to_string(),
            "read_method": self.source.method(),
            "max_age": self.max_age,
            "owner": self.owner,
            "definition": self.definition,
        });
        merged(
            common,
            match &self.source {
                Source::Builtin(builtin, path) => json!({"builtin": builtin, "path": path}),
                Source::Command { line, timeout } => json!({"argv": line, "timeout": timeout}),
                Source::Manual(_) => Value::Null,
            },
        )
    }

    /// From its contract, and from the wall or objective for what the contract leaves out.
    pub(crate) fn from_document(contract: &Object, entry: &Object) -> Self {
        let text = |keys| entry.string(keys).or_else(|| contract.string(keys));
        let source = if let Some(builtin) = contract.get(&["builtin"]) {
            Source::Builtin(builtin, contract.get::<RelPath>(&["path"]).unwrap_or_default())
        } else if let Some((line, timeout)) =
            contract.get(&["argv"]).zip(contract.get(&["timeout"]))
        {
            Source::Command { line, timeout }
        } else {
            Source::Manual(
                text(&["source_of_truth", "source"]).unwrap_or("an unnamed source".into()),
            )
        };
        Self {
            source,
            max_age: entry.get(&["max_age"]).or_else(|| contract.get(&["max_age"])),
            owner: text(&["owner"]),
            definition: text(&["definition"]),
        }
    }
}

/// From a number and a comparator, or from text such as `>= 4`.
fn bound(entry: &Object, usual: Comparator) -> Option<Bound> {
    let keys = ["threshold", "target"];
    if let Some(value) = entry.number(&keys) {
        return Some(Bound { comparator: entry.get(&["comparator"]).unwrap_or(usual), value });
    }
    let text = entry.text(&keys)?;
    Comparator::ALL.iter().find_map(|&comparator| {
        Some(Bound {
            comparator,
            value: crate::rules::words::number(text.strip_prefix(comparator.word())?).ok()?,
        })
    })
}

fn review(entry: &Object) -> Review {
    Review {
        metric: metric_id(entry),
        disposition: entry.get(&["disposition"]).unwrap_or(Disposition::Unreviewed),
        reason: entry.string(&["reason"]).unwrap_or_default(),
        evidence_ref: entry.string(&["evidence_ref"]),
    }
}
