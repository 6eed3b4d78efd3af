//! Which files count: by folder, by name, and by what their first lines say.

use std::io;

use bstr::ByteSlice;
use serde::Serialize;
use tornado_base::kind::{MARKER_WINDOW, has_generated_marker};
use tornado_base::{FileKind, RelPath, text};

use crate::rules::Language;
use crate::rules::language::{Rules, TOOL_FOLDERS};

/// Gives the first [`MARKER_WINDOW`] bytes of a file.
pub type ReadHead<'a> = &'a dyn Fn(&RelPath) -> io::Result<Vec<u8>>;

/// Why a source file is in no cluster.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case", tag = "reason", content = "detail")]
pub(crate) enum Exclusion {
    Vendor,
    TestTree,
    GeneratedTree,
    /// Build output, a tool's folder, or outside the language's source folder.
    NonSourceTree,
    TestFile,
    GeneratedFile,
    /// A file whose name the language dictates, such as `index.ts`.
    EntryFile,
    GeneratedMarker,
    GeneratedAnnotation,
    /// A Dart `part of` file.
    LibraryPart,
    DeclaredExclude,
    Symlink,
    ReadError(String),
}

impl Rules {
    pub(crate) fn excludes_folder(&self, folder: &str) -> Option<Exclusion> {
        let is_excluded = |name: &&str| {
            let mut listed = self.folders.iter().copied().flatten().chain(TOOL_FOLDERS);
            listed.any(|listed| {
                listed == name || (!self.folders_match_case && listed.eq_ignore_ascii_case(name))
            })
        };
        if let Some(name) = folder.split('/').find(is_excluded) {
            return Some(match FileKind::of(&RelPath::new(name).join("file")) {
                FileKind::Vendored => Exclusion::Vendor,
                FileKind::Test => Exclusion::TestTree,
                FileKind::Generated => Exclusion::GeneratedTree,
                _ => Exclusion::NonSourceTree,
            });
        }
        let at_top = folder.split('/').take(1).any(|top| self.top_folders.contains(&top));
        let outside = self.only_below.is_some_and(|home| !folder.split('/').any(|at| at == home));
        (at_top || outside).then_some(Exclusion::NonSourceTree)
    }

    pub(crate) fn excludes_stem(&self, stem: &str, folder_name: &str) -> Option<Exclusion> {
        let matches = |patterns: &[&str]| {
            patterns.iter().any(|pattern| match pattern.as_bytes() {
                [b'*', ..] => stem.ends_with(&pattern[1..]),
                [.., b'*'] => stem.starts_with(&pattern[..pattern.len() - 1]),
                _ => stem == *pattern,
            })
        };
        if matches(self.test_files) {
            Some(Exclusion::TestFile)
        } else if matches(self.generated_files) {
            Some(Exclusion::GeneratedFile)
        } else {
            let is_barrel = self.language == Language::Dart && stem == folder_name;
            (is_barrel || matches(self.entry_files)).then_some(Exclusion::EntryFile)
        }
    }

    pub(crate) fn excludes_head(&self, head: io::Result<Vec<u8>>) -> Option<Exclusion> {
        let head = match &head {
            Ok(head) => &head[..],
            Err(error) => return Some(Exclusion::ReadError(error.to_string())),
        };
        if self.requires_utf8
            && let Err(error) = str::from_utf8(head)
            // The window may end inside a character.
            && (error.error_len().is_some() || head.len() < MARKER_WINDOW)
        {
            return Some(Exclusion::ReadError("it is not UTF-8".into()));
        }
        let decoded = text::decode(head);
        let head = decoded.as_ref().map_or(head, |text| text.as_bytes());
        let mut lines = head.lines().map(|line| line.trim_start());
        match self.language {
            Language::Java if lines.any(is_generated_annotation) => {
                Some(Exclusion::GeneratedAnnotation)
            }
            Language::Dart if lines.any(|line| line.starts_with(b"part of ")) => {
                Some(Exclusion::LibraryPart)
            }
            _ => has_generated_marker(head).then_some(Exclusion::GeneratedMarker),
        }
    }
}

/// `@Generated`, with or without its package, but not `@GeneratedValue`.
fn is_generated_annotation(line: &[u8]) -> bool {
    let name = line.split(|byte| b"( \t".contains(byte)).next().unwrap_or_default();
    name == b"@Generated" || (name.starts_with(b"@") && name.ends_with(b".Generated"))
}

pub(crate) fn is_ruby_script(head: &[u8]) -> bool {
    head.starts_with(b"#!") && head.lines().take(1).any(|line| line.contains_str("ruby"))
}
