//! The trend commands.

use crate::Entry;

pub(crate) const COMMANDS: &[Entry] = &[];
