//! A chart over two axes. Everything is placed in percent, so it fits any width while its text
//! keeps its size.

use std::fmt::{self, Write};

use askama::Template;
use tornado_base::{Context, Result, figure};

use crate::Tone;

/// In percent of a chart's width.
const LEAST_MAJOR_GAP: f64 = 34.0;

/// From the left, or from the top.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Percent(pub f64);

impl fmt::Display for Percent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.2}%", self.0)
    }
}

/// Maps `from` to 0% and `to` to 100%.
#[derive(Clone, Copy)]
pub struct Scale {
    pub from: f64,
    pub to: f64,
}

impl Scale {
    /// Holds all of `values`, with `margin` of their span to spare on each side.
    pub fn around(values: impl IntoIterator<Item = f64>, margin: f64) -> Self {
        let bounds = values
            .into_iter()
            .map(|value| (value, value))
            .reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)));
        let (least, most) = bounds.unwrap_or_default();
        let spare = if least < most {
            most * margin - least * margin
        } else {
            (least.abs() / 10.0).max(1.0)
        };
        Self { from: least - spare, to: most + spare }
    }

    /// For a vertical axis, whose greatest value is at the top.
    pub fn upward(self) -> Self {
        Self { from: self.to, to: self.from }
    }

    pub fn at(self, value: f64) -> Percent {
        let part = (value / 2.0 - self.from / 2.0) / (self.to / 2.0 - self.from / 2.0);
        Percent(if part.is_nan() { 50.0 } else { 100.0 * part.clamp(0.0, 1.0) })
    }

    /// Up to five round values.
    pub fn ticks(self) -> Vec<Tick> {
        let (least, most) = (self.from.min(self.to), self.from.max(self.to));
        let rough = (most - least) / 4.0;
        let unit = 10_f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .map(|times| times * unit)
            .into_iter()
            .find(|step| *step >= rough)
            .unwrap_or(10.0 * unit);
        let values = (0..5)
            .map(|steps| ((least / step).ceil() + f64::from(steps)) * step)
            .filter(|value| *value <= most);
        values
            .map(|value| Tick { at: self.at(value), label: figure::rounded(value, step * 1000.0) })
            .collect()
    }
}

#[derive(Default, Template)]
#[template(path = "plot.html")]
pub struct Plot {
    /// What it shows, for those who cannot see it.
    pub description: String,
    pub across: Vec<Tick>,
    pub up: Vec<Tick>,
    pub bands: Vec<Band>,
    /// Labelled levels, such as a target.
    pub rules: Vec<Tick>,
    pub curves: Vec<Curve>,
    pub marks: Vec<Mark>,
}

impl askama::filters::HtmlSafe for Plot {}

impl Plot {
    /// In characters, so that the labels up its side have room.
    fn margin(&self) -> usize {
        self.up.iter().map(|tick| tick.label.chars().count()).max().unwrap_or(0)
    }

    /// The labels across, each with its class. A narrow chart leaves out the minor ones.
    fn across_by_rank(&self) -> Vec<(&Tick, &'static str)> {
        let mut last_major = f64::MIN;
        let mut ranked = Vec::new();
        for tick in &self.across {
            let has_room = tick.at.0 - last_major >= LEAST_MAJOR_GAP;
            if has_room {
                last_major = tick.at.0;
            }
            ranked.push((tick, if has_room { "major" } else { "minor" }));
        }
        ranked
    }
}

pub struct Tick {
    pub at: Percent,
    pub label: String,
}

/// A hatched rectangle.
pub struct Band {
    pub left: Percent,
    pub top: Percent,
    pub width: Percent,
    pub height: Percent,
    pub hover: String,
}

impl Band {
    pub fn between(across: (Percent, Percent), down: (Percent, Percent), hover: String) -> Self {
        let span = |(one, other): (Percent, Percent)| {
            (Percent(one.0.min(other.0)), Percent((one.0 - other.0).abs()))
        };
        let ((left, width), (top, height)) = (span(across), span(down));
        Self { left, top, width, height, hover }
    }
}

pub const WHOLE: (Percent, Percent) = (Percent(0.0), Percent(100.0));

pub struct Curve {
    pub class: &'static str,
    pub points: String,
}

impl Curve {
    pub fn through(
        class: &'static str,
        points: impl IntoIterator<Item = (Percent, Percent)>,
    ) -> Self {
        let mut text = String::new();
        points.into_iter().for_each(|(x, y)| _ = write!(text, "{:.2},{:.1} ", x.0, y.0));
        Self { class, points: text }
    }
}

pub struct Mark {
    pub class: &'static str,
    pub x: Percent,
    pub y: Percent,
    pub hover: String,
    /// Written beside it, unless empty.
    pub label: String,
}

impl Mark {
    pub fn new(class: &'static str, (x, y): (Percent, Percent), hover: String) -> Self {
        Self { class, x, y, hover, label: String::new() }
    }
}

/// How to write the times of an axis that runs over `seconds`.
pub fn time_format(seconds: i64) -> &'static str {
    match seconds.abs() / (24 * 3600) {
        0..3 => "%-d %b %H:%M",
        3..300 => "%-d %b",
        _ => "%b %Y",
    }
}

/// In UTC, as every reader of one report should see the same.
pub fn time(seconds: i64, format: &str) -> String {
    jiff::Timestamp::from_second(seconds)
        .map(|time| time.strftime(format).to_string())
        .unwrap_or_default()
}

pub fn render(template: &impl Template) -> Result<String> {
    template.render().context("cannot write the report")
}

impl Tone {
    /// Its class in the style sheet, which gives it a shape as well as a colour.
    pub fn class(self) -> &'static str {
        self.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_any_values_have_a_place() {
        let labels = |values: [f64; 2]| {
            Scale::around(values, 0.1)
                .ticks()
                .into_iter()
                .map(|tick| tick.label)
                .collect::<Vec<_>>()
        };
        assert_eq!(labels([3.0, 9.4]), ["4", "6", "8", "10"]);
        assert_eq!(labels([0.0, 0.0]), ["-1.0", "-0.5", "0.0", "0.5", "1.0"]);
        assert_eq!(Scale::around([-1e308, 1e308], 0.1).at(0.0), Percent(50.0));
    }
}
