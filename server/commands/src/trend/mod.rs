//! The trend commands.

mod answer;
mod backtest;
mod partners;
mod scan;
mod show;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use tornado_trend::rule::Rule;

use crate::Entry;

pub(crate) const COMMANDS: &[Entry] = &[
    Entry::of::<show::Show>(),
    Entry::of::<answer::HandOn>(),
    Entry::of::<answer::Dismiss>(),
    Entry::of::<answer::Accept>(),
    Entry::of::<partners::Partners>(),
    Entry::of::<scan::Scan>(),
    Entry::of::<backtest::Backtest>(),
];

pub(crate) const GROUPS: &[(&str, &str)] =
    &[("alarm", "Answer an alarm: hand it on, dismiss it, or accept its level")];

fn rule_parser() -> impl TypedValueParser<Value = Rule> {
    let values = [
        PossibleValue::new("calibrated").help("Recent changes against the history's own spread"),
        PossibleValue::new("fixed").help("The mean of a window against the mean before it"),
    ];
    PossibleValuesParser::new(values)
        .map(|name| if name.eq_ignore_ascii_case("fixed") { Rule::Fixed } else { Rule::Calibrated })
}
