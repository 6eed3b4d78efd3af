//! The findings that the top of the report has below Fix first.

use std::collections::HashMap;

use tornado_base::{Finding, RelPath, Severity, kind};
use tornado_workspace::page::{finding_message, grade};
use tornado_workspace::{Board, Line, Snapshot, Tone};

use super::shareable;
use crate::FEATURES;

/// So that a hundred open finds cannot bury one breached wall.
const LEADING_OF_A_KIND: usize = 3;
const MOST_LEADING: usize = 10;
const MOST_FOLDED: usize = 300;

pub(super) struct Attention {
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
    pub message: Line,
}

impl Attention {
    pub fn of(snapshot: &Snapshot, board: &Board) -> Self {
        let (mut leading, mut seen) = (Vec::new(), HashMap::new());
        for finding in board.beside_fix_first(&RelPath::root()) {
            let of_its_kind =
                *seen.entry(finding.kind.code).and_modify(|count| *count += 1).or_insert(1);
            if finding.severity <= Severity::Warning
                && of_its_kind <= LEADING_OF_A_KIND
                && leading.len() < MOST_LEADING
            {
                leading.push(finding);
            }
        }
        let mut folded = board.listed();
        folded.retain(|finding| !leading.contains(finding));
        let items = |findings: &[&Finding]| {
            findings.iter().take(MOST_FOLDED).map(|finding| item(snapshot, finding)).collect()
        };
        Self {
            folded_title: format!(
                "{} findings ({})",
                if leading.is_empty() { "All" } else { "The other" },
                folded.len()
            ),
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

fn item(snapshot: &Snapshot, finding: &Finding) -> Item {
    let (tone, label) = grade(finding.severity);
    // A goal's findings sit on its records only because editors need a file to put them on.
    let is_nowhere =
        finding.path.is_root() || (kind::is_state(&finding.path) && finding.span.is_none());
    let place = if is_nowhere { String::new() } else { finding.place() };
    let marked_up = finding.marked_up.as_ref().map(|it| shareable(snapshot, it));
    let shared =
        Finding { message: shareable(snapshot, &finding.message), marked_up, ..finding.clone() };
    Item { tone, label, topic: topic(finding), place, message: finding_message(&shared) }
}
