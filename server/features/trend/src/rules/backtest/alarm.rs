//! Replays both rules over a history as it was, shuffled, and with rises added to it.

use fastrand::Rng;
use serde::Serialize;
use tornado_base::RelPath;

use super::mean;
use crate::rules::rule::{FEWEST_CHANGES, FEWEST_EARLIER, Rule, Scrutiny, Thresholds};
use crate::rules::timeline::{Series, Timeline};

const REPLAYED: usize = 3000;
const SHORT_HISTORIES: [usize; 3] = [15, 30, 60];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scenario {
    Unchanged,
    Shuffled,
    /// The last 10 widths, or the last 5 in a history of 15.
    Tripled,
    /// The last 20.
    Doubled,
    /// Steadily up to 2.5 times over 100 changes.
    Creep,
    /// 6 of the last 20 touch 40 files.
    Burst,
    /// 5 of the last 10 are five times as wide.
    Spikes,
}

impl Scenario {
    const ALL: [Self; 7] = [
        Self::Unchanged,
        Self::Shuffled,
        Self::Tripled,
        Self::Doubled,
        Self::Creep,
        Self::Burst,
        Self::Spikes,
    ];

    /// Rewrites the newest widths. None if that would leave no baseline.
    fn apply(self, widths: &mut [u32], random: &mut Rng) -> Option<()> {
        let room = widths.len() - FEWEST_EARLIER;
        let (span, affected) = match self {
            Self::Unchanged | Self::Shuffled => (0, 0),
            Self::Tripled => (room.min(10), 10),
            Self::Doubled => (20, 20),
            Self::Creep => (100, 100),
            Self::Burst => (20, 6),
            Self::Spikes => (10, 5),
        };
        let newest = &mut widths[FEWEST_EARLIER + room.checked_sub(span)?..];
        for index in random.choose_multiple(0..span, affected) {
            let width = &mut newest[index];
            *width = match self {
                Self::Unchanged | Self::Shuffled => *width,
                Self::Tripled => *width * 3,
                Self::Doubled => *width * 2,
                Self::Creep => (f64::from(*width) * (1.0 + 1.5 * (index + 1) as f64 / span as f64))
                    .round() as u32,
                Self::Burst => 40,
                Self::Spikes => *width * 5,
            };
        }
        Some(())
    }
}

/// The share of moments at which each rule is on; None where the history is too short to try.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Outcome {
    pub scenario: Scenario,
    pub fixed: Option<f64>,
    pub calibrated: Option<f64>,
}

/// The same, for a rule that is shown only the newest `changes`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ShortHistory {
    pub changes: usize,
    pub unchanged: Outcome,
    pub tripled: Outcome,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct AlarmBacktest {
    pub moments: usize,
    pub scenarios: Vec<Outcome>,
    /// How often the calibrated rule is on for its ceiling alone.
    pub ceiling_only: Option<f64>,
    /// How often an editor would show an alarm, on the repository or on any folder.
    pub anywhere: Option<f64>,
    pub short_histories: Vec<ShortHistory>,
}

impl AlarmBacktest {
    pub fn run(timeline: &Timeline, thresholds: &Thresholds) -> Self {
        let series = timeline.series(&RelPath::root());
        let length = series.widths.len();
        let first = length.saturating_sub(REPLAYED).max(FEWEST_CHANGES - 1);
        let replay = Replay { series: &series, thresholds, first };
        let calibrated = Thresholds { rule: Rule::Calibrated, ..*thresholds };
        let judge = |newest| series.judge_at(newest + 1, &calibrated, Scrutiny::Repository);
        let judgements: Vec<_> = (first..length).map(judge).collect();
        let mut anywhere: Vec<bool> =
            judgements.iter().map(|judgement| judgement.is_alarm()).collect();
        for stretch in timeline.folder_alarms_since(first, &calibrated) {
            anywhere[stretch.start - first..stretch.end - first].fill(true);
        }
        let short = |changes| ShortHistory {
            changes,
            unchanged: replay.outcome(Scenario::Unchanged, Some(changes)),
            tripled: replay.outcome(Scenario::Tripled, Some(changes)),
        };
        Self {
            moments: judgements.len(),
            scenarios: Scenario::ALL.map(|scenario| replay.outcome(scenario, None)).into(),
            ceiling_only: mean(
                judgements
                    .iter()
                    .map(|judgement| judgement.is_alarm() && judgement.climbs().next().is_none()),
            ),
            anywhere: mean(anywhere),
            short_histories: SHORT_HISTORIES.map(short).into(),
        }
    }
}

struct Replay<'a> {
    series: &'a Series,
    thresholds: &'a Thresholds,
    /// The oldest change that is judged.
    first: usize,
}

impl Replay<'_> {
    fn outcome(&self, scenario: Scenario, only: Option<usize>) -> Outcome {
        let [fixed, calibrated] =
            [Rule::Fixed, Rule::Calibrated].map(|rule| self.rate(rule, scenario, only));
        Outcome { scenario, fixed, calibrated }
    }

    fn rate(&self, rule: Rule, scenario: Scenario, only: Option<usize>) -> Option<f64> {
        let thresholds = Thresholds { rule, ..*self.thresholds };
        let mut random = Rng::with_seed(0);
        let Series { widths, bundled, .. } = self.series;
        mean((self.first + 1..=widths.len()).filter_map(|count| {
            let start = match only {
                Some(changes) => count.checked_sub(changes)?,
                None => count.saturating_sub(thresholds.memory()),
            };
            let (mut widths, mut bundled) = (widths[start..count].to_vec(), &bundled[start..count]);
            if scenario == Scenario::Shuffled {
                random.shuffle(&mut widths);
                bundled = &[];
            }
            scenario.apply(&mut widths, &mut random)?;
            (widths.len() >= thresholds.changes_needed())
                .then(|| thresholds.judge(&widths, bundled, Scrutiny::Repository).is_alarm())
        }))
    }
}
