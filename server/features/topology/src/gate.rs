//! What `tornado check` makes of clusters.

use tornado_base::{Finding, Result};
use tornado_workspace::{Condition, Gate, Unjudged};

use crate::rules::Level;
use crate::{part, view};

pub(crate) const CONDITIONS: &[Condition] = &[Condition {
    name: "clusters",
    aliases: &["cluster", "strong", "strong-clusters"],
    help: "A strong cluster",
    is_default: false,
    failures,
}];

fn failures(gate: &Gate) -> Result<Vec<Finding>, Unjudged> {
    let scan = &part::clusters(gate.snapshot)?.scan;
    let strong: Vec<_> = scan.shown(Level::Strong).map(view::on_place).collect();
    if strong.is_empty() {
        scan.require_all_read()?;
    }
    Ok(strong)
}
