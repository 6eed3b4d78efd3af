//! The trend's part of the overview.

use tornado_base::{HistoryEnd, RelPath, Result, text};
use tornado_workspace::{Row, Section, Tone, action};

use super::{answer, words};
use crate::commands::show::Show;
use crate::diagnostics::{ALARM, SETTLED, WIDE_CHANGE};
use crate::part::{Contents, Trend};
use crate::rules::rule::{AlarmState, Excuse};
use crate::rules::{AlarmKind, RepairState};

pub(super) fn of(trend: &Trend, current_width: Result<usize>) -> Section {
    let (mut tone, mut summary) = verdict(trend);
    if trend.timeline.history().end == HistoryEnd::Shallow {
        summary = format!("{summary}; {}", words::SHALLOW);
        tone = if tone == Tone::Good { Tone::Unknown } else { tone };
    }
    if let Contents::Unread(error) = &trend.contents {
        summary += &format!("; it may yet have an innocent cause: {}", error.cause);
    }
    match &current_width {
        Ok(0) => {}
        &Ok(width) => {
            summary += &format!("; the current change touches {}", text::count(width, "file"))
        }
        Err(error) => {
            summary += &format!("; the current change is unknown: {}", error.without_command())
        }
    }
    Section {
        summary,
        tone,
        brief: brief(trend, current_width.unwrap_or(0)),
        rows: rows(trend),
        action: Some(action!("Show files per change", Show)),
    }
}

/// `1 alarm · 11 files changed (wide)`.
fn brief(trend: &Trend, current_width: usize) -> Option<String> {
    let alarms = trend.assessment.alarms.len();
    let is_wide = trend.standing.as_ref().is_some_and(|standing| standing.is_wide);
    let remark = if is_wide { " (wide)" } else { "" };
    let parts = [
        (alarms > 0).then(|| text::count(alarms, "alarm")),
        (current_width > 0)
            .then(|| format!("{} changed{remark}", text::count(current_width, "file"))),
    ];
    parts.into_iter().flatten().reduce(|first, second| format!("{first} · {second}"))
}

fn verdict(trend: &Trend) -> (Tone, String) {
    let assessment = &trend.assessment;
    let settled = assessment.repairs.iter().find(|repair| repair.state == RepairState::Settled);
    let usual = trend.timeline.figure(&RelPath::root()).map_or(0, |figure| figure.width as usize);
    let usual = format!("a change usually touches {}", text::count(usual, "file"));
    if !assessment.alarms.is_empty() {
        let places = assessment.alarms.iter().map(|alarm| words::place(&alarm.path));
        (Tone::Bad, format!("alarm in {}", text::list(places, 3)))
    } else if assessment.repository.verdict == AlarmState::InsufficientHistory {
        (
            Tone::Unknown,
            format!(
                "too little history: {} of the {} changes needed",
                assessment.changes,
                assessment.thresholds.changes_needed()
            ),
        )
    } else if let Some(Excuse::StyleShift(_)) = assessment.repository.excuse {
        (Tone::Unknown, format!("not judged, since the way of merging has changed; {usual}"))
    } else if let Some(repair) = settled {
        (
            Tone::Warning,
            format!("wide changes have become the norm in {}", words::place(&repair.hand_off.path)),
        )
    } else if let Some(repair) =
        assessment.repairs.iter().find(|repair| repair.state == RepairState::Waiting)
    {
        (
            Tone::Unknown,
            format!(
                "no alarm, but the repair of {} is not proved yet",
                words::place(&repair.hand_off.path)
            ),
        )
    } else if let Some(rise) = assessment.explained.first() {
        (Tone::Good, format!("no alarm; {usual}. {}", words::explained(rise)))
    } else {
        (Tone::Good, format!("no alarm; {usual}"))
    }
}

fn rows(trend: &Trend) -> Vec<Row> {
    let row = |diagnostic, path: &RelPath, (tone, detail): (Tone, String)| Row {
        label: words::place(path),
        detail,
        tone,
        path: Some(path.clone()),
        action: Some(answer::show(path)),
        diagnostic: Some(diagnostic),
        ..Row::default()
    };
    // A side view is narrow, so the figures come first.
    let alarms = trend.assessment.alarms.iter().map(|alarm| {
        let against = match alarm.kind {
            AlarmKind::Climb => "up from",
            AlarmKind::Ceiling => "and the alarm goes off above",
        };
        let detail =
            format!("{:.1} files on average, {against} {:.1}", alarm.recent, alarm.baseline);
        row(ALARM, &alarm.path, (Tone::Bad, detail))
    });
    let repairs = trend
        .assessment
        .repairs
        .iter()
        .map(|repair| row(SETTLED, &repair.hand_off.path, words::repair(repair)));
    let current = trend.standing.iter().map(|standing| {
        let tone = if standing.is_wide { Tone::Warning } else { Tone::Plain };
        let files = text::count(standing.change.files, "file");
        let detail = format!("{files}; usually {}", standing.usual);
        Row { label: "Current change".into(), ..row(WIDE_CHANGE, &standing.folder, (tone, detail)) }
    });
    alarms.chain(repairs).chain(current).collect()
}
