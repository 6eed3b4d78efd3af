//! What a branch would do to the alarm if it landed.

use crate::rules::alarm::{Alarm, AlarmKind};
use crate::rules::assessment::Assessment;
use crate::rules::config::Config;
use crate::rules::current::ALWAYS_FINE;
use crate::rules::evidence::Sample;
use crate::rules::timeline::{Moment, Timeline};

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

impl Offence {
    fn alarm(&self) -> &Alarm {
        match self {
            Self::Starts(alarm) | Self::WideInside(alarm, _) => alarm,
        }
    }
}

/// `whole` is `base` with the branch's changes after it, and `before` is the assessment of `base`.
pub fn offences(
    whole: &Timeline,
    base: &Timeline,
    before: &Assessment,
    config: &Config,
) -> Vec<Offence> {
    let (landed, first) = (whole.history(), base.changes().len());
    let own: Vec<Moment> = (first..landed.changes.len())
        .filter(|&moment| landed.changes[moment].is_measured())
        .collect();
    let wide_inside = |alarm: &Alarm| {
        let inside =
            own.iter().filter(|moment| whole.moments_of(&alarm.path).binary_search(moment).is_ok());
        let widest = inside
            .map(|&moment| whole.sample(moment))
            .filter(|change| change.cause.is_none())
            .max_by_key(|change| change.files)?;
        is_wide(&widest, alarm).then(|| Offence::WideInside(alarm.clone(), widest))
    };
    // An alarm's place can move up or down with one more change, and is still that alarm. One that
    // the base shows only when asked about that path is the base's too.
    let is_inherited = |alarm: &Alarm| {
        let asked = [&alarm.path, &alarm.series].map(|path| base.alarms_at(path, before));
        before.alarms.iter().chain(asked.iter().flatten()).any(|old| old.path.overlaps(&alarm.path))
    };
    let mut offences: Vec<_> = before.alarms.iter().filter_map(wide_inside).collect();
    for &moment in own.iter().rev().take(TRIED) {
        for alarm in whole.as_it_was(moment + 1).assess(config).alarms {
            let is_judged = before.alarms.iter().any(|old| old.path.contains(&alarm.path))
                || offences.iter().any(|offence| offence.alarm().path.overlaps(&alarm.path));
            if is_judged || alarm.evidence.wide_changes.iter().all(|change| change.moment < first) {
                continue;
            }
            if is_inherited(&alarm) {
                offences.extend(wide_inside(&alarm));
            } else {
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
