//! Claims: a DKR's checkpoint, or that a CKR or a PKR is done.

use tornado_base::text::prose;
use tornado_base::{Period, RelPath};

use super::*;
use crate::rules::frame::{Bound, Comparator};
use crate::rules::state::{FlagKind, Seen, Signal, Unit, UnitKind, UnitStatus};
use crate::rules::status::{Freshness, Reading, WallStatus};
use crate::rules::words::{is_same_name, share};

#[derive(Clone, clap::Args)]
pub struct Claim {
    /// A DKR, for its checkpoint; a CKR or a PKR, to claim it done
    pub unit: String,
    /// A file or record that shows it
    #[arg(long)]
    pub evidence: Vec<String>,
    /// What a DKR found out
    #[arg(long, value_parser = prose)]
    pub conclusion: Option<String>,
    /// How sure a DKR's conclusion is, from 0 to 1
    #[arg(long, value_parser = share)]
    pub confidence: Option<f64>,
    /// A question that the DKR answered
    #[arg(long, value_parser = prose)]
    pub answered: Vec<String>,
    /// A question that it leaves open
    #[arg(long, value_parser = prose)]
    pub open: Vec<String>,
    /// The DKR found nothing, so nothing can rest on it
    #[arg(long)]
    pub empty: bool,
    /// A program of the project that checks the evidence, such as ./check.sh or 'sh check.sh'; it
    /// is run once you allow it, and has to exit 0
    #[arg(long)]
    pub checker: Option<String>,
    /// How long the checker may take; by default 10m
    #[arg(long, value_name = "TIME", value_parser = |text: &str| Period::try_from(text.to_owned()))]
    pub timeout: Option<Period>,
    /// Who did the work
    #[arg(long, value_parser = prose)]
    pub author: Option<String>,
    /// Who replayed it
    #[arg(long, value_parser = prose)]
    pub verifier: Option<String>,
}

/// A run of a claim's checker that passed.
pub struct Replay {
    /// The project's files that its line names.
    pub files: Vec<RelPath>,
    /// The digest of the content that it ran on.
    pub content: String,
}

#[derive(Serialize)]
pub struct Judgement {
    pub unit: String,
    /// `accepted` or `refused`.
    pub decision: &'static str,
    pub refusals: Vec<Refusal>,
    pub record: String,
}

impl Turn<'_> {
    /// `replay` is what came of its checker, if it has one.
    pub fn claim(&mut self, claim: &Claim, replay: Option<&Result<Replay>>) -> Decision<Judgement> {
        self.run.require_open()?;
        let unit = self.run.known_unit(&claim.unit)?.clone();
        let is_checkpoint = unit.kind == UnitKind::Dkr;
        first_of(
            (unit.status != UnitStatus::Active
                && (is_checkpoint || unit.status != UnitStatus::Accepted))
                .then(|| gates::not_active(&unit)),
        )?;
        if is_checkpoint && (claim.conclusion.is_none() || claim.confidence.is_none()) {
            Err(Error::new("a checkpoint says what was found, and how surely")
                .next("Add --conclusion and --confidence"))?;
        }
        self.require_if_delegated(&[
            ("--checker", claim.checker.is_some()),
            ("--author", claim.author.is_some()),
            ("--verifier", claim.verifier.is_some()),
        ])?;
        self.refresh()?;

        let (own, mut refusals) =
            if is_checkpoint { self.checkpoint(claim, &unit) } else { self.done(&unit) };
        let walls = self.active_walls(Some(&unit));
        refusals.extend(self.unheld(&walls));
        // A checkpoint is the way out of a spent budget, so that flag does not bar it.
        refusals.extend(
            self.blocks(Some(&unit.id))
                .into_iter()
                .filter(|block| !is_checkpoint || block.rule != FlagKind::Cannot.word()),
        );
        refusals.extend(self.dependence(claim, &unit));
        if claim.evidence.is_empty() && (is_checkpoint || self.run.frame.delegated) {
            refusals.push(Refusal::new(
                "evidence_resolves",
                "the claim cites no evidence",
                "Add --evidence",
            ));
        }
        let replayed = match replay.map(|replay| self.replayed(replay)).transpose() {
            Ok(replayed) => replayed,
            Err(refusal) => {
                refusals.push(refusal);
                None
            }
        };
        let checker = claim.checker.as_ref().map(|line| self.pin(line).unwrap_or(line.clone()));
        let pin = |cited: &String| self.pin(cited).map_err(|refusal| refusals.push(refusal)).ok();
        let mut evidence: Vec<_> = claim.evidence.iter().filter_map(pin).collect();
        evidence.extend(own["verification_record_ref"].as_str().map(Into::into));
        if !refusals.is_empty() {
            let record = self.record(
                "claim_refusal",
                json!({"unit_id": unit.id, "refusals": refusals, "author": claim.author}),
            );
            return Ok(Judgement { unit: unit.id, decision: "refused", refusals, record });
        }

        let cited = json!({"evidence_refs_or_hashes": evidence, "replay_command_or_checker": checker, "replay_result": replayed});
        let record = self.accept(claim, &unit, &walls, merged(own, cited))?;
        Ok(Judgement { unit: unit.id, decision: "accepted", refusals, record })
    }

    /// What an acceptance records of its checker's run.
    fn replayed(&self, replay: &Result<Replay>) -> Result<Value, Refusal> {
        let refusal = |cause: &str, next| Refusal::new("checker_passes", cause, next);
        let Replay { files, content } = replay.as_ref().map_err(|error| {
            refusal(
                &error.cause,
                error.next_step.as_deref().unwrap_or("Make it pass, and claim again"),
            )
        })?;
        if !(self.setting.is_present)(&Seen::Content(content.clone())) {
            return Err(refusal(
                "the project's files changed while the checker ran",
                "Claim again",
            ));
        }
        let pins = files.iter().map(|file| self.pin(&file.to_text()));
        let pins = pins.collect::<Result<Vec<_>, _>>()?;
        Ok(json!({"exit_status": 0, "files": pins, "content_digest": content}))
    }

    /// Records the acceptance with each wall's verification, and returns that record.
    fn accept(
        &mut self,
        claim: &Claim,
        unit: &Unit,
        walls: &[WallStatus],
        fields: Value,
    ) -> Decision<String> {
        let is_checkpoint = unit.kind == UnitKind::Dkr;
        let integrity = self
            .record("integrity_check", json!({"value": 0, "append_log_heads": self.log_heads()}));
        let entry = |wall: &WallStatus| {
            let entry = self.verification(&wall.metric, wall.limit, &wall.reading, &integrity);
            merged(
                entry,
                json!({
                    "anti_goal_id": wall.metric,
                    "threshold": wall.limit.map(|limit| limit.value),
                    "verdict": wall.verdict,
                }),
            )
        };
        let payload = merged(
            fields,
            json!({
                "unit_id": unit.id,
                "decision": "accepted",
                "fail_closed": true,
                "author": claim.author,
                "verifier": claim.verifier,
                "active_anti_goals": walls.iter().map(|wall| &wall.metric).collect::<Vec<_>>(),
                "active_anti_goal_verification": walls.iter().map(entry).collect::<Vec<_>>(),
                "wall_gate": {
                    "verdict": "held",
                    "downstream_advance": "allowed",
                    "decided_at": self.now,
                },
            }),
        );
        let record = self.record(
            if is_checkpoint { "dkr_checkpoint_acceptance" } else { "claim_acceptance" },
            payload,
        );
        let status =
            if is_checkpoint && !claim.empty { UnitStatus::Accepted } else { UnitStatus::Done };
        self.node(&unit.id, unit.kind, status, claim.confidence, json!({"source_ref": record}));
        if is_checkpoint && claim.empty {
            self.emit(
                Signal::DkrEmpty,
                unit,
                claim.conclusion.as_deref().unwrap_or_default(),
                vec![record.clone()],
            )?;
        }
        Ok(record)
    }

    fn checkpoint(&self, claim: &Claim, unit: &Unit) -> (Value, Vec<Refusal>) {
        let target = unit.target().unwrap_or(Bound { comparator: Comparator::AtLeast, value: 0.5 });
        let short = claim.confidence.filter(|confidence| !target.holds(*confidence));
        let refusal = short.map(|confidence| {
            Refusal::new(
                "target_is_met",
                format!("the confidence is {confidence}, and must be {target}"),
                "Go on with the discovery",
            )
        });
        let fields = json!({
            "conclusion_id": format!("{}-checkpoint", unit.id),
            "decision_target": unit.title(),
            "conclusion": claim.conclusion,
            "confidence": claim.confidence,
            "questions_answered": claim.answered,
            "questions_unanswered": claim.open,
            "source_of_truth": claim.evidence,
            "read_method": "the cited evidence, pinned by hash",
            "recorded_at": self.now,
            "max_age": self.run.frame.cadence.check_in,
            "freshness_status": Freshness::Fresh,
        });
        (fields, Vec::from_iter(refusal))
    }

    fn done(&self, unit: &Unit) -> (Value, Vec<Refusal>) {
        let metric = unit.metric().unwrap_or_default();
        let reading = self.reading(metric);
        let fields = merged(
            self.verification(metric, unit.target(), &reading, ""),
            json!({"target": unit.target().map(|target| target.value)}),
        );
        (fields, Vec::from_iter(self.unmet(metric, unit.target())))
    }

    fn dependence(&self, claim: &Claim, unit: &Unit) -> Option<Refusal> {
        let verifier = claim.verifier.as_ref()?;
        let is_author =
            claim.author.iter().chain(&unit.workers).any(|author| is_same_name(author, verifier));
        is_author.then(|| {
            Refusal::new(
                "verifier_is_independent",
                format!("{verifier} worked on {}", unit.id),
                "Have someone else replay it",
            )
        })
    }

    fn verification(
        &self,
        id: &str,
        bound: Option<Bound>,
        reading: &Reading,
        own_record: &str,
    ) -> Value {
        let source = self.run.frame.metrics.get(id).map(|metric| &metric.source);
        let replay = if source.is_some() { format!("read {id}") } else { "verify".into() };
        let record = reading.record.as_deref().unwrap_or(own_record);
        json!({
            "metric_id": id,
            "value": reading.value,
            "comparator": bound.map(|bound| bound.comparator),
            "source_of_truth": source.map_or("this run's store".into(), ToString::to_string),
            "read_method": source.map_or("verify", |source| source.method()),
            "observed_at": reading.observed_at,
            "recorded_at": self.run.reads.get(id).map_or(self.now, |series| series.recorded_at),
            "max_age": reading.max_age,
            "freshness_status": reading.freshness,
            "evidence_ref": record,
            "verification_record_ref": record,
            "replay_command_or_checker": format!("tornado okr {replay}"),
        })
    }
}

impl Run {
    /// The metrics that a claim on a unit rests on: the unit's own, and those of its walls.
    pub fn metrics_behind(&self, unit: &str) -> Result<Vec<&str>> {
        let unit = self.known_unit(unit)?;
        let walls = self.frame.walls.iter().filter(|wall| wall.level <= unit.kind.level());
        Ok(walls.map(|wall| &*wall.metric).chain(unit.metric()).collect())
    }
}
