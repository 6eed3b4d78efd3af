//! How width has shifted since an earlier moment.

use tornado_base::RelPath;

use super::config::Config;
use super::rule::is_back_within;
use super::stats::{last, typical};
use super::{Alarm, Timeline};

/// Fewer changes, or a smaller shift, say nothing about width.
const FEWEST_CHANGES: usize = 5;
const SMALLEST_SHIFT: f64 = 1.25;
const EARLIER_CHANGES: usize = 150;

#[derive(Debug, PartialEq)]
pub enum Shift {
    AlarmStarted(RelPath),
    AlarmRepaired(RelPath),
    /// The wide changes have become the baseline, or the work has gone elsewhere.
    AlarmAgedOut(RelPath),
    Width {
        was: f64,
        is: f64,
        changes: usize,
    },
}

impl Timeline {
    /// Within `path`, from the end of `earlier` to the end of this, whose alarms are `now`.
    pub fn shifts_since(
        &self,
        earlier: &Self,
        now: &[Alarm],
        path: &RelPath,
        config: &Config,
    ) -> Vec<Shift> {
        let (then, landed) = (earlier.assess(config).alarms, earlier.changes().len());
        let mut shifts = Vec::new();
        for started in only_in(now, &then, path) {
            shifts.push(Shift::AlarmStarted(started.path.clone()));
        }
        for ended in only_in(&then, now, path) {
            let proof = self.proof(&ended.path, landed, config, |_| true);
            if proof.changes >= FEWEST_CHANGES && is_back_within(&proof.widths, ended.baseline) {
                shifts.push(Shift::AlarmRepaired(ended.path.clone()));
            } else {
                shifts.push(Shift::AlarmAgedOut(ended.path.clone()));
            }
        }
        let moments = self.series(path).moments;
        let (before, after) = moments.split_at(moments.partition_point(|&it| it < landed));
        let (before, after) =
            (self.widths_of_work(last(before, EARLIER_CHANGES)), self.widths_of_work(after));
        if before.len().min(after.len()) >= FEWEST_CHANGES {
            let (was, is) = (typical(&before), typical(&after));
            if was.max(is) >= SMALLEST_SHIFT * was.min(is) {
                shifts.push(Shift::Width { was, is, changes: after.len() });
            }
        }
        shifts
    }
}

fn only_in<'a>(these: &'a [Alarm], those: &[Alarm], path: &RelPath) -> Vec<&'a Alarm> {
    let is_in_both = |alarm: &Alarm| those.iter().any(|other| alarm.path.overlaps(&other.path));
    these.iter().filter(|alarm| alarm.path.overlaps(path) && !is_in_both(alarm)).collect()
}
