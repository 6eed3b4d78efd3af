//! The lines that a move leaves pointing at the old paths. One search serves before and after it:
//! a preview searches today's text as if the files had moved.

use std::borrow::Cow;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use tornado_base::{Context, RelPath, Result, text};

use super::imports::Imports;
use super::modules::Parents;
use super::names::{Declared, LeftBehind};
use super::spellings::{Mention, Site, Spellings, is_path_letter, resolve};
use super::{split_extension, split_name};
use crate::rules::Language;

const LONGEST_QUOTE: usize = 120;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Reference {
    pub path: RelPath,
    /// From one.
    pub line: u32,
    pub text: String,
    /// The moved file that it refers to, by its old path. None for a line in a moved file that
    /// depends on where that file is, such as a relative import of something else.
    pub refers_to: Option<RelPath>,
}

/// A file to search.
pub struct Text<'t> {
    /// Where it is today.
    pub path: &'t RelPath,
    pub now: &'t str,
    /// What it held before any language server could mend it, if that is known.
    pub unmended: Option<&'t str>,
}

pub struct Search<'s> {
    renames: &'s [(RelPath, RelPath)],
    old: Spellings,
    /// Every file, as things are after the move.
    after: Spellings,
    folders: FxHashSet<String>,
    stems: Regex,
    /// For each old stem, the files that have it after the move.
    namesakes: FxHashMap<String, Vec<RelPath>>,
    declared: Declared,
    left_behind: LeftBehind,
    parents: Parents,
}

fn stem(path: &str) -> &str {
    split_extension(split_name(path).1).0
}

impl<'s> Search<'s> {
    /// `files` are the project's, before the move or after it, and `read` gives a moved file's text
    /// by its old and new path.
    pub fn new(
        renames: &'s [(RelPath, RelPath)],
        files: &[RelPath],
        read: impl Fn(&RelPath, &RelPath) -> Option<String>,
    ) -> Result<Self> {
        let (mut old, mut after) = (Spellings::default(), Spellings::default());
        let mut namesakes: FxHashMap<String, Vec<RelPath>> = FxHashMap::default();
        for (from, _) in renames {
            old.add(from);
            namesakes.insert(stem(&from.to_text()).into(), Vec::new());
        }
        let moved: FxHashMap<_, _> = renames.iter().map(|(from, to)| (from, to)).collect();
        let mut folders = FxHashSet::default();
        for file in files.iter().map(|file| moved.get(file).copied().unwrap_or(file)) {
            after.add(file);
            if let Some(same) = namesakes.get_mut(stem(&file.to_text())) {
                same.push(file.clone());
            }
            folders.extend(file.folders().map(|it| String::from_utf8_lossy(it).into_owned()));
        }
        // The longest first, so that tax.test is not read as tax.
        let mut stems: Vec<_> = namesakes.keys().map(|stem| regex::escape(stem)).collect();
        stems.sort_by_key(|stem| std::cmp::Reverse(stem.len()));
        let stems = Regex::new(&stems.join("|")).context("cannot search for so many names")?;
        let left_behind = LeftBehind::by(renames, files, &read);
        let parents = Parents::after(renames, &read);
        let declared = Declared::by(renames, read);
        Ok(Self { renames, old, after, folders, stems, namesakes, declared, left_behind, parents })
    }

    pub fn in_text(&self, text: &Text) -> Vec<Reference> {
        let rename = self.renames.iter().find(|(from, to)| from == text.path || to == text.path);
        let users = self.declared.users(text, rename);
        if rename.is_none() && users.is_none() && !self.stems.is_match(text.now) {
            return Vec::new();
        }
        let file = rename.map_or(text.path, |(_, to)| to);
        let (mut found, mut imports) = (Vec::new(), Imports::default());
        let reaching_up = self.parents.broken_lines(file, text.now);
        for (line, number) in text.now.lines().zip(1..) {
            let site = Site { file, import: imports.take(line) };
            let named = || users.as_ref()?.used_in(line);
            let refers_to = self.old_path_in(line, site).or_else(named).cloned();
            let is_uprooted = |(from, to): &(RelPath, RelPath)| {
                let is_original = text.unmended.map(|unmended| {
                    let was_there = |line| unmended.lines().any(|it| it == line);
                    was_there(line) && site.import.is_none_or(|it| was_there(it.first_line))
                });
                let paths = match Language::of_name(from.name()) {
                    Some(Language::Python) => self.python_paths(site, from),
                    _ => relative_paths(line, from),
                };
                super::names::names_old_package(line, from, to)
                    || (reaching_up.contains(&number) && is_original != Some(false))
                    || self.left_behind.is_used_in(line, text.now, from)
                    || paths.iter().any(|path| {
                        // A bare name may be a library's, so it need not lead to a file.
                        let is_original = is_original.filter(|it| *it || path.starts_with('.'));
                        self.is_broken(path, (from, to), is_original)
                    })
            };
            if refers_to.is_some() || rename.is_some_and(is_uprooted) {
                let quoted = self.quote(line.trim());
                found.push(Reference {
                    path: text.path.clone(),
                    line: number,
                    text: quoted,
                    refers_to,
                });
            }
        }
        found
    }

    /// What a line of a moved Python file asks for by a relative import. In `from . import cart`,
    /// that is the module `./cart` if there is one, and otherwise the package itself.
    fn python_paths(&self, site: Site, from: &RelPath) -> Vec<Cow<'static, str>> {
        let Some(source) = site.import.and_then(|it| it.source) else { return Vec::new() };
        let Some(package) = source.relative_path() else { return Vec::new() };
        let is_module = |path: &String| {
            let from_beside = |file: &RelPath| resolve(split_name(&file.to_text()).0, path);
            let mut paths = [from, site.file].into_iter().filter_map(from_beside);
            paths.any(|it| self.old.find(&it).is_some() || self.find(&it).is_some())
        };
        let path_of = |name| {
            let module = Some(format!("{package}{name}")).filter(|_| package.ends_with('/'));
            module.filter(is_module).unwrap_or_else(|| package.clone()).into()
        };
        source.taken().map(path_of).collect()
    }

    /// The file or folder that a path means after the move.
    fn find(&self, path: &str) -> Option<RelPath> {
        let folder = || self.folders.contains(path).then(|| RelPath::new(path));
        self.after.find(path).cloned().or_else(folder)
    }

    /// Of a long line, the part with a moved file's name.
    fn quote(&self, line: &str) -> String {
        let name = self.stems.find(line).filter(|name| name.end() > LONGEST_QUOTE);
        let Some(name) = name else { return text::shorten(line, LONGEST_QUOTE).into() };
        let start = line.floor_char_boundary(name.start().saturating_sub(LONGEST_QUOTE / 2));
        format!("…{}", text::shorten(&line[start..], LONGEST_QUOTE))
    }

    fn old_path_in(&self, line: &str, site: Site) -> Option<&RelPath> {
        let mentions = self.stems.find_iter(line).filter_map(|it| Mention::at(line, it.range()));
        mentions.into_iter().find_map(|mention| self.meant_by(&mention, site))
    }

    fn meant_by(&self, mention: &Mention, site: Site) -> Option<&RelPath> {
        let here = site.file.to_text();
        if let Some(path) = mention.relative().and_then(|it| resolve(split_name(&here).0, &it)) {
            if let Some(old) = self.old.find(&path) {
                return Some(old);
            }
            if self.after.find(&path).is_some() {
                return None;
            }
        }
        let mut named =
            self.renames.iter().filter(|(from, _)| stem(&from.to_text()) == mention.stem);
        let is_meant = |(from, to): &&(RelPath, RelPath)| {
            let mut rivals = self.namesakes[mention.stem].iter();
            mention.could_name(from, to, site)
                && !rivals.any(|rival| {
                    split_extension(&rival.to_text()).1 == split_extension(&from.to_text()).1
                        && mention.likelihood(rival, site) > mention.likelihood(from, site)
                })
        };
        named.find(is_meant).map(|(from, _)| from)
    }

    /// Whether a relative path in a moved file no longer leads where it did. `is_original` says
    /// whether its line is as it was before the move.
    fn is_broken(
        &self,
        path: &str,
        rename: (&RelPath, &RelPath),
        is_original: Option<bool>,
    ) -> bool {
        let from_beside = |file: &RelPath| resolve(split_name(&file.to_text()).0, path);
        let meant = from_beside(rename.0).and_then(|path| {
            let old = self.old.find(&path);
            let moved = self.renames.iter().find(|(from, _)| Some(from) == old);
            moved.map(|(_, to)| to.clone()).or_else(|| self.find(&path))
        });
        match (meant, from_beside(rename.1).and_then(|path| self.find(&path))) {
            (Some(_), None) => true,
            // It was changed, and leads nowhere.
            (None, None) => is_original == Some(false),
            // ./types may now be the cluster's own types.ts.
            (Some(meant), Some(found)) => meant != found && is_original == Some(true),
            (None, Some(_)) => false,
        }
    }
}

/// The file of `#include "tax.h"`. One in angle brackets is not looked for beside the source.
fn quoted_include(line: &str) -> Option<&str> {
    let directive = line.trim_start().strip_prefix('#')?.trim_start();
    let name = directive.strip_prefix("include").or_else(|| directive.strip_prefix("import"))?;
    name.trim_start().strip_prefix('"')?.split('"').next()
}

/// What a line may mean from its own folder.
fn relative_paths<'l>(line: &'l str, file: &RelPath) -> Vec<Cow<'l, str>> {
    let language = Language::of_name(file.name());
    if let Some(header) = quoted_include(line) {
        return vec![header.into()];
    }
    let takes_bare_names = ["require_relative", "import ", "export ", "part ", "@import", "@use"]
        .iter()
        .any(|word| line.trim_start().starts_with(word))
        && !matches!(
            language,
            Some(
                Language::Go
                    | Language::Javascript
                    | Language::Svelte
                    | Language::Typescript
                    | Language::Vue
            )
        )
        || ["include_str!", "include_bytes!", "go:embed"].iter().any(|word| line.contains(word));
    let mut paths = Vec::new();
    for (at, piece) in line.split(['"', '\'', '`']).enumerate() {
        let is_quoted = at % 2 == 1;
        for word in piece.split(|letter| !is_path_letter(letter)).filter(|it| !it.is_empty()) {
            let is_dotted = word.starts_with("./") || word.starts_with("../");
            let is_index = is_quoted && matches!(piece, "." | "..") && line.contains("from ");
            let is_bare = takes_bare_names && (is_quoted || word.contains('.'));
            // A lone ../ is mostly a piece of a string that is being put together.
            if (is_dotted && word.contains(char::is_alphanumeric)) || is_index || is_bare {
                paths.push(word.into());
            }
        }
    }
    paths
}
