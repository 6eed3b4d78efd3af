//! Replays both rules over a history as it was, shuffled, and with rises added to it.

use fastrand::Rng;
use serde::Serialize;
use tornado_base::RelPath;

use super::episodes::{Episode, episodes};
use super::mean;
use crate::rules::cause::Account;
use crate::rules::config::Config;
use crate::rules::rule::{Excuse, FEWEST_CHANGES, FEWEST_EARLIER, Rule, Scrutiny, Thresholds};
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

    /// Makes some of the newest changes small ones of many files. None if that would leave no baseline.
    fn apply(self, series: &mut Series, random: &mut Rng) -> Option<()> {
        let room = series.widths.len() - FEWEST_EARLIER;
        let (span, affected) = match self {
            Self::Unchanged | Self::Shuffled => (0, 0),
            Self::Tripled => (room.min(10), 10),
            Self::Doubled => (20, 20),
            Self::Creep => (100, 100),
            Self::Burst => (20, 6),
            Self::Spikes => (10, 5),
        };
        let start = FEWEST_EARLIER + room.checked_sub(span)?;
        for index in random.choose_multiple(0..span, affected) {
            series.accounts[start + index] = Account::THREADED;
            let width = &mut series.widths[start + index];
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
pub struct AlarmRates {
    pub scenario: Scenario,
    pub fixed: Option<f64>,
    pub calibrated: Option<f64>,
}

/// The same, for a rule that is shown only the newest `changes`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ShortHistory {
    pub changes: usize,
    pub unchanged: AlarmRates,
    pub tripled: AlarmRates,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct AlarmBacktest {
    pub moments: usize,
    pub scenarios: Vec<AlarmRates>,
    /// How often the calibrated rule is on for its ceiling alone.
    pub ceiling_only: Option<f64>,
    /// How often an editor would show an alarm, on the repository or on any folder.
    pub anywhere: Option<f64>,
    pub short_histories: Vec<ShortHistory>,
    /// Under the calibrated rule, oldest first.
    pub episodes: Vec<Episode>,
}

impl AlarmBacktest {
    pub fn run(timeline: &Timeline, config: &Config) -> Self {
        let thresholds = &config.thresholds();
        let series = timeline.series(&RelPath::root());
        let length = series.widths.len();
        let first = length.saturating_sub(REPLAYED).max(FEWEST_CHANGES - 1);
        let replay = Replay { series: &series, thresholds, first };
        let calibrated = Thresholds { rule: Rule::Calibrated, ..*thresholds };
        let judge = |newest| series.judge_at(newest + 1, &calibrated, Scrutiny::Repository);
        let judgements: Vec<_> = (first..length).map(judge).collect();
        let mut has_risen: Vec<bool> = judgements
            .iter()
            .map(|judgement| judgement.is_alarm() || judgement.excuse == Some(Excuse::Explained))
            .collect();
        for stretch in timeline.folder_rises_since(first, &calibrated) {
            has_risen[stretch.start - first..stretch.end - first].fill(true);
        }
        let risen: Vec<_> = (first..length).filter(|place| has_risen[place - first]).collect();
        let watching = Config { rule: Rule::Calibrated, handed_on: Vec::new(), ..config.clone() };
        let (episodes, alarmed) = episodes(timeline, &risen, &watching);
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
            anywhere: mean((0..judgements.len()).map(|count| count < alarmed)),
            episodes,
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
    fn outcome(&self, scenario: Scenario, only: Option<usize>) -> AlarmRates {
        let [fixed, calibrated] =
            [Rule::Fixed, Rule::Calibrated].map(|rule| self.rate(rule, scenario, only));
        AlarmRates { scenario, fixed, calibrated }
    }

    fn rate(&self, rule: Rule, scenario: Scenario, only: Option<usize>) -> Option<f64> {
        let thresholds = Thresholds { rule, ..*self.thresholds };
        let mut random = Rng::with_seed(0);
        mean((self.first + 1..=self.series.widths.len()).filter_map(|count| {
            let start = match only {
                Some(changes) => count.checked_sub(changes)?,
                None => count.saturating_sub(thresholds.memory()),
            };
            let mut series = self.series.only(start..count);
            if scenario == Scenario::Shuffled {
                let mut order: Vec<_> = (start..count).collect();
                random.shuffle(&mut order);
                let (moments, bundled) = (series.moments, vec![false; order.len()]);
                series = Series { moments, bundled, ..self.series.only(order) };
            }
            scenario.apply(&mut series, &mut random)?;
            let count = series.widths.len();
            (count >= thresholds.changes_needed())
                .then(|| series.judge_at(count, &thresholds, Scrutiny::Repository).is_alarm())
        }))
    }
}
