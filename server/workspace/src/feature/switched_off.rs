//! The board as someone sees it who has switched some kinds of finding off.

use std::borrow::Cow;

use tornado_base::{Diagnostic, text};

use crate::{Board, Section, Tone};

const ROWS_NAMED: usize = 3;

impl Board {
    /// Without the findings, rows, counts and items of Fix first of any kind that is not shown.
    pub fn showing(&self, is_shown: impl Fn(&Diagnostic) -> bool) -> Cow<'_, Self> {
        if self.features.diagnostics().all(&is_shown) {
            return Cow::Borrowed(self);
        }
        let is_kept = |kind: Option<&Diagnostic>| kind.is_none_or(&is_shown);
        let mut board = self.clone();
        board.findings.retain(|finding| is_shown(finding.kind));
        board.concerns.retain(|concern| is_kept(concern.diagnostic));
        board.hides_concerns = board.concerns.len() < self.concerns.len();
        for (title, section) in &mut board.sections {
            let feature = self.features.iter().find(|feature| feature.title() == *title);
            let counted = feature.and_then(|feature| feature.counted_in_summary());
            let is_count_hidden =
                !is_kept(counted) && self.findings.iter().any(|it| Some(it.kind) == counted);
            let rows = section.rows.len();
            section.rows.retain(|row| is_kept(row.diagnostic));
            if is_count_hidden || section.rows.len() < rows {
                sum_up_the_rest(section);
            }
        }
        Cow::Owned(board)
    }
}

/// It is never green, since what is hidden is not mended.
fn sum_up_the_rest(section: &mut Section) {
    let has = |tone| section.rows.iter().any(|row| row.tone == tone);
    section.tone = match [Tone::Bad, Tone::Warning].into_iter().find(|tone| has(*tone)) {
        Some(worst) => worst,
        None if section.tone == Tone::Unknown => Tone::Unknown,
        None => Tone::Plain,
    };
    section.brief = None;
    section.summary = match text::list(section.rows.iter().map(|row| &row.label), ROWS_NAMED) {
        none if none.is_empty() => "switched off in your settings".into(),
        rest => format!("{rest}; the rest is switched off in your settings"),
    };
}
