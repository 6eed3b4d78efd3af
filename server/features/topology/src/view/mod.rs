//! How clusters look.

pub(crate) mod concerns;
mod findings;
mod moved;
mod preview;
mod report;
mod saved;
pub(crate) mod since;

pub use findings::{STOCK_REASONS, on_place};
pub use moved::Moved;
pub use preview::{Obstacle, Preview, Proposal, Way};
pub use report::Report;
pub use saved::{AcceptedAll, Dismissed};
use tornado_base::text::{count, list};
use tornado_base::{Finding, Result};
use tornado_trend::view::words::place;
use tornado_workspace::{Row, Section, Snapshot, Tone, action};

use crate::commands::scan::Topology;
use crate::part;
use crate::rules::{Config, Coverage, Detection, Level};

pub(crate) fn findings(snapshot: &Snapshot) -> Result<Vec<Finding>> {
    let clusters = part::clusters(snapshot)?;
    let shown = clusters.scan.shown(snapshot.config().of::<Config>().show);
    Ok(shown.flat_map(findings::with_echoes).collect())
}

pub(crate) fn section(snapshot: &Snapshot) -> Result<Option<Section>> {
    let scan = &part::clusters(snapshot)?.scan;
    let mut shown: Vec<&Detection> = scan.shown(snapshot.config().of::<Config>().show).collect();
    shown.retain(|found| found.is_pressing());
    shown.sort_by_key(|found| concerns::worth(found));
    let levels = || shown.iter().map(|found| found.cluster.level());
    let strong = levels().filter(|level| *level == Level::Strong).count();
    let mut summary = tally(levels(), scan.examined);
    if !scan.unreadable.is_empty() {
        let files = scan.unreadable.iter().map(|unreadable| &unreadable.file);
        summary = format!("{summary}; could not read {}", list(files, 2));
    }
    // A few scripts are left to `topology`, which names every kind.
    if scan.skipped.in_other_languages() * 10 > scan.examined {
        summary = format!("{summary}; {} not compared", list(scan.skipped.other_languages(), 2));
    }
    if let Some(error) = &scan.unfinished {
        summary = format!("unknown: {error}");
    }
    let row = |found: &&Detection| Row {
        label: format!("{} in {}", found.cluster.prefix, place(&found.cluster.folder)),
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
        diagnostic: Some(found.cluster.pattern.diagnostic()),
        ..Row::default()
    };
    Ok(Some(Section {
        summary,
        tone: match scan.status() {
            _ if strong > 0 => Tone::Warning,
            Coverage::Partial | Coverage::Unsupported | Coverage::Failed => Tone::Unknown,
            Coverage::Complete if scan.is_mostly_uncompared() => Tone::Unknown,
            Coverage::Complete if shown.is_empty() => Tone::Good,
            Coverage::Complete => Tone::Plain,
        },
        brief: (strong > 0).then(|| count(strong, "cluster")),
        rows: shown.iter().map(row).collect(),
        action: Some(action!("Show all clusters", Topology)),
    }))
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
