//! What a run leaves behind for later ones.

use serde_json::json;
use tornado_base::text::prose;

use super::*;
use crate::rules::state::UnitKind;
use crate::rules::status::{WallStatus, WallVerdict};

const CONSOLIDATION: &str = "memory/completed-run-consolidation.v1.json";
const CONTINUATION: &str = "memory/continuation-packet.v1.json";
const TRACES: &str = "memory/trace-manifest.v1.jsonl";

#[derive(Clone, clap::Args)]
pub struct Retire {
    /// The limit's metric
    pub metric: String,
    /// Why it is no longer needed
    #[arg(long, value_parser = prose)]
    pub reason: String,
}

impl Turn<'_> {
    /// Saves the files of a run that is ending, and returns what its terminal record cites.
    pub(super) fn leave_memory(
        &mut self,
        state: &str,
        walls: &[WallStatus],
        standing: &[&String],
    ) -> Memory {
        let run = &self.run;
        let objective = self.reading(&run.frame.objective.metric);
        let wall_reads: Vec<_> =
            walls.iter().filter_map(|wall| wall.reading.record.clone()).collect();
        let accepted = |is_dkr| {
            let units = run.units.iter().filter(|unit| (unit.kind == UnitKind::Dkr) == is_dkr);
            units.filter_map(|unit| unit.acceptance.clone()).collect::<Vec<_>>()
        };
        let (checkpoints, claims) = (accepted(true), accepted(false));
        let unresolved: Vec<_> = run.unresolved_flags().cloned().collect();
        let unfinished = run.units.iter().filter(|unit| unit.acceptance.is_none());
        let unfinished = unfinished.map(|unit| json!({"id": unit.id, "status": unit.status}));

        let traces =
            [&Vec::from_iter(objective.record.clone()), &wall_reads, &checkpoints, &claims];
        let traces = traces.into_iter().flatten().map(|trace| json!({"record_ref": trace}));
        let traces = traces.map(|trace| canonical(&trace) + "\n").collect();
        let outcome = json!({
            "run_id": run.id,
            "terminal_state": state,
            "objective": objective,
            "counters": run.counters(),
            "flags": run.flags,
        });
        let continuation = json!({
            "run_id": run.id,
            "standing_anti_goals": standing,
            "unresolved_flags": unresolved,
            "unfinished_units": unfinished.collect::<Value>(),
        });
        let cited = Memory {
            objective_metric_refs: Vec::from_iter(objective.record),
            anti_goal_metric_refs: wall_reads,
            unresolved_flags: unresolved,
            accepted_dkr_checkpoints: checkpoints,
            acceptance_evidence_refs: claims,
            retained_trace_manifest: TRACES,
            consolidation_output: CONSOLIDATION,
            continuation_packet: CONTINUATION,
        };
        self.save(TRACES, traces);
        self.save(CONSOLIDATION, document_text(&outcome));
        self.save(CONTINUATION, document_text(&continuation));
        self.shelve_candidates(walls, standing);
        cited
    }

    /// Each wall that was ever breached goes to the library, for later runs to keep or drop.
    fn shelve_candidates(&mut self, walls: &[WallStatus], standing: &[&String]) {
        let run = &self.run;
        let entry = |status: &WallStatus| {
            let (wall, record) =
                run.frame.wall(&status.metric).zip(run.reinforcements.get(&status.metric))?;
            let is_standing = standing.contains(&&wall.metric);
            let is_held = status.verdict == WallVerdict::Held;
            let candidate = Candidate {
                source_run_id: run.id.clone(),
                source_refs: vec![record.clone()],
                applies_when: run.frame.intent.clone(),
                candidate_status: if is_standing { "candidate" } else { "rejected" }.into(),
                no_regression_evidence: status.reading.record.clone().filter(|_| is_held),
            };
            Some(merged(run.frame.wall_entry(wall), candidate))
        };
        let entries: Vec<_> = walls.iter().filter_map(entry).collect();
        if !entries.is_empty() {
            let library = json!({"version": 1, "context_key": run.id, "anti_goals": entries});
            self.files.push((format!("memory/{}/{LIBRARY}", run.id), document_text(&library)));
        }
    }

    /// In the run that left the wall standing.
    pub fn retire_wall(&mut self, Retire { metric, reason }: &Retire) -> Decision<String> {
        let (run, label) = (&self.run.id, self.run.frame.label(metric));
        let question = format!(
            "End the limit on {label} that the goal {run} left? The reason given is: {reason}"
        );
        let (metric_id, via) = (metric.clone(), self.confirm(question)?.into());
        self.record(Record::StandingWallRetirement { metric_id, reason: reason.clone(), via });
        Ok(format!("The limit on {label} has ended"))
    }
}
