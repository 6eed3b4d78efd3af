//! Which series are climbing: the repository's, and each folder's against its own past.

use std::ops::Range;

use tornado_base::RelPath;

use crate::rules::rule::{FEWEST_CHANGES, Judgement, MEMORY, Rule, Scrutiny, Thresholds};
use crate::rules::stats::last;
use crate::rules::timeline::{Moment, Series, Timeline};

/// A path that none of this many changes touched raises nothing.
pub const LATELY: usize = 30;
/// A window that reaches further back than this many of the repository's changes is not news.
const OLDEST_WINDOW: usize = 300;

/// A folder whose own series has risen, whether or not that is explained.
pub(crate) type Risen<'t> = (&'t RelPath, Series, Judgement);

impl Timeline {
    /// Whether nobody has touched a series lately.
    pub(crate) fn is_dormant(&self, moments: &[Moment]) -> bool {
        moments.last() < last(self.measured(), LATELY).first()
    }

    /// The folders below the root whose own series has risen now.
    pub(crate) fn risen_folders(&self, thresholds: &Thresholds) -> Vec<Risen<'_>> {
        let active = self.watched(thresholds).filter(|(_, moments)| !self.is_dormant(moments));
        active
            .filter_map(|(folder, moments)| {
                let series = self.series_of(last(moments, MEMORY));
                let judgement = self.folder_rise(&series, series.widths.len(), thresholds)?;
                Some((folder, series, judgement))
            })
            .collect()
    }

    /// The stretches of the repository's series, from `first` on, during which a folder's had risen.
    pub(crate) fn folder_rises_since(
        &self,
        first: usize,
        thresholds: &Thresholds,
    ) -> Vec<Range<usize>> {
        let mut stretches = Vec::new();
        for (_, moments) in self.watched(thresholds) {
            let series = self.series_of(moments);
            for (index, &moment) in moments.iter().enumerate() {
                let next = moments
                    .get(index + 1)
                    .map_or(self.measured().len(), |&next| self.place_of(next));
                let stretch =
                    self.place_of(moment).max(first)..next.min(self.place_of(moment) + LATELY);
                if !stretch.is_empty() && self.folder_rise(&series, index + 1, thresholds).is_some()
                {
                    stretches.push(stretch);
                }
            }
        }
        stretches
    }

    /// The fixed rule is too often on to be asked about every folder.
    fn watched(&self, thresholds: &Thresholds) -> impl Iterator<Item = (&RelPath, &[Moment])> {
        let is_calibrated = thresholds.rule == Rule::Calibrated;
        self.folders().filter(move |(folder, moments)| {
            is_calibrated && !folder.is_root() && moments.len() >= FEWEST_CHANGES
        })
    }

    fn folder_rise(
        &self,
        series: &Series,
        count: usize,
        thresholds: &Thresholds,
    ) -> Option<Judgement> {
        let judgement = series.judge_at(count, thresholds, Scrutiny::Sweep);
        let age = |window: usize| {
            self.place_of(series.moments[count - 1]) - self.place_of(series.moments[count - window])
        };
        let is_news = judgement.rises().any(|check| age(check.window) < OLDEST_WINDOW);
        is_news.then_some(judgement)
    }

    /// How many measured changes came before this one.
    fn place_of(&self, moment: Moment) -> usize {
        self.measured().partition_point(|&other| other < moment)
    }
}
