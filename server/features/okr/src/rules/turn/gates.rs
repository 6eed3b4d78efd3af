//! What stands in the way of a move, a claim or the end: walls, targets, flags and what is due.

use super::*;
use crate::rules::frame::Bound;
use crate::rules::state::{Flag, UnitKind, UnitStatus};
use crate::rules::status::{Freshness, Outdated, WallStatus, WallVerdict};
use crate::rules::words::is_same_name;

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
        let next = match wall.verdict {
            WallVerdict::Held => return None,
            _ if wall.is_integrity() => {
                "See `tornado okr verify`, and have a person resolve any authority_drift".into()
            }
            WallVerdict::Breached => {
                format!("Bring it back. {}", self.run.how_to_read(&wall.metric))
            }
            WallVerdict::Stale if wall.reading.outdated.is_some() => {
                let outdated = wall.reading.outdated?;
                let rule = match outdated {
                    Outdated::Moved => "read_after_move",
                    Outdated::Changed | Outdated::Untied => "read_after_change",
                };
                let cause = format!("{} {}", wall.metric, outdated.describe());
                return Some(Refusal::new(rule, cause, self.run.how_to_read(&wall.metric)));
            }
            WallVerdict::Stale | WallVerdict::Unread => self.run.how_to_read(&wall.metric),
        };
        let cause = format!("the wall {} is {}", wall.name(), wall.verdict);
        Some(Refusal::new("walls_are_held", cause, next))
    }

    /// Why the records do not show a metric at its target.
    pub(super) fn unmet(&self, metric: &str, target: Option<Bound>) -> Option<Refusal> {
        let (reading, next) = (self.reading(metric), self.run.how_to_read(metric));
        let cause = match target.zip(reading.value) {
            _ if target.is_none() => format!("{metric} has no numeric target"),
            None => format!("{metric} is unread"),
            _ if reading.freshness != Freshness::Fresh => {
                format!("the read of {metric} is out of date")
            }
            _ if reading.outdated.is_some() => format!("{metric} {}", reading.outdated?.describe()),
            _ if reading.provisional => {
                format!("{metric} is waiting for measurement: {}", reading.note.unwrap_or_default())
            }
            Some((target, value)) if !target.holds(value) => {
                format!("{metric} is {value}, and must be {target}")
            }
            Some(_) => return None,
        };
        Some(Refusal::new("target_is_met", cause, next))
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
            bars.push(Refusal::new("cadence", cause, "Run `tornado okr checkin`"));
        }
        if self.run.is_introspection_due() {
            bars.push(Refusal::new(
                "cadence",
                "introspection is due",
                "Run `tornado okr introspect`",
            ));
        }
        bars
    }

    fn unworkable(&self, unit: Option<&Unit>) -> Option<Refusal> {
        let Some(unit @ Unit { id, .. }) = unit else {
            let cause = "a delegated move belongs to a unit";
            return self
                .run
                .frame
                .delegated
                .then(|| Refusal::new("delegated", cause, "Add --unit"));
        };
        if unit.kind == UnitKind::Ckr {
            let cause = format!("{id} is a CKR, which is measured and never worked on");
            Some(Refusal::new("ckr_is_not_work", cause, "Add a PKR under it"))
        } else if unit.status != UnitStatus::Active {
            Some(not_active(unit))
        } else if self.run.frame.delegated && unit.estimate.is_none() {
            let next = format!("Run `tornado okr unit estimate {id}`");
            Some(Refusal::new("delegated", format!("{id} has no estimate"), next))
        } else {
            None
        }
    }
}

pub(super) fn blocked_by(Flag { id, kind, status, cause, .. }: &Flag) -> Refusal {
    let next = format!(
        "See what it needs in `tornado okr status`, then run `tornado okr flag resolve {id}`"
    );
    Refusal::new(kind.word(), format!("the flag {id} is {status}: {cause}"), next)
}

pub(super) fn not_active(Unit { id, status, .. }: &Unit) -> Refusal {
    let next = match status {
        UnitStatus::Candidate | UnitStatus::HandedBack => {
            format!("Run `tornado okr unit promote {id}`")
        }
        _ => "Add a new unit for further work".into(),
    };
    Refusal::new("unit_is_active", format!("{id} is {status}"), next)
}
