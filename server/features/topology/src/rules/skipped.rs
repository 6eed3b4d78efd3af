//! The source files whose names were not compared, by kind, so that none passes for tidy.

use std::collections::BTreeMap;

use bstr::ByteSlice;
use serde::{Serialize, Serializer};
use tornado_base::{FileKind, RelPath, kind, text};

use crate::rules::listing::Source;
use crate::rules::{Exclusion, Language, Listing, Scope};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Why {
    /// Product code in a language that has no rules here.
    Language(&'static str),
    Header,
    Test,
    Generated,
    Vendored,
    OutsideSource,
    EntryFile,
    Link,
    Excluded,
}

/// For each kind, how many files, and the first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Skipped(BTreeMap<Why, (usize, RelPath)>);

#[derive(Serialize)]
pub struct Kind<'s> {
    /// Such as `Lua file`.
    kind: String,
    count: usize,
    example: &'s RelPath,
}

impl Skipped {
    pub(crate) fn of(listing: &Listing, sources: &[Source], scope: &Scope) -> Self {
        let mut skipped = Self::default();
        let mut add = |why, name| {
            skipped.0.entry(why).or_insert_with(|| (0, listing.folder.join(name))).0 += 1;
        };
        for source in sources.iter().filter(|source| !source.is_script) {
            if let Some(exclusion) = &source.exclusion {
                add(Why::from(exclusion), source.name);
            }
        }
        for file in &listing.files {
            let Some(title) = kind::language_of_name(file.name) else { continue };
            if Language::titled(title).is_some() || !scope.covers_others(listing.folder) {
                continue;
            }
            let why = match FileKind::of(&listing.folder.join(file.name)) {
                _ if scope.excludes(listing.folder, file.name) => Why::Excluded,
                FileKind::Source if has_source(file.name, sources) => Why::Header,
                FileKind::Source => Why::Language(title),
                FileKind::Test => Why::Test,
                FileKind::Generated => Why::Generated,
                FileKind::Vendored => Why::Vendored,
                _ => Why::OutsideSource,
            };
            add(why, file.name);
        }
        skipped
    }

    pub(crate) fn add(&mut self, other: &Self) {
        for (why, (count, first)) in &other.0 {
            self.0.entry(*why).or_insert_with(|| (0, first.clone())).0 += count;
        }
    }

    /// Other languages first, the largest leading.
    pub fn kinds(&self) -> Vec<Kind<'_>> {
        let mut kinds = self.other_languages();
        let rest = self.0.iter().filter(|(why, _)| !matches!(why, Why::Language(_)));
        kinds.extend(rest.map(Kind::of));
        kinds
    }

    pub fn other_languages(&self) -> Vec<Kind<'_>> {
        let others = self.0.iter().filter(|(why, _)| matches!(why, Why::Language(_)));
        let mut kinds: Vec<_> = others.map(Kind::of).collect();
        kinds.sort_by_key(|kind| std::cmp::Reverse(kind.count));
        kinds
    }

    pub fn in_other_languages(&self) -> usize {
        self.other_languages().iter().map(|kind| kind.count).sum()
    }
}

/// Whether it is a header that only repeats the name of a file beside it.
fn has_source(name: &[u8], sources: &[Source]) -> bool {
    let Some((stem, [b'h', ..])) = name.rsplit_once_str(".") else { return false };
    let key = [stem, b"."].concat();
    [Language::C, Language::Cpp].into_iter().any(|language| {
        let at = sources.partition_point(|it| (it.language, it.name) < (language, &key[..]));
        sources.get(at).is_some_and(|it| it.language == language && it.name.starts_with(&key))
    })
}

impl From<&Exclusion> for Why {
    fn from(exclusion: &Exclusion) -> Self {
        use Exclusion::*;
        match exclusion {
            Vendor => Self::Vendored,
            TestTree | TestFile => Self::Test,
            GeneratedTree | GeneratedFile | GeneratedMarker | GeneratedAnnotation => {
                Self::Generated
            }
            NonSourceTree => Self::OutsideSource,
            EntryFile | LibraryPart => Self::EntryFile,
            Symlink => Self::Link,
            DeclaredExclude | ReadError(_) => Self::Excluded,
        }
    }
}

impl<'s> Kind<'s> {
    /// `src/a.lua`, or `such as src/a.lua`.
    pub fn first(&self) -> String {
        format!("{}{}", if self.count > 1 { "such as " } else { "" }, self.example)
    }

    fn of((why, (count, example)): (&Why, &'s (usize, RelPath))) -> Self {
        let kind = match why {
            Why::Language(title) => &format!("{title} file"),
            Why::Header => "header",
            Why::Test => "test file",
            Why::Generated => "generated file",
            Why::Vendored => "vendored file",
            Why::OutsideSource => "build or tool file",
            Why::EntryFile => "entry file",
            Why::Link => "symbolic link",
            Why::Excluded => "excluded file",
        };
        Self { kind: kind.into(), count: *count, example }
    }
}

impl std::fmt::Display for Kind<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&text::count(self.count, &self.kind))
    }
}

impl Serialize for Skipped {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.kinds())
    }
}
