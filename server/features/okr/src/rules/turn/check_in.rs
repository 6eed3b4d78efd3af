//! Check-ins, each of which ends a round.

use tornado_base::text::prose;

use super::*;
use crate::rules::state::{UnitKind, UnitStatus};

/// A claim that was checked.
#[derive(Clone)]
pub struct Sweep([String; 3]);

fn sweep(text: &str) -> Result<Sweep> {
    let mut parts = text.rsplitn(3, '|').map(prose).collect::<Result<Vec<_>>>()?;
    parts.reverse();
    parts.try_into().map(Sweep).map_err(|_| Error::new("write it as CLAIM | EVIDENCE | VERDICT"))
}

#[derive(Clone, clap::Args)]
pub struct CheckIn {
    /// What this check-in changes or confirms
    #[arg(value_parser = prose)]
    pub decision: String,
    /// A claim checked against its source, as CLAIM | EVIDENCE | VERDICT
    #[arg(long, value_name = "SWEEP", value_parser = sweep)]
    pub hallucination: Vec<Sweep>,
    /// Context that was looked for, in the same form
    #[arg(long, value_name = "SWEEP", value_parser = sweep)]
    pub missing_context: Vec<Sweep>,
    /// A result that was not expected, in the same form
    #[arg(long, value_name = "SWEEP", value_parser = sweep)]
    pub unexpected: Vec<Sweep>,
    /// A review of the walls, in the same form
    #[arg(long, value_name = "SWEEP", value_parser = sweep)]
    pub violation: Vec<Sweep>,
    /// Where asking why ended: the DKR that reduces the uncertainty, or none-open
    #[arg(long, value_name = "DKR")]
    pub why: Option<String>,
    /// The problem, said afresh
    #[arg(long, value_parser = prose)]
    pub problem: Option<String>,
    /// What is known now that was not before
    #[arg(long, value_parser = prose)]
    pub learned: Option<String>,
    /// The alternatives that were weighed
    #[arg(long, value_parser = prose)]
    pub alternatives: Option<String>,
    /// The assumptions at risk
    #[arg(long, value_parser = prose)]
    pub assumptions: Option<String>,
    /// What to do about discovery
    #[arg(long, value_parser = prose)]
    pub dkr_decision: Option<String>,
}

impl Turn<'_> {
    pub fn check_in(&mut self, request: &CheckIn) -> Decision<String> {
        self.run.require_open()?;
        let sweeps = [
            ("--hallucination", "hallucination_sweep", &request.hallucination),
            ("--missing-context", "missing_context_sweep", &request.missing_context),
            ("--unexpected", "unexpected_results", &request.unexpected),
            ("--violation", "anti_goal_violation_review", &request.violation),
        ];
        let review = [
            ("--why", "uncertainty_5why", &request.why),
            ("--problem", "problem_restatement", &request.problem),
            ("--learned", "evidence_delta", &request.learned),
            ("--alternatives", "alternatives_considered", &request.alternatives),
            ("--assumptions", "assumptions_at_risk", &request.assumptions),
            ("--dkr-decision", "dkr_decision", &request.dkr_decision),
        ];
        let given = sweeps.iter().map(|(flag, _, sweep)| (*flag, !sweep.is_empty()));
        self.require_if_delegated(
            &given
                .chain(review.iter().map(|(flag, _, text)| (*flag, text.is_some())))
                .collect::<Vec<_>>(),
        )?;

        let mut payload: Value = review.iter().map(|(_, key, text)| (*key, json!(text))).collect();
        for (_, key, entries) in sweeps {
            let entry = |Sweep([claim, evidence, verdict]): &Sweep| {
                Ok(json!({"claim": claim, "evidence_ref": self.pin(evidence)?, "verdict": verdict}))
            };
            payload[key] = entries
                .iter()
                .map(entry)
                .collect::<std::result::Result<_, _>>()
                .map_err(Stop::Refused)?;
        }
        if let Some(id) = request.why.as_ref().filter(|why| *why != "none-open") {
            let Some(dkr) = self
                .run
                .unit(id)
                .filter(|unit| (unit.kind, unit.status) == (UnitKind::Dkr, UnitStatus::Active))
            else {
                return refuse(
                    "uncertainty_is_funded",
                    format!("{id} is no active DKR"),
                    "Give --why an active DKR, or none-open",
                );
            };
            payload["uncertainty_5why"] = json!({"reducing_dkr": dkr.id});
        }

        self.refresh()?;
        let run = &self.run;
        let (round, next_check_at) = (run.round(), run.frame.cadence.check_in.after(self.now));
        let workers = run.heads.iter().filter(|(log, _)| matches!(log, Log::Worker(_)));
        let reports = workers.map(|(log, head)| head.reference(log));
        let overruns =
            run.units.iter().filter_map(|unit| Some((unit.id.clone(), json!(unit.overrun?))));
        let known = json!({
            "round": round,
            "steering_decision": request.decision,
            "next_check_at": next_check_at,
            "worker_progress_refs": reports.collect::<Value>(),
            "open_flags": run.unresolved_flags().map(|flag| &*flag.id).collect::<Value>(),
            "pkr_signals": run.counters(),
            "est_overrun_ratio": overruns.collect::<Value>(),
            "last_read": run.last_read(&run.frame.objective.metric, self.now).record,
            "ledger_seq": run.ledger_seq(),
            "prompts_seen": run.check_in_prompts(),
        });
        self.append(Log::Checkins, "steering_checkin", merged(payload, known));
        Ok(format!("Round {round} is recorded. The next check-in is at {next_check_at}"))
    }
}
