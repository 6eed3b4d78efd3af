//! The top of the report: what needs attention, in words.

use std::collections::HashMap;

use tornado_base::{Finding, Severity, kind, text};
use tornado_workspace::{Board, Snapshot, Tone};

use super::{Drawn, shareable};
use crate::FEATURES;

/// So that a hundred clusters cannot bury one alarm.
const LEADING_OF_A_KIND: usize = 3;
const MOST_LEADING: usize = 10;
const MOST_FOLDED: usize = 300;

pub(super) struct Attention {
    pub headline: String,
    pub leading: Vec<Item>,
    /// The rest, behind a click.
    pub folded: Vec<Item>,
    pub folded_title: String,
    pub left_out: usize,
}

pub(super) struct Item {
    pub tone: Tone,
    pub label: &'static str,
    pub topic: &'static str,
    pub place: String,
    pub message: String,
}

impl Attention {
    pub fn of(snapshot: &Snapshot, board: &Board, chapters: &[Drawn]) -> Self {
        let findings = board.listed();
        let urgent = findings.iter().filter(|finding| finding.severity <= Severity::Warning);
        let topics: Vec<_> = urgent.map(|finding| topic(finding)).collect();
        let urgent = topics.len();
        let (mut leading, mut folded, mut seen) = (Vec::new(), Vec::new(), HashMap::new());
        for finding in findings {
            let of_its_kind =
                *seen.entry(finding.kind.code).and_modify(|count| *count += 1).or_insert(1);
            let leads = finding.severity <= Severity::Warning
                && of_its_kind <= LEADING_OF_A_KIND
                && leading.len() < MOST_LEADING;
            if leads { &mut leading } else { &mut folded }.push(finding);
        }
        let counts = [
            (urgent - leading.len(), "more warning"),
            (folded.len() + leading.len() - urgent, "note"),
        ];
        let counts = counts
            .into_iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, noun)| text::count(count, noun));
        let items = |findings: &[&Finding]| {
            findings.iter().take(MOST_FOLDED).map(|finding| item(snapshot, finding)).collect()
        };
        Self {
            headline: headline(&topics, chapters),
            folded_title: text::list(counts, 2),
            left_out: folded.len().saturating_sub(MOST_FOLDED),
            leading: items(&leading),
            folded: items(&folded),
        }
    }
}

/// The title of the feature that made it.
fn topic(finding: &Finding) -> &'static str {
    let maker = FEATURES.iter().find(|feature| feature.diagnostics().contains(&finding.kind));
    maker.map_or("", |feature| feature.title())
}

/// Never an all-clear while a chapter says otherwise, or could not be measured. `urgent` has the
/// topic of each urgent finding; a troubled chapter with none is named.
fn headline(urgent: &[&str], chapters: &[Drawn]) -> String {
    let titled = |is_wanted: &dyn Fn(&Drawn) -> bool| {
        let chapters = chapters.iter().filter(|chapter| is_wanted(chapter));
        text::list(chapters.map(|chapter| chapter.title.to_lowercase()), usize::MAX)
    };
    let troubled =
        titled(&|it| matches!(it.tone, Tone::Bad | Tone::Warning) && !urgent.contains(&it.title));
    let unknown = titled(&|it| it.tone == Tone::Unknown);
    let also =
        if troubled.is_empty() { String::new() } else { format!(" Look at the {troubled} too.") };
    let found = match urgent.len() {
        0 if !troubled.is_empty() => format!("Look at the {troubled}."),
        0 if !unknown.is_empty() => "Nothing was found in what could be measured.".into(),
        0 => "Nothing needs attention.".into(),
        1 => format!("One thing needs attention.{also}"),
        many => format!("{many} things need attention.{also}"),
    };
    if unknown.is_empty() { found } else { format!("{found} Unknown: {unknown}.") }
}

fn item(snapshot: &Snapshot, finding: &Finding) -> Item {
    let (tone, label) = tornado_workspace::page::grade(finding.severity);
    // A goal's findings sit on its records only because editors need a file to put them on.
    let is_nowhere =
        finding.path.is_root() || (kind::is_state(&finding.path) && finding.span.is_none());
    let place = if is_nowhere { String::new() } else { finding.place() };
    Item {
        tone,
        label,
        topic: topic(finding),
        place,
        message: shareable(snapshot, &finding.message),
    }
}
