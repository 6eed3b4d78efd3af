//! The wide changes behind a figure, and the files that they share.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use serde::Serialize;
use tornado_base::{FileId, RelPath, SetAside};

use crate::rules::timeline::{Moment, Timeline};

const MOST_SHARED: usize = 12;
const MOST_RECURRING: usize = 4;

/// A change, as it is shown.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Sample {
    #[serde(skip)]
    pub moment: Moment,
    pub id: String,
    pub files: usize,
    pub time: i64,
    pub subject: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub set_aside: Option<SetAside>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Shared {
    pub path: RelPath,
    /// How many of the wide changes touched it.
    pub changes: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Evidence {
    /// Widest first.
    pub wide_changes: Vec<Sample>,
    /// The files in two or more of them, most often first.
    pub shared_files: Vec<Shared>,
}

impl Evidence {
    /// The few files that are in a third or more of the wide changes.
    pub fn recurring(&self) -> impl Iterator<Item = &Shared> {
        self.shared_files
            .iter()
            .take(MOST_RECURRING)
            .filter(|shared| 3 * shared.changes >= self.wide_changes.len())
    }
}

impl Timeline {
    pub fn sample(&self, moment: Moment) -> Sample {
        let change = &self.history().changes[moment];
        let (id, subject) = (change.id.clone(), change.subject.clone());
        Sample {
            moment,
            id,
            files: change.width(),
            time: change.time,
            subject,
            set_aside: change.set_aside,
        }
    }

    /// Among files that are shared equally often, those within `place` come first.
    pub(crate) fn evidence(&self, wide: &[Moment], place: &RelPath) -> Evidence {
        let mut counts: FxHashMap<FileId, usize> = FxHashMap::default();
        for &file in wide.iter().flat_map(|&moment| &self.changes()[moment].files) {
            *counts.entry(file).or_default() += 1;
        }
        let files = counts.into_iter().map(|(file, changes)| (self.history().file(file), changes));
        let shared = files.filter(|(file, changes)| file.exists && *changes > 1);
        let mut shared_files: Vec<_> =
            shared.map(|(file, changes)| Shared { path: file.path.clone(), changes }).collect();
        shared_files.sort_by_cached_key(|shared| {
            (Reverse(shared.changes), !place.contains(&shared.path), shared.path.clone())
        });
        shared_files.truncate(MOST_SHARED);
        let mut wide_changes: Vec<_> = wide.iter().map(|&moment| self.sample(moment)).collect();
        wide_changes.sort_by_key(|change| Reverse((change.files, change.moment)));
        Evidence { wide_changes, shared_files }
    }
}
