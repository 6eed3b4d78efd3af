//! What `tornado check` makes of goals.

use tornado_base::{Finding, Result};
use tornado_workspace::{Condition, Gate, Unjudged};

use crate::diagnostics::{DAMAGE, FLAG};
use crate::part;

pub(crate) const CONDITIONS: &[Condition] = &[Condition {
    name: "flags",
    aliases: &["flag", "open-flags"],
    help: "A goal's open warning",
    is_default: false,
    failures,
}];

fn failures(gate: &Gate) -> Result<Vec<Finding>, Unjudged> {
    part::goals(gate.snapshot)?;
    Ok([gate.findings_of(FLAG), gate.findings_of(DAMAGE)].concat())
}
