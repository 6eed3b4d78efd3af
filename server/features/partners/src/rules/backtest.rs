//! Replays changes whole, when a hint is noise, and with a file hidden, when it should be named.

use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;
use tornado_base::FileId;

use super::{Given, Habits, Holders, Past, Setting, Sources, Trace};

const TOP: usize = 5;

/// A share is None where there was nothing to measure.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Backtest {
    /// Those that edited a source file, and were narrow enough to judge.
    pub changes: usize,
    /// With one source file hidden, how often it is among the first five partners.
    pub in_top_five: Option<f64>,
    /// The share of whole changes that draw a hint.
    pub hinted_when_whole: Option<f64>,
    /// With one source file hidden, how often a hint names it.
    pub named_when_hidden: Option<f64>,
    /// The same, among the cases that draw a hint.
    pub named_when_hinted: Option<f64>,
}

/// What came of hiding one file.
struct Outcome {
    is_in_top: bool,
    is_named: bool,
    is_hinted: bool,
}

impl Backtest {
    /// Replays the last changes. `traces` has one for each source file of each of them, and
    /// `sources` and `decisions` are as they stood before the first.
    pub fn run(
        habits: &Habits,
        traces: &[Vec<Arc<Trace>>],
        mut sources: Sources,
        decisions: &[Vec<FileId>],
    ) -> Self {
        let (history, mut whole, mut hidden) = (&habits.history, Vec::new(), Vec::new());
        for (moment, traces) in (history.changes.len() - traces.len()..).zip(traces) {
            let (change, pairing) = (&history.changes[moment], habits.pairing(moment));
            let edited = change.files.iter().zip(&change.versions);
            if !pairing.is_empty() && !change.files.is_empty() {
                let given = |file: &FileId| Given {
                    path: history.file(*file).path.clone(),
                    id: Some(*file),
                    trace: change
                        .files
                        .binary_search(file)
                        .map_or_else(|_| Arc::default(), |it| traces[it].clone()),
                };
                let given: Vec<_> = pairing.iter().map(given).collect();
                let holders = Holders::find(traces.iter().flat_map(|it| it.wanted()), &sources);
                let past = Past { habits, end: moment };
                let setting = Setting { past, sources: &sources, holders: &holders, decisions };
                whole.push(f64::from(!setting.rank(&given, 0).is_empty()));
                // A file that the change creates cannot be named by anyone.
                let old: Vec<_> = edited.clone().filter(|(_, it)| it.old.is_some()).collect();
                if change.width() > 1 && !old.is_empty() {
                    let hide = |(file, _): (&FileId, _)| hide(*file, &given, &setting);
                    hidden.push(old.into_par_iter().map(hide).collect::<Vec<_>>());
                }
            }
            for ((file, versions), trace) in edited.zip(traces) {
                match versions.new {
                    Some(_) => sources.insert(*file, trace.marks.clone()),
                    None => sources.remove(file),
                };
            }
        }
        // Each change weighs the same, however many files it has.
        let share = |holds: fn(&Outcome) -> bool| {
            let of_change = |all: &Vec<Outcome>| mean(all.iter().map(|it| holds(it).into()));
            mean(hidden.iter().filter_map(of_change))
        };
        let (named, hinted) = (share(|it| it.is_named), share(|it| it.is_hinted));
        Self {
            changes: whole.len(),
            in_top_five: share(|it| it.is_in_top),
            hinted_when_whole: mean(whole.into_iter()),
            named_when_hidden: named,
            named_when_hinted: named.zip(hinted.filter(|it| *it > 0.0)).map(|(a, b)| a / b),
        }
    }
}

fn hide(file: FileId, given: &[Given], setting: &Setting) -> Outcome {
    let rest: Vec<_> = given.iter().filter(|it| it.id != Some(file)).cloned().collect();
    let ranked = setting.rank(&rest, TOP);
    Outcome {
        is_in_top: ranked.iter().take(TOP).any(|it| it.file == file),
        is_named: ranked.iter().any(|it| it.is_hint && it.file == file),
        is_hinted: ranked.iter().any(|it| it.is_hint),
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0_u32), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}
