//! The alarm, an unrepaired hand-off and a wide current change, as findings.

use tornado_base::{Finding, Reach, Related, text};

use super::{answer, words};
use crate::diagnostics::{ALARM, SETTLED, WIDE_CHANGE};
use crate::part::Trend;
use crate::rules::{Alarm, AlarmKind, Repair, RepairState, Standing};

const MOST_RELATED: usize = 20;

pub(super) fn of(trend: &Trend) -> Vec<Finding> {
    let assessment = &trend.assessment;
    let alarms =
        assessment.alarms.iter().flat_map(|found| alarm(found, assessment.repair_at(&found.path)));
    let repairs = assessment.repairs.iter().filter(|repair| repair.state == RepairState::Settled);
    let wide = trend.standing.iter().filter(|standing| standing.is_wide);
    alarms.chain(repairs.map(settled)).chain(wide.map(wide_change)).collect()
}

/// On its folder, then on each file that keeps recurring.
fn alarm(alarm: &Alarm, repair: Option<&Repair>) -> Vec<Finding> {
    let wide = text::count(alarm.evidence.wide_changes.len(), "wide change");
    let next = match (repair, alarm.kind) {
        (Some(repair), _) => {
            format!("Its cause, \"{}\", is {}", repair.hand_off.decision, words::repair(repair).1)
        }
        (None, AlarmKind::Climb) => "Name the cause, or dismiss it as a false alarm".into(),
        (None, AlarmKind::Ceiling) => "Name the cause, or accept this as normal here".into(),
    };
    let message = format!("{}. {next}", words::alarm_with_cause(alarm));
    let shared = alarm.evidence.shared_files.iter();
    let on_folder = Finding {
        related: shared
            .map(|shared| Related {
                path: shared.path.clone(),
                message: format!("in {} of the {wide}", shared.changes),
                span: None,
            })
            .collect(),
        actions: [vec![answer::show(&alarm.path)], answer::actions(alarm)].concat(),
        ..Finding::new(ALARM, alarm.path.clone(), &message)
    };
    // Under a steady ceiling no file is to blame for a change that has not happened.
    let recurring = alarm.evidence.recurring().filter(|_| alarm.kind == AlarmKind::Climb);
    let echoes = recurring.map(|shared| Finding {
        path: shared.path.clone(),
        message: format!("This file is in {} of the {wide}. {message}", shared.changes),
        related: on_folder
            .related
            .iter()
            .filter(|related| related.path != shared.path)
            .cloned()
            .collect(),
        reach: Reach::Editor,
        ..on_folder.clone()
    });
    std::iter::once(on_folder.clone()).chain(echoes).collect()
}

fn settled(repair: &Repair) -> Finding {
    let path = &repair.hand_off.path;
    let (said, cause) = (words::settled(repair), &repair.hand_off.decision);
    let message = format!("{said}. Repair \"{cause}\", or accept this as normal");
    Finding {
        actions: vec![answer::show(path), answer::accept(path)],
        ..Finding::new(SETTLED, path.clone(), message)
    }
}

fn wide_change(standing: &Standing) -> Finding {
    let message = format!(
        "{}. A change in this repository usually touches {}. Split it up, or look in {} for one decision that is spread over those files",
        words::standing(standing),
        standing.usual,
        words::place(&standing.folder)
    );
    let related = standing.paths.iter().take(MOST_RELATED).map(|path| Related {
        path: path.clone(),
        message: "in this change".into(),
        span: None,
    });
    Finding {
        related: related.collect(),
        actions: vec![answer::show(&standing.folder)],
        ..Finding::new(WIDE_CHANGE, standing.folder.clone(), message)
    }
}
