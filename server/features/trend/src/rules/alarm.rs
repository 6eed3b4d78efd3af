//! Gives each alarm one place: the smallest folder that accounts for its climb.

use rustc_hash::FxHashMap;
use serde::Serialize;
use tornado_base::RelPath;

use crate::rules::evidence::{Evidence, Sample};
use crate::rules::rise::Rise;
use crate::rules::rule::{Judgement, Thresholds};
use crate::rules::stats::typical;
use crate::rules::timeline::{Moment, Series, Timeline};
use crate::rules::watch::Risen;

/// The share of a rise that a folder must hold, or another alarm must cover, to account for it.
const MOST: f64 = 2.0 / 3.0;
/// A folder that holds less of its own series' rise is only brushed by it.
const BRUSHED: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum AlarmKind {
    Climb,
    /// Steady and wide, not climbing.
    Ceiling,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Alarm {
    pub path: RelPath,
    pub kind: AlarmKind,
    /// Whose series raised it: `path`, or a folder above.
    pub series: RelPath,
    /// The last `changes` of that series typically touch `recent` files.
    pub changes: usize,
    pub recent: f64,
    /// What it fired against: the level before the climb, or the ceiling.
    pub baseline: f64,
    /// Of the wide changes that nothing explains.
    #[serde(flatten)]
    pub evidence: Evidence,
    /// The rise's other wide changes.
    pub explained_changes: Vec<Sample>,
}

impl Alarm {
    fn holds(&self, moment: Moment) -> bool {
        self.evidence.wide_changes.iter().any(|change| change.moment == moment)
    }

    fn is_covered_by<'a>(&self, others: impl Iterator<Item = &'a Self> + Clone) -> bool {
        let weighed = self
            .evidence
            .wide_changes
            .iter()
            .map(|change| (change.moment, weight(change.files, self.baseline)));
        let covered =
            weighed.clone().filter(|(moment, _)| others.clone().any(|other| other.holds(*moment)));
        covered.map(|(_, weight)| weight).sum::<f64>()
            >= MOST * weighed.map(|(_, weight)| weight).sum::<f64>()
    }
}

/// What a wide change adds to a rise. One huge change must not decide the place alone.
fn weight(width: usize, baseline: f64) -> f64 {
    (width as f64 / baseline).clamp(1.1, 8.0) - 1.0
}

impl Timeline {
    /// By path. `repository` is the judgement of `whole`, the root's series.
    pub(crate) fn alarms(
        &self,
        whole: &Series,
        repository: &Judgement,
        folders: &[Risen],
        thresholds: &Thresholds,
    ) -> Vec<Alarm> {
        let root = RelPath::root();
        let climbing =
            folders.iter().map(|(folder, series, judgement)| (*folder, series, judgement));
        let mut placed: Vec<_> = climbing
            .chain([(&root, whole, repository)])
            .filter_map(|(folder, series, judgement)| {
                self.place(folder, series, judgement, thresholds)
            })
            .collect();
        // One climb shows in every folder that its changes brush, so the best place goes first.
        let rank = |(alarm, share): &(Alarm, f64)| {
            let depth = if *share >= MOST { 1 + alarm.path.folders().count() } else { 0 };
            (depth, alarm.series == alarm.path, *share)
        };
        placed.sort_by(|a, b| {
            rank(b)
                .partial_cmp(&rank(a))
                .unwrap_or(std::cmp::Ordering::Equal)
                .then_with(|| a.0.series.cmp(&b.0.series))
        });
        let mut alarms: Vec<Alarm> = Vec::new();
        for (alarm, _) in placed {
            if alarms.iter().all(|kept| kept.path != alarm.path)
                && !alarm.is_covered_by(alarms.iter())
            {
                alarms.retain(|kept| {
                    !(alarm.path.contains(&kept.path) && kept.is_covered_by([&alarm].into_iter()))
                });
                alarms.push(alarm);
            }
        }
        if repository.climbs().next().is_none() && alarms.iter().all(|alarm| !alarm.path.is_root())
        {
            alarms.extend(self.over_ceiling(whole, repository, thresholds));
        }
        alarms.sort_by(|a, b| a.path.cmp(&b.path));
        alarms
    }

    /// The alarm for one series, and the share of its rise that lies within its place.
    pub(crate) fn place(
        &self,
        path: &RelPath,
        series: &Series,
        judgement: &Judgement,
        thresholds: &Thresholds,
    ) -> Option<(Alarm, f64)> {
        let Rise { changes, recent, baseline, mut wide, explained } =
            series.rise(series.widths.len(), judgement, thresholds.climb)?;
        let shares = self.shares(&wide, baseline);
        let is_brushed = shares.get(path.as_bytes()).is_none_or(|share| *share < BRUSHED);
        let accounting = shares
            .iter()
            .filter(|(_, share)| **share >= MOST)
            .map(|(folder, _)| RelPath::new(folder));
        let smallest = accounting
            .filter(|folder| is_brushed || path.contains(folder))
            .max_by_key(|folder| folder.as_bytes().len());
        let place = smallest.unwrap_or_else(|| path.clone());
        wide.retain(|moment| self.moments_of(&place).binary_search(moment).is_ok());
        let share = shares.get(place.as_bytes()).copied().unwrap_or_default();
        let evidence = self.evidence(&wide, &place);
        let alarm = Alarm {
            explained_changes: self.evidence(&explained, &place).wide_changes,
            path: place,
            kind: AlarmKind::Climb,
            series: path.clone(),
            changes,
            recent,
            baseline,
            evidence,
        };
        Some((alarm, share))
    }

    /// Gives an alarm that another series raised the figures of its own place, which a hand-off and
    /// a goal are measured in. It keeps them if its place has no past, or does not show the rise.
    pub(crate) fn in_own_figures(&self, mut alarm: Alarm, climb: f64) -> Alarm {
        if let Some((baseline, since)) = self.own_baseline(&alarm)
            && typical(&since) > baseline * climb
        {
            (alarm.changes, alarm.recent, alarm.baseline) =
                (since.len(), typical(&since), baseline);
            alarm.series = alarm.path.clone();
        }
        alarm
    }

    /// Whether `folder` holds a rise in its own series, and is not only brushed by it.
    pub(crate) fn holds(&self, folder: &RelPath, wide: &[Sample], baseline: f64) -> bool {
        let wide: Vec<_> = wide.iter().map(|change| change.moment).collect();
        self.shares(&wide, baseline).get(folder.as_bytes()).is_some_and(|share| *share >= BRUSHED)
    }

    /// How much of the wide changes lies in each folder that still exists.
    fn shares(&self, wide: &[Moment], baseline: f64) -> FxHashMap<&[u8], f64> {
        let changes = wide.iter().map(|&moment| &self.changes()[moment]);
        let total: f64 = changes.clone().map(|change| weight(change.width(), baseline)).sum();
        let mut shares = FxHashMap::default();
        for change in changes {
            let each = weight(change.width(), baseline) / total / change.width() as f64;
            let files = change
                .files
                .iter()
                .filter(|&&file| self.exists(file))
                .map(|&file| self.history().file(file));
            for folder in files.flat_map(|file| file.path.folders()) {
                *shares.entry(folder).or_default() += each;
            }
        }
        shares.insert(&b""[..], 1.0);
        shares
    }

    fn over_ceiling(
        &self,
        whole: &Series,
        repository: &Judgement,
        thresholds: &Thresholds,
    ) -> Option<Alarm> {
        let Rise { changes, recent, wide, explained, .. } =
            whole.excess(whole.widths.len(), repository, thresholds.ceiling)?;
        let root = RelPath::root();
        let evidence = self.evidence(&wide, &root);
        Some(Alarm {
            explained_changes: self.evidence(&explained, &root).wide_changes,
            path: root.clone(),
            kind: AlarmKind::Ceiling,
            series: root,
            changes,
            recent,
            baseline: thresholds.ceiling,
            evidence,
        })
    }
}
