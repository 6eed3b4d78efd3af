//! Strong clusters, for the list of what to fix first.

use std::cmp::Reverse;

use tornado_base::Result;
use tornado_workspace::metric::Builtin;
use tornado_workspace::{Concern, Snapshot, Urgency};

use super::findings::preview;
use crate::part;
use crate::rules::{Detection, Level, Reason};

/// Weak ones are mostly right as they are, so they are left out.
pub(crate) fn of(snapshot: &Snapshot) -> Result<Vec<Concern>> {
    let clusters = part::clusters(snapshot)?;
    let mut strong: Vec<_> = clusters.scan.shown(Level::Strong).collect();
    strong.sort_by_key(|found| worth(found));
    Ok(strong.into_iter().map(concern).collect())
}

/// The best first: those in which the most files work together, then the largest.
pub(crate) fn worth(found: &Detection) -> impl Ord + use<> {
    let joined = found.cluster.ties.map_or(0, |ties| ties.joined);
    (found.cluster.level(), Reverse((joined, found.cluster.members.len())))
}

fn concern(found: &Detection) -> Concern {
    let cluster = &found.cluster;
    let evidence = match cluster.reasons.last() {
        Some(Reason::Joined(_)) => format!("{}, and work as one module", found.summary()),
        _ => found.summary(),
    };
    Concern {
        kind: "cluster",
        urgency: Urgency::Untidy,
        path: cluster.folder.clone(),
        files: cluster.family().cloned().collect(),
        name: format!("The \"{}\" files", cluster.prefix),
        evidence,
        aside: format!("{} files there start with \"{}\"", cluster.members.len(), cluster.prefix),
        next: cluster.advice(),
        metric: Builtin::Clusters,
        diagnostic: Some(cluster.pattern.diagnostic()),
        details: preview(cluster),
    }
}
