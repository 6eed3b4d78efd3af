//! The end of a run, and what it leaves behind.

use serde_json::json;
use tornado_base::{Error, text};

use super::*;
use crate::state::{Unit, UnitKind};
use crate::status::{WallStatus, WallVerdict};
use crate::words::prose;

const CONSOLIDATION: &str = "memory/completed-run-consolidation.v1.json";
const CONTINUATION: &str = "memory/continuation-packet.v1.json";
const TRACES: &str = "memory/trace-manifest.v1.jsonl";

#[derive(Clone, clap::Args)]
pub struct Close {
    /// End short of the target, for this reason
    #[arg(long, value_name = "REASON", value_parser = prose)]
    pub stop: Option<String>,
    /// A wall that ends with the run, where the others stand; a person confirms it
    #[arg(long, value_name = "METRIC")]
    pub retire: Vec<String>,
    /// The file or record in which someone else reviewed the result
    #[arg(long, value_name = "EVIDENCE")]
    pub second_opinion: Option<String>,
}

#[derive(Clone, clap::Args)]
pub struct Retire {
    /// The standing wall's metric
    pub metric: String,
    /// Why there is nothing left for it to guard
    #[arg(long, value_parser = prose)]
    pub reason: String,
}

impl Turn<'_> {
    pub fn close(&mut self, close: &Close) -> Decision<String> {
        self.refresh()?;
        if let Some(unknown) =
            close.retire.iter().find(|metric| self.run.frame.wall(metric).is_none())
        {
            Err(Error::new(format!("run {} has no wall {unknown}", self.run.id)))?;
        }
        let walls = self.active_walls(None);
        first_of(self.bars_to_closing(close, &walls))?;
        self.require_if_delegated(&[("--second-opinion", close.second_opinion.is_some())])?;
        let second_opinion = self.pin_all(close.second_opinion.as_slice())?;

        let id = self.run.id.clone();
        let via = match (&close.stop, close.retire.join(", ")) {
            (_, retired) if !retired.is_empty() => {
                Some(self.confirm(format!("Close {id}, and retire {retired} with it?"))?)
            }
            (Some(reason), _) => {
                self.ask_if_present(format!("Stop {id} short of its target, because {reason}?"))?
            }
            (None, _) => None,
        };
        let unresolved: Vec<_> = self.run.unresolved_flags().cloned().collect();
        let state = match (&close.stop, via, unresolved.first()) {
            (None, ..) => "target_reached",
            (_, Some(_), _) => "stopped_by_human",
            (_, None, flag) => flag.map_or("blocked", |flag| flag.kind.word()),
        };
        let class = |wall: &WallStatus| {
            if close.retire.contains(&wall.metric) { "retired_with_run" } else { "standing" }
        };
        let standing: Vec<_> = walls
            .iter()
            .filter(|wall| class(wall) == "standing" && !wall.is_integrity())
            .map(|wall| &wall.metric)
            .collect();
        let objective = self.run.reading(&self.run.frame.objective.metric, self.now, None);
        let accepted = |is_dkr| {
            self.run
                .units
                .iter()
                .filter(|unit| (unit.kind == UnitKind::Dkr) == is_dkr)
                .filter_map(|unit| unit.acceptance.clone())
                .collect::<Vec<_>>()
        };
        let (checkpoints, claims) = (accepted(true), accepted(false));
        let wall_reads: Vec<_> =
            walls.iter().filter_map(|wall| wall.reading.record.as_ref()).collect();

        let traces = objective
            .record
            .iter()
            .chain(wall_reads.iter().copied())
            .chain(&checkpoints)
            .chain(&claims);
        let traces: String =
            traces.map(|trace| canonical(&json!({"record_ref": trace})) + "\n").collect();
        self.save(TRACES, traces);
        let outcome = json!({"run_id": id, "terminal_state": state, "objective": objective, "counters": self.run.counters(), "flags": self.run.flags});
        self.save(CONSOLIDATION, document_text(&outcome));
        let unfinished = self
            .run
            .units
            .iter()
            .filter(|unit| unit.acceptance.is_none())
            .map(|unit| json!({"id": unit.id, "status": unit.status}));
        let continuation = json!({"run_id": id, "standing_anti_goals": standing, "unresolved_flags": unresolved, "unfinished_units": unfinished.collect::<Value>()});
        self.save(CONTINUATION, document_text(&continuation));
        self.shelve_candidates(&walls, &standing);
        self.publish("terminal_v1", "terminal/run-terminal.v1.json", json!({
            "run_id": id, "recorded_by": "tornado", "terminal_state": state, "terminalized_at": self.now, "reason": close.stop,
            "confirmed_via": via, "commit": self.setting.commit, "objective_metric_refs": objective.record.as_slice(), "anti_goal_metric_refs": wall_reads,
            "anti_goal_classification": walls.iter().map(|wall| (wall.metric.clone(), class(wall))).collect::<Value>(),
            "unresolved_flags": unresolved, "accepted_dkr_checkpoints": checkpoints, "acceptance_evidence_refs": claims,
            "second_opinion": second_opinion, "append_log_heads": self.log_heads(),
            "retained_trace_manifest": TRACES, "consolidation_output": CONSOLIDATION, "continuation_packet": CONTINUATION,
        }));
        let left = if standing.is_empty() {
            String::new()
        } else {
            format!(" Still standing: {}", text::list(standing, 5))
        };
        Ok(format!("Run {id} ended as {state}.{left}"))
    }

    fn bars_to_closing(&self, close: &Close, walls: &[WallStatus]) -> Vec<Refusal> {
        let (run, aim) = (&self.run, &self.run.frame.objective);
        let mut bars = Vec::new();
        if close.stop.is_none() {
            let or_stop = |refusal: Refusal| Refusal {
                next_step: format!("{}, or end short of it with --stop", refusal.next_step),
                ..refusal
            };
            bars.extend(self.unmet(&aim.metric, aim.target).map(or_stop));
            bars.extend(self.unheld(walls));
            bars.extend(run.unresolved_flags().map(flags::blocked_by));
        }
        if run.frame.delegated {
            let unread = walls.iter().filter(|wall| {
                wall.verdict > WallVerdict::Breached && run.frame.metrics.contains_key(&wall.metric)
            });
            bars.extend(unread.filter_map(|wall| self.objection(wall)));
            let is_due = run.introspected.is_none() || run.is_introspection_due();
            bars.extend(is_due.then(|| {
                Refusal::new(
                    "cadence",
                    "introspection is due before the end",
                    "Run `tornado okr introspect`",
                )
            }));
        }
        let left_over = |unit: &Unit| {
            let artifact = unit
                .text(&["artifact"])
                .filter(|artifact| unit.is_dead && self.pin(artifact).is_ok())?;
            Some(Refusal::new(
                "dead_work_is_removed",
                format!("{artifact} belongs to the dead hypothesis {}", unit.id),
                "Remove it",
            ))
        };
        bars.extend(run.units.iter().filter_map(left_over));
        bars
    }

    /// Each wall that was ever breached goes to the library, for later runs to keep or drop.
    fn shelve_candidates(&mut self, walls: &[WallStatus], standing: &[&String]) {
        let run = &self.run;
        let entry = |status: &WallStatus| {
            let (wall, record) =
                run.frame.wall(&status.metric).zip(run.reinforcements.get(&status.metric))?;
            Some(merged(
                wall.document(run.frame.metrics.get(&wall.metric)),
                json!({
                    "source_run_id": run.id, "source_refs": [record], "applies_when": run.frame.intent,
                    "candidate_status": if standing.contains(&&wall.metric) { "candidate" } else { "rejected" },
                    "no_regression_evidence": status.reading.record.as_ref().filter(|_| status.verdict == WallVerdict::Held),
                }),
            ))
        };
        let entries: Vec<_> = walls.iter().filter_map(entry).collect();
        if !entries.is_empty() {
            let library = json!({"version": 1, "context_key": run.id, "anti_goals": entries});
            self.files.push((
                format!("memory/{}/{}", run.id, crate::store::LIBRARY),
                document_text(&library),
            ));
        }
    }

    /// In the run that left the wall standing.
    pub fn retire_wall(&mut self, Retire { metric, reason }: &Retire) -> Decision<String> {
        let via = self.confirm(format!(
            "Retire the standing wall {metric} of {}, because {reason}?",
            self.run.id
        ))?;
        self.record(
            "standing_wall_retirement",
            json!({"metric_id": metric, "reason": reason, "via": via}),
        );
        Ok(format!("{metric} no longer stands"))
    }
}
