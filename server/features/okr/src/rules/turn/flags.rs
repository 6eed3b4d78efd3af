//! Opening flags, and moving them on.

use tornado_base::text;
use tornado_base::text::prose;

use super::*;
use crate::rules::state::{Flag, FlagKind, FlagStatus};
use crate::rules::status::WallStatus;
use crate::rules::words::is_same_name;

#[derive(Clone, clap::Args)]
pub struct Answer {
    /// The flag's id, or its kind if one of that kind is unresolved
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
                let cause = format!("the cause remains: {}", remaining.cause);
                return refuse("cause_is_gone", cause, self.run.remedy(&flag));
            }
            first_of(self.unheld(wall.as_slice()))?;
        }
        let needs_human = match flag.kind {
            FlagKind::Stalled => status == FlagStatus::Waived,
            FlagKind::AuthorityDrift => status != FlagStatus::Acknowledged,
            _ => false,
        };
        let (Flag { id, cause, .. }, reason) = (&flag, &answer.reason);
        let question = format!("Mark {id} as {status}, because {reason}? It opened since {cause}.");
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
        Ok(format!("{} is {status}", flag.id))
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
                Error::new(format!("run {} has no unresolved flag", self.run.id))
            }
            ids => Error::new(format!("{name} does not name one unresolved flag"))
                .next(format!("Choose from {ids}")),
        })
    }
}

impl Run {
    /// What would take a flag's cause away.
    pub(crate) fn remedy(&self, flag: &Flag) -> &'static str {
        match flag.kind {
            FlagKind::Breaking | FlagKind::Pointless if !self.is_open() => {
                "An ended run takes no reads. Read the metric in a successor, and waive this flag"
            }
            FlagKind::Breaking => {
                "Bring the metric back and read it, or waive the flag to admit a repair"
            }
            FlagKind::Cannot => "Fund the DKR again, have its checkpoint accepted, or retire it",
            FlagKind::Pointless => {
                "Move the objective, retire the CKR, or waive the flag to aim again"
            }
            FlagKind::Stalled => {
                "Raise the branch's certainty by discovery, or have a person waive the flag"
            }
            FlagKind::AuthorityDrift if self.has_stray_frame() => {
                "Have a person record a new version of the frame"
            }
            FlagKind::AuthorityDrift => {
                "Undo any edit with `tornado okr repair`, and have a person resolve the flag"
            }
        }
    }
}
