//! A workbook that stays alive: every figure is a formula over the bounds, stored with its value.

mod ranking;
mod summary;

use rust_xlsxwriter::{Format, FormatAlign, FormatBorder, Formula, Workbook, Worksheet, XlsxError};
use tornado_base::{Context, Error, Result, figure};

use crate::rules::Tornado;

/// Excel's limit on the characters of a formula.
const LONGEST_FORMULA: usize = 8192;

type Written = std::result::Result<(), XlsxError>;

impl Tornado {
    /// The bytes of an `.xlsx` file.
    pub fn workbook(&self) -> Result<Vec<u8>> {
        let layout = summary::Layout::of(self);
        if layout.base_formula(self).len() >= LONGEST_FORMULA {
            return Err(Error::new(format!(
                "in a spreadsheet the formula would be over Excel's limit of {LONGEST_FORMULA} characters"
            ))
            .next("Shorten it, or leave out the workbook"));
        }
        let (mut workbook, styles) = (Workbook::new(), Styles::for_outputs_of(self));
        summary::write(workbook.add_worksheet(), self, &layout, &styles)
            .and_then(|()| ranking::write(workbook.add_worksheet(), self, &layout, &styles))
            .and_then(|()| workbook.save_to_buffer())
            .context("cannot make the workbook")
    }
}

struct Styles {
    plain: Format,
    title: Format,
    label: Format,
    /// Blue on yellow is how modellers mark what may be typed over.
    input: Format,
    output: Format,
    share: Format,
}

impl Styles {
    fn for_outputs_of(tornado: &Tornado) -> Self {
        let digits = match figure::decimals_for(tornado.scale()) {
            0 => "#,##0".into(),
            decimals @ ..=9 => format!("#,##0.{}", "0".repeat(decimals)),
            _ => "0.000E+00".into(),
        };
        Self {
            plain: Format::new(),
            title: Format::new().set_bold().set_font_size(15),
            label: Format::new().set_bold(),
            input: Format::new().set_font_color(0x0000ff).set_background_color(0xfff9e5),
            output: Format::new().set_num_format(digits),
            share: Format::new().set_num_format("0%"),
        }
    }
}

/// Writes cells from left to right. Rows are counted from one, as formulas count them.
struct Row<'s> {
    sheet: &'s mut Worksheet,
    number: usize,
    column: u16,
}

impl<'s> Row<'s> {
    fn at(sheet: &'s mut Worksheet, number: usize) -> Self {
        Self { sheet, number, column: 0 }
    }

    fn advance(&mut self) -> (u32, u16) {
        self.column += 1;
        (self.number as u32 - 1, self.column - 1)
    }

    /// Stored as a string, so that one starting with `=` is never evaluated.
    fn text(&mut self, text: &str, format: &Format) -> Written {
        let (row, column) = self.advance();
        self.sheet.write_string_with_format(row, column, text, format).map(drop)
    }

    fn number(&mut self, number: f64, format: &Format) -> Written {
        let (row, column) = self.advance();
        self.sheet.write_number_with_format(row, column, number, format).map(drop)
    }

    /// With its value, for readers that do not recalculate.
    fn live(&mut self, formula: &str, value: impl ToString, format: &Format) -> Written {
        let (row, column) = self.advance();
        let formula = Formula::new(formula).set_result(value.to_string());
        self.sheet.write_formula_with_format(row, column, formula, format).map(drop)
    }

    /// Those of figures align right, as their columns do.
    fn headings(&mut self, titles: &[&str], figures: std::ops::Range<u16>) -> Written {
        let left = Format::new().set_bold().set_border_bottom(FormatBorder::Thin);
        let right = left.clone().set_align(FormatAlign::Right);
        titles.iter().try_for_each(|title| {
            self.text(title, if figures.contains(&self.column) { &right } else { &left })
        })
    }
}
