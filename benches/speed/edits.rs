//! Reading what changes did. No command does that alone, so it is timed in this process.

use std::path::Path;

use tornado_workspace::{EDITS_READ, Query, Snapshot};

use crate::measure::{GIT_EDITS, once, percentile, rounds, time};

pub fn run(clone: &Path) {
    let round = |_| {
        let (snapshot, mut edits) = (Snapshot::new(clone.into(), tornado_overview::FEATURES), None);
        let ours = time(|| {
            let query = Query { limit: EDITS_READ, ..snapshot.query(None, None).unwrap() };
            let history = snapshot.read_log(query).unwrap().history;
            edits = Some(snapshot.edits_of(&history).unwrap());
        });
        let names = time(|| _ = snapshot.vocabulary_of(&edits.unwrap()).unwrap());
        [ours, names, once(clone, GIT_EDITS).milliseconds]
    };
    let runs: Vec<_> = (0..=rounds()).map(round).collect();
    let [ours, names, gits] =
        [0, 1, 2].map(|column| percentile(runs[1..].iter().map(|run| run[column]), 50));
    println!(
        "  the edits of {EDITS_READ} changes {ours:>6.0} ms against {gits:>6.0}: {:.1} times as fast; {names:.0} ms more to tell which names were new",
        gits / ours
    );
}
