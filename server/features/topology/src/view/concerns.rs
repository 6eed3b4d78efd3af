//! Strong clusters, for the list of what to fix first.

use std::cmp::Reverse;

use tornado_base::{Result, text};
use tornado_workspace::metric::Builtin;
use tornado_workspace::{Concern, Snapshot, Urgency};

use super::findings::preview;
use crate::part;
use crate::rules::{Detection, Level};

/// Weak ones are mostly right as they are, so they are left out.
pub(crate) fn of(snapshot: &Snapshot) -> Result<Vec<Concern>> {
    let clusters = part::clusters(snapshot)?;
    let mut strong: Vec<_> = clusters.scan.shown(Level::Strong).collect();
    strong.sort_by_key(|found| worth(found));
    Ok(strong.into_iter().map(concern).collect())
}

/// The best first: those whose files change together most often, then the largest.
pub(crate) fn worth(found: &Detection) -> impl Ord + use<> {
    let together = found.evidence.as_ref().map_or(0, |evidence| evidence.together);
    (found.cluster.level(), Reverse((together, found.cluster.members.len())))
}

fn concern(found: &Detection) -> Concern {
    let cluster = &found.cluster;
    let mut evidence = found.summary();
    if let Some(history) = found.evidence.as_ref().filter(|history| history.together > 0) {
        let changes = text::count(history.changes, "change");
        evidence += &format!(", and changed together in {} of their {changes}", history.together);
    }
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
