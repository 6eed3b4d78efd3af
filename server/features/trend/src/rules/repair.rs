//! What became of an alarm that was handed on. Wide changes become the baseline in time, so an
//! alarm's silence proves nothing: only comparable work, held against the saved baseline, do.

use jiff::Timestamp;
use rustc_hash::FxHashSet;
use serde::Serialize;
use tornado_base::RelPath;

use crate::rules::alarm::{Alarm, AlarmKind};
use crate::rules::assessment::Assessment;
use crate::rules::config::{Accepted, Config, HandOff, Positive};
use crate::rules::proof::Proof;
use crate::rules::rule::{BASELINE, RECOVERY, is_back_within};
use crate::rules::stats::{last, typical};
use crate::rules::timeline::{Series, Timeline};

/// Ten changes wander, so a repair that holds over this many is not undone by them.
const LONG_RUN: usize = 50;
/// With fewer changes before its climb, a place has no baseline of its own.
const FEWEST_BEFORE: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum RepairState {
    /// Too few comparable changes to tell.
    Waiting,
    StillWide,
    Verified,
    /// The alarm aged out, and changes are as wide as ever.
    Settled,
    Accepted,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Repair {
    #[serde(flatten)]
    pub hand_off: HandOff,
    pub state: RepairState,
    #[serde(flatten)]
    pub proof: Proof,
    /// The typical width of the later changes that decided the state.
    pub level: Option<f64>,
}

impl Repair {
    fn was_regained(&self) -> bool {
        let baseline = self.hand_off.baseline.get();
        self.proof.widths.windows(RECOVERY).any(|run| is_back_within(run, baseline))
    }
}

impl Timeline {
    /// One for each path, from its newest hand-off.
    pub(crate) fn repairs(&self, config: &Config, alarms: &[Alarm]) -> Vec<Repair> {
        // After a merge, the order in the file says nothing of which is newer.
        let mut hand_offs: Vec<_> = config.handed_on.iter().collect();
        hand_offs.sort_by_key(|hand_off| hand_off.time);
        let mut seen = FxHashSet::default();
        let newest = hand_offs.into_iter().rev().filter(|hand_off| seen.insert(&hand_off.path));
        newest.map(|hand_off| self.repair(hand_off, config, alarms)).collect()
    }

    fn repair(&self, hand_off: &HandOff, config: &Config, alarms: &[Alarm]) -> Repair {
        let path = &hand_off.path;
        let end = self.moment_after(Some(&hand_off.after), hand_off.time.as_second());
        let proof = self.proof(path, end, config, |_| true);
        let runs = [RECOVERY, LONG_RUN].map(|count| last(&proof.widths, count));
        let within = |level: f64| runs.into_iter().find(|run| is_back_within(run, level));
        let verifying = within(hand_off.baseline.get());
        let state = if proof.changes < RECOVERY {
            RepairState::Waiting
        } else if alarms.iter().any(|alarm| alarm.path == *path) {
            RepairState::StillWide
        } else if verifying.is_some() {
            RepairState::Verified
        } else if alarms.iter().any(|alarm| alarm.path.overlaps(path)) {
            RepairState::StillWide
        } else if config.accepted_level(path).and_then(within).is_some() {
            RepairState::Accepted
        } else {
            RepairState::Settled
        };
        let deciding = verifying.filter(|_| state == RepairState::Verified).unwrap_or(runs[0]);
        let level = (proof.changes > 0).then(|| typical(deciding));
        Repair { hand_off: hand_off.clone(), state, proof, level }
    }

    pub fn hand_on(&self, alarm: &Alarm, assessment: &Assessment, decision: String) -> HandOff {
        let earlier = assessment.repair_at(&alarm.path);
        let earlier = earlier.filter(|repair| repair.state != RepairState::Accepted);
        // Until its baseline has been regained, handing on again only corrects the sentence.
        if let Some(open) = earlier.filter(|earlier| !earlier.was_regained()) {
            return HandOff { decision, ..open.hand_off.clone() };
        }
        let regained = earlier.map_or(f64::INFINITY, |earlier| earlier.hand_off.baseline.get());
        let (after, time) = self
            .changes()
            .last()
            .map(|change| (change.id.clone(), change.time))
            .unwrap_or_default();
        HandOff {
            path: alarm.path.clone(),
            decision,
            baseline: Positive::of_width(self.level_to_regain(alarm).min(regained)),
            after,
            time: Timestamp::from_second(time).unwrap_or_default(),
        }
    }

    /// What a repair of this alarm has to bring its place back to.
    fn level_to_regain(&self, alarm: &Alarm) -> f64 {
        self.own_baseline(alarm).map_or(alarm.baseline, |(baseline, _)| baseline)
    }

    /// A folder's changes are wider than those of the folders above it, so an alarm that came from
    /// another series needs the folder's own past to be verified against. The widths since come with it.
    pub(crate) fn own_baseline(&self, alarm: &Alarm) -> Option<(f64, Vec<u32>)> {
        let start = alarm.evidence.wide_changes.iter().map(|change| change.moment).min()?;
        let Series { moments, widths: mut before, .. } = self.series(&alarm.path);
        let since = before.split_off(moments.partition_point(|&moment| moment < start));
        (alarm.series != alarm.path && before.len() >= FEWEST_BEFORE)
            .then(|| (typical(last(&before, BASELINE)), since))
    }
}

impl Assessment {
    pub fn repair_at(&self, path: &RelPath) -> Option<&Repair> {
        self.repairs.iter().find(|repair| repair.hand_off.path == *path)
    }

    /// The levels that can be accepted: one that is steady above the ceiling, or has settled.
    pub fn acceptable(&self) -> impl Iterator<Item = (&RelPath, f64)> {
        let steady = self.alarms.iter().filter(|alarm| alarm.kind == AlarmKind::Ceiling);
        let settled = self.repairs.iter().filter(|repair| repair.state == RepairState::Settled);
        let settled = settled.filter_map(|repair| Some((&repair.hand_off.path, repair.level?)));
        steady.map(|alarm| (&alarm.path, alarm.recent)).chain(settled)
    }

    pub fn accept(&self, path: &RelPath, reason: String) -> Option<Accepted> {
        let (_, level) = self.acceptable().find(|(other, _)| *other == path)?;
        Some(Accepted { path: path.clone(), level: Positive::of_width(level), reason })
    }
}
