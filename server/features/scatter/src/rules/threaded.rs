//! Three or more files that keep getting the same new names.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use tornado_base::{Edits, FileId, History};

use super::pattern::{FEWEST_TIMES, LEAST_STRENGTH, recency};
use super::routine::Routines;
use super::{Form, Occurrence, Pattern, Thread};

/// A larger edit is work on a feature, in which the name may be incidental.
const SMALL_EDIT: f64 = 25.0;
/// Busy files meet by chance. So a pattern that is not this frequent has to explain this share of
/// the times that one of its files shared a new name with any other.
const FREQUENT: usize = 8;
const LEAST_FOCUS: f64 = 0.3;
/// With less of a routine, the changes may be mere work in the same files, unless they weigh a lot.
const LEAST_ROUTINE: f64 = 0.4;
const GREAT_STRENGTH: f64 = 2.5;

type Core = [FileId; 3];

pub fn threaded(threads: &[Thread], edits: &Edits) -> Vec<Pattern> {
    let history = &*edits.history;
    let mut moments_of_core: FxHashMap<Core, Vec<usize>> = FxHashMap::default();
    let mut moments_of_file: FxHashMap<FileId, Vec<usize>> = FxHashMap::default();
    for thread in threads {
        let files: Vec<_> = thread.ids().filter(|file| history.file(*file).exists).collect();
        for (first, &one) in files.iter().enumerate() {
            note(moments_of_file.entry(one).or_default(), thread.moment);
            for (second, &two) in files.iter().enumerate().skip(first + 1) {
                for &three in &files[second + 1..] {
                    note(moments_of_core.entry([one, two, three]).or_default(), thread.moment);
                }
            }
        }
    }
    let mut cores: Vec<_> = moments_of_core
        .into_iter()
        .filter(|(_, moments)| moments.len() >= FEWEST_TIMES)
        .map(|(core, moments)| {
            let weight: f64 = moments.iter().map(|&moment| recency(history, moment)).sum();
            (weight, core, moments)
        })
        .collect();
    cores.sort_by(|one, other| other.0.total_cmp(&one.0).then(one.1.cmp(&other.1)));

    let mut patterns: Vec<Pattern> = Vec::new();
    for (_, core, moments) in cores {
        let focus = |file| moments.len() as f64 / moments_of_file[file].len() as f64;
        let focus = core.iter().map(focus).fold(0.0, f64::max);
        if (moments.len() >= FREQUENT || focus >= LEAST_FOCUS)
            && !patterns.iter().any(|pattern| pattern.absorbs(&core, &moments))
        {
            patterns.push(grown(core, focus, threads, history));
        }
    }
    patterns.retain(|pattern| pattern.cost >= LEAST_STRENGTH);
    if !patterns.is_empty() {
        let routines = Routines::of(edits);
        patterns.retain_mut(|pattern| {
            let routine =
                routines.share(&beyond_headers(&pattern.files, history), &pattern.occurrences);
            // To declare a name in a header, define it and use it once is how that language works.
            let is_plain = pattern.cost >= GREAT_STRENGTH && places(&pattern.files, history) >= 3;
            pattern.cost *= routine.max(LEAST_ROUTINE).powi(2);
            routine >= LEAST_ROUTINE || is_plain
        });
    }
    patterns
}

fn note(moments: &mut Vec<usize>, moment: usize) {
    if moments.last() != Some(&moment) {
        moments.push(moment);
    }
}

/// A core with the files that join it at least half of the time.
fn grown(core: Core, focus: f64, threads: &[Thread], history: &History) -> Pattern {
    let through: Vec<_> = threads.iter().filter(|thread| thread.count_of(&core) == 3).collect();
    let by_change: Vec<_> = through.chunk_by(|one, next| one.moment == next.moment).collect();
    let mut joins: BTreeMap<FileId, usize> = BTreeMap::new();
    for threads in &by_change {
        for file in threads.iter().flat_map(|thread| thread.ids()).collect::<BTreeSet<_>>() {
            *joins.entry(file).or_default() += 1;
        }
    }
    let least = FEWEST_TIMES.max(by_change.len().div_ceil(2));
    joins.retain(|file, times| *times >= least && history.file(*file).exists);
    let files: Vec<_> = joins.into_keys().collect();
    let plainest = |threads: &&[&Thread]| {
        let occurrences = threads.iter().map(|thread| occurrence(thread, &files, history));
        occurrences.max_by(|one, other| one.weight.total_cmp(&other.weight))
    };
    let occurrences: Vec<_> = by_change.iter().filter_map(plainest).collect();
    let weight: f64 = occurrences.iter().map(|occurrence| occurrence.weight).sum();
    let cost = weight * (focus * (places(&files, history).max(2) - 1) as f64).sqrt();
    Pattern { form: Form::Threaded, files, occurrences, cost }
}

/// It weighs most when the name went into all of `files` and no others, with small edits.
fn occurrence(thread: &Thread, files: &[FileId], history: &History) -> Occurrence {
    let mut inside: Vec<_> = thread.files.iter().filter(|it| files.contains(&it.0)).collect();
    inside.sort_by_key(|(_, added)| *added);
    let overlap = inside.len() as f64 / (thread.files.len() + files.len() - inside.len()) as f64;
    let smallness = (SMALL_EDIT / f64::from(inside[inside.len() / 2].1)).min(1.0).sqrt();
    Occurrence {
        moment: thread.moment,
        names: thread.names.clone(),
        files: inside.iter().map(|(file, _)| *file).collect(),
        weight: recency(history, thread.moment) * overlap * smallness,
    }
}

/// A header is no place of its own: its language demands it.
fn places(files: &[FileId], history: &History) -> usize {
    files.iter().filter(|file| header_stem(history.file(**file).path.name()).is_none()).count()
}

/// Without each header and its own source file, whose routine is just that of an interface growing.
fn beyond_headers(files: &[FileId], history: &History) -> Vec<FileId> {
    let name = |file: &FileId| history.file(*file).path.name();
    let stems: Vec<_> = files.iter().filter_map(|file| header_stem(name(file))).collect();
    let has_header = |file: &FileId| {
        stems
            .iter()
            .any(|stem| name(file).strip_prefix(*stem).is_some_and(|it| it.starts_with(b".")))
    };
    files.iter().copied().filter(|file| !has_header(file)).collect()
}

fn header_stem(name: &[u8]) -> Option<&[u8]> {
    let endings = [".h", ".hh", ".hpp", ".hxx", ".d.ts", ".pyi", ".mli"];
    endings.iter().find_map(|ending| name.strip_suffix(ending.as_bytes()))
}
