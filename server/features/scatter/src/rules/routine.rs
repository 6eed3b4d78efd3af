//! Whether a pattern's changes do the same kind of thing each time, as when each adds a row to a table.

use rustc_hash::FxHashMap;
use tornado_base::{Edits, FileId, Name};

use super::Occurrence;

/// A name that comes in more of the other edits is the language's or the project's small talk.
const MOST_OF_OTHER_EDITS: f64 = 0.04;

pub struct Routines<'e> {
    edits: &'e Edits,
    times_came: FxHashMap<Name, usize>,
    edits_read: usize,
}

impl<'e> Routines<'e> {
    pub fn of(edits: &'e Edits) -> Self {
        let all = edits.by_moment.values().flatten().flatten();
        let times_came = tally(all.clone().flat_map(|edit| &edit.came));
        Self { edits, times_came, edits_read: all.count() }
    }

    /// The largest share of the occurrences in which one file got the same telling name.
    pub fn share(&self, files: &[FileId], occurrences: &[Occurrence]) -> f64 {
        let most_in = |file: &FileId| {
            let edits = occurrences.iter().filter_map(|it| self.edits.of(it.moment)).flatten();
            let own = edits.filter(|(its, _)| its == file).flat_map(|(_, edit)| edit);
            let is_telling = |(name, times): &(Name, usize)| {
                let elsewhere = self.times_came[name] - times;
                *times > 1 && elsewhere as f64 <= MOST_OF_OTHER_EDITS * self.edits_read as f64
            };
            let came = tally(own.flat_map(|edit| &edit.came));
            came.into_iter().filter(is_telling).map(|(_, times)| times).max()
        };
        files.iter().filter_map(most_in).max().unwrap_or(0) as f64 / occurrences.len() as f64
    }
}

fn tally<'n>(names: impl Iterator<Item = &'n Name>) -> FxHashMap<Name, usize> {
    let mut times = FxHashMap::default();
    names.for_each(|name| *times.entry(*name).or_default() += 1);
    times
}
