//! The verdict on the repository or on one path, with all that explains it.

use serde::Serialize;
use tornado_base::RelPath;

use crate::rules::alarm::{Alarm, AlarmKind};
use crate::rules::assessment::Assessment;
use crate::rules::evidence::Evidence;
use crate::rules::explain::Explained;
use crate::rules::repair::Repair;
use crate::rules::rule::{AlarmState, BASELINE, BlindSpot, Judgement, Scrutiny, Thresholds};
use crate::rules::stats::{last, typical};
use crate::rules::timeline::{Series, Timeline};

/// The changes that give today's level, and how many of them are shown when there is no alarm.
const RECENT: usize = 20;
const WIDEST_SHOWN: usize = 5;

#[derive(Clone, Debug, Serialize)]
pub struct Reading {
    pub path: RelPath,
    #[serde(flatten)]
    pub judgement: Judgement,
    pub thresholds: Thresholds,
    /// How many changes the path's series has.
    pub changes: usize,
    /// Nobody has touched the path lately, so it raises nothing.
    pub dormant: bool,
    pub blind_spot: Option<BlindSpot>,
    pub settled: Option<Settled>,
    /// Those at and below the path, and any climb above that it is part of. One makes the verdict.
    pub alarms: Vec<Alarm>,
    /// The rises at and below the path that are no alarm.
    pub explained: Vec<Explained>,
    pub repairs: Vec<Repair>,
    /// The widest of its recent changes.
    pub recent: Evidence,
    #[serde(skip)]
    pub series: Series,
}

/// An alarm that ended only because its wide changes became the baseline.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Settled {
    pub level: f64,
    pub baseline: f64,
}

fn scrutiny_of(path: &RelPath) -> Scrutiny {
    if path.is_root() { Scrutiny::Repository } else { Scrutiny::Path }
}

impl Timeline {
    /// What is shown to someone who asks about one path.
    pub fn alarms_at(&self, path: &RelPath, assessment: &Assessment) -> Vec<Alarm> {
        let series = self.series(path);
        let is_active = !self.is_dormant(&series.moments);
        let takes_part = |alarm: &Alarm| {
            let mut wide = alarm.evidence.wide_changes.iter();
            alarm.kind == AlarmKind::Climb
                && alarm.path.contains(path)
                && wide.any(|change| series.moments.binary_search(&change.moment).is_ok())
        };
        let watched = assessment.alarms.iter();
        let mut alarms: Vec<_> = watched
            .filter(|alarm| path.contains(&alarm.path) || (is_active && takes_part(alarm)))
            .cloned()
            .collect();
        if alarms.is_empty() && is_active {
            // Asked about alone, a path needs less evidence than when all are watched.
            let thresholds = &assessment.thresholds;
            let judgement = series.judge_at(series.widths.len(), thresholds, scrutiny_of(path));
            let placed = self.place(path, &series, &judgement, thresholds);
            alarms.extend(placed.map(|(alarm, _)| self.in_own_figures(alarm, thresholds.climb)));
        }
        alarms
    }

    /// Whether a reading of `path` would tell of an alarm, now or aged out.
    pub fn has_risen(&self, path: &RelPath, assessment: &Assessment) -> bool {
        !self.alarms_at(path, assessment).is_empty()
            || Settled::of(path, &self.series(path), &assessment.thresholds).is_some()
    }

    pub fn read(&self, path: &RelPath, assessment: &Assessment) -> Reading {
        let (series, thresholds) = (self.series(path), assessment.thresholds);
        let mut judgement = series.judge_at(series.widths.len(), &thresholds, scrutiny_of(path));
        let dormant = !series.moments.is_empty() && self.is_dormant(&series.moments);
        let alarms = self.alarms_at(path, assessment);
        if !alarms.is_empty() {
            judgement.verdict = AlarmState::Alarm;
        } else if dormant && judgement.is_alarm() {
            judgement.verdict = AlarmState::Ok;
        }
        if self.is_cut_short() && judgement.verdict == AlarmState::Ok {
            judgement.verdict = AlarmState::InsufficientHistory;
        }
        let explained = match self.explained(path, &series, &judgement, &thresholds) {
            Some(own) if !dormant => vec![own],
            _ => assessment
                .explained
                .iter()
                .filter(|rise| path.contains(&rise.path))
                .cloned()
                .collect(),
        };
        let is_ok = judgement.verdict == AlarmState::Ok;
        let is_quiet = is_ok && judgement.excuse.is_none() && !dormant;
        let mut widest = last(&series.moments, RECENT).to_vec();
        widest.sort_by_key(|&moment| self.changes()[moment].width());
        Reading {
            path: path.clone(),
            judgement,
            thresholds,
            changes: series.widths.len(),
            dormant,
            blind_spot: is_ok.then(|| thresholds.blind_spot(&series.widths, scrutiny_of(path))),
            settled: is_quiet.then(|| Settled::of(path, &series, &thresholds)).flatten(),
            alarms,
            explained,
            repairs: assessment
                .repairs
                .iter()
                .filter(|repair| path.overlaps(&repair.hand_off.path))
                .cloned()
                .collect(),
            recent: self.evidence(last(&widest, WIDEST_SHOWN), path),
            series,
        }
    }
}

impl Settled {
    fn of(path: &RelPath, series: &Series, thresholds: &Thresholds) -> Option<Self> {
        let widths = &series.widths;
        let level = typical(last(widths, RECENT));
        let mut was_on = false;
        // Each time that the alarm came on, oldest first, with the level before that climb.
        let mut starts =
            (widths.len().saturating_sub(2 * BASELINE)..widths.len()).filter_map(|index| {
                let judgement = series.judge_at(index + 1, thresholds, scrutiny_of(path));
                let is_new = !std::mem::replace(&mut was_on, judgement.is_alarm()) && was_on;
                let rise =
                    is_new.then(|| series.rise(index + 1, &judgement, thresholds.climb))??;
                Some((index, rise.baseline))
            });
        let stayed_up = |&(start, baseline): &(usize, f64)| {
            level.min(typical(&widths[start..])) > baseline * thresholds.climb
        };
        starts.find(stayed_up).map(|(_, baseline)| Self { level, baseline })
    }
}
