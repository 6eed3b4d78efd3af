//! The wide changes behind a figure, and the files that they share.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use serde::Serialize;
use tornado_base::{FileId, RelPath, SetAside};

use crate::rules::cause::Cause;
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
    /// What explains its width, if its contents were read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    /// Otherwise, the name that it put into the most files.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Whether this clone lacks some of its contents.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub contents_absent: bool,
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
    /// The names that went through them, the newest first.
    pub names: Vec<String>,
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
        let cause = self.causes.at(moment, self.changes().len().max(moment + 1));
        Sample {
            moment,
            id,
            files: change.width(),
            time: change.time,
            subject,
            set_aside: change.set_aside,
            cause,
            name: self.causes.name_at(moment).filter(|_| cause.is_none()).map(Into::into),
            contents_absent: self.causes.is_absent(moment),
        }
    }

    /// `wide` is oldest first. Among files that are shared equally often, those within `place` come first.
    pub(crate) fn evidence(&self, wide: &[Moment], place: &RelPath) -> Evidence {
        self.evidence_of(wide.iter().map(|&moment| self.sample(moment)).collect(), place)
    }

    pub(crate) fn evidence_of(&self, mut wide_changes: Vec<Sample>, place: &RelPath) -> Evidence {
        let mut counts: FxHashMap<FileId, usize> = FxHashMap::default();
        for &file in wide_changes.iter().flat_map(|change| &self.changes()[change.moment].files) {
            *counts.entry(file).or_default() += 1;
        }
        let shared = counts.into_iter().filter(|&(file, changes)| self.exists(file) && changes > 1);
        let mut shared_files: Vec<_> = shared
            .map(|(file, changes)| Shared { path: self.history().file(file).path.clone(), changes })
            .collect();
        shared_files.sort_by_cached_key(|shared| {
            (Reverse(shared.changes), !place.contains(&shared.path), shared.path.clone())
        });
        shared_files.truncate(MOST_SHARED);
        let mut names = Vec::new();
        for name in wide_changes.iter().rev().filter_map(|change| change.name.as_ref()) {
            if !names.contains(name) {
                names.push(name.clone());
            }
        }
        wide_changes.sort_by_key(|change| Reverse((change.files, change.moment)));
        Evidence { wide_changes, shared_files, names }
    }
}
