//! Flags: those on record, and those that the records call for.

use serde::Serialize;

use super::*;

/// The scope of an `authority_drift` that concerns the frame itself, and so every move.
pub const FRAME_SCOPE: &str = "frame";

/// A DKR that comes back empty this often on one budget has stopped learning.
const EMPTY_RETURNS: usize = 2;

words!(FlagKind {
    Cannot = "cannot",
    Breaking = "breaking",
    Pointless = "pointless",
    Stalled = "stalled",
    AuthorityDrift = "authority_drift",
});
words!(FlagStatus { Open = "open", Acknowledged = "acknowledged", Resolved = "resolved", Waived = "waived" });

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Flag {
    pub id: String,
    pub kind: FlagKind,
    pub status: FlagStatus,
    /// A wall's metric, a unit, a move or the frame; empty for the whole run.
    pub scope: String,
    pub cause: String,
    pub resolution: Option<String>,
    /// Rises with each new occasion, so that a waiver covers only the one it was given for.
    #[serde(skip)]
    pub episode: u64,
}

impl Flag {
    pub(crate) fn new(kind: FlagKind, scope: &str, episode: u64, cause: String) -> Self {
        Self {
            id: String::new(),
            kind,
            status: FlagStatus::Open,
            scope: scope.into(),
            cause,
            resolution: None,
            episode,
        }
    }

    pub fn is_unresolved(&self) -> bool {
        self.status <= FlagStatus::Acknowledged
    }

    pub fn is_about(&self, other: &Self) -> bool {
        (self.kind, &self.scope) == (other.kind, &other.scope)
    }

    /// Whether it stops work on a unit, or work that belongs to none.
    pub fn blocks(&self, run: &Run, unit: Option<&str>) -> bool {
        let on_branch =
            self.scope.is_empty() || unit.is_some_and(|unit| run.descends(unit, &self.scope));
        let is_discovery =
            unit.and_then(|id| run.unit(id)).is_some_and(|unit| unit.kind == UnitKind::Dkr);
        self.is_unresolved()
            && match self.kind {
                FlagKind::Breaking => true,
                FlagKind::AuthorityDrift => self.scope.is_empty() || self.scope == FRAME_SCOPE,
                FlagKind::Cannot | FlagKind::Pointless => on_branch,
                FlagKind::Stalled => on_branch && !is_discovery,
            }
    }
}

impl Run {
    pub(super) fn apply_flag(&mut self, record: &Record) -> Option<()> {
        let payload = &record.payload;
        let kind: Option<FlagKind> = payload.get(&["flag", "flag_type", "kind", "type"]);
        let id = payload.string(&["flag_id"]).or(kind.map(|kind| kind.to_string()))?;
        let by_type =
            payload.text(&["type"]).and_then(|text| FlagStatus::parse(text.strip_prefix("flag_")?));
        let status = payload.get(&["status"]).or(by_type).unwrap_or(FlagStatus::Open);
        if !self.flags.iter().any(|flag| flag.id == id) {
            // A flag of a kind we do not know still stops work.
            let kind = kind.unwrap_or(FlagKind::Breaking);
            let scope = payload.raw("episode").and(payload.text(&["scope"])).unwrap_or_default();
            let cause = payload.string(&["cause", "reason", "evidence"]).unwrap_or_default();
            self.flags.push(Flag {
                id: id.clone(),
                ..Flag::new(kind, &scope, payload.get(&["episode"]).unwrap_or(0), cause)
            });
        }
        let flag = self.flags.iter_mut().find(|flag| flag.id == id)?;
        (flag.status, flag.resolution) = (status, payload.string(&["resolution"]));
        Some(())
    }

    /// The flags on record, then those that the next write will put there.
    pub fn all_flags(&self) -> Vec<Flag> {
        self.flags
            .iter()
            .cloned()
            .chain(self.causes().into_iter().filter_map(|cause| self.as_new_flag(cause)))
            .collect()
    }

    /// Names a flag, unless one on record already answers for it.
    pub(crate) fn as_new_flag(&self, flag: Flag) -> Option<Flag> {
        let earlier: Vec<_> = self.flags.iter().filter(|known| known.is_about(&flag)).collect();
        let respite =
            if flag.kind == FlagKind::Stalled { self.frame.cadence.stall_window as u64 } else { 1 };
        let covers = |last: &&Flag| {
            last.is_unresolved()
                || (last.status == FlagStatus::Waived
                    && flag.episode < last.episode.saturating_add(respite))
        };
        if earlier.last().is_some_and(covers) {
            return None;
        }
        let ordinal =
            if earlier.is_empty() { String::new() } else { (earlier.len() + 1).to_string() };
        let id = [flag.kind.word(), &flag.scope, &ordinal]
            .into_iter()
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join(":");
        Some(Flag { id, ..flag })
    }

    /// Everything that calls for a flag now.
    pub fn causes(&self) -> Vec<Flag> {
        let mut causes = Vec::from_iter(self.frame_drift());
        if self.is_open() {
            causes.extend(self.frame.walls.iter().filter_map(|wall| self.breaking(wall)));
            let dkrs = self
                .units
                .iter()
                .filter(|unit| unit.kind == UnitKind::Dkr && unit.status != UnitStatus::Retired);
            causes.extend(dkrs.flat_map(|dkr| [cannot(dkr), self.stalled(dkr)]).flatten());
            causes.extend(self.pointless().unwrap_or_default());
        }
        causes
    }

    fn frame_drift(&self) -> Option<Flag> {
        let edit = self
            .faults
            .iter()
            .find(|fault| fault.kind == FaultKind::EditedFrame)
            .map(Fault::to_string);
        let cause = edit.or(self.unconfirmed_frame.map(|version| {
            format!(
                "frame {version} was written without a human's confirmation, and is not in force"
            )
        }))?;
        Some(Flag::new(FlagKind::AuthorityDrift, FRAME_SCOPE, self.newest_version.into(), cause))
    }

    fn breaking(&self, wall: &crate::frame::Wall) -> Option<Flag> {
        let (limit, points) = (wall.limit?, &self.reads.get(&wall.metric)?.points);
        let first = points.iter().rev().take_while(|point| !limit.holds(point.value)).last()?;
        let cause = format!("{} read {}, and must be {limit}", wall.metric, points.last()?.value);
        Some(Flag::new(FlagKind::Breaking, &wall.metric, first.seq, cause))
    }

    fn stalled(&self, dkr: &Unit) -> Option<Flag> {
        let cadence = &self.frame.cadence;
        let window = &self.check_ins[self.check_ins.len().checked_sub(cadence.stall_window)?..];
        let mut risks: Vec<f64> = window
            .iter()
            .map(|check_in| self.risk(&dkr.id, check_in.ledger_seq))
            .collect::<Option<_>>()?;
        // What was learned since the last check-in ends a stall, but starts none.
        risks.extend(self.risk(&dkr.id, u64::MAX));
        let (first, span) =
            (*risks.first()?, window.first()?.ledger_seq..=window.last()?.ledger_seq);
        let is_flat =
            risks[window.len() - 1..].iter().all(|risk| first - risk <= cadence.stall_drop + 1e-9);
        let is_high = risks.iter().all(|risk| *risk >= cadence.stall_risk - 1e-9);
        let on_branch =
            |commit: &Finish| commit.unit.as_ref().is_some_and(|unit| self.descends(unit, &dkr.id));
        let has_committed = self.commits().any(|commit| {
            commit.ended > *span.start() && span.contains(&commit.ended) && on_branch(commit)
        });
        let cause = format!(
            "the risk of {} stayed near {first:.2} over {} check-ins while moves were committed",
            dkr.id,
            window.len()
        );
        (is_flat && is_high && has_committed)
            .then(|| Flag::new(FlagKind::Stalled, &dkr.id, self.check_ins.len() as u64, cause))
    }

    /// For each CKR, and for work outside any, the last finish that has had its time to show.
    fn pointless(&self) -> Option<Vec<Flag>> {
        let aim = &self.frame.objective;
        let (target, series) = (aim.target?, self.reads.get(&aim.metric)?);
        let now = series
            .points
            .last()
            .filter(|point| !point.provisional && !target.holds(point.value))?;
        let moved = self.moved_ckrs();
        let (mut scopes, mut flags) = (Vec::new(), Vec::new());
        for finish in self.finishes.iter().rev().chain(&moved) {
            let ckr = finish
                .unit
                .as_ref()
                .and_then(|id| self.lineage(id).find(|unit| unit.kind == UnitKind::Ckr));
            let scope = ckr.map_or("", |ckr| &ckr.id);
            let has_had_time =
                finish.ended < now.seq && self.frame.cadence.lag.after(finish.at) <= now.at;
            if !has_had_time
                || scopes.contains(&scope)
                || ckr.is_some_and(|ckr| ckr.status == UnitStatus::Retired)
            {
                continue;
            }
            scopes.push(scope);
            let before = series.value_before(finish.began).or(aim.baseline);
            if let Some(before) =
                before.filter(|before| target.shortfall(now.value) >= target.shortfall(*before))
            {
                let cause = format!(
                    "work ended, and {} later {} is {}, against {before} before",
                    self.frame.cadence.lag, aim.metric, now.value
                );
                flags.push(Flag::new(FlagKind::Pointless, scope, finish.ended, cause));
            }
        }
        Some(flags)
    }

    /// The first improvement of each CKR's own metric.
    pub(crate) fn moved_ckrs(&self) -> Vec<Finish> {
        let moved = |ckr: &Unit| {
            let (target, metric) = (
                ckr.target()?,
                ckr.metric().filter(|metric| *metric != self.frame.objective.metric)?,
            );
            let series = self.reads.get(metric)?;
            let mut later =
                series.points.iter().filter(|point| point.seq > ckr.began && !point.provisional);
            let start =
                series.value_before(ckr.began).or_else(|| later.next().map(|point| point.value))?;
            let point =
                later.find(|point| target.shortfall(point.value) < target.shortfall(start))?;
            Some(Finish {
                unit: Some(ckr.id.clone()),
                began: ckr.began,
                ended: point.seq,
                at: point.at,
                is_move: false,
            })
        };
        self.units
            .iter()
            .filter(|unit| unit.kind == UnitKind::Ckr && unit.is_accepted())
            .filter_map(moved)
            .collect()
    }
}

fn cannot(dkr: &Unit) -> Option<Flag> {
    // Finishing on the last of the budget is within it.
    let is_spent = dkr
        .spent
        .share_of(dkr.budget())
        .is_some_and(|share| share > 1.0 || (share == 1.0 && !dkr.is_finished));
    let cause = if is_spent {
        format!("{} spent {} of a budget of {}", dkr.id, dkr.spent, dkr.budget())
    } else {
        format!("{} came back empty {} times", dkr.id, dkr.empty_returns)
    };
    let is_stuck =
        dkr.status == UnitStatus::Active && (is_spent || dkr.empty_returns >= EMPTY_RETURNS);
    is_stuck.then(|| Flag::new(FlagKind::Cannot, &dkr.id, dkr.funded, cause))
}
