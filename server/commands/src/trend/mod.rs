//! The trend commands.

mod answer;
mod backtest;
mod partners;
mod scan;
mod show;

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
