//! What comes back from a worker: estimates, progress and signals.

use tornado_base::text::prose;

use super::*;
use crate::rules::state::{Effort, Signal, UnitKind, UnitStatus};
use crate::rules::words::id;

#[derive(Clone, clap::Args)]
pub struct Estimate {
    /// The work item's id
    pub unit: String,
    #[command(flatten)]
    pub effort: Effort,
}

#[derive(Clone, clap::Args)]
pub struct Progress {
    /// The question or task worked on
    pub unit: String,
    /// Why the worker reports
    #[arg(ignore_case = true)]
    pub event: Event,
    /// The worker's id
    #[arg(long, value_parser = id)]
    pub worker: String,
    /// The worker's role; by default the one that the work calls for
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
    /// The work item that it happened on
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
        let unit = self.open_unit(unit)?;
        match &unit.estimate {
            _ if !effort.is_positive() => {
                Err(Error::new("the estimate is empty").next("Give some minutes or turns"))?
            }
            Some((_, earlier)) if earlier != effort => refuse(
                "estimate_is_write_once",
                format!("{} was estimated at {earlier}", unit.id),
                "An estimate stays as it is. Report what the work takes as progress",
            )?,
            Some(_) => {}
            None => {
                _ = self.record(Record::EstimationRecord(Estimation {
                    unit_id: unit.id.clone(),
                    phase: "estimate".into(),
                    estimate: Some(*effort),
                    ..Estimation::default()
                }))
            }
        }
        Ok(format!("{} is estimated at {effort}", unit.id))
    }

    pub fn progress(&mut self, progress: &Progress) -> Decision<String> {
        let unit = self.open_unit(&progress.unit)?;
        let usual = if unit.kind == UnitKind::Dkr { Role::Discovery } else { Role::Progression };
        let role = progress.role.unwrap_or(usual);
        let is_author = role <= Role::Progression;
        if is_author && (unit.kind == UnitKind::Ckr || role != usual) {
            let cause = format!("{} takes no {role} worker", unit.id);
            let next = "The role discovery works on a question, and progression on a task";
            return refuse("worker_fits_unit", cause, next);
        }
        if is_author && unit.status != UnitStatus::Active {
            return Err(gates::not_active(&unit).into());
        }
        let kind = match progress.event {
            Event::Heartbeat => ReportKind::Progress,
            Event::Unknown => ReportKind::Unknown,
            Event::Finish => ReportKind::Finish,
        };
        let report = self.record(Record::WorkerReport(WorkerReport {
            kind: Some(kind),
            worker_id: progress.worker.clone(),
            worker_kind: Some(role),
            unit_id: unit.id.clone(),
            status: Some(progress.event),
            note: progress.note.clone(),
            spent: progress.spent,
            evidence_refs_or_hashes: self.pin_all(&progress.evidence)?,
        }));
        match (progress.event, &unit.estimate) {
            (Event::Unknown, _) if role == Role::Progression => {
                let cause = progress.note.as_deref().unwrap_or("a worker met an unknown");
                return Ok(self.emit(Signal::Handback, &unit, cause, vec![report]));
            }
            (Event::Finish, Some((estimate_ref, estimate))) if is_author => {
                let actual = unit.spent.plus(progress.spent);
                let ratio = actual.share_of(*estimate).map(|ratio| (ratio * 1e6).round() / 1e6);
                self.record(Record::EstimationRecord(Estimation {
                    unit_id: unit.id.clone(),
                    phase: "actual".into(),
                    estimate: None,
                    actual: Some(actual),
                    estimate_ref: Some(estimate_ref.clone()),
                    est_overrun_ratio: ratio,
                }));
            }
            _ => {}
        }
        Ok(format!(
            "The report is recorded. Cite it as {}",
            report.split(' ').next().unwrap_or_default()
        ))
    }

    pub fn signal(&mut self, emit: &Emit) -> Decision<String> {
        let unit = self.open_unit(&emit.unit)?;
        Ok(self.emit(emit.signal, &unit, &emit.cause, self.pin_all(&emit.evidence)?))
    }

    pub(super) fn emit(
        &mut self,
        signal: Signal,
        unit: &Unit,
        cause: &str,
        evidence: Vec<String>,
    ) -> String {
        let Unit { id, kind, status, .. } = unit;
        let event = self.record(Record::Signal(SignalEvent {
            event_type: format!("{signal}_event"),
            unit_id: id.clone(),
            cause: cause.into(),
            evidence_refs_or_hashes: evidence,
        }));
        if (signal, *kind, *status) != (Signal::Handback, UnitKind::Pkr, UnitStatus::Active) {
            return format!("Recorded. {}: {} so far", signal.plural(), self.run.signals[&signal]);
        }
        self.node(Node::new(id, *kind, UnitStatus::HandedBack, None), Some(&event));
        let root = self.run.lineage(id).last().map(|root| root.id.clone()).unwrap_or_default();
        self.edge(id, Relation::HandsBackTo, &root, 1.0, &event);
        format!("{id} is handed back. Add a question for what is unknown, or start it again")
    }
}
