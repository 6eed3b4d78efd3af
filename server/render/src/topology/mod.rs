//! How clusters look.

mod findings;
mod preview;
mod report;
mod saved;

pub use findings::{STOCK_REASONS, on_place};
pub use preview::Preview;
pub use report::Report;
pub use saved::{AcceptedAll, Dismissed};
use serde_json::json;
use tornado_base::text::{count, list};
use tornado_base::{Action, Finding, Result};
use tornado_topology::{Detection, Level, Status};
use tornado_workspace::Snapshot;

use crate::{Row, Section, Switch, Tone, View};

pub(crate) struct TopologyView;

impl View for TopologyView {
    fn title(&self) -> &'static str {
        "Clusters"
    }

    fn diagnostic_switches(&self) -> &'static [Switch] {
        &[
            Switch {
                name: "flat_prefix_cluster",
                about: "Files of one folder whose shared prefix suggests a module",
            },
            Switch {
                name: "tests_by_prefix",
                about: "Python tests_*.py files with no tests folder",
            },
            Switch {
                name: "pages_route_mirror",
                about: "A Python file below pages/ that repeats its route's name",
            },
            Switch {
                name: "sparse_folder_package",
                about: "A Python package with hardly any modules",
            },
        ]
    }

    fn findings(&self, snapshot: &Snapshot) -> Result<Vec<Finding>> {
        let clusters = snapshot.clusters()?;
        let shown = clusters.scan.shown(snapshot.config().topology.show);
        Ok(shown.flat_map(findings::with_echoes).collect())
    }

    fn section(&self, snapshot: &Snapshot) -> Result<Option<Section>> {
        let scan = &snapshot.clusters()?.scan;
        let mut shown: Vec<&Detection> = scan.shown(snapshot.config().topology.show).collect();
        shown.sort_by_key(|found| found.cluster.level());
        let levels = || shown.iter().map(|found| found.cluster.level());
        let strong = levels().filter(|level| *level == Level::Strong).count();
        let mut summary = tally(levels(), scan.examined);
        if scan.status() == Status::Partial {
            let files = scan.unreadable.iter().map(|unreadable| &unreadable.file);
            summary = format!("{summary}; could not read {}", list(files, 2));
        }
        let row = |found: &&Detection| Row {
            label: format!("{} in {}", found.cluster.prefix, found.cluster.folder),
            detail: format!(
                "{}, {}",
                count(found.cluster.members.len(), "file"),
                found.cluster.level()
            ),
            tone: tone(found.cluster.level()),
            // An editor can point at any folder but the root.
            path: Some(found.cluster.place())
                .filter(|place| !place.is_root())
                .or(found.cluster.members.first())
                .cloned(),
            action: Some(findings::preview(&found.cluster)),
        };
        Ok(Some(Section {
            summary,
            tone: match scan.status() {
                _ if strong > 0 => Tone::Warning,
                Status::Partial | Status::Unsupported | Status::Failed => Tone::Unknown,
                Status::Complete if shown.is_empty() => Tone::Good,
                Status::Complete => Tone::Plain,
            },
            brief: (strong > 0).then(|| count(strong, "cluster")),
            rows: shown.iter().map(row).collect(),
            action: Some(Action::new("Show all clusters", "topology", json!({}))),
        }))
    }
}

fn tone(level: Level) -> Tone {
    if level == Level::Strong { Tone::Warning } else { Tone::Plain }
}

/// `3 clusters (1 strong, 2 weak) in 40 source files`, or `2 weak clusters in …`.
fn tally(levels: impl Iterator<Item = Level> + Clone, examined: usize) -> String {
    let files = count(examined, "source file");
    let counts: Vec<_> = Level::ALL
        .into_iter()
        .filter_map(|level| {
            let number = levels.clone().filter(|its| *its == level).count();
            (number > 0).then(|| format!("{number} {level}"))
        })
        .collect();
    match levels.clone().count() {
        0 if examined == 0 => "no source file of a known language to compare".into(),
        0 => format!("no cluster to show in {files}"),
        1 => format!("{} cluster in {files}", counts[0]),
        _ if counts.len() == 1 => format!("{} clusters in {files}", counts[0]),
        all => format!("{all} clusters ({}) in {files}", counts.join(", ")),
    }
}
