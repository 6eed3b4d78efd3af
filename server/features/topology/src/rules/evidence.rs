//! What names cannot tell: whether a cluster's files change together, and whether it still grows.

use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use tornado_base::text::count;
use tornado_base::{FileId, History};

use crate::rules::{Cluster, Language};

/// A member is new for this long, counted back from the newest change.
const NEW_FOR_DAYS: i64 = 90;
/// Fewer changes than this say nothing of habits.
const ENOUGH_CHANGES: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Evidence {
    /// Changes that touched a member or the head.
    pub changes: usize,
    /// Those that touched two or more.
    pub together: usize,
    /// When one of them changes, how often a given other one does.
    pub within: Option<f64>,
    /// And how often a given file from the rest of the folder does.
    pub across: Option<f64>,
    /// Members created in the newest 90 days of history.
    pub new_members: usize,
    pub growing: bool,
}

/// A history, indexed by file.
pub struct Witness<'h> {
    history: &'h History,
    /// For each file, the measured changes that touched it.
    touches: Vec<Vec<u32>>,
    /// For the changes asked about, how many of today's files each has in a folder and language.
    spread: FxHashMap<u32, FxHashMap<Place<'h>, usize>>,
}

type Place<'h> = (&'h [u8], Language);

fn place_of(history: &History, file: FileId) -> Option<Place<'_>> {
    let record = Some(history.file(file)).filter(|record| record.exists)?;
    record.path.folders().next().zip(Language::of_name(record.path.name()))
}

impl<'h> Witness<'h> {
    pub fn new(history: &'h History) -> Self {
        let mut touches = vec![Vec::new(); history.files.len()];
        for (at, change) in (0..).zip(&history.changes).filter(|(_, change)| change.is_measured()) {
            change.files.iter().for_each(|file| touches[file.index()].push(at));
        }
        Self { history, touches, spread: FxHashMap::default() }
    }

    pub fn evidence(&mut self, cluster: &Cluster) -> Evidence {
        let history = self.history;
        let place = (cluster.folder.as_bytes(), cluster.language);
        let family: FxHashSet<_> = cluster.family().filter_map(|path| history.find(path)).collect();
        // For each change, how many of the family it has, and how many of those lie in that place.
        let mut touched: FxHashMap<u32, (usize, usize)> = FxHashMap::default();
        for &file in &family {
            let is_there = place_of(history, file) == Some(place);
            for &change in &self.touches[file.index()] {
                let (members, there) = touched.entry(change).or_default();
                (*members, *there) = (*members + 1, *there + usize::from(is_there));
            }
        }
        let (mut touches, mut pairs_within, mut pairs_across) = (0, 0, 0);
        for (&change, &(members, there)) in &touched {
            touches += members;
            pairs_within += members * (members - 1);
            pairs_across += members * (self.files_in(change, place) - there);
        }
        let size = cluster.family().count();
        let rate = |pairs: usize, partners: usize| {
            let rate = (pairs as f64 / (touches * partners) as f64).min(1.0);
            (touches * partners > 0).then(|| (rate * 1e4).round() / 1e4)
        };
        let new_members = self.new_members(cluster);
        Evidence {
            changes: touched.len(),
            together: touched.values().filter(|(members, _)| *members > 1).count(),
            within: rate(pairs_within, size - 1),
            across: rate(pairs_across, cluster.folder_files.saturating_sub(size)),
            new_members,
            growing: new_members > 0,
        }
    }

    fn files_in(&mut self, change: u32, place: Place) -> usize {
        let history = self.history;
        let spread = self.spread.entry(change).or_insert_with(|| {
            let (files, mut spread) =
                (&history.changes[change as usize].files, FxHashMap::default());
            for place in files.iter().filter_map(|&file| place_of(history, file)) {
                *spread.entry(place).or_default() += 1;
            }
            spread
        });
        let spread: &FxHashMap<Place, usize> = spread;
        spread.get(&place).copied().unwrap_or_default()
    }

    fn new_members(&self, cluster: &Cluster) -> usize {
        let newest = self.history.changes.last().map_or(0, |change| change.time);
        let files = cluster.members.iter().filter_map(|path| self.history.find(path));
        let created = files.filter_map(|file| self.history.file(file).created);
        created.filter(|time| newest.saturating_sub(*time) <= NEW_FOR_DAYS * 86_400).count()
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { changes, together, .. } = *self;
        match (self.within, self.across) {
            (None, _) if changes > 0 => write!(f, "Changed {}", count(changes, "time"))?,
            _ if changes == 0 => f.write_str("No change read touches them")?,
            _ => write!(f, "Changed together in {together} of {}", count(changes, "change"))?,
        }
        match self.within.zip(self.across).filter(|_| changes >= ENOUGH_CHANGES && together > 0) {
            Some((_, 0.0)) => f.write_str(", and never with the rest of the folder")?,
            Some((within, across)) => {
                write!(f, ", {:.1} times as often as with the rest of the folder", within / across)?
            }
            None => {}
        }
        match self.new_members {
            0 => f.write_str("; not growing"),
            new => write!(f, "; still growing, by {new} in {NEW_FOR_DAYS} days"),
        }
    }
}
