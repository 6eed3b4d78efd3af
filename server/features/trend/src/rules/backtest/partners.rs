//! Replays changes whole, when a hint is noise, and with a file hidden, when it should be named.

use serde::Serialize;

use super::mean;
use crate::rules::timeline::Timeline;

const REPLAYED: usize = 600;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PartnerBacktest {
    pub changes: usize,
    /// The share of whole changes that draw a hint.
    pub hinted_when_whole: Option<f64>,
    /// With one file hidden, how often a hint names it.
    pub named_when_hidden: Option<f64>,
    /// The same, among the cases that draw a hint.
    pub named_when_hinted: Option<f64>,
}

impl PartnerBacktest {
    pub fn run(timeline: &Timeline) -> Self {
        let newest_first = (0..timeline.changes().len()).rev();
        let changes: Vec<_> = newest_first
            .filter_map(|moment| {
                Some((moment, timeline.pairing(moment).filter(|files| !files.is_empty())?))
            })
            .take(REPLAYED)
            .collect();
        // Each file is hidden in turn, and each change weighs the same however many it has.
        let (mut named, mut hinted) = (Vec::new(), Vec::new());
        for (moment, files) in changes.iter().filter(|(_, files)| files.len() > 1) {
            let (names, hints): (Vec<bool>, Vec<bool>) = (0..files.len())
                .map(|index| {
                    let mut given = files.clone();
                    let hidden = given.remove(index);
                    let hints = timeline.hints(&given, *moment);
                    (hints.iter().any(|hint| hint.file == hidden), !hints.is_empty())
                })
                .unzip();
            named.extend(mean(names));
            hinted.extend(mean(hints));
        }
        let (named, hinted) = (mean(named), mean(hinted).filter(|&share| share > 0.0));
        Self {
            changes: changes.len(),
            hinted_when_whole: mean(
                changes.iter().map(|(moment, files)| !timeline.hints(files, *moment).is_empty()),
            ),
            named_when_hidden: named,
            named_when_hinted: named.zip(hinted).map(|(named, hinted)| named / hinted),
        }
    }
}
