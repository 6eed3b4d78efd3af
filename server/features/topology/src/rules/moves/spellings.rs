//! The ways in which a file is written in an import or a document, and which file such words mean.

use rustc_hash::FxHashMap;
use tornado_base::{FileKind, RelPath};

use super::imports::Import;
use super::{is_word_letter, segments, shared, split_extension, split_name};
use crate::rules::Language;
use crate::rules::name::words;

/// What stands for a source file's own extension, in an import or a makefile.
const BUILT_EXTENSIONS: &[&str] = &["js", "jsx", "mjs", "cjs", "o", "lo", "obj"];

/// Finds a file by its path: whole, without its extension, or as the folder that it is the index of.
#[derive(Default)]
pub(super) struct Spellings(FxHashMap<String, RelPath>);

impl Spellings {
    pub fn add(&mut self, file: &RelPath) {
        let path = file.to_text();
        let bare = split_extension(&path).0;
        let (folder, stem) = split_name(bare);
        let is_code = Language::of_name(file.name()).is_some();
        let short = match stem {
            "index" | "__init__" => folder,
            _ => bare.strip_suffix(".d").unwrap_or(bare),
        };
        for spelling in [&*path, bare, short] {
            // Beside tax.css, ./tax still means tax.ts.
            if is_code || !self.0.contains_key(spelling) {
                self.0.insert(spelling.into(), file.clone());
            }
        }
    }

    pub fn find(&self, path: &str) -> Option<&RelPath> {
        let (bare, extension) = split_extension(path);
        let built = || self.0.get(bare).filter(|_| BUILT_EXTENSIONS.contains(&extension));
        self.0.get(path).or_else(built)
    }
}

/// Where a relative path leads from a folder. None if that is outside the project.
pub(super) fn resolve(folder: &str, relative: &str) -> Option<String> {
    let mut path: Vec<_> = segments(folder).collect();
    for segment in segments(relative) {
        if segment == ".." {
            path.pop()?;
        } else {
            path.push(segment);
        }
    }
    Some(path.join("/"))
}

pub(super) fn is_path_letter(letter: char) -> bool {
    is_word_letter(letter) || "-./\\@~$+".contains(letter)
}

/// A moved file's stem in a line, with what is written around it.
pub(super) struct Mention<'l> {
    /// Such as `../shop/` or `crate::shop::`.
    pub lead: &'l str,
    pub stem: &'l str,
    /// Such as `.ts`.
    pub tail: &'l str,
    is_quoted: bool,
    is_rust_path: bool,
}

/// Where a mention stands.
#[derive(Clone, Copy)]
pub(super) struct Site<'s> {
    pub file: &'s RelPath,
    pub import: Option<Import<'s>>,
}

impl Site<'_> {
    /// Whether a Python import takes `name` from the package of `file`. One with no `from` may.
    fn imports_beside(&self, name: &str, file: &RelPath) -> bool {
        let Some(import) = self.import else { return false };
        let Some(source) = import.source else { return true };
        if source.module.split('.').any(|part| part == name) {
            return true;
        }
        let (here, path) = (self.file.to_text(), file.to_text());
        let folder = split_name(&path).0;
        let is_its_package = match source.relative_path() {
            Some(package) => resolve(split_name(&here).0, &package).is_some_and(|it| it == folder),
            None => source.module.rsplit('.').next() == segments(folder).next_back(),
        };
        is_its_package && source.taken().any(|taken| taken == name)
    }
}

impl<'l> Mention<'l> {
    /// None if the stem is only a part of a longer name, or names a folder.
    pub fn at(line: &'l str, found: std::ops::Range<usize>) -> Option<Self> {
        let (before, after) = (&line[..found.start], &line[found.end..]);
        let continues = |letter| is_word_letter(letter) || letter == '-';
        if before.ends_with(continues) || after.starts_with(continues) || after.starts_with('/') {
            return None;
        }
        let outside = before.trim_end_matches(|it| is_path_letter(it) || it == ':');
        let rest = after.trim_start_matches(|it| continues(it) || it == '.');
        let lead = &before[outside.len()..];
        Some(Self {
            lead,
            stem: &line[found],
            tail: after[..after.len() - rest.len()].trim_end_matches('.'),
            is_quoted: outside.ends_with(['"', '\'', '`']),
            is_rust_path: lead.ends_with("::") || after.starts_with("::"),
        })
    }

    /// The whole path, if it starts from the folder of the file that holds it.
    pub fn relative(&self) -> Option<String> {
        let is_relative = self.lead.starts_with("./") || self.lead.starts_with("../");
        is_relative.then(|| [self.lead, self.stem, self.tail].concat())
    }

    /// How many of the folders written before the stem are the last of those above `file`.
    fn agreement(&self, file: &RelPath) -> usize {
        let is_path = self.lead.ends_with('/');
        let written = self.lead.rsplit(|it| it == '/' || (!is_path && "\\.:".contains(it)));
        let written = written.filter(|it| !matches!(*it, "" | "." | ".."));
        shared(written, segments(split_name(&file.to_text()).0).rev())
    }

    fn has_extension_of(&self, file: &RelPath) -> bool {
        let path = file.to_text();
        let is_code = Language::of_name(file.name()).is_some();
        self.tail.strip_prefix('.').is_some_and(|written| {
            written == split_extension(&path).1 || (is_code && BUILT_EXTENSIONS.contains(&written))
        })
    }

    /// Whether this is a way to write the file `old`. A variable of the same name is none.
    pub fn could_name(&self, old: &RelPath, new: &RelPath, site: Site) -> bool {
        let is_placed = self.agreement(old) > 0;
        // One word, such as `mcp`, is also the name of packages and addresses.
        let is_telling =
            is_placed || words(self.stem).nth(1).is_some() || matches!(self.lead, "" | "@/" | "~/");
        if self.has_extension_of(old) {
            let is_still_true = self.lead.is_empty()
                && old.name() == new.name()
                && FileKind::of(site.file) == FileKind::Prose;
            return is_telling && !is_still_true;
        }
        let Some(language) = Language::of_name(old.name()) else { return false };
        // Go imports folders, and a Python package has its head's name.
        if language == Language::Go || new.name() == b"__init__.py" {
            return false;
        }
        let is_import = site.import.is_some();
        if self.tail.is_empty() && (self.lead.ends_with('/') || (self.is_quoted && is_import)) {
            return is_telling;
        }
        let is_ours = Language::of_name(site.file.name()) == Some(language);
        match language {
            Language::Python => {
                let asks_beside = |file| is_ours && site.imports_beside(self.stem, file);
                is_placed || asks_beside(old) || (old.name() != new.name() && asks_beside(new))
            }
            Language::Rust => (is_ours || is_placed) && (is_import || self.is_rust_path),
            _ => is_placed && super::names::follows_folder(language),
        }
    }

    /// Which of two files of this name it is likelier to mean: the greater.
    pub fn likelihood(&self, file: &RelPath, site: Site) -> (usize, usize) {
        let (path, here) = (file.to_text(), site.file.to_text());
        let nearness = shared(segments(split_name(&path).0), segments(split_name(&here).0));
        (self.agreement(file), nearness)
    }
}
