//! What in the records calls for each flag.

use std::collections::{BTreeSet, HashSet};

use super::*;
use crate::rules::frame::{Bound, Wall};
use crate::rules::wording::length;

/// A DKR that comes back empty this often on one budget has stopped learning.
const EMPTY_RETURNS: usize = 2;

impl Run {
    /// Everything that calls for a flag now.
    pub(crate) fn causes(&self) -> Vec<Flag> {
        let mut causes = Vec::from_iter(self.frame_drift());
        if self.is_open() {
            causes.extend(self.frame.walls.iter().filter_map(|wall| self.breaking(wall)));
            for dkr in self.units_of(UnitKind::Dkr).filter(|dkr| dkr.status != UnitStatus::Retired)
            {
                causes.extend(cannot(dkr));
                causes.extend(self.stalled(dkr));
            }
            causes.extend(self.pointless().unwrap_or_default());
        } else {
            causes.extend(self.frame.walls.iter().filter_map(|wall| self.unseen_breach(wall)));
            causes.extend(self.unseen_miss());
        }
        causes
    }

    pub(crate) fn frame_drift(&self) -> Option<Flag> {
        let edit = self.faults.iter().find(|fault| fault.kind == FaultKind::EditedFrame);
        let how = "without a person's confirmation, and does not count";
        let unconfirmed = self
            .unconfirmed_frame
            .map(|it| format!("version {it} of the definition was written {how}"));
        let cause = self.rivalry().or(edit.map(Fault::to_string)).or(unconfirmed)?;
        Some(Flag::new(FlagKind::AuthorityDrift, FRAME_SCOPE, self.newest_version.into(), cause))
    }

    /// What the two sides of a fork disagree on, if each has changed the frame.
    pub(crate) fn rivalry(&self) -> Option<String> {
        let version = self.rival_frames.first()?.version;
        let lost = match self.loosenings_of_rivals(&self.frame).join(", ") {
            lost if lost.is_empty() => lost,
            lost => format!(", and the one in force {lost}"),
        };
        Some(format!("two branches each recorded a version {version} of the definition{lost}"))
    }

    pub(crate) fn loosenings_of_rivals(&self, frame: &Frame) -> Vec<String> {
        let all = self.rival_frames.iter().flat_map(|rival| frame.loosenings(rival));
        all.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Whether the ledger has a frame that only a new version can overrule.
    pub(crate) fn has_stray_frame(&self) -> bool {
        self.unconfirmed_frame.is_some() || !self.rival_frames.is_empty()
    }

    fn breaking(&self, wall: &Wall) -> Option<Flag> {
        let (limit, series) = (wall.limit?, self.reads.get(&wall.metric)?);
        let ongoing = series.points.iter().rev().take_while(|point| !limit.holds(point.value));
        let (first, last) = match ongoing.last() {
            Some(first) => (first, series.points.last()?),
            None => late_breach(series, limit).map(|late| (late, late))?,
        };
        let cause = self.breach_words(wall, last.value, limit);
        Some(Flag::new(FlagKind::Breaking, &wall.metric, first.seq, cause))
    }

    pub(super) fn breach_words(&self, wall: &Wall, value: f64, limit: Bound) -> String {
        format!("{} was measured at {value}, and must be {limit}", self.frame.label(&wall.metric))
    }

    fn stalled(&self, dkr: &Unit) -> Option<Flag> {
        let cadence = &self.frame.cadence;
        let window = &self.check_ins[self.check_ins.len().checked_sub(cadence.stall_window)?..];
        let mut risks: Vec<f64> =
            window.iter().map(|check_in| dkr.risk(check_in.ledger_seq)).collect::<Option<_>>()?;
        // What was learned since the last check-in ends a stall, but starts none.
        risks.extend(dkr.risk(u64::MAX));
        let (first, from, to) = (*risks.first()?, window.first()?, window.last()?);
        let is_flat =
            risks[window.len() - 1..].iter().all(|risk| first - risk <= cadence.stall_drop + 1e-9);
        let is_high = risks.iter().all(|risk| *risk >= cadence.stall_risk - 1e-9);
        let within = from.ledger_seq.saturating_add(1)..=to.ledger_seq;
        let has_committed = dkr.branch.commits.iter().any(|commit| within.contains(commit));
        let cause = format!(
            "steps were taken over {2} check-ins, while the certainty of {0} stayed near {1:.0}%",
            dkr.id,
            (1.0 - first) * 100.0,
            window.len()
        );
        (is_flat && is_high && has_committed)
            .then(|| Flag::new(FlagKind::Stalled, &dkr.id, self.check_ins.len() as u64, cause))
    }

    /// For each CKR, and for work outside any, the last finish that has had its time to show.
    fn pointless(&self) -> Option<Vec<Flag>> {
        let aim = &self.frame.objective;
        let (target, series) = (aim.target?, self.reads.get(&aim.metric)?);
        let now = series.points.last().filter(|it| !it.provisional && !target.holds(it.value))?;
        let moved = self.moved_ckrs();
        let (mut scopes, mut flags) = (HashSet::new(), Vec::new());
        for finish in self.finishes.iter().rev().chain(&moved) {
            let mut lineage = finish.unit.iter().flat_map(|id| self.lineage(id));
            let ckr = lineage.find(|unit| unit.kind == UnitKind::Ckr);
            let scope = ckr.map_or("", |ckr| &ckr.id);
            let has_had_time =
                finish.ended < now.seq && self.frame.cadence.lag.after(finish.at) <= now.at;
            let is_retired = ckr.is_some_and(|ckr| ckr.status == UnitStatus::Retired);
            if !has_had_time || is_retired || !scopes.insert(scope) {
                continue;
            }
            let Some(before) = series.value_before(finish.began).or(aim.baseline) else { continue };
            if target.shortfall(now.value) >= target.shortfall(before) {
                let cause = format!(
                    "{} after the work ended, {} is {}, against {before} before it",
                    length(self.frame.cadence.lag),
                    self.frame.label(&aim.metric),
                    now.value
                );
                flags.push(Flag::new(FlagKind::Pointless, scope, finish.ended, cause));
            }
        }
        Some(flags)
    }

    /// The first improvement of each CKR's own metric.
    fn moved_ckrs(&self) -> Vec<Finish> {
        let moved = |ckr: &Unit| {
            let metric = ckr.metric().filter(|metric| *metric != self.frame.objective.metric)?;
            let (target, series) = (ckr.target()?, self.reads.get(metric)?);
            let mut later = series.split_at(ckr.began).1.iter().filter(|point| !point.provisional);
            let start =
                series.value_before(ckr.began).or_else(|| later.next().map(|point| point.value))?;
            let point =
                later.find(|point| target.shortfall(point.value) < target.shortfall(start))?;
            let unit = Some(ckr.id.clone());
            Some(Finish { unit, began: ckr.began, ended: point.seq, at: point.at, is_move: false })
        };
        self.units_of(UnitKind::Ckr).filter(|ckr| ckr.is_accepted()).filter_map(moved).collect()
    }
}

/// A breach that was entered late is answered only by a read both entered and observed after it.
fn late_breach(series: &Series, limit: Bound) -> Option<&Point> {
    let mut held_at = Timestamp::MIN;
    let mut since_newest = series.late.iter().rev().take_while(|late| late.seq > series.record.seq);
    since_newest.find(|late| {
        if limit.holds(late.value) {
            held_at = held_at.max(late.at);
        }
        late.at > held_at
    })
}

fn cannot(dkr: &Unit) -> Option<Flag> {
    // Finishing on the last of the budget is within it.
    let share = dkr.spent.share_of(dkr.budget()).unwrap_or(0.0);
    let is_spent = share > 1.0 || (share == 1.0 && !dkr.is_finished);
    let cause = if is_spent {
        format!("the question {} took {}, of a budget of {}", dkr.id, dkr.spent, dkr.budget())
    } else {
        format!("the question {} found nothing {} times", dkr.id, dkr.empty_returns)
    };
    let is_stuck =
        dkr.status == UnitStatus::Active && (is_spent || dkr.empty_returns >= EMPTY_RETURNS);
    is_stuck.then(|| Flag::new(FlagKind::Cannot, &dkr.id, dkr.funded, cause))
}
