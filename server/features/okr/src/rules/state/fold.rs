//! What each record does to a run. A record of an unknown type does nothing.

use super::*;
use crate::rules::json::{Object, canonical_text};
use crate::rules::okra::{self, FlagReport};
use crate::rules::record::*;

/// A record, and its place in its log.
pub(crate) struct Logged<'a> {
    pub seq: u64,
    pub at: Timestamp,
    pub hash: &'a str,
    pub payload: Object<'a>,
}

impl Logged<'_> {
    fn head(&self) -> Head {
        Head { seq: self.seq, record_hash: self.hash.into() }
    }
}

impl Run {
    pub(crate) fn apply(&mut self, log: &Log, logged: &Logged) {
        if *log == Log::Flags {
            self.apply_flags(FlagReport::all_in(&logged.payload));
        } else if let Some(record) = okra::record(log, &logged.payload, &self.metric_names) {
            self.apply_record(record, logged);
        }
    }

    /// None for a record about a unit that the run does not have.
    fn apply_record(&mut self, record: Record, logged: &Logged) -> Option<()> {
        let (seq, at) = (logged.seq, logged.at);
        let reference = || logged.head().reference(&Log::Ledger);
        match record {
            Record::MetricRead(read) => {
                self.reads.entry(read.metric_id.clone()).or_default().add(read, logged);
            }
            Record::ReadFailure(read) => {
                let doubt =
                    format!("its last measurement failed: {}", read.cause.unwrap_or_default());
                self.reads.entry(read.metric_id).or_default().doubt = Some(doubt);
            }
            Record::FrameV1(copy) => {
                let (path, text) = self.new_copy("frame", copy)?;
                if self.adopt_frame(&path, &Object::of(&text), at) || path != self.frame_file {
                    self.copies.insert(path, text);
                }
            }
            Record::TreeV1(copy) => {
                let (path, text) = self.new_copy("tree", copy)?;
                self.adopt_tree(&Object::of(&text));
                self.copies.insert(path, text);
            }
            Record::TerminalV1(copy) => {
                let (path, text) = self.new_copy("terminal", copy)?;
                let end = okra::terminal(&Object::of(&text), at);
                self.breaches_seen.extend(end.breaches_seen.iter().cloned());
                self.terminal = Some(end);
                self.copies.insert(path, text);
            }
            Record::FrameApproval { via, .. } => self.frame.approval = Some(via),
            Record::NodeEvent(node) => self.apply_node(node, logged),
            Record::EdgeEvent(edge) => _ = self.edges.insert(edge.edge_id, whole(&logged.payload)),
            Record::MoveAdmission(admission) => {
                let known = self.moves.entry(admission.idempotency_key?).or_default();
                (known.request, known.unit) = (admission.request, admission.unit_id);
                (known.vetoes, known.decided) = (admission.vetoes, seq);
            }
            Record::MoveCommit { idempotency_key, result, commit } => {
                let known = self.moves.entry(idempotency_key).or_default();
                (known.result, known.committed_at) = (result, Some(at));
                let (unit, began) = (known.unit.clone(), known.decided);
                self.apply_commit(Finish { unit, began, ended: seq, at, is_move: true }, commit);
            }
            Record::EstimationRecord(Estimation { unit_id, estimate, actual, .. }) => {
                let unit = self.unit_mut(&unit_id)?;
                match estimate {
                    Some(estimate) => _ = unit.estimate.get_or_insert((logged.head(), estimate)),
                    None => unit.overrun = actual?.share_of(unit.estimate.as_ref()?.1),
                }
            }
            Record::DkrCheckpointAcceptance(accepted) => {
                self.unit_mut(&accepted.unit_id)?.acceptance = Some(reference());
            }
            Record::ClaimAcceptance(accepted) => {
                let unit = self.unit_mut(&accepted.unit_id)?;
                unit.acceptance = Some(reference());
                let (unit, began) = (Some(unit.id.clone()), unit.began);
                self.finishes.push(Finish { unit, began, ended: seq, at, is_move: false });
            }
            Record::ReinforcementRecord(it) => {
                _ = self.reinforcements.insert(it.metric_id, reference())
            }
            Record::StandingWallRetirement { metric_id, .. } => self.retired_walls.push(metric_id),
            Record::Signal(event) => {
                let signal = Signal::parse(event.event_type.strip_suffix("_event")?)?;
                *self.signals.entry(signal).or_default() += 1;
                if signal == Signal::DkrEmpty {
                    self.unit_mut(&event.unit_id)?.empty_returns += 1;
                }
            }
            Record::WorkerReport(report) => self.apply_report(report),
            Record::SteeringCheckin(steering) => {
                let Steering { ledger_seq, next_check_at, prompts_seen, .. } = *steering;
                self.check_ins.push(CheckIn { at, ledger_seq, next_check_at, prompts_seen });
            }
            Record::Introspection(introspection) => self.introspected = introspection.prompts_seen,
            Record::ClaimRefusal { .. } | Record::IntegrityCheck { .. } => {}
            Record::Flag(_) | Record::StoreRepair(_) => {}
        }
        Some(())
    }

    /// A document's path in the run and its canonical text, unless the ledger has that already.
    fn new_copy(&self, folder: &str, copy: DocumentCopy) -> Option<(String, String)> {
        // Some tools give the path from the project's root.
        let path = format!("{folder}/{}", copy.view_path.rsplit(['/', '\\']).next()?);
        let text = canonical_text(&copy.document.0).unwrap_or_default();
        (self.copies.get(&path) != Some(&text)).then_some((path, text))
    }

    /// Puts a frame in force, unless it changes one without a new version and a human's word.
    pub(crate) fn adopt_frame(&mut self, path: &str, document: &Object, at: Timestamp) -> bool {
        let (frame, recording) = (okra::frame(document), okra::read::<Recording>(document));
        self.newest_version = self.newest_version.max(frame.version);
        if self.copies.contains_key(&self.frame_file)
            && (frame.approval.is_none() || frame.version <= self.frame.version)
        {
            if frame.approval.is_some() && document.is_ours() {
                self.rival_frames.extend([self.frame.clone(), frame]);
            } else {
                self.unconfirmed_frame = Some(frame.version);
            }
            return false;
        }
        if recording.settles_rivals == Some(true) {
            self.rival_frames.clear();
        }
        self.metric_names.learn(document);
        if self.frame.version == 0 {
            let start = Mark { at, commit: recording.commit, start: None };
            self.mark = Mark { start: Some(Box::new(start.clone())), ..start };
            (self.started, self.branch) = (at, recording.branch);
        }
        for (id, series) in &mut self.reads {
            let source =
                |frame: &Frame| frame.metrics.get(id).map(|metric| metric.source.to_string());
            if source(&self.frame).is_some_and(|old| Some(old) != source(&frame)) {
                *series = Series::default();
            }
        }
        (self.frame, self.frame_file, self.unconfirmed_frame) = (frame, path.into(), None);
        true
    }

    fn apply_node(&mut self, node: Node, logged: &Logged) {
        let (fields, kind) = (node.unit.unwrap_or_default(), node.node_kind);
        let is_funded = okra::definition(&fields).budget.is_some();
        let unit = self.define_unit(&node.node_id, kind, fields);
        let status = node.status.unwrap_or(unit.status);
        let begins = status == UnitStatus::Active && unit.status != status;
        if is_funded {
            (unit.funded, unit.empty_returns) = (logged.seq, 0);
        }
        let report = node.quadrant.and_then(|quadrant| Some((logged.seq, quadrant.certainty?)));
        unit.certainty.extend(report);
        unit.is_dead |= node.hypothesis == Some(Rating::Dead);
        (unit.status, unit.last_node) = (status, whole(&logged.payload));
        if begins {
            (unit.began, unit.is_finished) = (logged.seq, false);
            if kind != UnitKind::Ckr {
                self.steps.push(kind);
            }
        }
        if begins && kind == UnitKind::Pkr {
            self.promotions += 1;
        }
        if let Some(branch) = self.branch_mut(&node.node_id) {
            branch.certainty.extend(report);
        }
    }

    fn apply_commit(&mut self, finish: Finish, commit: Option<String>) {
        let unit = finish.unit.as_deref().unwrap_or_default();
        if self.unit(unit).is_some_and(|unit| unit.kind == UnitKind::Dkr) {
            return self.steps.push(UnitKind::Dkr);
        }
        self.steps.push(UnitKind::Pkr);
        if let Some(branch) = self.branch_mut(unit) {
            branch.commits.push(finish.ended);
        }
        (self.mark.at, self.mark.commit) = (finish.at, commit);
        self.finishes.push(finish);
    }

    fn apply_report(&mut self, report: WorkerReport) {
        if matches!(report.kind, Some(ReportKind::Finish | ReportKind::Unknown)) {
            self.worker_alerts += 1;
        }
        let Some(unit) = self.unit_mut(&report.unit_id) else { return };
        unit.spent = unit.spent.plus(report.spent);
        if !matches!(report.worker_kind, Some(Role::Verification | Role::Challenger)) {
            unit.is_finished |= report.kind == Some(ReportKind::Finish);
            unit.workers.insert(report.worker_id);
        }
    }
}

/// Nodes and edges go into the tree as they were written.
fn whole(payload: &Object) -> Value {
    let member = |(key, raw)| Some((key, serde_json::from_str::<Value>(raw).ok()?));
    payload.members().filter_map(member).collect()
}
