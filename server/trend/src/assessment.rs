//! Everything that is watched all the time.

use tornado_base::RelPath;

use crate::alarm::Alarm;
use crate::config::Config;
use crate::repair::Repair;
use crate::rule::{Judgement, Scrutiny, Thresholds};
use crate::timeline::Timeline;

#[derive(Clone, Debug, PartialEq)]
pub struct Assessment {
    pub thresholds: Thresholds,
    /// How many changes are measured.
    pub changes: usize,
    /// The whole repository's series.
    pub repository: Judgement,
    /// On the repository or any folder, by path.
    pub alarms: Vec<Alarm>,
    pub repairs: Vec<Repair>,
}

impl Timeline {
    pub fn assess(&self, config: &Config) -> Assessment {
        let thresholds = config.thresholds();
        let whole = self.series(&RelPath::root());
        let changes = whole.widths.len();
        let repository = whole.judge_at(changes, &thresholds, Scrutiny::Repository);
        let alarms = self.alarms(&whole, &repository, &thresholds);
        let repairs = self.repairs(config, &alarms);
        Assessment { thresholds, changes, repository, alarms, repairs }
    }
}

impl Assessment {
    /// The nearest alarm on a folder that holds `path`, or else one in whose changes it recurs.
    pub fn alarm_over(&self, path: &RelPath) -> Option<&Alarm> {
        let recurs = |alarm: &&Alarm| alarm.evidence.recurring().any(|shared| shared.path == *path);
        self.alarms
            .iter()
            .rfind(|alarm| alarm.path.contains(path))
            .or_else(|| self.alarms.iter().find(recurs))
    }
}
