//! The topology commands.

pub mod moving;
pub mod preview;
pub mod scan;
pub mod silence;

use tornado_base::Result;
use tornado_workspace::{Answers, Choice, Context, Entry, Question, Snapshot};

use crate::part;
use crate::part::Clusters;
use crate::rules::{Config, Request};

pub(crate) const COMMANDS: &[Entry] = &[
    Entry::of::<scan::Topology>(),
    Entry::of::<preview::Preview>(),
    Entry::of::<moving::Move>(),
    Entry::of::<moving::Leftovers>(),
    Entry::of::<silence::Dismiss>(),
    Entry::of::<silence::Accept>(),
];

pub(crate) const GROUPS: &[(&str, &str)] =
    &[("cluster", "Preview, move, dismiss or accept the clusters that topology finds")];

fn every_level(snapshot: &Snapshot) -> Result<Clusters> {
    Ok(part::survey(snapshot, &Request { all: true, ..Request::default() })?.clusters(snapshot))
}

fn which_cluster(known: &Answers, context: &Context) -> Result<Vec<Question>> {
    let ask =
        |(name, words)| Ok(Question::new(name, words).suggesting(suggest(name, known, context)?));
    [
        ("folder", "Which folder is the cluster in?"),
        ("prefix", "What do its files' names start with?"),
    ]
    .into_iter()
    .map(ask)
    .collect()
}

/// The folders that have a cluster on show, or the prefixes in the chosen one.
fn suggest(argument: &str, known: &Answers, context: &Context) -> Result<Vec<Choice>> {
    let snapshot = context.snapshot()?;
    let (clusters, folder) = (part::clusters(snapshot)?, known.text("folder"));
    let mut choices: Vec<Choice> = Vec::new();
    for found in clusters.scan.shown(snapshot.config().of::<Config>().show) {
        let cluster = &found.cluster;
        let value = match argument {
            "folder" => cluster.folder.to_string(),
            "prefix" if folder.is_none_or(|it| it == cluster.folder.to_text()) => {
                cluster.prefix.clone()
            }
            _ => continue,
        };
        if choices.iter().all(|choice| choice.value != value) {
            choices.push(Choice::new(value, found.summary()));
        }
    }
    Ok(choices)
}
