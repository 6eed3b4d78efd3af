//! Alarms, and hand-offs that were never repaired, for the list of what to fix first.

use tornado_base::RelPath;
use tornado_workspace::metric::Builtin;
use tornado_workspace::{Concern, Urgency};

use super::{answer, words};
use crate::diagnostics::{ALARM, SETTLED};
use crate::part::Trend;
use crate::rules::{Alarm, AlarmKind, Repair, RepairState};

pub(crate) fn of(trend: &Trend) -> Vec<Concern> {
    let assessment = &trend.assessment;
    let rise = |alarm: &Alarm| alarm.recent / alarm.baseline;
    let mut alarms: Vec<_> = assessment.alarms.iter().collect();
    alarms.sort_by(|one, other| rise(other).total_cmp(&rise(one)));
    let alarms = alarms.into_iter().map(|it| of_alarm(it, assessment.repair_at(&it.path)));
    let settled = assessment.repairs.iter().filter(|repair| repair.state == RepairState::Settled);
    alarms.chain(settled.map(of_settled)).collect()
}

fn of_alarm(alarm: &Alarm, repair: Option<&Repair>) -> Concern {
    let (urgency, next) = match (repair, alarm.kind) {
        (Some(repair), _) => (Urgency::Rising, format!("Repair \"{}\"", repair.hand_off.decision)),
        (None, AlarmKind::Climb) => (Urgency::Rising, "Name their cause".into()),
        (None, AlarmKind::Ceiling) => {
            (Urgency::Chronic, "Name their cause, or accept this as normal".into())
        }
    };
    let mut evidence = words::alarm(alarm);
    if let Some(cause) = words::common_ground(&alarm.evidence) {
        evidence += &cause.replacen("The", ", and the", 1);
    }
    Concern {
        urgency,
        files: alarm.evidence.recurring().map(|shared| shared.path.clone()).collect(),
        diagnostic: Some(ALARM),
        ..concern(&alarm.path, evidence, next)
    }
}

fn of_settled(repair: &Repair) -> Concern {
    let path = &repair.hand_off.path;
    let next = format!("Repair \"{}\", or accept this as normal", repair.hand_off.decision);
    concern(path, words::settled(repair), next)
}

fn concern(path: &RelPath, evidence: String, next: String) -> Concern {
    let place = words::place(path);
    Concern {
        kind: "alarm",
        urgency: Urgency::Chronic,
        path: path.clone(),
        files: Vec::new(),
        name: format!("Wide changes in {place}"),
        evidence,
        aside: format!("changes in {place} are also wide"),
        next,
        metric: Builtin::FilesPerChange,
        diagnostic: Some(SETTLED),
        details: answer::show(path),
    }
}
