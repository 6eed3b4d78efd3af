//! What each record does to a run. A record of an unknown type does nothing.

use super::*;
use crate::rules::json::{Object, canonical_text};

pub(crate) struct Record<'a> {
    pub seq: u64,
    pub at: Timestamp,
    pub hash: &'a str,
    pub payload: Object<'a>,
}

impl Record<'_> {
    fn head(&self) -> Head {
        Head { seq: self.seq, record_hash: self.hash.into() }
    }
}

impl Run {
    pub(crate) fn apply_sealed(&mut self, log: &Log, head: &Head, payload: &str, at: Timestamp) {
        let payload = Object::of(payload);
        self.apply(log, &Record { seq: head.seq, at, hash: &head.record_hash, payload });
    }

    pub(crate) fn apply(&mut self, log: &Log, record: &Record) {
        let payload = &record.payload;
        let kind =
            payload.text(&["event_type", "type", "record_type", "event"]).unwrap_or_default();
        let metric = || payload.text(&["metric_id", "metric"]).unwrap_or_default();
        match (log, &*kind) {
            (
                Log::Ledger,
                "metric_read"
                | "direct_metric_read"
                | "objective_metric_read"
                | "objective_read"
                | "anti_goal_metric_read"
                | "anti_goal_read",
            ) => self.reads.entry(self.metric_names.of(payload)).or_default().add(record),
            (Log::Ledger, "read_failure") => {
                let cause = payload.text(&["cause"]).unwrap_or_default();
                self.reads.entry(metric().into()).or_default().doubt =
                    Some(format!("its last read failed: {cause}"));
            }
            (Log::Ledger, "frame_v1" | "tree_v1" | "terminal_v1") => self.apply_copy(&kind, record),
            (Log::Ledger, "frame_approval") => self.frame.approval = payload.string(&["via"]),
            (Log::Ledger, "node_event") => drop(self.apply_node(record)),
            (Log::Ledger, "edge_event") => {
                self.edges.extend(payload.string(&["edge_id"]).zip(Some(whole(payload))))
            }
            (Log::Ledger, "move_admission" | "move_commit") => drop(self.apply_move(&kind, record)),
            (
                Log::Ledger,
                "estimation_record" | "dkr_checkpoint_acceptance" | "claim_acceptance",
            ) => drop(self.apply_to_unit(&kind, record)),
            (Log::Ledger, "reinforcement_record") => {
                drop(self.reinforcements.insert(metric().into(), record.head().reference(log)))
            }
            (Log::Ledger, "standing_wall_retirement") => self.retired_walls.push(metric().into()),
            (Log::Ledger, _) => drop(self.apply_signal(&kind, record)),
            (Log::Worker(worker), _) => drop(self.apply_progress(worker, &kind, record)),
            (Log::Checkins, "introspection") => self.introspected = payload.get(&["prompts_seen"]),
            (Log::Checkins, _) if kind.ends_with("checkin") => self.check_ins.push(CheckIn {
                at: record.at,
                ledger_seq: payload.get(&["ledger_seq"]).unwrap_or(0),
                next_check_at: payload.get(&["next_check_at"]),
                prompts_seen: payload.get(&["prompts_seen"]),
            }),
            (Log::Checkins, _) => {}
            (Log::Flags, _) => self.apply_flags(record),
        }
    }

    fn apply_copy(&mut self, kind: &str, record: &Record) {
        let payload = &record.payload;
        let document = payload.object(&["document"]);
        // Some tools give the path from the project's root.
        let path = payload.text(&["view_path"]).unwrap_or_default();
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
        let path = format!("{}/{name}", kind.trim_end_matches("_v1"));
        let copy = payload.raw("document").and_then(canonical_text).unwrap_or_default();
        if self.copies.get(&path) == Some(&copy) {
            return;
        }
        match kind {
            "frame_v1"
                if !self.adopt_frame(&path, &document, record.at) && path == self.frame_file =>
            {
                return;
            }
            "tree_v1" => self.adopt_tree(&document),
            "terminal_v1" => {
                self.note_breaches_seen(&document);
                self.terminal = Some(Terminal::from_document(&document, record.at));
            }
            _ => {}
        }
        self.copies.insert(path, copy);
    }

    /// Puts a frame in force, unless it changes one without a new version and a human's word.
    pub(crate) fn adopt_frame(&mut self, path: &str, document: &Object, at: Timestamp) -> bool {
        let frame = Frame::from_document(document);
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
        if document.get(&[SETTLES_RIVALS]) == Some(true) {
            self.rival_frames.clear();
        }
        self.metric_names.learn(document);
        if self.frame.version == 0 {
            let start = Mark { at, commit: document.string(&["commit"]), start: None };
            self.mark = Mark { start: Some(Box::new(start.clone())), ..start };
            (self.started, self.branch) = (at, document.string(&["branch"]));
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

    fn apply_node(&mut self, record: &Record) -> Option<()> {
        let payload = &record.payload;
        let (id, kind) = (payload.text(&["node_id"])?, payload.get(&["node_kind"])?);
        let fields: serde_json::Map<_, _> = payload.get(&["unit"]).unwrap_or_default();
        let is_funded = fields.contains_key("budget");
        let unit = self.define_unit(&id, kind, fields);
        let status = payload.get(&["status"]).unwrap_or(unit.status);
        let begins = status == UnitStatus::Active && unit.status != status;
        if is_funded {
            (unit.funded, unit.empty_returns) = (record.seq, 0);
        }
        let report =
            payload.object(&["quadrant"]).number(&["certainty"]).map(|it| (record.seq, it));
        unit.certainty.extend(report);
        unit.is_dead |= payload.text(&["hypothesis"]).as_deref() == Some("dead");
        (unit.status, unit.last_node) = (status, whole(payload));
        if begins {
            (unit.began, unit.is_finished) = (record.seq, false);
            self.steps.extend((kind != UnitKind::Ckr).then_some(kind == UnitKind::Dkr));
            self.promotions += usize::from(kind == UnitKind::Pkr);
        }
        self.branch_mut(&id)?.certainty.extend(report);
        Some(())
    }

    fn apply_move(&mut self, kind: &str, record: &Record) -> Option<()> {
        let payload = &record.payload;
        let entry = self.moves.entry(payload.string(&["idempotency_key"])?).or_default();
        if kind == "move_admission" {
            entry.request = payload.get(&["request"])?;
            entry.unit = payload.string(&["unit_id"]);
            (entry.vetoes, entry.decided) = (payload.get(&["vetoes"])?, record.seq);
            return Some(());
        }
        (entry.result, entry.committed_at) = (payload.get(&["result"]), Some(record.at));
        let (unit, began) = (entry.unit.clone(), entry.decided);
        let is_discovery = unit
            .as_ref()
            .and_then(|id| self.unit(id))
            .is_some_and(|unit| unit.kind == UnitKind::Dkr);
        self.steps.push(is_discovery);
        if !is_discovery {
            if let Some(branch) = unit.as_ref().and_then(|id| self.branch_mut(id)) {
                branch.commits.push(record.seq);
            }
            self.finishes.push(Finish {
                unit,
                began,
                ended: record.seq,
                at: record.at,
                is_move: true,
            });
            (self.mark.at, self.mark.commit) = (record.at, payload.string(&["commit"]));
        }
        Some(())
    }

    fn apply_to_unit(&mut self, kind: &str, record: &Record) -> Option<()> {
        let payload = &record.payload;
        let unit = self.unit_mut(&payload.text(&["unit_id"])?)?;
        if kind != "estimation_record" {
            unit.acceptance = Some(record.head().reference(&Log::Ledger));
            let finish = Finish {
                unit: Some(unit.id.clone()),
                began: unit.began,
                ended: record.seq,
                at: record.at,
                is_move: false,
            };
            self.finishes.extend((kind == "claim_acceptance").then_some(finish));
        } else if let Some(estimate) = payload.get(&["estimate"]) {
            unit.estimate.get_or_insert((record.head(), estimate));
        } else {
            unit.overrun = payload.get::<Effort>(&["actual"])?.share_of(unit.estimate.as_ref()?.1);
        }
        Some(())
    }

    fn apply_signal(&mut self, kind: &str, record: &Record) -> Option<()> {
        let signal = Signal::parse(kind.strip_suffix("_event")?)?;
        *self.signals.entry(signal).or_default() += 1;
        self.unit_mut(&record.payload.text(&["unit_id"])?)?.empty_returns +=
            usize::from(signal == Signal::DkrEmpty);
        Some(())
    }

    fn apply_progress(&mut self, worker: &str, kind: &str, record: &Record) -> Option<()> {
        let payload = &record.payload;
        let is_finish = kind == "worker_finish";
        self.worker_alerts += usize::from(is_finish || kind == "worker_unknown");
        let unit = self.unit_mut(&payload.text(&["unit_id"])?)?;
        unit.spent = unit.spent.plus(payload.get(&["spent"]).unwrap_or_default());
        let is_author = !matches!(
            payload.text(&["worker_kind"]).as_deref(),
            Some("verification" | "challenger")
        );
        unit.is_finished |= is_finish && is_author;
        unit.workers.extend(is_author.then(|| worker.into()));
        Some(())
    }
}

fn whole(payload: &Object) -> Value {
    let member = |(key, raw)| Some((key, serde_json::from_str::<Value>(raw).ok()?));
    payload.members().filter_map(member).collect()
}
