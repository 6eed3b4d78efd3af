//! One path's changes as a chart.

use std::collections::HashSet;

use tornado_base::{Change, RelPath, text};
use tornado_workspace::chart::{
    Band, Curve, Mark, Percent, Plot, Scale, Tick, WHOLE, time, time_format,
};

use crate::part::Trend;
use crate::rules::Series;
use crate::rules::rule::{Judgement, Scrutiny};

/// A long series is judged at about so many moments.
pub(super) const SAMPLES: usize = 500;
/// Fewer dots than this are drawn larger.
const FEW: usize = 100;

pub(super) struct Chart<'t> {
    trend: &'t Trend,
    scrutiny: Scrutiny,
    pub series: Series,
}

impl<'t> Chart<'t> {
    pub fn of(trend: &'t Trend, path: &RelPath) -> Self {
        let scrutiny = if path.is_root() { Scrutiny::Repository } else { Scrutiny::Path };
        Self { trend, scrutiny, series: trend.timeline.series(path) }
    }

    pub fn change(&self, place: usize) -> &'t Change {
        &self.trend.timeline.changes()[self.series.moments[place]]
    }

    /// The places of the `newest` changes in the series, and where they go across the chart.
    fn window(&self, newest: usize) -> (std::ops::Range<usize>, Scale) {
        let length = self.series.widths.len();
        let first = length.saturating_sub(newest);
        (first..length, Scale { from: first as f64 - 0.5, to: length as f64 - 0.5 })
    }

    /// Changes are evenly spaced, as the rules count them, and widths are on a scale of doublings.
    pub fn plot(&self, newest: usize, has_dots: bool) -> Plot {
        let (places, across) = self.window(newest);
        let x = |place: usize| across.at(place as f64);
        let stride = places.len().div_ceil(SAMPLES).max(1);
        let judge = |place| {
            (
                place,
                self.series.judge_at(place + 1, &self.trend.assessment.thresholds, self.scrutiny),
            )
        };
        let mut judged: Vec<_> = places.clone().rev().step_by(stride).map(judge).collect();
        judged.reverse();
        let levels: Vec<_> = judged
            .iter()
            .filter_map(|(place, judgement)| Some((x(*place), judgement.level()?)))
            .collect();
        let dots = places.clone().filter(|_| has_dots);
        let heights = dots.clone().map(|place| f64::from(self.series.widths[place]));
        let top = heights.chain(levels.iter().map(|(_, (recent, _))| *recent)).fold(8.0, f64::max);
        let up = Scale { from: top.log2() + 0.15, to: -0.3 };
        let y = |width: f64| up.at(width.log2());
        let widths = (0..=top.log2() as u32)
            .step_by(if top < 512.0 { 1 } else { 2 })
            .map(|power| 1_u64 << power);
        let class = if places.len() < FEW { "change large" } else { "change" };
        let evidence =
            self.trend.assessment.alarms.iter().flat_map(|alarm| &alarm.evidence.wide_changes);
        let blamed: HashSet<_> = evidence.map(|sample| sample.moment).collect();
        let dot = |place: usize| {
            let change = self.change(place);
            let class = if blamed.contains(&self.series.moments[place]) { "blamed" } else { class };
            let width = text::count(change.width(), "file");
            Mark::new(
                class,
                (x(place), y(change.width() as f64)),
                format!("{width} · {}", describe(change)),
            )
        };
        Plot {
            description: format!(
                "Files per change over the last {}",
                text::count(places.len(), "change")
            ),
            across: self.dates(places, across),
            up: widths
                .map(|width| Tick { at: y(width as f64), label: width.to_string() })
                .collect(),
            // A folder's alarm may have been raised by the series of one above it.
            bands: if self.scrutiny == Scrutiny::Repository {
                self.alarms(&judged, across, stride)
            } else {
                Vec::new()
            },
            curves: vec![
                Curve::through(
                    "baseline",
                    levels.iter().map(|(x, (_, baseline))| (*x, y(*baseline))),
                ),
                Curve::through(
                    if has_dots { "level" } else { "level thin" },
                    levels.iter().map(|(x, (recent, _))| (*x, y(*recent))),
                ),
            ],
            marks: dots.map(dot).collect(),
            ..Plot::default()
        }
    }

    fn alarms(&self, judged: &[(usize, Judgement)], across: Scale, stride: usize) -> Vec<Band> {
        let stretches = judged.chunk_by(|(_, one), (_, next)| one.is_alarm() == next.is_alarm());
        let band = |stretch: &[(usize, Judgement)]| {
            let (first, last) = (stretch[0].0, stretch[stretch.len() - 1].0);
            let hover = format!(
                "The alarm was on from {} to {}",
                day(self.change(first)),
                day(self.change(last))
            );
            let edge = |place: usize, way: f64| across.at(place as f64 + way * stride as f64 / 2.0);
            Band::between((edge(first, -1.0), edge(last, 1.0)), WHOLE, hover)
        };
        stretches.filter(|stretch| stretch[0].1.is_alarm()).map(band).collect()
    }

    fn dates(&self, places: std::ops::Range<usize>, across: Scale) -> Vec<Tick> {
        let Some(last) = places.clone().last() else { return Vec::new() };
        let format =
            time_format(self.change(last).time.saturating_sub(self.change(places.start).time));
        let ticks = [1, 3, 5, 7, 9].map(|tenths| places.start + places.len() * tenths / 10);
        let tick = |place: usize| Tick {
            at: across.at(place as f64),
            label: time(self.change(place).time, format),
        };
        let mut ticks = Vec::from(ticks.map(tick));
        ticks.dedup_by(|next, one| next.label == one.label);
        ticks
    }

    /// On the axis, each between the changes that it came between.
    pub fn set_aside(&self, newest: usize) -> Vec<Mark> {
        let (places, across) = self.window(newest);
        let first = if places.start == 0 { 0 } else { self.series.moments[places.start] };
        let changes = self.trend.timeline.changes().iter().enumerate().skip(first).rev();
        let marks = changes.filter_map(|(moment, change)| {
            let hover =
                format!("Not counted ({}) · {}", change.set_aside?.describe(), describe(change));
            let place = self.series.moments.partition_point(|&measured| measured < moment);
            Some(Mark::new("aside", (across.at(place as f64 - 0.5), Percent(100.0)), hover))
        });
        marks.take(newest).collect()
    }
}

pub(super) fn day(change: &Change) -> String {
    time(change.time, "%-d %b %Y")
}

fn describe(change: &Change) -> String {
    format!("{} · {} · {}", text::shorten(&change.subject, 90), change.short_id(), day(change))
}
