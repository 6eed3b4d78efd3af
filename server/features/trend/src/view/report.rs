//! The page that `trend` prints and that the lens opens.

use std::collections::BTreeMap;

use serde::Serialize;
use tornado_base::{Grain, HistoryEnd, RelPath, SetAside, text};
use tornado_workspace::page::{dim, toned};
use tornado_workspace::{Base, Line, Page, Present, Presentation, Tone, line};

use super::checks::Basis;
use super::left_out::LeftOut;
use super::{answer, chart, checks, usual, words};
use crate::chapter::{CHAPTER, Newest};
use crate::part::{Contents, Trend};
use crate::rules::rule::{AlarmState, MEMORY};
use crate::rules::{Alarm, AlarmKind, Evidence, LATELY, Reading, Sample, Standing, tally};

const CHARTED: usize = 64;
const WIDEST_LISTED: usize = 8;
const SET_ASIDE_LISTED: usize = 3;

#[derive(Serialize)]
pub struct TrendReport {
    #[serde(flatten)]
    reading: Reading,
    base: Option<Base>,
    grain: Grain,
    basis: Basis,
    end: HistoryEnd,
    /// How many changes that touch the path were set aside, for each reason.
    set_aside: BTreeMap<SetAside, usize>,
    /// The newest of them, or all on request.
    set_aside_changes: Vec<Sample>,
    /// How many changes touch only files that do not count.
    uncounted_changes: usize,
    left_out: LeftOut,
    current_change: Option<Standing>,
    /// Of how many of the newest changes the contents were read. None are, unless there is a rise.
    changes_read: usize,
    /// Why they could not be.
    #[serde(skip_serializing_if = "Option::is_none")]
    unread: Option<String>,
    #[serde(skip)]
    usual: Page,
    /// Only for an editor, since a terminal cannot draw it.
    #[serde(skip)]
    pub(crate) chart: Option<Newest>,
    #[serde(skip)]
    pub(crate) shows_statistics: bool,
}

impl TrendReport {
    pub fn of(trend: &Trend, path: &RelPath, lists_all: bool) -> Self {
        let Trend { timeline, assessment, .. } = trend;
        let history = timeline.history();
        let (mut set_aside, mut set_aside_changes, mut uncounted_changes) =
            (BTreeMap::new(), Vec::new(), 0);
        for (moment, change) in
            timeline.changes().iter().enumerate().rev().filter(|(_, change)| !change.is_measured())
        {
            let mut files = change.files.iter().chain(&change.uncounted);
            if !path.is_root() && !files.any(|&file| path.contains(&history.file(file).path)) {
                continue;
            }
            match change.set_aside {
                Some(reason) => *set_aside.entry(reason).or_default() += 1,
                None => uncounted_changes += 1,
            }
            if change.set_aside.is_some()
                && (lists_all || set_aside_changes.len() < SET_ASIDE_LISTED)
            {
                set_aside_changes.push(timeline.sample(moment));
            }
        }
        Self {
            usual: usual::explain(trend, path, timeline.figure(path).as_ref()),
            reading: timeline.read(path, assessment),
            base: trend.base.clone(),
            grain: history.grain,
            basis: Basis::Config.unless_default(&assessment.thresholds),
            end: history.end,
            set_aside,
            set_aside_changes,
            uncounted_changes,
            left_out: LeftOut::of(timeline, path, lists_all),
            current_change: trend.standing.clone(),
            changes_read: match trend.contents {
                Contents::Read => timeline.changes().len() - timeline.causes.start,
                _ => 0,
            },
            unread: match &trend.contents {
                Contents::Unread(error) => Some(error.cause.clone()),
                _ => None,
            },
            chart: None,
            shows_statistics: false,
        }
    }

    fn headline(&self) -> Line {
        let Reading { path, judgement, changes, thresholds, alarms, .. } = &self.reading;
        let place = words::place(path);
        let own = alarms.iter().find(|alarm| alarm.path == *path).or(alarms.first());
        let reason = match (judgement.verdict, own) {
            (AlarmState::InsufficientHistory, _) if *changes >= thresholds.changes_needed() => {
                format!(
                    "this clone lacks some of the {MEMORY} changes that the alarm looks back over"
                )
            }
            (AlarmState::InsufficientHistory, _) => format!(
                "{place} has {}, and a verdict needs {}",
                text::count(*changes, "measured change"),
                thresholds.changes_needed()
            ),
            (AlarmState::Alarm, Some(alarm)) if alarm.path == *path || alarms.len() == 1 => {
                words::alarm(alarm)
            }
            (AlarmState::Alarm, _) => format!(
                "Changes are getting wider in {}",
                text::list(alarms.iter().map(|alarm| words::place(&alarm.path)), 3)
            ),
            (AlarmState::Ok, _) if self.reading.dormant => {
                format!("none of the last {LATELY} changes touched {place}, so it raises no alarm")
            }
            (AlarmState::Ok, _) if !self.reading.explained.is_empty() => {
                let sentences: Vec<_> =
                    self.reading.explained.iter().map(words::explained).collect();
                format!("no alarm in {place}. {}", sentences.join(". "))
            }
            (AlarmState::Ok, _) => match (self.reading.settled, judgement.excuse) {
                (Some(settled), _) => format!(
                    "wide changes have become the norm in {place}: they average {:.1} files, against {:.1} before its last alarm",
                    settled.level, settled.baseline
                ),
                (None, Some(_)) => format!("no alarm in {place}"),
                (None, None) => format!("changes in {place} are not getting wider"),
            },
        };
        line![checks::label(judgement.verdict), format!(": {reason}.")]
    }

    fn notes(&self) -> Vec<Line> {
        let mut notes: Vec<Line> =
            self.reading.judgement.excuse.iter().map(checks::excuse).collect();
        let Reading { path, judgement, alarms, .. } = &self.reading;
        if !alarms.is_empty()
            && alarms.iter().all(|alarm| alarm.path != *path)
            && judgement.checks.iter().all(|check| !check.breached)
        {
            notes.push(
                format!(
                    "Taken as a whole, changes in {} are not getting wider.",
                    words::place(path)
                )
                .into(),
            );
        }
        if let Some(cause) = &self.unread {
            notes.push(toned(
                Tone::Unknown,
                format!("The rise may yet have an innocent cause: {cause}."),
            ));
        }
        notes.extend(self.reading.blind_spot.iter().map(|spot| checks::blind_spot(spot).into()));
        if self.end == HistoryEnd::Shallow {
            notes.push(toned(Tone::Unknown, format!("The {}.", words::SHALLOW)));
        }
        for repair in &self.reading.repairs {
            let (tone, state) = words::repair(repair);
            notes.push(line![
                format!("The cause of the alarm in {}", words::place(&repair.hand_off.path)),
                format!(", \"{}\", is ", repair.hand_off.decision),
                toned(tone, state),
                "."
            ]);
        }
        if let Some(standing) = &self.current_change {
            notes.push(toned(
                if standing.is_wide { Tone::Warning } else { Tone::Plain },
                words::standing(standing) + ".",
            ));
        }
        notes
    }

    fn add_chart(&self, page: &mut Page) {
        let Reading { series, alarms, .. } = &self.reading;
        let skipped = series.widths.len().saturating_sub(CHARTED);
        let is_wide = |index: usize| {
            let mut wide = alarms.iter().flat_map(|alarm| &alarm.evidence.wide_changes);
            wide.any(|change| change.moment == series.moments[skipped + index])
        };
        if series.widths.is_empty() {
            return;
        }
        let (mut as_text, shown) = (Page::default(), series.widths.len() - skipped);
        as_text.heading(format!("Files in each of the last {}", text::count(shown, "change")));
        as_text.drawing(chart::columns(&series.widths[skipped..], is_wide));
        match &self.chart {
            Some(chart) => page.chart(chart, CHAPTER.style, as_text),
            None => page.append(as_text),
        };
    }

    fn add_alarm(&self, page: &mut Page, alarm: &Alarm) {
        page.heading(format!("The wide changes in {}", words::place(&alarm.path)));
        if !self.headline().text().contains(&*text::printable(&words::alarm(alarm))) {
            page.paragraph(words::alarm(alarm) + ".");
        }
        for sentence in [words::common_ground, words::absent]
            .map(|say| say(&alarm.evidence))
            .into_iter()
            .flatten()
        {
            page.paragraph(sentence + ".");
        }
        add_evidence(page, &alarm.evidence);
        if !alarm.explained_changes.is_empty() {
            let causes = words::causes(&tally(&alarm.explained_changes));
            page.paragraph(dim(format!("The rise also holds {causes}, which raise no alarm.")));
        }
        page.heading("What next").paragraph(match alarm.kind {
            AlarmKind::Climb => "If one decision needed all those files, name it as the cause. If something that tornado cannot see explains them, such as generated files, dismiss the alarm.",
            AlarmKind::Ceiling => "If changes this wide are right here, accept them. If one decision needs all those files, name it as the cause.",
        });
        for action in answer::actions(alarm) {
            page.offer(action);
        }
    }

    fn add_statistics(&self, page: &mut Page) {
        let Reading { judgement, thresholds, .. } = &self.reading;
        let base = self
            .base
            .as_ref()
            .map_or("There are no commits yet".into(), |base| format!("History ends at {base}"));
        let read = match self.changes_read {
            0 => String::new(),
            count => {
                format!(" The contents of the last {} were read.", text::count(count, "change"))
            }
        };
        let mut method = Page::default();
        method.table(&[], judgement.checks.iter().map(checks::row)).paragraph(format!(
            "Grain: {}. {base}.{read} {}",
            self.grain,
            checks::thresholds(thresholds, self.basis)
        ));
        page.fold("How it was judged", method);
    }

    fn add_set_aside(&self, page: &mut Page) {
        let total: usize = self.set_aside.values().sum();
        let reasons: Vec<_> = self
            .set_aside
            .iter()
            .map(|(reason, count)| format!("{}: {count}", reason.describe()))
            .collect();
        let reasons = if total == 0 { String::new() } else { format!(" ({})", reasons.join(", ")) };
        let mut content = Page::default();
        let measured = text::count(self.reading.changes, "change");
        let others = match self.uncounted_changes {
            0 => String::new(),
            more => format!(" Another {more} touched only files that are not counted."),
        };
        content.paragraph(format!("Measured {measured}, and set aside {total}{reasons}.{others}"));
        content.list(self.set_aside_changes.iter().map(words::change));
        if total > self.set_aside_changes.len() || self.left_out.has_unlisted() {
            content.offer(answer::list_set_aside(&self.reading.path));
        }
        page.fold("Changes that are not counted", content);
    }
}

fn add_changes(page: &mut Page, changes: &[Sample]) {
    let unlisted = changes.len().saturating_sub(WIDEST_LISTED);
    let more = (unlisted > 0).then(|| dim(format!("and {unlisted} more")));
    page.list(changes.iter().take(WIDEST_LISTED).map(words::change).chain(more));
}

fn add_evidence(page: &mut Page, Evidence { wide_changes, shared_files, .. }: &Evidence) {
    add_changes(page, wide_changes);
    if !shared_files.is_empty() {
        page.heading("The files they share");
        page.list(shared_files.iter().map(|shared| {
            line![&shared.path, dim(format!(" in {} of {}", shared.changes, wide_changes.len()))]
        }));
    }
}

impl Present for TrendReport {
    fn present(&self) -> Presentation {
        let Reading { path, alarms, explained, recent, .. } = &self.reading;
        let mut page = Page::new(format!("Files per change in {}", words::place(path)));
        page.paragraph(self.headline()).list(self.notes()).append(self.usual.clone());
        if let Some(wide) =
            self.current_change.as_ref().filter(|it| it.is_wide && it.folder == *path)
        {
            page.heading("The files of the current change").list(&wide.paths);
        }
        self.add_chart(&mut page);
        alarms.iter().for_each(|alarm| self.add_alarm(&mut page, alarm));
        for rise in explained {
            page.heading(format!("What explains the rise in {}", words::place(&rise.path)));
            let sentence = words::explained(rise);
            if !self.headline().text().contains(&*text::printable(&sentence)) {
                page.paragraph(sentence + ".");
            }
            add_changes(&mut page, &rise.wide_changes);
        }
        if alarms.is_empty() && explained.is_empty() && !recent.wide_changes.is_empty() {
            add_evidence(page.heading("The widest recent changes"), recent);
        }
        self.add_set_aside(&mut page);
        self.left_out.add_to(&mut page);
        if self.shows_statistics {
            self.add_statistics(&mut page);
        }
        Presentation::Page(page)
    }

    fn verdict(&self) -> tornado_workspace::Verdict {
        checks::outcome(self.reading.judgement.verdict)
    }
}
