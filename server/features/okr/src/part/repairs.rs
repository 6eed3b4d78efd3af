//! The actions that do a goal's work, where its metric has any.

use tornado_base::Action;
use tornado_workspace::Snapshot;

use crate::rules::GoalStatus;
use crate::rules::frame::Source;
use crate::rules::status::Progress;

const MOST_REPAIRS: usize = 5;

/// Those of the findings in the target's place, until the target is reached.
pub fn repairs(snapshot: &Snapshot, goal: &GoalStatus) -> Vec<Action> {
    let mut repairs = Vec::new();
    let Some(Source::Builtin(metric, path)) = goal.sources.get(&goal.objective.metric) else {
        return repairs;
    };
    if !goal.is_open() || goal.objective.verdict == Progress::Reached {
        return repairs;
    }
    for feature in snapshot.features().iter() {
        let gauge = feature.gauges().iter().find(|gauge| gauge.metric == *metric);
        let Some(command) = gauge.and_then(|gauge| gauge.repair) else { continue };
        // The page already says so if the metric cannot be measured.
        let findings = feature.findings(snapshot).unwrap_or_default();
        let here = findings.into_iter().filter(|finding| path.contains(&finding.path));
        for action in here.flat_map(|finding| finding.actions) {
            if action.command == command && !repairs.contains(&action) {
                repairs.push(action);
            }
        }
    }
    repairs.truncate(MOST_REPAIRS);
    repairs
}
