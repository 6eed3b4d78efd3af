//! Recording a frame. It is write-once: a change is a new version, which only a human makes.

use tornado_base::{sha256, text};

use super::*;
use crate::rules::frame::{Bound, Frame};
use crate::rules::state::{FRAME_SCOPE, FlagKind, PriorWall};

impl Run {
    /// Whether recording this draft's frame would make a new version.
    pub fn is_changed_by(&self, draft: &Frame, prior: &[PriorWall]) -> bool {
        let old = &self.frame;
        let mut restated =
            Frame { version: old.version, approval: old.approval.clone(), ..draft.clone() };
        review::carry_over(&mut restated, old, prior);
        restated != *old || self.has_stray_frame()
    }
}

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
            let is_change = self.run.is_changed_by(&frame, prior);
            review::carry_over(&mut frame, &old, prior);
            if !is_change {
                return Ok(format!("The goal {run} already has this definition"));
            }
            Some(self.confirm_change(&frame, reason)?)
        };
        frame.version = self.run.newest_version.saturating_add(1);
        let aim = frame.metrics.get(&frame.objective.metric).map(|metric| &metric.source);
        let today = aim.and_then(|source| source.measure(self.setting.gauge, &self.run.mark)?.ok());
        frame.objective.baseline = frame.objective.baseline.or(today.map(|today| today.value));

        let confirmation = via.map(|via| Confirmation { via: via.into(), confirmed_at: self.now });
        let approval = confirmation.map_or(Approval::Pending, Approval::Confirmed);
        let mut recording = Recording {
            run_id: run.clone(),
            recorded_by: Some(TORNADO.into()),
            reason: reason.map(Into::into),
            commit: self.setting.commit.clone(),
            branch: self.setting.branch.clone(),
            human_approval: Some(approval.clone()),
            human_confirmation: Some(approval),
            settles_rivals: (!self.run.rival_frames.is_empty()).then_some(true),
            frame_hash: None,
        };
        let (document, version, summary) = (frame.document(), frame.version, summary(&frame));
        let hash = sha256(canonical(&merged(&document, &recording)));
        recording.frame_hash = Some(format!("sha256:{hash}"));
        self.publish(Record::FrameV1, &frame_file(version), merged(document, recording));
        let what =
            if version == 1 { "the goal".into() } else { format!("version {version} of the goal") };
        let pending = if via.is_some() { "" } else { " No person has approved it yet." };
        Ok(format!("Recorded {what} {run}. {summary}{pending}"))
    }

    /// A script may record a first frame, unless it eases a standing wall.
    fn confirm_first(&self, frame: &Frame, eased: &[String]) -> Decision<Option<&'static str>> {
        let question = format!("Record the goal {}? {}", self.run.id, summary(frame));
        if eased.is_empty() {
            return self.ask_if_present(question);
        }
        let eased = eased.join(", and ");
        self.confirm(format!("{question} Compared with earlier goals, it {eased}.")).map(Some)
    }

    fn confirm_change(&mut self, frame: &Frame, reason: Option<&str>) -> Decision<&'static str> {
        let mut loosenings = frame.loosenings(&self.run.frame);
        let mut of_rivals = self.run.loosenings_of_rivals(frame);
        of_rivals.retain(|loosening| !loosenings.contains(loosening));
        loosenings.append(&mut of_rivals);
        if self.setting.human == Human::Absent && !loosenings.is_empty() {
            let cause =
                format!("a script tried to record a definition that {}", loosenings.join(", "));
            self.raise(FlagKind::AuthorityDrift, FRAME_SCOPE, cause);
        }
        let run = &self.run.id;
        let Some(reason) = reason else {
            let cause = format!("the goal {run} has a definition already");
            let next = "A change needs --reason and a person's confirmation";
            return refuse("frame_is_write_once", cause, next);
        };
        let warning =
            loosenings.iter().map(|loosening| format!(" It {loosening}.")).collect::<String>();
        let digest = &sha256(canonical(&frame.document()))[..8];
        self.confirm(format!(
            "Change the goal {run} to this draft ({digest})?{warning} {} The reason given is: {reason}",
            summary(frame)
        ))
    }

    pub fn approve_frame(&mut self) -> Decision<String> {
        self.run.require_open()?;
        let (run, frame_version) = (self.run.id.clone(), self.run.frame.version);
        if self.run.frame.approval.is_none() {
            let via =
                self.confirm(format!("Approve the goal {run}? {}", summary(&self.run.frame)))?;
            self.record(Record::FrameApproval { frame_version, via: via.into() });
        }
        Ok(format!("The goal {run} is approved"))
    }

    /// Copies into the ledger a frame that another tool left only as a file, so that edits show.
    pub(crate) fn pin_frame(&mut self, document: &str) {
        self.record(Record::FrameV1(DocumentCopy::of(&self.run.frame_file, document)));
    }
}

fn summary(frame: &Frame) -> String {
    let bounded = |id: &str, bound: Option<Bound>| match bound {
        Some(bound) => format!("{} {bound}", frame.label(id)),
        None => frame.label(id),
    };
    let aim = bounded(&frame.objective.metric, frame.objective.target);
    let limits = text::list(frame.walls.iter().map(|wall| bounded(&wall.metric, wall.limit)), 5);
    format!("Target: {aim}. {}: {limits}.", if frame.walls.len() == 1 { "Limit" } else { "Limits" })
}
