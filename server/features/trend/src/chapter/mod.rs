//! Files per change over time: the repository's, and that of each place with an alarm.

mod series;

use std::collections::BTreeMap;

use askama::Template;
use series::{Chart, SAMPLES, day};
use tornado_base::{Change, HistoryEnd, RelPath, Result, SetAside, text};
use tornado_workspace::chart::Plot;
use tornado_workspace::{Chapter, Snapshot};

use crate::part::{self, Trend};
use crate::rules::{Alarm, Timeline};

pub(crate) const CHAPTER: Chapter = Chapter {
    id: "trend",
    question: "Are changes getting wider?",
    style: include_str!("../../templates/chapter.css"),
    draw,
};

/// More dots than this run together.
const NEWEST: usize = 400;
const NEWEST_IN_A_FOLDER: usize = 120;
const MOST_ALARMS: usize = 4;
const SHARED_LISTED: usize = 6;
const WIDEST_AMONG: usize = 50;
const WIDEST_LISTED: usize = 5;

#[derive(Template)]
#[template(path = "widths.html")]
struct Widths<'t> {
    newest: Newest,
    /// All that was read, if that is much more.
    long_view: Option<(usize, Plot)>,
    alarms: Vec<(&'t Alarm, Plot)>,
    widest_among: usize,
    widest: Vec<&'t Change>,
    accounting: String,
}

/// The newest changes to one path, for the report and for that path's page.
#[derive(Template)]
#[template(path = "series.html")]
pub(crate) struct Newest {
    shown: usize,
    plot: Plot,
}

impl askama::filters::HtmlSafe for Newest {}

impl Newest {
    pub fn of(trend: &Trend, path: &RelPath) -> Self {
        let chart = Chart::of(trend, path);
        let most = if path.is_root() { NEWEST } else { NEWEST_IN_A_FOLDER };
        let mut plot = chart.plot(most, true);
        if path.is_root() {
            plot.marks.extend(chart.set_aside(most));
        }
        Self { shown: chart.series.widths.len().min(most), plot }
    }

    fn has(&self, class: &str) -> bool {
        self.plot.marks.iter().any(|mark| mark.class == class)
    }
}

fn draw(snapshot: &Snapshot) -> Result<String> {
    let trend = part::explained(snapshot)?;
    let whole = Chart::of(&trend, &RelPath::root());
    let length = whole.series.widths.len();
    let alarms = trend.assessment.alarms.iter().take(MOST_ALARMS);
    let alarms =
        alarms.map(|alarm| (alarm, Chart::of(&trend, &alarm.path).plot(NEWEST_IN_A_FOLDER, true)));
    let mut widest: Vec<_> =
        (0..length).rev().take(WIDEST_AMONG).map(|place| whole.change(place)).collect();
    widest.sort_by_key(|change| std::cmp::Reverse(change.width()));
    tornado_workspace::chart::render(&Widths {
        newest: Newest::of(&trend, &RelPath::root()),
        long_view: (length > 2 * NEWEST).then(|| (length, whole.plot(length, false))),
        alarms: alarms.collect(),
        widest_among: widest.len(),
        widest: widest.into_iter().take(WIDEST_LISTED).collect(),
        accounting: accounting(&trend.timeline),
    })
}

/// What became of every change that was read.
fn accounting(timeline: &Timeline) -> String {
    let changes = timeline.changes();
    let mut reasons: BTreeMap<SetAside, usize> = BTreeMap::new();
    changes
        .iter()
        .filter_map(|change| change.set_aside)
        .for_each(|reason| *reasons.entry(reason).or_default() += 1);
    let (set_aside, measured) = (
        reasons.values().sum::<usize>(),
        changes.iter().filter(|change| change.is_measured()).count(),
    );
    let mut parts = vec![format!("{measured} measured")];
    if changes.len() > measured + set_aside {
        parts.push(format!(
            "{} with only tests, docs or other files that do not count",
            changes.len() - measured - set_aside
        ));
    }
    if set_aside > 0 {
        let reasons =
            reasons.iter().map(|(reason, count)| format!("{} × {count}", reason.describe()));
        parts.push(format!("{set_aside} set aside ({})", reasons.collect::<Vec<_>>().join(", ")));
    }
    let end = match timeline.history().end {
        HistoryEnd::Root => "",
        HistoryEnd::Limit => " Older changes were not read.",
        HistoryEnd::Shallow => " History is incomplete, since this is a shallow clone.",
    };
    format!("Of {}: {}.{end}", text::count(changes.len(), "change"), parts.join("; "))
}
