//! The topology commands.

use crate::Entry;

pub(crate) const COMMANDS: &[Entry] = &[];
