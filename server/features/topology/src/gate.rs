//! What `tornado check` makes of clusters.

use tornado_base::{Finding, RelPath, Result};
use tornado_workspace::{Condition, Gate, Unjudged};

use crate::rules::{Level, Scope};
use crate::{part, view};

pub(crate) const CONDITIONS: &[Condition] = &[Condition {
    name: "clusters",
    aliases: &["cluster", "strong", "strong-clusters"],
    help: "A strong cluster",
    is_default: false,
    failures,
}];

fn failures(gate: &Gate) -> Result<Vec<Finding>, Unjudged> {
    let snapshot = gate.snapshot;
    let scan = &part::clusters(snapshot)?.scan;
    let mut strong: Vec<_> = scan.shown(Level::Strong).map(view::on_place).collect();
    // Padding a cluster, or marking its files as generated, can lower its level and repairs nothing.
    if let Some(base) = snapshot.position().ok().as_ref().and_then(|it| it.base.as_ref()) {
        let scope = snapshot.get::<Scope>()?;
        let then = part::unmoved::since(snapshot, base.commit, &scope, &RelPath::root())?;
        for found in then.shown(Level::Strong) {
            if !scan.shown(Level::Strong).any(|now| now.cluster.is_same(&found.cluster)) {
                let (fact, advice) = (found.cluster.summary(), found.cluster.advice());
                let message = format!(
                    "This change moves no file out of a cluster that was strong before it: {fact}. {advice}"
                );
                strong.push(Finding { message, ..view::on_place(found) });
            }
        }
    }
    if strong.is_empty() {
        scan.require_all_read()?;
    }
    Ok(strong)
}
