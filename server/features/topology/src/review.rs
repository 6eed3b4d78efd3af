//! The clusters that the current change starts, feeds or clears.

use tornado_base::{Finding, RelPath, Result, kind, text};
use tornado_workspace::{Id, Review, Snapshot};

use crate::rules::{Cluster, Config, Level, Scan};
use crate::{part, view};

pub(crate) fn add(review: &mut Review, snapshot: &Snapshot) -> Result<()> {
    let (now, lowest) = (&part::clusters(snapshot)?.scan, snapshot.config().of::<Config>().show);
    let then = match &snapshot.position()?.base {
        Some(base) if has_same_files(snapshot, base.commit)? => return now.require_all_read(),
        Some(base) => part::clusters_at(snapshot, base.commit)?,
        None => Scan::default(),
    };
    let contents = snapshot.contents()?;
    let is_deleted = |file: &RelPath| contents.id(file).is_none();
    let mut gone: Vec<_> = then.shown(lowest).map(|found| &found.cluster).collect();
    gone.retain(|cluster| {
        same_in(now, cluster).is_none() && cluster.members.iter().any(is_deleted)
    });

    for found in now.shown(lowest) {
        let cluster = &found.cluster;
        let moved = gone
            .iter()
            .position(|old| old.is_alike(cluster))
            .filter(|_| same_in(&then, cluster).is_none());
        let before = moved.map(|at| gone.remove(at)).or_else(|| same_in(&then, cluster));
        if !found.is_pressing() || !cluster.members.iter().any(|member| review.touches(member)) {
            continue;
        }
        let gain = cluster.members.len().saturating_sub(before.map_or(0, |old| old.members.len()));
        let what = match before.filter(|old| old.level() != Level::Conventional) {
            _ if gain == 0 => continue,
            None => "starts a cluster".into(),
            Some(_) => format!("adds {} to a cluster", text::count(gain, "file")),
        };
        let mut finding = Finding {
            message: format!("This change {what}: {}. {}", cluster.summary(), cluster.advice()),
            ..view::on_place(found)
        };
        // The newcomers first, since the finding is shown on the first that the change touches.
        finding.related.sort_by_key(|it| before.is_some_and(|old| old.members.contains(&it.path)));
        review.findings.push(finding);
    }
    for cluster in gone {
        let place = tornado_trend::view::words::place(&cluster.folder);
        review.better.push(format!("It clears the cluster \"{}\" in {place}.", cluster.prefix));
    }
    now.require_all_read()
}

/// Then no cluster has gained or lost a member, and the commit's need not be found.
fn has_same_files(snapshot: &Snapshot, commit: Id) -> Result<bool> {
    let (contents, mut is_same) = (snapshot.contents()?, false);
    snapshot.repo()?.changed_since(&[&commit.to_string()], &contents, |_, changed| {
        let mut changed = changed.iter().filter(|(file, _)| !kind::is_state(file));
        is_same = changed.all(|(file, then)| then.is_some() && contents.has(file));
    })?;
    Ok(is_same)
}

fn same_in<'s>(scan: &'s Scan, cluster: &Cluster) -> Option<&'s Cluster> {
    let mut clusters = scan.detections.iter().map(|found| &found.cluster);
    clusters.find(|other| other.is_same(cluster))
}
