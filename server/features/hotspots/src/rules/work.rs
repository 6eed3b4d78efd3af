//! The recent work on each source file.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;
use tornado_base::{BlobId, Change, FileId, History, kind};

/// How many measured changes count as recent.
pub const RECENT: usize = 500;
/// In changes.
const HALF_LIFE: f64 = 300.0;
const FIX_WEIGHT: f64 = 4.0;

/// Whether a change's subject says that it repairs a bug.
pub fn is_fix(change: &Change) -> bool {
    static REPAIR: LazyLock<Regex> = LazyLock::new(|| {
        words("(bug|hot)?fix(e[sd]|ing)?|bugs?|crash(es)?|regression|panics?|leaks?|segfault")
    });
    static TIDYING: LazyLock<Regex> = LazyLock::new(|| {
        words("typos?|spelling|docs?|comments?|lint(s|er|ing)?|clippy|formatting|warnings?|ci")
    });
    REPAIR.is_match(&change.subject) && !TIDYING.is_match(&change.subject)
}

fn words(choices: &str) -> Regex {
    Regex::new(&format!(r"(?i-u)\b({choices})\b")).expect("the pattern is a constant")
}

/// The ones that the ranking rests on, newest first, of `changes` that are oldest first.
pub fn recent(changes: &[Change]) -> impl Iterator<Item = &Change> {
    changes.iter().rev().filter(|change| change.is_measured()).take(RECENT)
}

/// Manifests and other data change with every release, and no refactoring helps them.
pub(super) fn is_code(history: &History, file: FileId) -> bool {
    !kind::is_data(&history.file(file).path)
}

/// What the recent changes did to one file.
pub struct Work<'h> {
    pub file: FileId,
    /// Newest first.
    pub changes: Vec<&'h Change>,
    pub fixes: usize,
    /// Its changes, with fixes and newer ones weighing more.
    pub weight: f64,
    /// Its content before the first of them. None if that one made it.
    pub first: Option<BlobId>,
    pub last: BlobId,
}

/// For each code file that is there after the first `end` changes, and that a recent one touched.
pub fn work(history: &History, end: usize) -> Vec<Work<'_>> {
    let past = &history.changes[..end];
    let (last, mut files) = (last_versions(past), FxHashMap::default());
    for (age, change) in recent(past).enumerate() {
        let is_fix = is_fix(change);
        let weight = if is_fix { FIX_WEIGHT } else { 1.0 } * (-(age as f64) / HALF_LIFE).exp2();
        for (&file, versions) in change.files.iter().zip(&change.versions) {
            let Some(&last) = last.get(&file) else { continue };
            let untouched =
                Work { file, changes: Vec::new(), fixes: 0, weight: 0.0, first: None, last };
            let work = files.entry(file).or_insert(untouched);
            work.changes.push(change);
            work.fixes += usize::from(is_fix);
            work.weight += weight;
            work.first = versions.old;
        }
    }
    files.into_values().filter(|work| is_code(history, work.file)).collect()
}

/// What each file holds after `changes`, including those that were set aside.
pub(super) fn last_versions(changes: &[Change]) -> FxHashMap<FileId, BlobId> {
    let mut last = FxHashMap::default();
    for (&file, versions) in changes.iter().flat_map(|it| it.files.iter().zip(&it.versions)) {
        match versions.new {
            Some(content) => last.insert(file, content),
            None => last.remove(&file),
        };
    }
    last
}
