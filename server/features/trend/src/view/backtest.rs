//! How the alarm would have done.

use serde::Serialize;
use tornado_base::{Grain, Result, text};
use tornado_workspace::page::{commit, dim, toned};
use tornado_workspace::{Base, Line, Page, Present, Presentation, Snapshot, Tone, Verdict, line};

use super::words;
use crate::part;
use crate::rules::backtest::{AlarmBacktest, AlarmRates, Episode, EpisodeKind, Scenario};
use crate::rules::rule::FEWEST_CHANGES;

/// How many of an episode's changes are named.
const LISTED: usize = 4;

#[derive(Serialize)]
pub struct BacktestReport {
    pub base: Option<Base>,
    pub grain: Grain,
    pub alarm: AlarmBacktest,
}

pub(crate) fn replay(snapshot: &Snapshot, at: Option<&str>) -> Result<BacktestReport> {
    let trend = part::trend_with(snapshot, at, None, None)?;
    // Each moment of the past needs the contents of the changes before it.
    let edits = snapshot.newest_edits(&trend.past, usize::MAX)?;
    let timeline = trend.timeline.clone().explained_by(part::causes::from_edits(snapshot, &edits)?);
    let alarm = AlarmBacktest::run(&timeline, &trend.config);
    let (base, grain) = (trend.base.clone(), trend.timeline.history().grain);
    Ok(BacktestReport { base, grain, alarm })
}

pub fn percent(share: Option<f64>) -> Line {
    share.map_or("–".into(), |share| format!("{:.1}%", 100.0 * share)).into()
}

fn both(label: impl Into<Line>, outcome: &AlarmRates) -> Vec<Line> {
    vec![label.into(), percent(outcome.fixed), percent(outcome.calibrated)]
}

fn describe(scenario: Scenario) -> &'static str {
    match scenario {
        Scenario::Unchanged => "in history as it was",
        Scenario::Shuffled => "with the history shuffled",
        Scenario::Tripled => "after the last 10 changes are made three times as wide",
        Scenario::Doubled => "after the last 20 are made twice as wide",
        Scenario::Creep => "after a slow rise to 2.5 times over 100 changes",
        Scenario::Burst => "after 6 of the last 20 touch 40 files",
        Scenario::Spikes => "after 5 of the last 10 are five times as wide",
    }
}

fn episode(episode: &Episode) -> Line {
    let Episode { kind, path, first, last, causes, evidence } = episode;
    let ids = text::list(evidence.wide_changes.iter().map(|change| &change.id[..8]), LISTED);
    let (label, cause) = match kind {
        EpisodeKind::Alarm => (
            toned(Tone::Bad, "Alarm"),
            words::common_ground(evidence)
                .unwrap_or("The wide ones have no files in common".into()),
        ),
        EpisodeKind::Explained => {
            (dim("Explained"), format!("Changes were wider because of {}", words::causes(causes)))
        }
    };
    line![
        label,
        format!(" in {}, from ", words::place(path)),
        commit(&first.id),
        format!(" ({}) to ", words::day(first)),
        commit(&last.id),
        format!(" ({}). {cause}. ", words::day(last)),
        dim(format!("Widest first: {ids}."))
    ]
}

impl Present for BacktestReport {
    fn present(&self) -> Presentation {
        let Self { base, grain, alarm } = self;
        let mut page = Page::new("Backtest");
        let base = base.as_ref().map(|base| format!(", up to {base}")).unwrap_or_default();
        page.paragraph(format!("This replays history one {grain} at a time{base}, and judges each moment by what came before it. A dash means too little history to tell."));
        page.heading(format!("The alarm, over {}", text::count(alarm.moments, "moment")));
        if alarm.moments == 0 {
            page.paragraph(format!("It needs {FEWEST_CHANGES} measured changes."));
        } else {
            let scenarios =
                alarm.scenarios.iter().map(|outcome| both(describe(outcome.scenario), outcome));
            let calibrated = [
                ("as it was, for being wide but steady", alarm.ceiling_only),
                ("as it was, in any folder", alarm.anywhere),
            ];
            let calibrated = calibrated
                .map(|(label, share)| vec![label.into(), Line::default(), percent(share)]);
            let short = alarm.short_histories.iter().flat_map(|short| {
                [
                    both(format!("with only {} changes", short.changes), &short.unchanged),
                    both(
                        format!("with only {}, the newest tripled", short.changes),
                        &short.tripled,
                    ),
                ]
            });
            page.table(
                &["How often the alarm is on", "fixed", "calibrated"],
                scenarios.chain(calibrated).chain(short),
            );
            page.paragraph("The columns are two rules for raising the alarm. The fixed rule has the same limits for every project. The calibrated rule, which is the default, allows for how much this project's changes usually vary.");
            if !alarm.episodes.is_empty() {
                page.heading("When changes were wider, the newest first");
                page.list(alarm.episodes.iter().rev().map(episode));
            }
        }
        Presentation::Page(page)
    }

    fn verdict(&self) -> Verdict {
        if self.alarm.moments == 0 { Verdict::Unjudged } else { Verdict::Fine }
    }
}
