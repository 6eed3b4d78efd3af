//! Recording a frame. It is write-once: a change is a new version, which only a human makes.

use serde_json::json;
use tornado_base::{Error, text};

use super::*;
use crate::frame::{Disposition, Frame, Review};
use crate::json::indented;
use crate::state::{FRAME_SCOPE, FlagKind, PriorWall};

impl Turn<'_> {
    /// `prior` is every standing wall and library candidate.
    pub fn record_frame(
        &mut self,
        mut frame: Frame,
        reason: Option<&str>,
        prior: &[PriorWall],
    ) -> Decision<String> {
        let (run, old) = (self.run.id.clone(), self.run.frame.clone());
        if self.run.terminal.is_some() {
            self.run.require_open()?;
        }
        let eased = review(&mut frame, if old.version == 0 { prior } else { &[] })?;
        let via = if old.version == 0 {
            let question = format!("Record the goal {run}: {}?", summary(&frame));
            match eased.as_slice() {
                [] => self.ask_if_present(question)?,
                eased => Some(self.confirm(format!(
                    "{question} Against the standing walls, it {}.",
                    eased.join(", and ")
                ))?),
            }
        } else {
            // Walls inherited at the start stay, whether or not the draft names them.
            let is_inherited = |prior: &&PriorWall| {
                old.reviews
                    .iter()
                    .any(|review| review.metric == prior.wall.metric && review.reason == INHERITED)
            };
            for prior in prior.iter().filter(is_inherited) {
                if frame.wall(&prior.wall.metric).is_none()
                    && frame.reviews.iter().all(|review| review.metric != prior.wall.metric)
                {
                    frame.inherit(prior);
                }
            }
            frame.reviews = old.reviews.clone();
            frame.objective.baseline = frame.objective.baseline.or(old
                .objective
                .baseline
                .filter(|_| frame.objective.metric == old.objective.metric));
            if (Frame { version: old.version, approval: old.approval.clone(), ..frame.clone() })
                == old
                && self.run.unconfirmed_frame.is_none()
            {
                return Ok(format!("Run {run} already has this frame, as version {}", old.version));
            }
            Some(self.confirm_change(&frame, reason)?)
        };
        frame.version = self.run.newest_version.saturating_add(1);
        let aim = frame.metrics.get(&frame.objective.metric).map(|metric| &metric.source);
        let today = aim.and_then(|source| source.measure(self.setting.gauge, &self.run.mark)?.ok());
        frame.objective.baseline = frame.objective.baseline.or(today.map(|today| today.value));

        let approval = via.map_or(
            json!({"status": "pending"}),
            |via| json!({"status": "confirmed", "via": via, "confirmed_at": self.now}),
        );
        let document = merged(
            frame.document(),
            json!({
                "run_id": run, "recorded_by": "tornado", "reason": reason,
                "commit": self.setting.commit, "branch": self.setting.branch,
                "human_approval": approval, "human_confirmation": approval,
            }),
        );
        let hash = format!("sha256:{}", crate::sha256(canonical(&document)));
        self.publish(
            "frame_v1",
            &crate::store::frame_file(frame.version),
            merged(document, json!({"frame_hash": hash})),
        );
        let pending = if via.is_some() { "" } else { " Its approval is pending." };
        Ok(format!(
            "Recorded frame {} of {run}: {}.{pending} Next: tornado okr read",
            frame.version,
            summary(&frame)
        ))
    }

    fn confirm_change(&mut self, frame: &Frame, reason: Option<&str>) -> Decision<&'static str> {
        let loosenings = frame.loosenings(&self.run.frame);
        if self.setting.human == Human::Absent && !loosenings.is_empty() {
            self.raise(
                FlagKind::AuthorityDrift,
                FRAME_SCOPE,
                format!("a script tried a frame that {}", loosenings.join(", ")),
            );
        }
        let run = &self.run.id;
        let Some(reason) = reason else {
            return refuse(
                "frame_is_write_once",
                format!("run {run} has a frame already"),
                "A change needs --reason and a person's confirmation",
            );
        };
        let warning =
            loosenings.iter().map(|loosening| format!(" It {loosening}.")).collect::<String>();
        let digest = &crate::sha256(canonical(&frame.document()))[..8];
        self.confirm(format!(
            "Change the frame of {run} to draft {digest}, {}, because {reason}?{warning}",
            summary(frame)
        ))
    }

    pub fn approve_frame(&mut self) -> Decision<String> {
        self.run.require_open()?;
        if self.run.frame.approval.is_none() {
            let via = self.confirm(format!(
                "Approve the goal {}: {}?",
                self.run.id,
                summary(&self.run.frame)
            ))?;
            self.record(
                "frame_approval",
                json!({"frame_version": self.run.frame.version, "via": via}),
            );
        }
        Ok(format!("Frame {} of {} is approved", self.run.frame.version, self.run.id))
    }

    /// Copies into the ledger a frame that another tool left only as a file, so that edits show.
    pub(crate) fn pin_frame(&mut self, document: &str) {
        let (path, text) = (self.run.frame_file.clone(), indented(document));
        if let Ok(document) = serde_json::from_str::<Value>(document) {
            self.record("frame_v1", json!({"document": document, "view_path": path, "view_sha256": crate::sha256(text)}));
        }
    }
}

const INHERITED: &str = "it stands guard over this goal's path";

fn summary(frame: &Frame) -> String {
    let bound = |bound: Option<crate::frame::Bound>| {
        bound.map(|bound| format!(" {bound}")).unwrap_or_default()
    };
    let walls = frame.walls.iter().map(|wall| format!("{}{}", wall.metric, bound(wall.limit)));
    format!(
        "{}{}, keeping {}",
        frame.objective.metric,
        bound(frame.objective.target),
        text::list(walls, 5)
    )
}

/// Keeps or drops each earlier wall, and returns each way in which the frame loosens a standing one.
fn review(frame: &mut Frame, prior: &[PriorWall]) -> Decision<Vec<String>> {
    let mut eased = Vec::new();
    for prior in prior {
        let metric = &prior.wall.metric;
        let written = frame.reviews.iter().position(|review| review.metric == *metric);
        let review = match written.map(|index| frame.reviews.remove(index)) {
            Some(Review { disposition, reason, .. }) => prior.review(disposition, &reason),
            None if frame.wall(metric).is_some() => {
                prior.review(Disposition::Keep, "it is a wall of this frame")
            }
            None if *metric == frame.objective.metric => {
                prior.review(Disposition::Drop, "it is this frame's objective")
            }
            None if frame.path().is_some_and(|path| prior.concerns(path)) => {
                prior.review(Disposition::Keep, INHERITED)
            }
            None => prior.review(Disposition::Unreviewed, ""),
        };
        match (review.disposition, frame.wall(metric)) {
            (Disposition::Keep, None) => frame.inherit(prior),
            (Disposition::Drop, Some(_)) => {
                Err(Error::new(format!("{metric} is both dropped and a wall"))
                    .next("Remove its [[review]] or its [[wall]]"))?
            }
            (Disposition::Unreviewed, None) if frame.delegated => {
                return refuse(
                    "prior_walls_are_reviewed",
                    format!("the wall {metric} of run {} is not reviewed", prior.run),
                    "Add a [[review]] that keeps or drops it, with a reason",
                );
            }
            _ => {}
        }
        if prior.is_standing {
            eased.extend(prior.loosenings_in(frame).unwrap_or_default());
        }
        frame.reviews.push(review);
    }
    Ok(eased)
}
