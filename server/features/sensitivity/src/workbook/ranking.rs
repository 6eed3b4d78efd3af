//! The Tornado sheet: the swings in order, which sorts itself, and the chart.

use rust_xlsxwriter::{
    Chart, ChartAxisLabelPosition, ChartLegendPosition, ChartLine, ChartSolidFill, ChartType,
    Format, FormatAlign, Worksheet,
};

use super::summary::{BASE, Layout};
use super::{Row, Styles, Written};
use crate::rules::Tornado;

const SHEET: &str = "Tornado";
const HEADINGS: [&str; 9] = [
    "Rank",
    "Assumption",
    "Output at low",
    "Output at high",
    "Swing",
    "Share",
    "Running total",
    "Change at low",
    "Change at high",
];
const MOST_CHARTED: u32 = 25;

pub(super) fn write(
    sheet: &mut Worksheet,
    tornado: &Tornado,
    layout: &Layout,
    styles: &Styles,
) -> Written {
    sheet.set_name(SHEET)?.set_screen_gridlines(false).set_landscape().set_print_fit_to_pages(1, 0);
    sheet.set_column_width(0, 6)?.set_column_width(1, 24)?.set_column_range_width(2, 8, 15)?;
    Row::at(sheet, 1).headings(&HEADINGS, 2..9)?;
    let total = format!("SUM({})", layout.bars('D'));
    let left = Format::new().set_align(FormatAlign::Left);
    for (number, bar) in (2..).zip(&tornado.bars) {
        let ranked = |column| {
            format!("INDEX({},MATCH(A{number},{},0))", layout.bars(column), layout.bars('E'))
        };
        let share = |part: String| format!("IF({total}=0,0,{part}/{total})");
        let mut row = Row::at(sheet, number);
        row.number((number - 1) as f64, &left)?;
        row.live(&ranked('A'), &bar.name, &styles.plain)?;
        row.live(&ranked('B'), bar.output_low, &styles.output)?;
        row.live(&ranked('C'), bar.output_high, &styles.output)?;
        row.live(&ranked('D'), bar.swing, &styles.output)?;
        row.live(&share(format!("E{number}")), bar.share, &styles.share)?;
        row.live(&share(format!("SUM(E$2:E{number})")), bar.cumulative_share, &styles.share)?;
        row.live(&format!("C{number}-{BASE}"), bar.output_low - tornado.base, &styles.output)?;
        row.live(&format!("D{number}-{BASE}"), bar.output_high - tornado.base, &styles.output)?;
    }
    let bars = tornado.bars.len() as u32;
    sheet.insert_chart(bars + 2, 0, &chart(bars.min(MOST_CHARTED))).map(drop)
}

/// Bars grow from the base, so they show changes: an axis cannot be told to cross at a formula.
fn chart(bars: u32) -> Chart {
    let mut chart = Chart::new(ChartType::Bar);
    for (column, colour) in [(7, 0xe69f00), (8, 0x1f5fa8)] {
        chart
            .add_series()
            .set_name((SHEET, 0, column))
            .set_categories((SHEET, 1, 1, bars, 1))
            .set_values((SHEET, 1, column, bars, column))
            .set_overlap(100)
            .set_gap(45)
            .set_format(ChartSolidFill::new().set_color(colour));
    }
    // By reference, because a title that looks like a formula would be taken for one.
    chart.title().set_name(("Summary", 0, 0));
    chart.y_axis().set_reverse().set_label_position(ChartAxisLabelPosition::Low);
    chart
        .x_axis()
        .set_name("Change from the base")
        .set_label_position(ChartAxisLabelPosition::High)
        .set_major_gridlines_line(ChartLine::new().set_color(0xdddddd));
    chart.legend().set_position(ChartLegendPosition::Bottom);
    chart.set_width(900).set_height(190 + 36 * bars);
    chart
}
