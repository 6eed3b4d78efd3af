//! The tornado in characters. The two ends differ in texture, so it needs no colour.

use tornado_base::text;
use tornado_workspace::page::{dim, strong};
use tornado_workspace::{Line, line};
use unicode_width::UnicodeWidthStr;

use crate::rules::{Bar, Tornado};

const WIDTH: usize = 78;
const LONGEST_NAME: usize = 20;
const LOW: &str = "░";
const HIGH: &str = "█";

/// The widest `most` bars.
pub(super) fn draw(tornado: &Tornado, most: usize) -> Vec<Line> {
    let (least, greatest) = tornado.extent();
    if least == greatest {
        return Vec::new();
    }
    let bars = &tornado.bars[..most.min(tornado.bars.len())];
    let name = |bar: &Bar| text::shorten(&text::printable(&bar.name), LONGEST_NAME).into_owned();
    let name_width = bars.iter().map(|bar| name(bar).width()).max().unwrap_or(0) + 2;
    let label_width = tornado.figure(least).len().max(tornado.figure(greatest).len());
    let room = WIDTH.saturating_sub(name_width + 2 * label_width + 3).max(16) as f64;
    // Any change at all takes a cell, or a small bar would look like none.
    let cells = |output: f64| {
        let change = output - tornado.base;
        let length = (change.abs() / (greatest - least) * room).round().max(1.0);
        if change == 0.0 { 0 } else { length.copysign(change) as isize }
    };
    let axis = name_width + label_width + 1 + cells(least).unsigned_abs();
    let draw_bar = |bar: &Bar| {
        let ends = [(cells(bar.output_low), LOW), (cells(bar.output_high), HIGH)];
        let left =
            side(ends.map(|(cells, texture)| (-cells, texture))).chars().rev().collect::<String>();
        let [lesser, greater] =
            [f64::min, f64::max].map(|pick| pick(bar.output_low, bar.output_high));
        let label =
            |output: f64, shows: bool| if shows { tornado.figure(output) } else { String::new() };
        let (lesser, greater) =
            (label(lesser, lesser < tornado.base), label(greater, greater > tornado.base));
        let gap =
            " ".repeat(axis.saturating_sub(name(bar).width() + lesser.len() + 1 + left.width()));
        let mark = if bar.non_monotonic.is_some() { " (turns around)" } else { "" };
        let name = if bar.advice.is_wide() { strong(name(bar)) } else { name(bar).into() };
        line![name, gap, dim(lesser), " ", left, "│", side(ends), " ", dim(greater + mark)]
    };
    let base = tornado.figure(tornado.base);
    let mut lines = vec![line![" ".repeat(axis.saturating_sub(base.len() / 2)), base]];
    lines.extend(bars.iter().map(draw_bar));
    let more = match tornado.bars.len() - bars.len() {
        0 => String::new(),
        more => format!("   and {more} narrower"),
    };
    lines.push(dim(format!(
        "{}{LOW} assumption at its low   {HIGH} at its high{more}",
        " ".repeat(name_width)
    )));
    lines
}

/// The cells on the positive side, from the axis out. Of two ends there, the nearer is in front.
fn side(mut ends: [(isize, &str); 2]) -> String {
    ends.sort_unstable();
    let [near, far] = ends.map(|(cells, _)| cells.max(0).unsigned_abs());
    ends[0].1.repeat(near) + &ends[1].1.repeat(far - near)
}
