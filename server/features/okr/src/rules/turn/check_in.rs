//! Check-ins, each of which ends a round.

use tornado_base::text::prose;

use super::*;
use crate::rules::state::{UnitKind, UnitStatus};
use crate::rules::wording::length;

fn sweep(text: &str) -> Result<Sweep> {
    let parts = text.rsplitn(3, '|').map(prose).collect::<Result<Vec<_>>>()?;
    let Ok([verdict, evidence_ref, claim]) = <[String; 3]>::try_from(parts) else {
        return Err(Error::new("write it as CLAIM | EVIDENCE | VERDICT"));
    };
    Ok(Sweep { claim, evidence_ref, verdict })
}

#[derive(Clone, clap::Args)]
pub struct CheckIn {
    /// What this check-in changes or confirms
    #[arg(value_parser = prose)]
    pub decision: String,
    /// A claim that you checked against its source, as CLAIM | EVIDENCE | VERDICT
    #[arg(long, value_name = "CHECK", value_parser = sweep)]
    pub hallucination: Vec<Sweep>,
    /// Missing context that you looked for, in the same form
    #[arg(long, value_name = "CHECK", value_parser = sweep)]
    pub missing_context: Vec<Sweep>,
    /// A result that was not expected, in the same form
    #[arg(long, value_name = "CHECK", value_parser = sweep)]
    pub unexpected: Vec<Sweep>,
    /// What you checked about the limits, in the same form
    #[arg(long, value_name = "CHECK", value_parser = sweep)]
    pub violation: Vec<Sweep>,
    /// The question that deals with the deepest doubt, or none-open if there is none
    #[arg(long, value_name = "QUESTION")]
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
    /// Which questions to add, go on with or drop
    #[arg(long, value_parser = prose)]
    pub dkr_decision: Option<String>,
}

impl Turn<'_> {
    pub fn check_in(&mut self, request: &CheckIn) -> Decision<String> {
        self.run.require_open()?;
        self.require_if_delegated(&[
            ("--hallucination", !request.hallucination.is_empty()),
            ("--missing-context", !request.missing_context.is_empty()),
            ("--unexpected", !request.unexpected.is_empty()),
            ("--violation", !request.violation.is_empty()),
            ("--why", request.why.is_some()),
            ("--problem", request.problem.is_some()),
            ("--learned", request.learned.is_some()),
            ("--alternatives", request.alternatives.is_some()),
            ("--assumptions", request.assumptions.is_some()),
            ("--dkr-decision", request.dkr_decision.is_some()),
        ])?;
        let mut request = request.clone();
        let CheckIn { hallucination, missing_context, unexpected, violation, .. } = &mut request;
        for sweep in [hallucination, missing_context, unexpected, violation].into_iter().flatten() {
            sweep.evidence_ref = self.pin(&sweep.evidence_ref)?;
        }
        let why = request.why.map(|answer| self.why(answer)).transpose()?;

        self.refresh()?;
        let run = &self.run;
        let (round, next_check_at) = (run.round(), run.frame.cadence.check_in.after(self.now));
        let overruns = run.units.iter().filter_map(|unit| Some((unit.id.clone(), unit.overrun?)));
        self.record(Record::SteeringCheckin(Box::new(Steering {
            round,
            steering_decision: request.decision,
            next_check_at: Some(next_check_at),
            worker_progress_refs: run
                .worker_heads()
                .map(|(log, head)| head.reference(log))
                .collect(),
            open_flags: run.unresolved_flags().map(|flag| flag.id.clone()).collect(),
            pkr_signals: run.counters(),
            est_overrun_ratio: overruns.collect(),
            last_read: run.last_read(&run.frame.objective.metric, self.now).record,
            ledger_seq: run.ledger_seq(),
            prompts_seen: Some(run.check_in_prompts()),
            hallucination_sweep: request.hallucination,
            missing_context_sweep: request.missing_context,
            unexpected_results: request.unexpected,
            anti_goal_violation_review: request.violation,
            uncertainty_5why: why,
            problem_restatement: request.problem,
            evidence_delta: request.learned,
            alternatives_considered: request.alternatives,
            assumptions_at_risk: request.assumptions,
            dkr_decision: request.dkr_decision,
        })));
        let wait = length(self.run.frame.cadence.check_in);
        Ok(format!("Check-in {round} is recorded. The next is due in {wait}"))
    }

    fn why(&self, answer: String) -> Decision<Why> {
        match self.run.unit(&answer) {
            _ if answer == "none-open" => Ok(Why::NoneOpen(answer)),
            Some(Unit { id, kind: UnitKind::Dkr, status: UnitStatus::Active, .. }) => {
                Ok(Why::Funded { reducing_dkr: id.clone() })
            }
            _ => {
                let next = "Name one that is being worked on, or say none-open";
                refuse("uncertainty_is_funded", format!("{answer} is not an active question"), next)
            }
        }
    }
}
