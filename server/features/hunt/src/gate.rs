//! What `tornado check` makes of the hunt.

use tornado_base::{Finding, Result};
use tornado_workspace::{Condition, Gate, Unjudged};

use crate::diagnostics::UNRELEASED;
use crate::{part, view};

pub(crate) const CONDITIONS: &[Condition] = &[Condition {
    name: "hazards",
    aliases: &["hazard", "unreleased"],
    help: "An area that has not been reviewed enough for bugs",
    is_default: false,
    failures,
}];

/// Each hazard area that is not released, and each ledger line that might be hiding one.
fn failures(gate: &Gate) -> Result<Vec<Finding>, Unjudged> {
    let hunt = part::hunt(gate.snapshot)?;
    let areas = hunt.areas().filter(|(_, status)| !status.is_settled()).map(|(_, status)| {
        let message = format!(
            "The hazard area {} is not reviewed enough: {}",
            status.area,
            view::standing(status)
        );
        Finding::new(UNRELEASED, status.path.clone().unwrap_or_default(), message)
            .about(&status.area)
    });
    Ok(areas.chain(hunt.ledger.problems.iter().map(view::unreadable)).collect())
}
