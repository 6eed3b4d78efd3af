//! From a shared prefix to its level. Most shared prefixes are conventions, not hidden modules.

use crate::rules::name::{is_listed, same_name, same_word, split_prefix, whole_prefix, words};
use crate::rules::{Reason, words as lists};

const STRONG_FAMILY: usize = 5;
const CROWDED_FOLDER: usize = 20;
/// Fewer distinct names than this are variants of one or two files.
const DISTINCT_NAMES: usize = 3;
/// A prefix on this many files, and on this share of the folder, is the folder's naming scheme.
const SCHEME_FILES: usize = 10;
const SCHEME_PERCENT: usize = 85;

/// What a folder's path says of every cluster in it.
pub(crate) struct Place<'a> {
    names: Vec<&'a str>,
    project: &'a str,
    pub convention: Option<Reason>,
}

/// Files of one folder and language that share a prefix.
pub(crate) struct Group<'a> {
    /// Their first word.
    pub prefix: &'a str,
    pub stems: Vec<&'a str>,
    pub has_head: bool,
    pub folder_files: usize,
    /// The word that ends most names in the folder.
    pub folder_kind: Option<&'a str>,
}

impl<'a> Place<'a> {
    pub fn new(folder: &'a str, project: &'a str) -> Self {
        let names: Vec<&str> = folder.split('/').filter(|name| *name != ".").collect();
        let convention = support_folder(&names)
            .map(|name| Reason::NotProduct(name.into()))
            .or_else(|| catalogue(&names).map(|name| Reason::Catalogue(name.into())));
        Self { names, project, convention }
    }

    pub fn names(&self) -> &[&'a str] {
        &self.names
    }

    /// Whether the path says what `stem` starts with, as `routes` does for `route_cart`.
    pub fn is_named_for(&self, stem: &str) -> bool {
        let first = words(stem).next().unwrap_or_default();
        self.names.iter().flat_map(|name| words(name)).any(|word| same_word(word, first))
    }

    pub fn is_product(&self) -> bool {
        !matches!(self.convention, Some(Reason::NotProduct(_)))
    }

    pub fn grade(&self, group: &Group) -> Vec<Reason> {
        let convention = || self.convention.clone().or_else(|| group.convention());
        if let Some(reason) = convention().or_else(|| self.namespace(group)) {
            return vec![reason];
        }
        let is_most = group.family() * 2 > group.folder_files;
        let doubts = [
            self.echoed(group)
                .map(|name| Reason::Echo(name.into()))
                .or_else(|| self.subject(group)),
            is_most.then_some(Reason::MostOfFolder),
            is_listed(lists::VERBS, group.prefix).then_some(Reason::VerbWithHead),
            (group.family() < STRONG_FAMILY).then_some(Reason::FewFiles),
            (!is_most && group.folder_files < CROWDED_FOLDER).then_some(Reason::SmallFolder),
        ];
        let doubts: Vec<Reason> = doubts.into_iter().flatten().collect();
        if doubts.is_empty() { vec![Reason::Distinct] } else { doubts }
    }

    /// The nearest folder whose name the prefix repeats.
    fn echoed(&self, group: &Group) -> Option<&'a str> {
        let prefix = &group.whole_prefix();
        let repeats = |name: &&str| {
            same_name(name, prefix) || words(name).any(|word| same_word(word, prefix))
        };
        let shortens_project = || {
            let start = self.project.get(..prefix.len()).filter(|start| start.len() >= 4);
            start.is_some_and(|start| start.eq_ignore_ascii_case(prefix))
        };
        let mut names = self.names.iter().rev().copied().chain([self.project]);
        names.find(repeats).or_else(|| shortens_project().then_some(self.project))
    }

    /// `ssh` in `openssh`, or `pim6` in `pimd`, says what the whole is about, though it cannot be
    /// dropped as an echo can.
    fn subject(&self, group: &Group) -> Option<Reason> {
        let prefix = group.whole_prefix().to_lowercase();
        let letters = prefix.trim_end_matches(char::is_numeric);
        let shortens = |word: String| {
            (letters.len() >= 2 && word.starts_with(letters))
                || (prefix.len() >= 3 && word.ends_with(&prefix))
        };
        let has_it = |name: &&str| words(name).map(str::to_lowercase).any(shortens);
        let name = self.names.last().copied().into_iter().chain([self.project]).find(has_it)?;
        Some(Reason::OwnSubject(name.into()))
    }

    /// Whether the prefix is there to name the project or the folder, and rightly so.
    fn namespace(&self, group: &Group) -> Option<Reason> {
        let own_name = self.names.last().copied().unwrap_or(self.project);
        // `ZooKeeperServer` starts with "zoo".
        let has_name = |stem: &&&str| same_name(split_prefix(stem, self.project).0, self.project);
        let is_named = same_word(self.project, group.prefix)
            || (group.prefix.len() < self.project.len()
                && group.stems.iter().filter(has_name).count() * 2 > group.stems.len());
        if is_named && !same_word(own_name, group.prefix) {
            return Some(Reason::ProjectName);
        }
        if self.echoed(group).is_none() {
            let is_scheme = group.family() >= SCHEME_FILES
                && group.family() * 100 >= group.folder_files * SCHEME_PERCENT;
            return is_scheme.then_some(Reason::NamingScheme);
        }
        // An echo on all files but one tells none apart, whatever they are named after.
        let tells_apart = group.family() + 1 < group.folder_files;
        (tells_apart && group.names_symbols()).then_some(Reason::TypeFamily)
    }
}

fn support_folder<'a>(names: &[&'a str]) -> Option<&'a str> {
    let is_product = |at: usize| {
        names[at.saturating_sub(1)..].windows(2).take(at.min(1) + 1).any(|pair| {
            let matches = |listed: &[&str; 2]| {
                listed.iter().zip(pair).all(|(listed, name)| listed.eq_ignore_ascii_case(name))
            };
            lists::PRODUCT_FOLDERS.iter().any(matches)
        })
    };
    let is_support = |at: usize| {
        is_listed(lists::SUPPORT_FOLDERS, names[at])
            || (at == 0 && is_listed(lists::TOP_SUPPORT_FOLDERS, names[at]))
            || words(names[at]).any(|word| is_listed(lists::SUPPORT_WORDS, word))
    };
    (0..names.len()).find(|&at| is_support(at) && !is_product(at)).map(|at| names[at])
}

fn catalogue<'a>(names: &[&'a str]) -> Option<&'a str> {
    match *names {
        [.., name] if words(name).last().is_some_and(|it| is_listed(lists::CATALOGUES, it)) => {
            Some(name)
        }
        [.., parent, _] if is_listed(lists::NESTED_CATALOGUES, parent) => Some(parent),
        _ => None,
    }
}

impl Group<'_> {
    /// A head shares the first word alone.
    pub fn whole_prefix(&self) -> String {
        if self.has_head { self.prefix.into() } else { whole_prefix(self.prefix, &self.stems) }
    }

    /// Whether a file is called just what they share, as `list-objects.c` is.
    fn has_subject(&self) -> bool {
        let whole = self.whole_prefix();
        self.has_head || self.stems.iter().any(|stem| same_name(stem, &whole))
    }

    fn family(&self) -> usize {
        self.stems.len() + usize::from(self.has_head)
    }

    /// PascalCase and camelCase files are named after the type or export that they hold.
    fn names_symbols(&self) -> bool {
        self.stems.iter().all(|stem| !stem.contains(['_', '-']))
    }

    fn convention(&self) -> Option<Reason> {
        if !is_word(self.prefix) {
            Some(Reason::NotAWord)
        } else if !self.has_subject() && is_listed(lists::VERBS, self.prefix) {
            Some(Reason::Verb)
        } else if is_adjective(self.prefix)
            || (!self.has_head && is_listed(lists::MODIFIERS, self.prefix))
        {
            Some(Reason::Modifier)
        } else if self.are_variants() {
            Some(Reason::Variants)
        } else if self.are_companions() {
            Some(Reason::Companions)
        } else {
            // `drag_start_event` and `drag_end_event`, among twenty other events.
            let kind = self.folder_kind.filter(|_| self.family() < STRONG_FAMILY)?;
            let is_of_kind = |stem: &&str| words(stem).last() == Some(kind);
            self.stems.iter().all(is_of_kind).then(|| Reason::OneOfAKind(kind.to_lowercase()))
        }
    }

    fn are_variants(&self) -> bool {
        let needed = DISTINCT_NAMES.min(self.stems.len());
        let mut distinct: Vec<&str> = Vec::new();
        !self.stems.iter().map(|stem| without_variant(stem)).any(|name| {
            if name.len() > self.prefix.len() && !distinct.contains(&name) {
                distinct.push(name);
            }
            distinct.len() >= needed
        })
    }

    /// `EventSource`, `EventSourceListener` and `EventSources` are about one type.
    fn are_companions(&self) -> bool {
        let mut second_words = self.stems.iter().map(|stem| words(stem).nth(1).unwrap_or(""));
        let first = second_words.next().unwrap_or("");
        self.family() < STRONG_FAMILY
            && self.names_symbols()
            && second_words.all(|word| same_word(word, first))
    }
}

fn is_word(prefix: &str) -> bool {
    let is_version =
        prefix.strip_prefix(['v', 'V']).is_some_and(|rest| rest.starts_with(char::is_numeric));
    prefix.starts_with(char::is_alphabetic)
        && !prefix.contains(|letter: char| letter.is_ascii() && !letter.is_alphanumeric())
        && !is_version
}

fn is_adjective(prefix: &str) -> bool {
    prefix.len() >= 5
        && lists::ADJECTIVE_ENDINGS.iter().any(|ending| prefix.ends_with(ending))
        && !is_listed(lists::NOUNS_LIKE_ADJECTIVES, prefix)
}

/// `mmap_linux_386`, `card.styles` and `Loop+Extras` are variants of `mmap`, `card` and `Loop`.
fn without_variant(stem: &str) -> &str {
    let mut name = stem.split(['.', '+']).next().unwrap_or(stem);
    while let Some((rest, last)) = name.rsplit_once(['_', '-'])
        && is_listed(lists::PLATFORMS, last)
    {
        name = rest;
    }
    name
}

/// The word that ends more than half of a crowded folder's names.
pub(crate) fn folder_kind<'a>(stems: impl ExactSizeIterator<Item = &'a str>) -> Option<&'a str> {
    let files = stems.len();
    let mut endings: Vec<&str> = stems.filter_map(|stem| words(stem).last()).collect();
    endings.sort_unstable();
    let most = endings.chunk_by(PartialEq::eq).find(|same| same.len() * 2 > files)?;
    (files >= CROWDED_FOLDER).then_some(most[0])
}
