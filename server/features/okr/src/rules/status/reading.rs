//! Where each metric stands, and what that makes of the walls.

use jiff::Timestamp;
use serde::Serialize;
use tornado_base::{Period, RelPath, Result, words};
use tornado_workspace::metric::{Builtin, Mark, Measure};

use crate::rules::Run;
use crate::rules::frame::{Bound, Comparator, INTEGRITY, Source, Wall, WallKind};
use crate::rules::state::{FRAME_SCOPE, FaultKind, FlagKind, Log, Seen};

/// Measures a built-in metric now.
pub type Gauge<'a> = &'a dyn Fn(Builtin, &RelPath, &Mark) -> Result<Measure>;

/// Whether the project's files are now as a read saw them.
pub type IsPresent<'a> = &'a dyn Fn(&Seen) -> bool;

/// When a run is looked at, and what is known then of the project.
#[derive(Clone, Copy)]
pub struct Outlook<'a> {
    pub now: Timestamp,
    /// Without one, only the records count.
    pub gauge: Option<Gauge<'a>>,
    pub is_present: IsPresent<'a>,
}

/// How far two machines' clocks may differ before a read counts as from the future.
const CLOCK_SKEW: Period = Period::minutes(5);

words!(Freshness { Fresh = "fresh", Stale = "stale", Unread = "unread" });
words!(
    /// Why a read that is young enough no longer speaks for the project.
    Outdated { Moved = "moved", Changed = "changed", Untied = "untied" }
);
words!(WallVerdict { Held = "held", Breached = "breached", Stale = "stale", Unread = "unread" });

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reading {
    pub value: Option<f64>,
    pub freshness: Freshness,
    pub observed_at: Option<Timestamp>,
    pub max_age: Option<Period>,
    pub provisional: bool,
    pub note: Option<String>,
    /// None for a live value, which is on no record.
    pub record: Option<String>,
    /// What a built-in metric measures at this moment.
    pub live: Option<f64>,
    pub outdated: Option<Outdated>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WallStatus {
    pub metric: String,
    #[serde(skip)]
    pub label: String,
    pub verdict: WallVerdict,
    pub kind: WallKind,
    pub limit: Option<Bound>,
    /// A drift gauge that is close to its threshold.
    pub near: bool,
    pub coverage: String,
    #[serde(flatten)]
    pub reading: Reading,
}

impl Outdated {
    /// Follows the metric's name.
    pub(crate) fn describe(self) -> &'static str {
        match self {
            Self::Moved => "was last measured before the last step",
            Self::Changed => "was last measured before the files changed",
            Self::Untied => "may have been measured before the files changed",
        }
    }
}

impl WallStatus {
    /// The wall that every frame has.
    pub fn is_integrity(&self) -> bool {
        self.metric == INTEGRITY
    }
}

impl Source {
    /// None unless it is built in.
    pub(crate) fn measure(&self, gauge: Gauge, since: &Mark) -> Option<Result<Measure>> {
        Some(gauge(self.builtin()?, self.path()?, since))
    }
}

impl Run {
    /// The last read, judged by its age alone.
    pub fn last_read(&self, id: &str, now: Timestamp) -> Reading {
        let (metric, series) = (self.frame.metrics.get(id), self.reads.get(id));
        let point = series.and_then(|series| series.points.last());
        let max_age = metric.and_then(|metric| metric.max_age);
        let mut doubt = series.and_then(|series| series.doubt.as_deref());
        if point.is_some_and(|point| point.at > CLOCK_SKEW.after(now)) {
            doubt.get_or_insert("its last measurement is dated ahead of this clock");
        } else if point.is_some() && max_age.is_none() {
            doubt.get_or_insert("the goal does not say how long a measurement of it counts");
        }
        let expiry = point.zip(max_age).map(|(point, age)| age.after(point.at).as_second());
        let freshness = match point {
            None => Freshness::Unread,
            _ if doubt.is_none() && expiry >= Some(now.as_second()) => Freshness::Fresh,
            _ => Freshness::Stale,
        };
        Reading {
            value: point.map(|point| point.value),
            freshness,
            observed_at: point.map(|point| point.at),
            max_age,
            provisional: point.is_some_and(|point| point.provisional),
            note: doubt.map(Into::into).or_else(|| series?.note.clone()),
            record: point.and(series).map(|series| series.record.reference(&Log::Ledger)),
            live: None,
            outdated: None,
        }
    }

    /// With a gauge, a light goal takes the live value of a built-in metric, which never ages.
    pub(crate) fn reading(&self, id: &str, outlook: Outlook) -> Reading {
        let reading = self.measured(id, outlook);
        if reading.record.is_none() || reading.freshness != Freshness::Fresh {
            return reading;
        }
        Reading { outdated: self.outdated(id, outlook.is_present), ..reading }
    }

    fn measured(&self, id: &str, Outlook { now, gauge, .. }: Outlook) -> Reading {
        let mut reading = self.last_read(id, now);
        let metric = self.frame.metrics.get(id);
        match metric.and_then(|metric| metric.source.measure(gauge?, &self.mark)) {
            None => {}
            Some(Ok(live)) if self.frame.delegated => {
                reading.live = Some(live.value);
                let meets = |value| self.frame.bound(id).is_some_and(|bound| bound.holds(value));
                // The next decision would read it afresh, and find otherwise.
                if reading.value.is_some_and(meets) && !meets(live.value) {
                    reading.freshness = Freshness::Stale;
                    reading.note = Some(format!("it measures {} now", live.value));
                }
            }
            Some(Ok(Measure { value, note, provisional })) => {
                let max_age = reading.max_age;
                return Reading { note, provisional, max_age, ..Reading::live(value, now) };
            }
            Some(Err(error)) => {
                reading.freshness = reading.freshness.max(Freshness::Stale);
                reading.note = Some(error.cause);
            }
        }
        reading
    }

    /// The frame's walls, then the integrity wall.
    pub(crate) fn walls(&self, outlook: Outlook) -> Vec<WallStatus> {
        let status = |wall: &Wall| {
            let reading = self.reading(&wall.metric, outlook);
            let is_outdated = reading.outdated.is_some() || self.unseen_breach(wall).is_some();
            let verdict = match (wall.limit.zip(reading.value), reading.freshness) {
                (None, _) => WallVerdict::Unread,
                (Some((limit, value)), Freshness::Fresh) if !limit.holds(value) => {
                    WallVerdict::Breached
                }
                (_, Freshness::Fresh) if !is_outdated => WallVerdict::Held,
                _ => WallVerdict::Stale,
            };
            let near = verdict == WallVerdict::Held
                && reading.value.is_some_and(|value| wall.is_near(value));
            let coverage = wall.coverage(self.frame.metrics.get(&wall.metric));
            let Wall { kind, limit, .. } = *wall;
            WallStatus {
                metric: wall.metric.clone(),
                label: self.frame.label(&wall.metric),
                verdict,
                kind,
                limit,
                near,
                coverage,
                reading,
            }
        };
        self.frame.walls.iter().map(status).chain([self.integrity(outlook.now)]).collect()
    }

    /// Counts damage to the records, unanswered drift of the frame, and what another tool reported.
    fn integrity(&self, now: Timestamp) -> WallStatus {
        let damage = self.faults.iter().filter(|fault| fault.kind != FaultKind::View).count();
        let unrecorded = self.frame_drift().and_then(|cause| self.as_new_flag(cause));
        let flags = self.unresolved_flags().chain(&unrecorded);
        let drift = flags.filter(|flag| flag.subject() == (FlagKind::AuthorityDrift, FRAME_SCOPE));
        let reported = self.last_read(INTEGRITY, now).value.unwrap_or(0.0);
        let value = reported.max((damage + drift.count()) as f64);
        WallStatus {
            metric: INTEGRITY.into(),
            label: self.frame.label(INTEGRITY),
            verdict: if value == 0.0 { WallVerdict::Held } else { WallVerdict::Breached },
            kind: WallKind::Tripwire,
            limit: Some(Bound { comparator: Comparator::Exactly, value: 0.0 }),
            near: false,
            coverage: "readable".into(),
            reading: Reading::live(value, now),
        }
    }

    fn outdated(&self, metric: &str, is_present: IsPresent) -> Option<Outdated> {
        let series = self.reads.get(metric)?;
        if self.commits().next_back().is_some_and(|last| series.predates(last)) {
            return Some(Outdated::Moved);
        }
        let seen = series.seen.as_ref()?;
        let still_holds = match &self.terminal {
            Some(end) => !end.outdated.iter().any(|id| id == metric),
            None => is_present(seen),
        };
        match seen {
            _ if still_holds => None,
            Seen::Content(_) => Some(Outdated::Changed),
            Seen::Commit(_) | Seen::Time(_) => Some(Outdated::Untied),
        }
    }
}

impl Reading {
    fn live(value: f64, now: Timestamp) -> Self {
        Self {
            value: Some(value),
            freshness: Freshness::Fresh,
            observed_at: Some(now),
            max_age: None,
            provisional: false,
            note: None,
            record: None,
            live: Some(value),
            outdated: None,
        }
    }
}
