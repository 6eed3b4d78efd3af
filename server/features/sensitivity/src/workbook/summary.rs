//! The Summary sheet: the answer, the bounds to play with, and the swings that follow from them.

use rust_xlsxwriter::{Format, FormatAlign, Worksheet};

use super::{Row, Styles, Written};
use crate::rules::{Bar, End, Tornado};

pub(super) const BASE: &str = "Summary!$B$4";
const FIRST_DRIVER: usize = 10;
const LAST_COLUMN: u16 = 5;
/// About what fits across the sheet, for the height of a wrapped sentence.
const LINE_LENGTH: usize = 95;

/// The rows of the table of swings.
pub(super) struct Layout {
    first_bar: usize,
    last_bar: usize,
}

impl Layout {
    pub fn of(tornado: &Tornado) -> Self {
        let first_bar = FIRST_DRIVER + tornado.model.drivers.len() + 2;
        Self { first_bar, last_bar: first_bar + tornado.bars.len() - 1 }
    }

    /// A column of the table of swings: A names, B and C the outputs, D swings, E ranks.
    pub fn bars(&self, column: char) -> String {
        format!("Summary!${column}${}:${column}${}", self.first_bar, self.last_bar)
    }

    pub fn base_formula(&self, tornado: &Tornado) -> String {
        tornado.model.formula.for_spreadsheet(|driver| format!("C{}", FIRST_DRIVER + driver))
    }
}

fn end_formula(tornado: &Tornado, bar: &Bar, end: End) -> String {
    tornado.model.formula.for_spreadsheet(|driver| {
        let column = match tornado.model.drivers[driver].end_at(end) {
            _ if !bar.members.contains(&driver) => 'C',
            End::Low => 'B',
            End::High => 'D',
        };
        format!("{column}{}", FIRST_DRIVER + driver)
    })
}

pub(super) fn write(
    sheet: &mut Worksheet,
    tornado: &Tornado,
    layout: &Layout,
    styles: &Styles,
) -> Written {
    sheet.set_name("Summary")?.set_screen_gridlines(false).set_print_fit_to_pages(1, 0);
    sheet.set_column_width(0, 24)?.set_column_range_width(1, LAST_COLUMN, 15)?;
    write_answer(sheet, tornado, layout, styles)?;
    write_drivers(sheet, tornado, styles)?;
    write_swings(sheet, tornado, layout, styles)?;
    Row::at(sheet, layout.last_bar + 2)
        .text("What to do, going by the ranges as exported", &styles.label)?;
    let wrapped = Format::new().set_text_wrap().set_align(FormatAlign::Top);
    for (row, sentence) in
        (layout.last_bar as u32 + 2..).zip([tornado.verdict(), tornado.caveats()].concat())
    {
        sheet.merge_range(row, 0, row, LAST_COLUMN, &sentence, &wrapped)?;
        sheet.set_row_height(
            row,
            15.0 * sentence.chars().count().div_ceil(LINE_LENGTH).min(20) as f64,
        )?;
    }
    Ok(())
}

fn write_answer(
    sheet: &mut Worksheet,
    tornado: &Tornado,
    layout: &Layout,
    styles: &Styles,
) -> Written {
    Row::at(sheet, 1).text(&tornado.model.output, &styles.title)?;
    let mut row = Row::at(sheet, 3);
    row.text("Formula", &styles.label)?;
    row.text(tornado.model.formula(), &styles.plain)?;
    let (top, name) = (&tornado.bars[0], Format::new().set_align(FormatAlign::Right));
    let answers = [
        ("Base", layout.base_formula(tornado), tornado.base.to_string(), &styles.output),
        ("Matters most", "Tornado!B2".into(), top.name.clone(), &name),
        ("Its swing", "Tornado!E2".into(), top.swing.to_string(), &styles.output),
        ("Its share of the total", "Tornado!F2".into(), top.share.to_string(), &styles.share),
    ];
    for (number, (label, formula, value, format)) in (4..).zip(answers) {
        let mut row = Row::at(sheet, number);
        row.text(label, &styles.label)?;
        row.live(&formula, value, format)?;
    }
    Ok(())
}

fn write_drivers(sheet: &mut Worksheet, tornado: &Tornado, styles: &Styles) -> Written {
    Row::at(sheet, FIRST_DRIVER - 1)
        .headings(&["Assumption", "Low", "Base", "High", "Source", "Group"], 1..6)?;
    let word = Format::new().set_align(FormatAlign::Right);
    for (number, driver) in (FIRST_DRIVER..).zip(&tornado.model.drivers) {
        let mut row = Row::at(sheet, number);
        row.text(&driver.name, &styles.plain)?;
        for bound in [driver.low, driver.base, driver.high] {
            row.number(bound, &styles.input)?;
        }
        row.text(&driver.provenance.to_string(), &word)?;
        if let Some(group) = &driver.group {
            row.text(
                &format!("{group}{}", if driver.inverse { ", inversely" } else { "" }),
                &word,
            )?;
        }
    }
    Ok(())
}

fn write_swings(
    sheet: &mut Worksheet,
    tornado: &Tornado,
    layout: &Layout,
    styles: &Styles,
) -> Written {
    let Layout { first_bar, last_bar } = *layout;
    Row::at(sheet, first_bar - 1)
        .headings(&["Varied", "Output at low", "Output at high", "Swing", "Rank"], 1..5)?;
    for (number, bar) in (first_bar..).zip(&tornado.bars) {
        let mut row = Row::at(sheet, number);
        row.text(&bar.name, &styles.plain)?;
        row.live(&end_formula(tornado, bar, End::Low), bar.output_low, &styles.output)?;
        row.live(&end_formula(tornado, bar, End::High), bar.output_high, &styles.output)?;
        row.live(&format!("ABS(C{number}-B{number})"), bar.swing, &styles.output)?;
        // Equal swings rank in the order of their rows, so that each rank is taken once.
        let rank = format!(
            "SUMPRODUCT(--(D${first_bar}:D${last_bar}>D{number}))+SUMPRODUCT(--(D${first_bar}:D{number}=D{number}))"
        );
        row.live(&rank, number - first_bar + 1, &styles.plain)?;
    }
    Ok(())
}
