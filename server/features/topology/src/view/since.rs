//! Clusters that came, went, grew or shrank.

use std::collections::HashMap;

use tornado_base::{RelPath, Result};
use tornado_trend::view::words::place;
use tornado_workspace::{Since, Snapshot};

use crate::part;
use crate::rules::{Cluster, Config, Scan};

pub(crate) fn compare(since: &mut Since, snapshot: &Snapshot, path: &RelPath) -> Result<()> {
    let (history, repo) = (snapshot.history()?, snapshot.repo()?);
    let then = match history.changes[..snapshot.changes_by(since.time)?].last() {
        Some(newest) => part::clusters_at(snapshot, repo.resolve(&newest.id)?)?,
        None => Scan::default(),
    };
    let (now, lowest) = (&part::clusters(snapshot)?.scan, snapshot.config().of::<Config>().show);
    let key =
        |cluster: &Cluster| (cluster.place().clone(), cluster.first_word.clone(), cluster.language);
    let [sizes_then, sizes_now] = [&then, now].map(|scan| {
        let clusters = scan.detections.iter().map(|found| &found.cluster);
        clusters.map(|it| (key(it), it.members.len())).collect::<HashMap<_, _>>()
    });
    let [shown_then, shown_now] = [&then, now].map(|scan| {
        scan.shown(lowest).map(|found| &found.cluster).filter(|it| path.contains(&it.folder))
    });
    for cluster in shown_now {
        let (name, is) = (name(cluster), cluster.members.len());
        match sizes_then.get(&key(cluster)) {
            None => since.add(false, format!("{name} is new, with {is} files")),
            Some(&was) if was == is => {}
            Some(&was) => since.add(is < was, format!("{name} went from {was} files to {is}")),
        }
    }
    for gone in shown_then.filter(|cluster| !sizes_now.contains_key(&key(cluster))) {
        since.add(true, format!("{} is gone", name(gone)));
    }
    Ok(())
}

fn name(cluster: &Cluster) -> String {
    format!("the {} cluster in {}", cluster.prefix, place(&cluster.folder))
}
