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
    &[("alarm", "Answer an alarm: name its cause, dismiss it, or accept wide changes as normal")];
