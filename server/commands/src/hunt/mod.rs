//! The hunt commands.

mod appraise;
mod arguments;
mod budget;
mod mark;
mod next;
mod probe;
mod status;
mod undo;
mod writing;

use crate::Entry;

pub(crate) const COMMANDS: &[Entry] = &[
    Entry::of::<next::WhatNext>(),
    Entry::of::<probe::Probe>(),
    Entry::of::<status::Status>(),
    Entry::of::<mark::Mark>(),
    Entry::of::<undo::Undo>(),
    Entry::of::<appraise::Appraise>(),
    Entry::of::<budget::SetBudget>(),
];

pub(crate) const GROUPS: &[(&str, &str)] =
    &[("hunt", "Search for bugs area by area, and know when to stop")];
