//! The trend commands.

pub mod answer;
pub mod scan;
pub mod show;

use tornado_workspace::Entry;

pub(crate) const COMMANDS: &[Entry] = &[
    Entry::of::<show::Show>(),
    Entry::of::<answer::HandOn>(),
    Entry::of::<answer::Dismiss>(),
    Entry::of::<answer::Accept>(),
    Entry::of::<scan::Scan>(),
];

pub(crate) const GROUPS: &[(&str, &str)] =
    &[("alarm", "Answer an alarm: hand it on, dismiss it, or accept its level")];
