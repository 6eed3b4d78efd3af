//! The hunt commands.

use crate::Entry;

pub(crate) const COMMANDS: &[Entry] = &[];

pub(crate) const GROUPS: &[(&str, &str)] = &[];
