//! Claims: a DKR's checkpoint, or that a CKR or a PKR is done.

use tornado_base::text::prose;
use tornado_base::{Period, RelPath};

use super::*;
use crate::rules::frame::{Bound, Comparator};
use crate::rules::state::{FlagKind, Seen, Signal, UnitKind, UnitStatus};
use crate::rules::status::{Freshness, Reading, WallStatus, WallVerdict};
use crate::rules::words::{is_same_name, share};

const USUAL_CONFIDENCE: Bound = Bound { comparator: Comparator::AtLeast, value: 0.5 };

#[derive(Clone, clap::Args)]
pub struct Claim {
    /// The question that is answered, or the result or task that is done
    pub unit: String,
    /// A file or record that shows it
    #[arg(long)]
    pub evidence: Vec<String>,
    /// The answer to a question
    #[arg(long, value_parser = prose)]
    pub conclusion: Option<String>,
    /// How sure that answer is, from 0 to 1
    #[arg(long, value_parser = share)]
    pub confidence: Option<f64>,
    /// Something else that is now known
    #[arg(long, value_parser = prose)]
    pub answered: Vec<String>,
    /// Something that is still unknown
    #[arg(long, value_parser = prose)]
    pub open: Vec<String>,
    /// The question found nothing, so nothing can rest on it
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
    /// Who checked it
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
        let unit = self.open_unit(&claim.unit)?;
        let is_checkpoint = unit.kind == UnitKind::Dkr;
        if unit.status != UnitStatus::Active
            && (is_checkpoint || unit.status != UnitStatus::Accepted)
        {
            return Err(gates::not_active(&unit).into());
        }
        if is_checkpoint && (claim.conclusion.is_none() || claim.confidence.is_none()) {
            Err(Error::new("an answer has to say what was found, and how sure that is")
                .next("Add --conclusion and --confidence"))?;
        }
        self.require_if_delegated(&[
            ("--checker", claim.checker.is_some()),
            ("--author", claim.author.is_some()),
            ("--verifier", claim.verifier.is_some()),
        ])?;
        self.refresh()?;

        let walls = self.active_walls(Some(&unit));
        let mut refusals = self.objections_to(claim, &unit, &walls);
        let replayed = replay.map(|replay| self.replayed(replay));
        let replayed = replayed.and_then(|it| it.map_err(|refusal| refusals.push(refusal)).ok());
        let pin = |cited: &String| self.pin(cited).map_err(|refusal| refusals.push(refusal)).ok();
        let evidence = claim.evidence.iter().filter_map(pin).collect();
        if refusals.is_empty() {
            let proof = self.proof(claim, &unit, &walls, evidence, replayed);
            let record = self.accept(claim, &unit, proof);
            return Ok(Judgement { unit: unit.id, decision: "accepted", refusals, record });
        }
        let (unit_id, author) = (unit.id.clone(), claim.author.clone());
        let record =
            self.record(Record::ClaimRefusal { unit_id, refusals: refusals.clone(), author });
        Ok(Judgement { unit: unit.id, decision: "refused", refusals, record })
    }

    fn objections_to(&self, claim: &Claim, unit: &Unit, walls: &[WallStatus]) -> Vec<Refusal> {
        let (mut refusals, mut blocks) = (Vec::new(), self.blocks(Some(&unit.id)));
        if unit.kind == UnitKind::Dkr {
            let target = unit.target().unwrap_or(USUAL_CONFIDENCE);
            if let Some(confidence) = claim.confidence.filter(|it| !target.holds(*it)) {
                let cause = format!("the confidence is {confidence}, and must be {target}");
                refusals.push(Refusal::new(
                    "target_is_met",
                    cause,
                    "Go on looking into the question",
                ));
            }
            // A checkpoint is the way out of a spent budget, so that flag does not bar it.
            blocks.retain(|block| block.rule != FlagKind::Cannot.word());
        } else {
            refusals.extend(self.unmet(unit.metric().unwrap_or_default(), unit.target()));
        }
        refusals.extend(self.unheld(walls));
        refusals.extend(blocks);
        if let Some(verifier) = &claim.verifier
            && claim.author.iter().chain(&unit.workers).any(|name| is_same_name(name, verifier))
        {
            let (cause, next) =
                (format!("{verifier} worked on {}", unit.id), "Have someone else check it");
            refusals.push(Refusal::new("verifier_is_independent", cause, next));
        }
        if claim.evidence.is_empty() && (unit.kind == UnitKind::Dkr || self.run.frame.delegated) {
            let cause = "the claim cites no evidence";
            refusals.push(Refusal::new(
                "evidence_resolves",
                cause,
                "Name a file or a record that shows it",
            ));
        }
        refusals
    }

    /// What an acceptance records of its checker's run.
    fn replayed(&self, replay: &Result<Replay>) -> Result<ReplayResult, Refusal> {
        let refusal = |cause: &str, next| Refusal::new("checker_passes", cause, next);
        let Replay { files, content } =
            replay.as_ref().map_err(|Error { cause, next_step, .. }| {
                refusal(cause, next_step.as_deref().unwrap_or("Make it pass, and claim again"))
            })?;
        if !(self.setting.is_present)(&Seen::Content(content.clone())) {
            let cause = "the project's files changed while the checker ran";
            return Err(refusal(cause, "Claim again"));
        }
        let files = files.iter().map(|file| self.pin(&file.to_text())).collect::<Result<_, _>>()?;
        Ok(ReplayResult { exit_status: 0, files, content_digest: content.clone() })
    }

    /// Also records the check of the store that the integrity wall's verification cites.
    fn proof(
        &mut self,
        claim: &Claim,
        unit: &Unit,
        walls: &[WallStatus],
        mut evidence: Vec<String>,
        replay_result: Option<ReplayResult>,
    ) -> Proof {
        let check =
            self.record(Record::IntegrityCheck { value: 0, append_log_heads: self.log_heads() });
        let verified = |wall: &WallStatus| WallVerification {
            read: self.verification(&wall.metric, wall.limit, &wall.reading, &check),
            anti_goal_id: wall.metric.clone(),
            threshold: wall.limit.map(|limit| limit.value),
            verdict: wall.verdict,
        };
        let basis = self.basis(claim, unit);
        if let Basis::Done { read, .. } = &basis {
            evidence.push(read.verification_record_ref.clone());
        }
        let checker = claim.checker.as_ref().map(|line| self.pin(line).unwrap_or(line.clone()));
        let (verdict, decided_at) = (WallVerdict::Held, self.now);
        Proof {
            basis,
            decision: "accepted",
            fail_closed: true,
            author: claim.author.clone(),
            verifier: claim.verifier.clone(),
            evidence_refs_or_hashes: evidence,
            replay_command_or_checker: checker,
            replay_result,
            active_anti_goals: walls.iter().map(|wall| wall.metric.clone()).collect(),
            active_anti_goal_verification: walls.iter().map(verified).collect(),
            wall_gate: WallGate { verdict, downstream_advance: "allowed", decided_at },
        }
    }

    fn basis(&self, claim: &Claim, unit: &Unit) -> Basis {
        if unit.kind != UnitKind::Dkr {
            let metric = unit.metric().unwrap_or_default();
            let read = self.verification(metric, unit.target(), &self.reading(metric), "");
            return Basis::Done { read, target: unit.definition.target };
        }
        Basis::Checkpoint {
            conclusion_id: format!("{}-checkpoint", unit.id),
            decision_target: unit.title().into(),
            conclusion: claim.conclusion.clone(),
            confidence: claim.confidence,
            questions_answered: claim.answered.clone(),
            questions_unanswered: claim.open.clone(),
            source_of_truth: claim.evidence.clone(),
            read_method: "the cited evidence, pinned by hash",
            recorded_at: self.now,
            max_age: self.run.frame.cadence.check_in,
            freshness_status: Freshness::Fresh,
        }
    }

    /// Returns the record of the acceptance.
    fn accept(&mut self, claim: &Claim, unit: &Unit, proof: Proof) -> String {
        let acceptance = Acceptance { unit_id: unit.id.clone(), proof: Some(Box::new(proof)) };
        let (record, status) = match unit.kind {
            UnitKind::Dkr if claim.empty => {
                (Record::DkrCheckpointAcceptance(acceptance), UnitStatus::Done)
            }
            UnitKind::Dkr => (Record::DkrCheckpointAcceptance(acceptance), UnitStatus::Accepted),
            _ => (Record::ClaimAcceptance(acceptance), UnitStatus::Done),
        };
        let record = self.record(record);
        self.node(Node::new(&unit.id, unit.kind, status, claim.confidence), Some(&record));
        if unit.kind == UnitKind::Dkr && claim.empty {
            let cause = claim.conclusion.as_deref().unwrap_or_default();
            self.emit(Signal::DkrEmpty, unit, cause, vec![record.clone()]);
        }
        record
    }

    fn verification(
        &self,
        id: &str,
        bound: Option<Bound>,
        reading: &Reading,
        own_record: &str,
    ) -> Verification {
        let source = self.run.frame.metrics.get(id).map(|metric| &metric.source);
        let replay = if source.is_some() { format!("read {id}") } else { "verify".into() };
        let record = reading.record.as_deref().unwrap_or(own_record);
        Verification {
            metric_id: id.into(),
            value: reading.value,
            comparator: bound.map(|bound| bound.comparator),
            source_of_truth: source.map_or("this run's store".into(), ToString::to_string),
            read_method: source.map_or("verify", |source| source.method()),
            observed_at: reading.observed_at,
            recorded_at: self.run.reads.get(id).map_or(self.now, |series| series.recorded_at),
            max_age: reading.max_age,
            freshness_status: reading.freshness,
            evidence_ref: record.into(),
            verification_record_ref: record.into(),
            replay_command_or_checker: format!("tornado okr {replay}"),
        }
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
