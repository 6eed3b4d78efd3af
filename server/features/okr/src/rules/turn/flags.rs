//! Opening flags, and moving them on.

use tornado_base::text;
use tornado_base::text::prose;

use super::*;
use crate::rules::state::{Flag, FlagKind, FlagStatus};
use crate::rules::status::WallStatus;
use crate::rules::words::is_same_name;

#[derive(Clone, clap::Args)]
pub struct Answer {
    /// The warning's id, or its kind if only one of that kind is open
    pub flag: String,
    /// What was seen, done or decided
    #[arg(long, value_parser = prose)]
    pub reason: String,
}

impl Turn<'_> {
    /// Puts on record each flag that the records call for.
    pub(crate) fn settle(&mut self) {
        for cause in self.run.causes() {
            self.open(cause);
        }
    }

    /// Opens a flag for an attempt, which leaves no other trace.
    pub(super) fn raise(&mut self, kind: FlagKind, scope: &str, cause: String) {
        let earlier = self.run.flags.iter().map(|flag| flag.episode.saturating_add(1)).max();
        self.open(Flag::new(kind, scope, earlier.unwrap_or(0), cause));
    }

    fn open(&mut self, cause: Flag) {
        let Some(Flag { id, kind, scope, cause, episode, .. }) = self.run.as_new_flag(cause) else {
            return;
        };
        let flag = self.record(Record::Flag(FlagRecord {
            kind: Some(kind),
            flag_id: Some(id),
            status: Some(FlagStatus::Open),
            opened_at: Some(self.now),
            scope: Some(scope.clone()),
            cause: Some(cause.clone()),
            episode: Some(episode),
            owner: self.run.frame.envelope.permission_owner.clone(),
            ..FlagRecord::default()
        }));
        let breached = self.run.frame.wall(&scope).zip(self.run.reads.get(&scope));
        if let Some((wall, series)) = breached.filter(|_| kind == FlagKind::Breaking) {
            self.record(Record::ReinforcementRecord(Reinforcement {
                metric_id: scope,
                context_key: self.run.id.clone(),
                trigger: cause,
                status: "candidate".into(),
                event_refs: vec![series.record.reference(&Log::Ledger), flag],
                no_regression: false,
                candidate_anti_goal: self.run.frame.wall_entry(wall),
            }));
        }
    }

    /// Resolved says that the cause is gone; waived, that work goes on in spite of it.
    pub fn answer_flag(&mut self, status: FlagStatus, answer: &Answer) -> Decision<String> {
        if self.run.is_open() {
            self.refresh()?;
        }
        let flag = self.unresolved_flag(answer.flag.trim())?.clone();
        let is_its_wall = |wall: &WallStatus| flag.subject() == (FlagKind::Breaking, &*wall.metric);
        let wall = self.active_walls(None).into_iter().find(is_its_wall);
        if status == FlagStatus::Resolved {
            let causes = self.run.causes();
            if let Some(remaining) = causes.iter().find(|it| it.subject() == flag.subject()) {
                let cause = format!("the warning's cause is still there: {}", remaining.cause);
                let (next, remedies) = self.run.way_out(&flag);
                return Err(Refusal::new("cause_is_gone", cause, next).offering(remedies).into());
            }
            first_of(self.unheld(wall.as_slice()))?;
        }
        let needs_human = match flag.kind {
            FlagKind::Stalled => status == FlagStatus::Waived,
            FlagKind::AuthorityDrift => status != FlagStatus::Acknowledged,
            _ => false,
        };
        let (Flag { id, cause, .. }, reason) = (&flag, &answer.reason);
        let question =
            format!("Mark this warning as {status}: {cause}? The reason given is: {reason}");
        let via = if needs_human { Some(self.confirm(question)?) } else { None };
        let is_answered = flag.kind == FlagKind::Breaking && status != FlagStatus::Acknowledged;
        let breached = self.run.frame.wall(&flag.scope).filter(|_| is_answered);
        self.record(Record::Flag(FlagRecord {
            kind: Some(flag.kind),
            flag_id: Some(id.clone()),
            status: Some(status),
            resolution: Some(reason.clone()),
            breaches_seen: breached.map(|wall| self.run.breach_names(std::slice::from_ref(wall))),
            evidence_ref: wall.and_then(|wall| wall.reading.record),
            approver_evidence: via
                .map(|via| Confirmation { via: via.into(), confirmed_at: self.now }),
            ..FlagRecord::default()
        }));
        Ok(format!("The warning that {} is {}", flag.kind.meaning(), status.meaning()))
    }

    fn unresolved_flag(&self, name: &str) -> Result<&Flag> {
        let unresolved = || self.run.unresolved_flags();
        let only = |fits: &dyn Fn(&Flag) -> bool| {
            let mut found = unresolved().filter(|flag| fits(flag));
            found.next().filter(|_| found.next().is_none())
        };
        let found = only(&|flag| flag.id == name)
            .or_else(|| only(&|flag| is_same_name(&flag.id, name)))
            .or_else(|| only(&|flag| Some(flag.kind) == FlagKind::parse(name)));
        found.ok_or_else(|| match text::list(unresolved().map(|flag| &flag.id), 10) {
            ids if ids.is_empty() => {
                Error::new(format!("the goal {} has no open warning", self.run.id))
            }
            ids => Error::new(format!("{name} does not name one open warning"))
                .next(format!("Choose from {ids}")),
        })
    }
}

impl Run {
    /// What would take a flag's cause away, or let work go on in spite of it.
    pub(crate) fn way_out(&self, flag: &Flag) -> (&'static str, Vec<Remedy>) {
        let (next, first) = match flag.kind {
            FlagKind::Breaking | FlagKind::Pointless if !self.is_open() => {
                ("Measure it in a new goal, and waive this warning", None)
            }
            FlagKind::Breaking => (
                "If that figure is wrong or has come back, measure it again. To work on it first, waive the warning",
                self.how_to_read(&flag.scope).1,
            ),
            FlagKind::Cannot => (
                "Answer the question, give it a new budget, or give it up",
                Some(Remedy::Claim(flag.scope.clone())),
            ),
            FlagKind::Pointless => {
                ("Get closer to the target, or waive the warning and try another way", None)
            }
            FlagKind::Stalled => {
                ("Find out more before going on, or have a person waive the warning", None)
            }
            FlagKind::AuthorityDrift if self.has_stray_frame() => {
                ("Have a person record the goal's definition anew", Some(Remedy::Redraft))
            }
            FlagKind::AuthorityDrift => (
                "Repair the records to undo the edit, then have a person resolve the warning",
                Some(Remedy::Repair),
            ),
        };
        (next, first.into_iter().chain([Remedy::Waive(flag.id.clone())]).collect())
    }
}
