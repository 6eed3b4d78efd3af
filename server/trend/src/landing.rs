//! What a branch would do to the alarm if it landed.

use std::sync::Arc;

use tornado_base::History;

use crate::alarm::{Alarm, AlarmKind};
use crate::config::Config;
use crate::current::ALWAYS_FINE;
use crate::evidence::Sample;
use crate::timeline::{Moment, Timeline};

/// Inside an alarm, a change is wide at this many times the level before the climb.
const WIDE: f64 = 2.0;
/// Of a branch whose commits land one by one, so many of the newest are each tried as the last.
const TRIED: usize = 100;

/// A reason to hold a branch back.
#[derive(Clone, Debug)]
pub enum Offence {
    Starts(Alarm),
    WideInside(Alarm, Sample),
}

/// `landed` is history with the branch's changes from `first` on, and `inherited` are the alarms without them.
pub fn offences(
    landed: &Arc<History>,
    first: Moment,
    inherited: &[Alarm],
    config: &Config,
) -> Vec<Offence> {
    let whole = Timeline::new(landed.clone());
    let own: Vec<_> = (first..landed.changes.len())
        .filter(|&moment| landed.changes[moment].is_measured())
        .collect();
    let mut offences = Vec::new();
    for alarm in inherited {
        let inside =
            own.iter().filter(|moment| whole.moments_of(&alarm.path).binary_search(moment).is_ok());
        let widest = inside.map(|&moment| whole.sample(moment)).max_by_key(|change| change.files);
        offences.extend(
            widest
                .filter(|change| is_wide(change, alarm))
                .map(|change| Offence::WideInside(alarm.clone(), change)),
        );
    }
    let mut known = inherited.to_vec();
    for &moment in own.iter().rev().take(TRIED) {
        for alarm in Timeline::until(landed.clone(), moment + 1).assess(config).alarms {
            // An alarm's place can move up or down with one more change, and is still that alarm.
            let is_known = known.iter().any(|other| other.path.overlaps(&alarm.path));
            if !is_known && alarm.evidence.wide_changes.iter().any(|change| change.moment >= first)
            {
                known.push(alarm.clone());
                offences.push(Offence::Starts(alarm));
            }
        }
    }
    offences
}

fn is_wide(change: &Sample, alarm: &Alarm) -> bool {
    let width = change.files as f64;
    match alarm.kind {
        AlarmKind::Climb => width > f64::from(ALWAYS_FINE) && width >= WIDE * alarm.baseline,
        AlarmKind::Ceiling => width > alarm.baseline,
    }
}
