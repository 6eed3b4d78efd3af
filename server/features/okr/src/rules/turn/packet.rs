//! All that a worker is told.

use serde_json::json;

use super::*;
use crate::rules::state::UnitKind;

const ONLY_A_PERSON: &str = "Only a person changes the goal, waives a warning of stalled work, ends a limit or allows a program.";

impl Turn<'_> {
    pub fn packet(&mut self, id: &str) -> Decision<Value> {
        self.refresh()?;
        let (run, unit) = (&self.run, self.run.known_unit(id)?);
        let walls = self.active_walls(Some(unit));
        let bars = [self.unready(Some(unit)), self.blocks(Some(&unit.id)), self.unheld(&walls)];
        first_of(bars.concat())?;
        let frame = run.frame.document();
        let checkpoint = run.lineage(id).last().and_then(|dkr| dkr.acceptance.as_ref());
        let packet = json!({
            "frame": {
                "objective": frame.objective,
                "anti_goals": frame.anti_goals,
                "action_envelope": frame.action_envelope,
                "human_confirmation_boundary": ONLY_A_PERSON,
            },
            "active_anti_goals": walls.iter().map(|wall| &wall.metric).collect::<Vec<_>>(),
            "current_state": {
                "round": run.round(),
                "next_check_at": run.next_check_at(),
                "walls": walls,
            },
            "previous_dkr_checkpoint": checkpoint,
            "assignment": merged(json!({"id": unit.id, "kind": unit.kind}), &unit.fields),
            "budget_and_stop_rule": {
                "budget": unit.budget(),
                "spent": unit.spent,
                "estimate": unit.estimate.as_ref().map(|(_, effort)| effort),
                "stop_rule": unit.definition.stop_rule,
            },
        });
        Ok(merged(packet, how_to_report(&run.id, unit)))
    }
}

fn how_to_report(run: &str, Unit { id, kind, .. }: &Unit) -> Value {
    let progress = |event| format!("tornado okr progress {id} {event} --run {run} --worker ID");
    let finding = if *kind == UnitKind::Dkr { " --conclusion TEXT --confidence N" } else { "" };
    let proof = "--evidence FILE --checker FILE --author ID --verifier ID";
    let hand_back = format!("At an unknown, stop and run: {} --note TEXT", progress("unknown"));
    json!({
        "hand_back_rule": hand_back,
        "output_schema": {
            "progress": format!("{} --minutes N --turns N", progress("heartbeat|finish")),
            "claim": format!("tornado okr claim {id} --run {run}{finding} {proof}"),
        },
    })
}
