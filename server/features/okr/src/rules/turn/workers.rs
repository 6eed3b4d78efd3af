//! What comes back from a worker: estimates, progress and signals.

use tornado_base::text::prose;
use tornado_base::words;

use super::graph::Relation;
use super::*;
use crate::rules::state::{Effort, Signal, Unit, UnitKind, UnitStatus};
use crate::rules::words::id;

words!(Event { Heartbeat = "heartbeat", Unknown = "unknown", Finish = "finish" });
words!(Role {
    Discovery = "discovery",
    Progression = "progression",
    Verification = "verification",
    Challenger = "challenger",
});

#[derive(Clone, clap::Args)]
pub struct Estimate {
    /// The unit's id
    pub unit: String,
    #[command(flatten)]
    pub effort: Effort,
}

#[derive(Clone, clap::Args)]
pub struct Progress {
    /// The unit worked on
    pub unit: String,
    /// Why the worker reports
    #[arg(ignore_case = true)]
    pub event: Event,
    /// The worker's id
    #[arg(long, value_parser = id)]
    pub worker: String,
    /// The worker's role; by default the one that its unit calls for
    #[arg(long, ignore_case = true)]
    pub role: Option<Role>,
    /// What happened
    #[arg(long, value_parser = prose)]
    pub note: Option<String>,
    #[command(flatten)]
    pub spent: Effort,
    /// A file or record that shows it
    #[arg(long)]
    pub evidence: Vec<String>,
}

#[derive(Clone, clap::Args)]
pub struct Emit {
    /// What happened
    #[arg(ignore_case = true)]
    pub signal: Signal,
    /// The unit that it happened on
    pub unit: String,
    /// Why
    #[arg(long, value_parser = prose)]
    pub cause: String,
    /// A file or record that shows it
    #[arg(long)]
    pub evidence: Vec<String>,
}

impl Turn<'_> {
    pub fn estimate(&mut self, Estimate { unit, effort }: &Estimate) -> Decision<String> {
        self.run.require_open()?;
        let unit = self.run.known_unit(unit)?.clone();
        match &unit.estimate {
            _ if !effort.is_positive() => {
                Err(Error::new("the estimate is empty").next("Give --minutes or --turns"))?
            }
            Some((_, earlier)) if earlier != effort => refuse(
                "estimate_is_write_once",
                format!("{} was estimated at {earlier}", unit.id),
                "Report what it takes with `tornado okr progress`",
            )?,
            Some(_) => {}
            None => drop(self.record(
                "estimation_record",
                json!({"unit_id": unit.id, "phase": "estimate", "estimate": effort}),
            )),
        }
        Ok(format!("{} is estimated at {effort}", unit.id))
    }

    pub fn progress(&mut self, progress: &Progress) -> Decision<String> {
        self.run.require_open()?;
        let unit = self.run.known_unit(&progress.unit)?.clone();
        let usual = if unit.kind == UnitKind::Dkr { Role::Discovery } else { Role::Progression };
        let role = progress.role.unwrap_or(usual);
        let is_author = role <= Role::Progression;
        if is_author && (unit.kind == UnitKind::Ckr || role != usual) {
            return refuse(
                "worker_fits_unit",
                format!("{} takes no {role} worker", unit.id),
                "Discovery works on a DKR, and progression on a PKR",
            );
        }
        first_of(
            (is_author && unit.status != UnitStatus::Active).then(|| gates::not_active(&unit)),
        )?;
        let kind = if progress.event == Event::Heartbeat {
            "worker_progress".into()
        } else {
            format!("worker_{}", progress.event)
        };
        let report = self.append(
            Log::Worker(progress.worker.clone()),
            &kind,
            json!({
                "worker_id": progress.worker,
                "worker_kind": role,
                "unit_id": unit.id,
                "status": progress.event,
                "note": progress.note,
                "spent": progress.spent,
                "evidence_refs_or_hashes": self.pin_all(&progress.evidence)?,
            }),
        );
        match (progress.event, &unit.estimate) {
            (Event::Unknown, _) if role == Role::Progression => {
                let cause = progress.note.as_deref().unwrap_or("a worker met an unknown");
                return self.emit(Signal::Handback, &unit, cause, vec![report]);
            }
            (Event::Finish, Some((estimate_ref, estimate))) if is_author => {
                let actual = unit.spent.plus(progress.spent);
                let ratio = actual.share_of(*estimate).map(|ratio| (ratio * 1e6).round() / 1e6);
                self.record(
                    "estimation_record",
                    json!({
                        "unit_id": unit.id,
                        "phase": "actual",
                        "actual": actual,
                        "estimate_ref": estimate_ref,
                        "est_overrun_ratio": ratio,
                    }),
                );
            }
            _ => {}
        }
        Ok(format!("Recorded {}", report.split(' ').next().unwrap_or_default()))
    }

    pub fn signal(&mut self, emit: &Emit) -> Decision<String> {
        self.run.require_open()?;
        let unit = self.run.known_unit(&emit.unit)?.clone();
        self.emit(emit.signal, &unit, &emit.cause, self.pin_all(&emit.evidence)?)
    }

    pub(super) fn emit(
        &mut self,
        signal: Signal,
        unit: &Unit,
        cause: &str,
        evidence: Vec<String>,
    ) -> Decision<String> {
        let kind = format!("{signal}_event");
        let event = self.record(
            &kind,
            json!({
                "event_type": kind,
                "unit_id": unit.id,
                "cause": cause,
                "evidence_refs_or_hashes": evidence,
            }),
        );
        if signal == Signal::Handback
            && unit.kind == UnitKind::Pkr
            && unit.status == UnitStatus::Active
        {
            self.node(
                &unit.id,
                unit.kind,
                UnitStatus::HandedBack,
                None,
                json!({"source_ref": event}),
            );
            let root =
                self.run.lineage(&unit.id).last().map(|root| root.id.clone()).unwrap_or_default();
            self.edge(&unit.id, Relation::HandsBackTo, &root, 1.0, &event);
            return Ok(format!(
                "{} is handed back. Fund a DKR for the unknown, or promote it again",
                unit.id
            ));
        }
        Ok(format!("{} is now {}", signal.counter(), self.run.signals[&signal]))
    }
}
