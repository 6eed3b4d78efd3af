//! The verdict on rows of changes.

use serde::Serialize;
use tornado_base::text;
use tornado_workspace::{Page, Present, Presentation, line};

use super::checks;
use super::checks::Basis;
use crate::rules::Rows;
use crate::rules::rule::{AlarmState, BlindSpot, Check, Judgement, Scrutiny, Test, Thresholds};

#[derive(Serialize)]
pub struct ScanReport {
    #[serde(flatten)]
    judgement: Judgement,
    parsed: usize,
    skipped: usize,
    thresholds: Thresholds,
    basis: Basis,
    blind_spot: Option<BlindSpot>,
}

impl ScanReport {
    /// `rows` are oldest first.
    pub fn of(rows: &Rows, thresholds: Thresholds) -> Self {
        let judgement = thresholds.judge(&rows.widths, &[], Scrutiny::Repository);
        Self {
            blind_spot: (judgement.verdict == AlarmState::Ok)
                .then(|| thresholds.blind_spot(&rows.widths, Scrutiny::Repository)),
            judgement,
            parsed: rows.widths.len(),
            skipped: rows.skipped,
            thresholds,
            basis: Basis::Flags.unless_default(&thresholds),
        }
    }
}

impl Present for ScanReport {
    fn present(&self) -> Presentation {
        let Judgement { verdict, checks, excuse } = &self.judgement;
        let breached = checks.iter().filter(|check| check.breached).map(checks::comparison);
        let reason = match verdict {
            AlarmState::Ok => "changes are neither wide nor getting wider".into(),
            AlarmState::Alarm => breached.collect::<Vec<_>>().join("; "),
            AlarmState::InsufficientHistory => {
                format!("a verdict needs {} rows", self.thresholds.changes_needed())
            }
        };
        let (mut page, rows) = (Page::new("Scan"), text::count(self.parsed, "row"));
        page.drawing([line![
            checks::label(*verdict),
            format!(": {reason} (parsed {rows}, skipped {})", self.skipped)
        ]]);
        page.list(checks.iter().filter(|check| check.breached).map(in_words));
        page.list(
            excuse
                .iter()
                .map(checks::excuse)
                .chain(self.blind_spot.iter().map(|spot| checks::blind_spot(spot).into())),
        );
        let mut method = Page::default();
        method.table(&[], checks.iter().map(checks::row)).paragraph(format!(
            "Grain: one row is one change. {}",
            checks::thresholds(&self.thresholds, self.basis)
        ));
        page.fold("How it was judged", method);
        Presentation::Page(page)
    }

    fn verdict(&self) -> tornado_workspace::Verdict {
        checks::outcome(self.judgement.verdict)
    }
}

fn in_words(check: &Check) -> String {
    let newest = text::count(check.window, "change");
    match check.test {
        Test::Climb { recent, baseline, .. } => format!(
            "Changes are getting wider: {recent:.1} files on average in the last {newest}, up from {baseline:.1}."
        ),
        Test::Burst { wide_from, wide, .. } => {
            format!(
                "{wide} of the last {newest} touch {wide_from} files or more, which is unusual here."
            )
        }
        Test::Ceiling { limit, .. } => {
            format!("Changes are wide: more than {limit} files each in the last {newest}.")
        }
    }
}
