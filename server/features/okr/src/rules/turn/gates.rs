//! What stands in the way of a move, a claim or the end: walls, targets, flags and what is due.

use super::*;
use crate::rules::frame::Bound;
use crate::rules::state::{Flag, UnitKind, UnitStatus};
use crate::rules::status::{Freshness, Outdated, WallStatus, WallVerdict};
use crate::rules::words::is_same_name;

const WALLS_ARE_HELD: &str = "walls_are_held";

impl Turn<'_> {
    /// The walls that gate a unit, or all of them, as the records have them.
    pub(super) fn active_walls(&self, unit: Option<&Unit>) -> Vec<WallStatus> {
        let is_active = |status: &WallStatus| {
            let (Some(unit), Some(wall)) = (unit, self.run.frame.wall(&status.metric)) else {
                return true;
            };
            // The discovery that is to make a wall readable cannot wait for a read of it.
            let is_its_remedy =
                wall.reducing_dkr.as_ref().is_some_and(|id| is_same_name(id, &unit.id))
                    && status.verdict == WallVerdict::Unread;
            wall.level <= unit.kind.level() && !is_its_remedy
        };
        self.run.walls(self.outlook()).into_iter().filter(is_active).collect()
    }

    /// Why each of these walls is not freshly held, counting only reads of the project as it is.
    pub(super) fn unheld(&self, walls: &[WallStatus]) -> Vec<Refusal> {
        walls.iter().filter_map(|wall| self.objection(wall)).collect()
    }

    pub(super) fn objection(&self, wall: &WallStatus) -> Option<Refusal> {
        let (label, (how, remedy)) = (&wall.label, self.run.how_to_read(&wall.metric));
        let (rule, cause) = match (wall.verdict, wall.reading.outdated) {
            (WallVerdict::Held, _) => return None,
            _ if wall.is_integrity() => {
                let cause = "the goal's records were damaged or edited";
                let next = "Repair them, and have a person resolve any warning about it";
                return Some(Refusal::new(WALLS_ARE_HELD, cause, next).offering([Remedy::Repair]));
            }
            (WallVerdict::Breached, _) => {
                let cause = format!("the limit on {label} is broken");
                let next = "Bring it back, and measure it again";
                return Some(Refusal::new(WALLS_ARE_HELD, cause, next).offering(remedy));
            }
            (WallVerdict::Stale, Some(why @ Outdated::Moved)) => {
                ("read_after_move", why.describe())
            }
            (WallVerdict::Stale, Some(why)) => ("read_after_change", why.describe()),
            (WallVerdict::Stale, None) => (WALLS_ARE_HELD, "is out of date"),
            (WallVerdict::Unread, _) => (WALLS_ARE_HELD, "has not been measured"),
        };
        Some(Refusal::new(rule, format!("{label} {cause}"), how).offering(remedy))
    }

    /// Why the records do not show a metric at its target.
    pub(super) fn unmet(&self, metric: &str, target: Option<Bound>) -> Option<Refusal> {
        let (reading, (mut next, remedy)) = (self.reading(metric), self.run.how_to_read(metric));
        let cause = match target.zip(reading.value) {
            _ if target.is_none() => "has no number as its target".into(),
            None => "has not been measured".into(),
            _ if reading.freshness != Freshness::Fresh => "is out of date".into(),
            _ if reading.outdated.is_some() => reading.outdated?.describe().into(),
            _ if reading.provisional => {
                next = "Go on working as usual".into();
                format!("cannot be judged yet: {}", reading.note.unwrap_or_default())
            }
            Some((target, value)) if !target.holds(value) => {
                next = "Work on it and measure again".into();
                format!("is {value}, and must be {target}")
            }
            Some(_) => return None,
        };
        let cause = format!("{} {cause}", self.run.frame.label(metric));
        Some(Refusal::new("target_is_met", cause, next).offering(remedy))
    }

    /// One refusal for each flag that stops work on a unit, or on none.
    pub(super) fn blocks(&self, unit: Option<&str>) -> Vec<Refusal> {
        self.run.flags.iter().filter(|flag| flag.blocks(&self.run, unit)).map(blocked_by).collect()
    }

    /// Why work cannot be handed out on a unit, or on none.
    pub(super) fn unready(&self, unit: Option<&Unit>) -> Vec<Refusal> {
        let mut bars = Vec::from_iter(self.unworkable(unit));
        if let Some(why) = self.run.check_in_due(self.now) {
            let cause = format!("a check-in is due: {why}");
            bars.push(Refusal::new("cadence", cause, "Check in first").offering([Remedy::CheckIn]));
        }
        if self.run.is_introspection_due() {
            bars.push(unchallenged());
        }
        bars
    }

    fn unworkable(&self, unit: Option<&Unit>) -> Option<Refusal> {
        let Some(unit @ Unit { id, .. }) = unit else {
            let cause = "in a delegated goal, each step belongs to a question or a task";
            return self.run.frame.delegated.then(|| Refusal::new("delegated", cause, "Name one"));
        };
        if unit.kind == UnitKind::Ckr {
            let cause = format!("{id} is a result, which is measured and not worked on");
            Some(Refusal::new("ckr_is_not_work", cause, "Add a task under it"))
        } else if unit.status != UnitStatus::Active {
            Some(not_active(unit))
        } else if self.run.frame.delegated && unit.estimate.is_none() {
            let refusal =
                Refusal::new("delegated", format!("{id} has no estimate"), "Estimate it first");
            Some(refusal.offering([Remedy::Estimate(id.clone())]))
        } else {
            None
        }
    }
}

pub(super) fn unchallenged() -> Refusal {
    let cause = "it is time for someone to challenge the approach";
    Refusal::new("cadence", cause, "Record their verdict first").offering([Remedy::Introspect])
}

pub(super) fn blocked_by(Flag { kind, cause, .. }: &Flag) -> Refusal {
    let cause = format!("there is an open warning that {}: {cause}", kind.meaning());
    Refusal::new(kind.word(), cause, "Resolve or waive it first").offering([Remedy::Show])
}

pub(super) fn not_active(Unit { id, status, .. }: &Unit) -> Refusal {
    let (next, remedy) = match status {
        UnitStatus::Candidate | UnitStatus::HandedBack => {
            ("Start it first", Some(Remedy::Promote(id.clone())))
        }
        _ => ("Add a new work item for further work", None),
    };
    Refusal::new("unit_is_active", format!("{id} is {}", status.meaning()), next).offering(remedy)
}
