//! The loop's state at one moment, for people and programs to read.

mod due;
mod reading;

use std::collections::BTreeMap;

pub use due::{Due, DueKind};
use jiff::Timestamp;
pub use reading::{
    Freshness, Gauge, IsPresent, Outdated, Outlook, Reading, WallStatus, WallVerdict,
};
use serde::Serialize;
use serde_json::Value;
use tornado_base::words;

use crate::rules::Run;
use crate::rules::frame::{Bound, Disposition, Source};
use crate::rules::state::{
    Effort, Fault, Flag, Point, Signal, TARGET_REACHED, Unit, UnitKind, UnitStatus,
};

const OPEN: &str = "open";
const HISTORY_SHOWN: usize = 40;
const FUNNEL_STEPS: usize = 20;

words!(Progress {
    Reached = "reached",
    Moved = "moved",
    Flat = "flat",
    Worse = "worse",
    WaitingForMeasurement = "waiting_for_measurement",
    Stale = "stale",
    Unread = "unread",
});

#[derive(Clone, Debug, Serialize)]
pub struct GoalStatus {
    pub run: String,
    pub intent: String,
    /// `open`, or how it ended. A run that has ended is shown as it was then.
    pub state: String,
    pub delegated: bool,
    pub frame_version: u32,
    /// `confirmed` or `pending`.
    pub approval: &'static str,
    pub approved_via: Option<String>,
    pub objective: ObjectiveStatus,
    pub walls: Vec<WallStatus>,
    /// The paired read: the objective moved, and every wall held.
    pub win: bool,
    pub flags: Vec<Flag>,
    pub units: Vec<UnitRow>,
    pub edges: Vec<Value>,
    pub counters: BTreeMap<String, usize>,
    /// Of the last starts of work, how many were discovery and how many execution.
    pub funnel: Funnel,
    /// The median distance of actual over estimate from 1.
    pub estimation_calibration_error: Option<f64>,
    pub round: usize,
    pub next_check_at: Option<Timestamp>,
    pub due: Vec<Due>,
    pub damage: Vec<Fault>,
    pub as_of: Timestamp,
    /// Where each metric comes from, by its id.
    #[serde(skip)]
    pub sources: BTreeMap<String, Source>,
    /// The keys of the moves that are admitted and not yet committed.
    #[serde(skip)]
    pub steps_under_way: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ObjectiveStatus {
    pub metric: String,
    #[serde(skip)]
    pub label: String,
    pub verdict: Progress,
    pub target: Option<Bound>,
    pub baseline: Option<f64>,
    #[serde(flatten)]
    pub reading: Reading,
    /// When finished work has had its time to show.
    pub next_read_at: Option<Timestamp>,
    pub history: Vec<Point>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Funnel {
    pub discovery: usize,
    pub execution: usize,
    pub width: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct UnitRow {
    pub id: String,
    pub kind: UnitKind,
    pub status: UnitStatus,
    pub title: String,
    pub under: Option<String>,
    pub budget: Effort,
    pub estimate: Option<Effort>,
    pub spent: Effort,
    pub est_overrun_ratio: Option<f64>,
    pub risk: Option<f64>,
}

impl GoalStatus {
    pub fn of(run: &Run, mut outlook: Outlook) -> Self {
        if let Some(end) = &run.terminal {
            (outlook.now, outlook.gauge) = (end.at, None);
        }
        let (objective, walls) = (objective(run, outlook), run.walls(outlook));
        let steps = &run.steps[run.steps.len().saturating_sub(FUNNEL_STEPS)..];
        let discovery = steps.iter().filter(|kind| **kind == UnitKind::Dkr).count();
        let execution = steps.len() - discovery;
        let mut errors: Vec<f64> =
            run.units.iter().filter_map(|unit| Some((unit.overrun? - 1.0).abs())).collect();
        errors.sort_by(f64::total_cmp);
        let mut status = Self {
            run: run.id.clone(),
            intent: run.frame.intent.clone(),
            state: run.terminal.as_ref().map_or(OPEN.into(), |end| end.state.clone()),
            delegated: run.frame.delegated,
            frame_version: run.frame.version,
            approval: if run.frame.approval.is_some() { "confirmed" } else { "pending" },
            approved_via: run.frame.approval.clone(),
            win: objective.verdict <= Progress::Moved
                && walls.iter().all(|wall| wall.verdict == WallVerdict::Held),
            objective,
            walls,
            flags: run.all_flags(),
            units: run.units.iter().map(row).collect(),
            edges: run.edges.values().cloned().collect(),
            counters: run.counters(),
            funnel: Funnel {
                discovery,
                execution,
                width: (execution > 0).then(|| discovery as f64 / execution as f64),
            },
            estimation_calibration_error: errors
                .get(errors.len() / 2)
                .map(|upper| upper.midpoint(errors[(errors.len() - 1) / 2])),
            round: run.round(),
            next_check_at: (run.is_open() && run.frame.delegated).then(|| run.next_check_at()),
            due: Vec::new(),
            damage: run.faults.clone(),
            as_of: outlook.now,
            sources: run
                .frame
                .metrics
                .iter()
                .map(|(id, it)| (id.clone(), it.source.clone()))
                .collect(),
            steps_under_way: run.steps_under_way().cloned().collect(),
        };
        status.due = due::list(run, &status);
        status
    }

    pub fn is_open(&self) -> bool {
        self.state == OPEN
    }

    /// It ended at its target, and nothing has put that in doubt since.
    pub fn is_achieved(&self) -> bool {
        self.state == TARGET_REACHED && self.due.is_empty()
    }

    pub fn unresolved_flags(&self) -> impl Iterator<Item = &Flag> {
        self.flags.iter().filter(|flag| flag.is_unresolved())
    }

    /// When it next changes with nothing but the clock.
    pub fn expires(&self) -> Option<Timestamp> {
        let readings = self.walls.iter().map(|wall| &wall.reading).chain([&self.objective.reading]);
        let ends = readings
            .filter(|reading| reading.record.is_some())
            .filter_map(|reading| Some(reading.max_age?.after(reading.observed_at?)));
        let times = ends.chain(self.next_check_at).chain(self.objective.next_read_at);
        let just_after = times.filter_map(|time| Timestamp::from_second(time.as_second() + 1).ok());
        just_after.filter(|time| self.is_open() && *time > self.as_of).min()
    }
}

fn objective(run: &Run, outlook: Outlook) -> ObjectiveStatus {
    let aim = &run.frame.objective;
    let reading = run.reading(&aim.metric, outlook);
    let series = run.reads.get(&aim.metric);
    let baseline = aim.baseline.or_else(|| Some(series?.earliest()?.value));
    let shows_at = run.finishes.last().map(|finish| run.frame.cadence.lag.after(finish.at));
    let next_read_at =
        shows_at.filter(|at| reading.observed_at.is_none_or(|observed| observed < *at));
    let verdict = match aim.target.zip(reading.value) {
        None => Progress::Unread,
        _ if reading.freshness != Freshness::Fresh => Progress::Stale,
        _ if reading.provisional => Progress::WaitingForMeasurement,
        _ if reading.outdated.is_some() => match next_read_at {
            Some(at) if outlook.now < at => Progress::WaitingForMeasurement,
            _ => Progress::Stale,
        },
        Some((target, value)) if target.holds(value) => Progress::Reached,
        Some((target, value)) => {
            match target.shortfall(value) - target.shortfall(baseline.unwrap_or(value)) {
                change if change < 0.0 => Progress::Moved,
                _ if next_read_at.is_some() => Progress::WaitingForMeasurement,
                change if change > 0.0 => Progress::Worse,
                _ => Progress::Flat,
            }
        }
    };
    let history = series.map(|series| series.history(HISTORY_SHOWN)).unwrap_or_default();
    let (metric, target) = (aim.metric.clone(), aim.target);
    let label = run.frame.label(&metric);
    ObjectiveStatus { metric, label, verdict, target, baseline, reading, next_read_at, history }
}

fn row(unit: &Unit) -> UnitRow {
    UnitRow {
        id: unit.id.clone(),
        kind: unit.kind,
        status: unit.status,
        title: unit.title().into(),
        under: unit.parent().map(Into::into),
        budget: unit.budget(),
        estimate: unit.estimate.as_ref().map(|(_, effort)| *effort),
        spent: unit.spent,
        est_overrun_ratio: unit.overrun,
        risk: unit.risk(u64::MAX),
    }
}

impl Run {
    /// The keys of the moves that are admitted and not yet committed.
    pub fn steps_under_way(&self) -> impl Iterator<Item = &String> {
        let waiting =
            self.moves.iter().filter(|(_, it)| it.vetoes.is_empty() && it.result.is_none());
        waiting.map(|(key, _)| key)
    }

    pub(crate) fn counters(&self) -> BTreeMap<String, usize> {
        let is_jump = |pkr: &&Unit| {
            let has_basis = self.lineage(&pkr.id).nth(1).is_some_and(Unit::is_accepted);
            matches!(pkr.status, UnitStatus::Active | UnitStatus::Done) && !has_basis
        };
        let jumps = self.units_of(UnitKind::Pkr).filter(is_jump);
        let reviews = self.frame.reviews.iter();
        let unreviewed = reviews.filter(|review| review.disposition == Disposition::Unreviewed);
        let mut counters = BTreeMap::from([
            ("abstraction_level_jump_count".into(), jumps.count()),
            ("anti_goal_coverage_gap_count".into(), self.coverage_gaps().count()),
            ("prior_anti_goal_review_gap_count".into(), unreviewed.count()),
        ]);
        for signal in Signal::ALL {
            counters.insert(signal.counter(), self.signals.get(signal).copied().unwrap_or(0));
        }
        counters
    }

    /// Each wall that cannot be read, with its reducing DKR, which is not funded.
    fn coverage_gaps(&self) -> impl Iterator<Item = (&str, &str)> {
        let unreadable =
            self.frame.walls.iter().filter(|wall| !self.frame.metrics.contains_key(&wall.metric));
        let gaps = unreadable
            .map(|wall| (&*wall.metric, wall.reducing_dkr.as_deref().unwrap_or_default()));
        gaps.filter(|(_, dkr)| self.unit(dkr).is_none_or(|unit| unit.status == UnitStatus::Retired))
    }
}
