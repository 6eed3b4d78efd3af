//! Everything that is watched all the time.

use tornado_base::RelPath;

use crate::rules::alarm::Alarm;
use crate::rules::config::{Config, HandOff};
use crate::rules::explain::Explained;
use crate::rules::repair::Repair;
use crate::rules::rule::{Judgement, Scrutiny, Thresholds};
use crate::rules::timeline::Timeline;

#[derive(Clone, Debug, PartialEq)]
pub struct Assessment {
    pub thresholds: Thresholds,
    /// How many changes are measured.
    pub changes: usize,
    /// The whole repository's series.
    pub repository: Judgement,
    /// On the repository or any folder, by path.
    pub alarms: Vec<Alarm>,
    /// The rises that are no alarm, by path.
    pub explained: Vec<Explained>,
    pub repairs: Vec<Repair>,
}

impl Timeline {
    pub fn assess(&self, config: &Config) -> Assessment {
        let thresholds = config.thresholds();
        let whole = self.series(&RelPath::root());
        let changes = whole.widths.len();
        let repository = whole.judge_at(changes, &thresholds, Scrutiny::Repository);
        let folders = self.risen_folders(&thresholds);
        let mut alarms = self.alarms(&whole, &repository, &folders, &thresholds);
        // A path that was handed on is asked about by name, so quiet work elsewhere cannot end its alarm.
        for HandOff { path, .. } in
            config.handed_on.iter().filter(|hand_off| !hand_off.path.is_root())
        {
            let series = self.series(path);
            if !self.is_dormant(&series.moments)
                && !alarms.iter().any(|alarm| alarm.path.overlaps(path))
            {
                let judgement = series.judge_at(series.widths.len(), &thresholds, Scrutiny::Path);
                if let Some((alarm, _)) = self.place(path, &series, &judgement, &thresholds)
                    && alarms.iter().all(|other| other.path != alarm.path)
                {
                    alarms.push(alarm);
                }
            }
        }
        let mut alarms: Vec<_> =
            alarms.into_iter().map(|alarm| self.in_own_figures(alarm, thresholds.climb)).collect();
        alarms.sort_by(|one, other| one.path.cmp(&other.path));
        let repairs = self.repairs(config, &alarms);
        let mut explained =
            Vec::from_iter(self.explained(&RelPath::root(), &whole, &repository, &thresholds));
        for (folder, series, judgement) in &folders {
            if let Some(rise) = self.explained(folder, series, judgement, &thresholds)
                && self.holds(folder, &rise.wide_changes, rise.baseline)
            {
                explained.push(rise);
            }
        }
        // In this order a folder comes before those inside it, which show the same rise.
        explained.sort_by(|one, other| one.path.cmp(&other.path));
        explained.dedup_by(|inner, outer| outer.path.contains(&inner.path));
        Assessment { thresholds, changes, repository, alarms, explained, repairs }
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
