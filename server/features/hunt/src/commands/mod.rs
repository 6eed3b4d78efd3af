//! The hunt commands.

pub mod appraise;
pub mod arguments;
pub mod budget;
pub mod mark;
pub mod next;
pub mod probe;
pub mod status;
pub mod undo;
pub mod writing;

use tornado_workspace::Entry;

pub(crate) const COMMANDS: &[Entry] = &[
    Entry::of::<next::WhatNext>(),
    Entry::of::<probe::Probe>(),
    Entry::of::<status::ShowHunt>(),
    Entry::of::<mark::Mark>(),
    Entry::of::<undo::Undo>(),
    Entry::of::<appraise::Appraise>(),
    Entry::of::<budget::SetBudget>(),
];

pub(crate) const GROUPS: &[(&str, &str)] =
    &[("hunt", "Review for bugs area by area, and know when to stop")];
