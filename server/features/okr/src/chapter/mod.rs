//! The goal: its objective and each wall over time, beside the certainty quadrant.

mod quadrant;

use askama::Template;
use quadrant::Quadrant;
use tornado_base::{Result, figure};
use tornado_workspace::chart::{Curve, Mark, Plot, Scale, Tick, render, time, time_format};
use tornado_workspace::{Chapter, Snapshot, Tone};

use crate::part;
use crate::rules::frame::Bound;
use crate::rules::status::{Progress, Reading};
use crate::rules::{GoalStatus, Run};
use crate::view::summary::{self, progress, standing, wall_tone, wall_verdict};

pub(crate) const CHAPTER: Chapter = Chapter {
    id: "goal",
    question: "Is the goal moving, without breaking what we protect?",
    style: include_str!("../../templates/chapter.css"),
    draw,
};

const MOST_RUNS: usize = 3;
const MOST_READS: usize = 200;

#[derive(Template)]
#[template(path = "goal.html")]
struct Goal<'r> {
    status: &'r GoalStatus,
    standing: String,
    gauges: Gauges<'r>,
    quadrant: Option<Quadrant<'r>>,
}

#[derive(Template)]
#[template(
    ext = "html",
    source = "<p class=\"aside\">Anything under Fix first can become a goal, with a target to reach and limits to keep.</p>"
)]
struct NoGoal;

/// The target and each limit over time, for the report and for the goal's page.
#[derive(Template)]
#[template(path = "gauges.html")]
pub(crate) struct Gauges<'r> {
    gauges: Vec<Gauge<'r>>,
}

impl askama::filters::HtmlSafe for Gauges<'_> {}

struct Gauge<'r> {
    role: &'static str,
    metric: &'r str,
    verdict: String,
    tone: Tone,
    reading: &'r Reading,
    /// None before the first read.
    plot: Option<Plot>,
}

/// The open runs, and the last that ended.
fn draw(snapshot: &Snapshot) -> Result<String> {
    let runs = part::runs(snapshot)?;
    let open = runs.all.values().filter(|run| run.is_open()).take(MOST_RUNS);
    let mut shown: Vec<_> = open.collect();
    shown.extend(runs.ended().first());
    if shown.is_empty() {
        return render(&NoGoal);
    }
    let chart = |run| render(&Goal::of(run, &part::goal_status(snapshot, run)));
    shown.into_iter().map(chart).collect()
}

impl<'r> Goal<'r> {
    fn of(run: &'r Run, status: &'r GoalStatus) -> Self {
        let gauges = Gauges::of(run, status);
        Self { status, standing: standing(status), gauges, quadrant: Quadrant::of(run) }
    }
}

impl<'r> Gauges<'r> {
    /// Only those whose figure has moved. The page's tables have the rest.
    pub fn over_time(run: &'r Run, status: &'r GoalStatus) -> Self {
        let mut all = Self::of(run, status);
        let has_moved = |plot: &Plot| plot.marks.iter().any(|mark| mark.y != plot.marks[0].y);
        all.gauges.retain(|gauge| gauge.plot.as_ref().is_some_and(has_moved));
        all
    }

    fn of(run: &'r Run, status: &'r GoalStatus) -> Self {
        let aim = &status.objective;
        let objective = Gauge {
            role: "Target",
            metric: &aim.label,
            verdict: progress(aim.verdict).into(),
            tone: match aim.verdict {
                Progress::Reached | Progress::Moved => Tone::Good,
                Progress::Flat | Progress::WaitingForMeasurement => Tone::Plain,
                Progress::Worse => Tone::Warning,
                Progress::Stale | Progress::Unread => Tone::Unknown,
            },
            reading: &aim.reading,
            plot: plot(run, status, &aim.metric, &aim.reading, "target", aim.target),
        };
        let walls = summary::walls(status).map(|wall| Gauge {
            role: "Limit",
            metric: &wall.label,
            verdict: wall_verdict(wall).into(),
            tone: wall_tone(wall),
            reading: &wall.reading,
            plot: plot(run, status, &wall.metric, &wall.reading, "limit", wall.limit),
        });
        Self { gauges: std::iter::once(objective).chain(walls).collect() }
    }
}

/// Up to now, so that a metric which nobody reads shows as a line that stops short.
fn plot(
    run: &Run,
    status: &GoalStatus,
    metric: &str,
    reading: &Reading,
    bound_name: &str,
    bound: Option<Bound>,
) -> Option<Plot> {
    let recorded = run.reads.get(metric).into_iter().flat_map(|series| series.history(MOST_READS));
    let recorded = recorded.map(|point| match point.provisional {
        true => (point.at.as_second(), point.value, "read open", "too early to judge"),
        false => (point.at.as_second(), point.value, "read", "measured"),
    });
    let now = status.as_of.as_second();
    // The draft's baseline is where the page says that the target started.
    let aim = &run.frame.objective;
    let start = aim.baseline.filter(|_| aim.metric == metric && reading.value.is_some());
    let start = start.map(|value| (run.started.as_second(), value, "read", "at the start"));
    let points: Vec<_> = start
        .into_iter()
        .chain(recorded)
        .chain(reading.live.map(|value| (now, value, "read open", "measured now")))
        .collect();
    let first = points.first()?.0.min(now);
    let across = Scale::around([first as f64, now as f64], 0.04);
    let values = points.iter().map(|(_, value, ..)| *value);
    let up = Scale::around(values.chain(bound.map(|bound| bound.value)), 0.15).upward();
    let place = |&(at, value, ..): &(i64, f64, &str, &str)| (across.at(at as f64), up.at(value));
    let mark = |point @ &(at, value, class, how): &(i64, f64, &'static str, &str)| {
        let time = time(at, "%-d %b %Y, %H:%M UTC");
        Mark::new(class, place(point), format!("{} · {how} · {time}", figure::exact(value)))
    };
    let moments = [first + (now - first) / 8, now - (now - first) / 8];
    let date = |at| Tick { at: across.at(at as f64), label: time(at, time_format(now - first)) };
    let mut dates = Vec::from(moments.map(date));
    dates.dedup_by(|next, one| next.label == one.label);
    let rule = |bound: Bound| Tick {
        at: up.at(bound.value),
        label: format!("{bound_name} {}", figure::exact(bound.value)),
    };
    Some(Plot {
        description: format!("{} over time", run.frame.label(metric)),
        across: dates,
        up: up.ticks(),
        rules: bound.map(rule).into_iter().collect(),
        curves: vec![Curve::through("level", points.iter().map(place))],
        marks: points.iter().map(mark).collect(),
        ..Plot::default()
    })
}
