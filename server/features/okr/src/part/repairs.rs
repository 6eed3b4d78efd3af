//! The actions that do a goal's work, where its metric has any.

use tornado_base::Action;
use tornado_workspace::Snapshot;
use tornado_workspace::metric::Builtin;

use crate::rules::GoalStatus;
use crate::rules::frame::Source;
use crate::rules::status::Progress;

/// Each metric with the command that repairs what it counts. The feature that measures the metric
/// offers that command on its findings.
const COMMANDS: &[(Builtin, &str)] = &[(Builtin::Clusters, "cluster move")];
const MOST_REPAIRS: usize = 5;

/// Those of the findings in the target's place, until the target is reached.
pub fn repairs(snapshot: &Snapshot, goal: &GoalStatus) -> Vec<Action> {
    let mut repairs = Vec::new();
    let Some(Source::Builtin(metric, path)) = goal.sources.get(&goal.objective.metric) else {
        return repairs;
    };
    let Some((_, command)) = COMMANDS.iter().find(|(its, _)| its == metric) else { return repairs };
    if !goal.is_open() || goal.objective.verdict == Progress::Reached {
        return repairs;
    }
    for feature in snapshot.features().iter() {
        if !feature.gauges().iter().any(|gauge| gauge.metric == *metric) {
            continue;
        }
        // The page already says so if the metric cannot be measured.
        let findings = feature.findings(snapshot).unwrap_or_default();
        let here = findings.into_iter().filter(|finding| path.contains(&finding.path));
        for action in here.flat_map(|finding| finding.actions) {
            if action.command == *command && !repairs.contains(&action) {
                repairs.push(action);
            }
        }
    }
    repairs.truncate(MOST_REPAIRS);
    repairs
}
