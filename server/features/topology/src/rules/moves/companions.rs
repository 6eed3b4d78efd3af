//! The files that belong to a member, such as its tests, and the folders that they are kept in.

use serde::Serialize;

use super::{segments, shared, split_extension};
use crate::rules::Language;

/// Why a file moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Member,
    Test,
    #[serde(rename = "snapshot")]
    Snap,
    Mock,
    Story,
    Style,
    Template,
    Header,
    Generated,
}

const TEST_ENDINGS: &[&str] = &[
    "_test",
    "_tests",
    "-test",
    "_spec",
    "-spec",
    "_unittest",
    "_bench",
    "_fuzzer",
    "Test",
    "Tests",
    "IT",
    "Spec",
    "Suite",
];
/// Folders that hold companions, and mean nothing else in a path.
const COMPANION_FOLDERS: &[&str] = &[
    "test",
    "tests",
    "__tests__",
    "__test__",
    "spec",
    "specs",
    "unit",
    "__snapshots__",
    "__mocks__",
    "stories",
    "__stories__",
    "styles",
    "include",
];
/// Folders that a mirror of the sources usually leaves out.
const SOURCE_FOLDERS: &[&str] = &["src", "source", "sources", "main", "lib", "app"];
/// Tools look for these right beside a file, so they stay last in a path.
const ADJACENT_FOLDERS: &[&str] = &["__snapshots__", "__mocks__"];

/// A reading of a file's name as `{before}{subject}{after}`.
#[derive(Debug, PartialEq)]
pub(super) struct Reading<'n> {
    pub before: &'n str,
    /// The stem of the file that it would belong to.
    pub subject: &'n str,
    pub after: &'n str,
    pub role: Role,
}

/// The ways in which `name` could be a companion's, the longest subject first.
pub(super) fn readings<'n>(folder: &str, name: &'n str) -> Vec<Reading<'n>> {
    let (stem, extension) = split_extension(name);
    let mut found = Vec::new();
    let mut add = |start: usize, end: usize, role| {
        let (before, subject, after) = (&name[..start], &name[start..end], &name[end..]);
        found.push(Reading { before, subject, after, role });
    };
    for (dot, _) in name.rmatch_indices('.') {
        if let Some(role) = role_of_labels(&name[dot + 1..]) {
            add(0, dot, role);
            if role == Role::Style && name.starts_with('_') {
                add(1, dot, role);
            }
        }
    }
    if Language::of_name(name.as_bytes()).is_some() || extension == "exs" {
        for subject in TEST_ENDINGS.iter().filter_map(|ending| stem.strip_suffix(ending)) {
            add(0, subject.len(), Role::Test);
        }
        if stem.starts_with("test_") {
            add("test_".len(), stem.len(), Role::Test);
        }
        if segments(folder).any(|segment| segment == "__mocks__") {
            add(0, stem.len(), Role::Mock);
        } else if segments(folder).any(|segment| segment == "__tests__") {
            add(0, stem.len(), Role::Test);
        }
    }
    found.sort_by_key(|reading| std::cmp::Reverse(reading.subject.len()));
    found
}

/// By what follows the subject, such as `test.ts` or `module.css`.
fn role_of_labels(labels: &str) -> Option<Role> {
    let (inner, extension) = labels.rsplit_once('.').unwrap_or(("", labels));
    let has = |wanted: &[&str]| inner.split('.').any(|label| wanted.contains(&label));
    Some(match extension {
        "snap" => Role::Snap,
        _ if has(&["test", "spec", "cy", "e2e", "test-d", "e2e-spec", "bench"]) => Role::Test,
        _ if has(&["stories", "story"]) => Role::Story,
        _ if has(&["mock", "mocks"]) => Role::Mock,
        _ if has(&["styles", "css"]) => Role::Style,
        "css" | "scss" | "sass" | "less" | "styl" if matches!(inner, "" | "module") => Role::Style,
        "html" | "xaml" if inner.is_empty() => Role::Template,
        "h" | "hh" | "hpp" | "hxx" | "inl" | "pyi" | "rbs" if inner.is_empty() => Role::Header,
        _ if inner == "d" => Role::Header,
        _ if has(&["g", "freezed", "generated"]) => Role::Generated,
        _ => return None,
    })
}

fn is_one_of(folders: &[&str], segment: &str) -> bool {
    folders.iter().any(|folder| folder.eq_ignore_ascii_case(segment))
}

/// How a folder stands to the one that holds a cluster.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kinship {
    Same,
    /// Such as `src/__tests__` for `src`.
    Inside,
    /// Such as `tests/shop` for `src/shop`.
    Mirror,
}

pub(super) fn kinship(sources: &str, other: &str, language: Language) -> Option<Kinship> {
    let common = shared(segments(sources), segments(other));
    let (ours, theirs) = (segments(sources).skip(common), segments(other).skip(common));
    let is_for_companions = |segment: &str| is_one_of(COMPANION_FOLDERS, segment);
    if ours.clone().next().is_none() && theirs.clone().next().is_none() {
        return Some(Kinship::Same);
    }
    // In Go a folder is a package, and Cargo runs no test in a folder below tests/.
    if matches!(language, Language::Go | Language::Rust) {
        return None;
    }
    if ours.clone().next().is_none() && theirs.clone().all(is_for_companions) {
        return Some(Kinship::Inside);
    }
    let is_test_project = |segment: &str| segment.ends_with("Tests");
    if !theirs.clone().any(|segment| is_for_companions(segment) || is_test_project(segment)) {
        return None;
    }
    let meaning = |segment: &str| {
        let is_filler = is_for_companions(segment) || is_one_of(SOURCE_FOLDERS, segment);
        // Shop.Tests and ShopTests mirror Shop.
        (!is_filler).then(|| segment.trim_end_matches("Tests").trim_end_matches('.').to_owned())
    };
    let ours: Vec<_> = ours.filter_map(meaning).collect();
    let theirs: Vec<_> = theirs.filter_map(meaning).collect();
    // Python's tests usually leave out the name of the package.
    let lacks_package = language == Language::Python && ours.get(1..) == Some(&theirs);
    (ours == theirs || lacks_package).then_some(Kinship::Mirror)
}

/// `tests/__snapshots__` with `tax` is `tests/tax/__snapshots__`.
pub(super) fn with_subfolder(mirror: &str, subfolder: &str) -> String {
    let mut path: Vec<_> = segments(mirror).collect();
    let adjacent = path.iter().rev().take_while(|it| ADJACENT_FOLDERS.contains(it)).count();
    path.insert(path.len() - adjacent, subfolder);
    path.join("/")
}
