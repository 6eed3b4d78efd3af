//! Files that define the same functions, and keep getting the same new names.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use tornado_base::{FileId, History, Name, RelPath};

use super::pattern::{FEWEST_TIMES, recency};
use super::{Form, Occurrence, Pattern, Thread};

/// Two files mirror each other if they share this many functions, and this much of the smaller one.
const FEWEST_SHARED: usize = 4;
const LEAST_SHARE: f64 = 0.25;
/// A function that more files define is a convention, such as `to_string`.
const MOST_DEFINERS: usize = 4;

pub type Definitions = FxHashMap<FileId, BTreeSet<Name>>;

type Pair = [FileId; 2];

/// Pairs of files in one language that got a new name together, under their sides: their two
/// folders, since a mirror may be split into files in its own way, or else the files themselves.
pub struct Candidates<'t>(BTreeMap<[RelPath; 2], Vec<(Pair, &'t Thread)>>);

impl<'t> Candidates<'t> {
    pub fn among(threads: &'t [Thread], history: &History) -> Self {
        let mut sides: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let path = |file: FileId| &history.file(file).path;
        let extension = |file| path(file).name().rsplit(|&byte| byte == b'.').next();
        for thread in threads {
            let files = thread.ids().filter(|file| history.file(*file).exists);
            for pair in files.clone().flat_map(|one| files.clone().map(move |other| [one, other])) {
                let [one, other] = pair.map(|file| (path(file).folder(), path(file)));
                if one < other && extension(pair[0]) == extension(pair[1]) {
                    let key = if one.0 == other.0 {
                        [one.1.clone(), other.1.clone()]
                    } else {
                        [one.0, other.0]
                    };
                    sides.entry(key).or_default().push((pair, thread));
                }
            }
        }
        sides.retain(|_, pairs| {
            pairs.chunk_by(|one, next| one.1.moment == next.1.moment).count() >= FEWEST_TIMES
        });
        Self(sides)
    }

    /// Those whose definitions are needed.
    pub fn files(&self) -> BTreeSet<FileId> {
        self.0.values().flatten().flat_map(|(pair, _)| *pair).collect()
    }

    /// The costliest first.
    pub fn mirrors(&self, mut definitions: Definitions, history: &History) -> Vec<Pattern> {
        let mut definers: FxHashMap<Name, usize> = FxHashMap::default();
        for name in definitions.values().flatten() {
            *definers.entry(*name).or_default() += 1;
        }
        for names in definitions.values_mut() {
            names.retain(|name| definers[name] <= MOST_DEFINERS);
        }
        let mirrors = self.0.values().filter_map(|pairs| mirror(pairs, &definitions, history));
        let mut mirrors: Vec<_> = mirrors.collect();
        mirrors.sort_by(|one, other| other.cost.total_cmp(&one.cost));
        mirrors
    }
}

fn mirror(
    pairs: &[(Pair, &Thread)],
    definitions: &Definitions,
    history: &History,
) -> Option<Pattern> {
    let mut sides = [BTreeSet::new(), BTreeSet::new()];
    let mut by_change: BTreeMap<usize, Occurrence> = BTreeMap::new();
    let mut has_gained_function = false;
    for (pair, thread) in pairs {
        let [Some(one), Some(other)] = pair.map(|file| definitions.get(&file)) else { continue };
        let shared = one & other;
        let needed = (LEAST_SHARE * one.len().min(other.len()) as f64).ceil() as usize;
        if shared.len() < needed.max(FEWEST_SHARED) {
            continue;
        }
        sides[0].insert(pair[0]);
        sides[1].insert(pair[1]);
        // A function written twice shows the mirror better than a name that both merely use.
        let twice: Vec<_> = thread.names.iter().copied().filter(|it| shared.contains(it)).collect();
        has_gained_function |= !twice.is_empty();
        let (names, plainness) =
            if twice.is_empty() { (thread.names.clone(), 0.25) } else { (twice, 1.0) };
        let weight = plainness * recency(history, thread.moment);
        if by_change.get(&thread.moment).is_none_or(|other| other.weight < weight) {
            let (moment, files) = (thread.moment, pair.to_vec());
            by_change.insert(moment, Occurrence { moment, names, files, weight });
        }
    }
    if by_change.len() < FEWEST_TIMES || !has_gained_function {
        return None;
    }
    let defined = |side: &BTreeSet<FileId>| -> BTreeSet<Name> {
        side.iter().flat_map(|file| &definitions[file]).copied().collect()
    };
    let functions = defined(&sides[0]).intersection(&defined(&sides[1])).count();
    let name = |side: &BTreeSet<FileId>| {
        let path = &history.file(*side.first()?).path;
        Some(if side.len() == 1 { path.clone() } else { path.folder() })
    };
    Some(Pattern {
        form: Form::Mirrored { sides: [name(&sides[0])?, name(&sides[1])?], functions },
        files: sides.into_iter().flatten().collect(),
        cost: by_change.values().map(|occurrence| occurrence.weight).sum(),
        occurrences: by_change.into_values().collect(),
    })
}
