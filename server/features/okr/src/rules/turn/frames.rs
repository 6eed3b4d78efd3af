//! Recording a frame. It is write-once: a change is a new version, which only a human makes.

use tornado_base::text;

use super::*;
use crate::rules::frame::{Bound, Frame};
use crate::rules::json::indented;
use crate::rules::state::{FRAME_SCOPE, FlagKind, PriorWall, SETTLES_RIVALS};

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
        let via = if old.version == 0 {
            let eased = review::first_frame(&mut frame, prior)?;
            self.confirm_first(&frame, &eased)?
        } else {
            review::carry_over(&mut frame, &old, prior);
            let restated =
                Frame { version: old.version, approval: old.approval.clone(), ..frame.clone() };
            if restated == old && !self.run.has_stray_frame() {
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
        let mut document = merged(
            frame.document(),
            json!({
                "run_id": run,
                "recorded_by": "tornado",
                "reason": reason,
                "commit": self.setting.commit,
                "branch": self.setting.branch,
                "human_approval": approval,
                "human_confirmation": approval,
            }),
        );
        if !self.run.rival_frames.is_empty() {
            document[SETTLES_RIVALS] = true.into();
        }
        let hash = format!("sha256:{}", tornado_base::sha256(canonical(&document)));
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

    /// A script may record a first frame, unless it eases a standing wall.
    fn confirm_first(&self, frame: &Frame, eased: &[String]) -> Decision<Option<&'static str>> {
        let question = format!("Record the goal {}: {}?", self.run.id, summary(frame));
        if eased.is_empty() {
            return self.ask_if_present(question);
        }
        let eased = eased.join(", and ");
        self.confirm(format!("{question} Against the standing walls, it {eased}.")).map(Some)
    }

    fn confirm_change(&mut self, frame: &Frame, reason: Option<&str>) -> Decision<&'static str> {
        let mut loosenings = frame.loosenings(&self.run.frame);
        let mut of_rivals = self.run.loosenings_of_rivals(frame);
        of_rivals.retain(|loosening| !loosenings.contains(loosening));
        loosenings.append(&mut of_rivals);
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
        let digest = &tornado_base::sha256(canonical(&frame.document()))[..8];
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
        if let Some(document) = crate::rules::json::read::<Value>(document) {
            self.record(
                "frame_v1",
                json!({
                    "document": document,
                    "view_path": path,
                    "view_sha256": tornado_base::sha256(text),
                }),
            );
        }
    }
}

fn summary(frame: &Frame) -> String {
    let bound = |bound: Option<Bound>| bound.map(|bound| format!(" {bound}")).unwrap_or_default();
    let walls = frame.walls.iter().map(|wall| format!("{}{}", wall.metric, bound(wall.limit)));
    format!(
        "{}{}, keeping {}",
        frame.objective.metric,
        bound(frame.objective.target),
        text::list(walls, 5)
    )
}
