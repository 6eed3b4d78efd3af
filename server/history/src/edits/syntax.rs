//! Telling comments and imports from code, a line at a time. What is in doubt is code.

use std::ops::Range;

use bstr::ByteSlice;
use tornado_base::{Depth, RelPath};

/// An import's list of names is looked for this far back.
const LONGEST_LIST: usize = 200;

/// How a family of languages writes comments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Syntax {
    Slashes,
    Hash,
    Python,
    SlashesAndHash,
    Dashes,
    Semicolon,
    Percent,
    Markup,
    Brackets,
    Plain,
}

impl Syntax {
    pub fn of(path: &RelPath) -> Self {
        let name = path.name().to_ascii_lowercase();
        match name.rsplit_str(".").next().unwrap_or_default().to_str().unwrap_or_default() {
            "c" | "h" | "cc" | "cpp" | "cxx" | "hh" | "hpp" | "m" | "mm" | "cs" | "rs" | "go"
            | "java" | "kt" | "kts" | "scala" | "groovy" | "gradle" | "swift" | "dart" | "zig"
            | "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" | "proto" | "css"
            | "scss" | "less" | "json" | "jsonc" | "sol" => Self::Slashes,
            "py" | "pyi" | "pyx" | "bzl" => Self::Python,
            "rb" | "sh" | "bash" | "zsh" | "pl" | "pm" | "r" | "jl" | "ex" | "exs" | "nix"
            | "nim" | "ps1" | "yml" | "yaml" | "toml" | "mk" | "makefile" | "cmake"
            | "dockerfile" => Self::Hash,
            "lua" | "sql" | "hs" | "elm" | "adb" | "ads" | "vhd" => Self::Dashes,
            "lisp" | "el" | "clj" | "cljs" | "scm" | "rkt" | "asm" | "ini" => Self::Semicolon,
            "erl" | "hrl" | "tex" => Self::Percent,
            "html" | "htm" | "xml" | "csproj" | "vue" | "svelte" | "astro" => Self::Markup,
            "ml" | "mli" | "fs" | "pas" => Self::Brackets,
            "csv" | "tsv" | "jsonl" => Self::Plain,
            _ => Self::SlashesAndHash,
        }
    }

    fn line_markers(self) -> &'static [&'static str] {
        match self {
            Self::Slashes | Self::Markup | Self::Brackets => &["//"],
            Self::Hash | Self::Python => &["#"],
            Self::SlashesAndHash => &["//", "# "],
            Self::Dashes => &["--"],
            Self::Semicolon => &[";"],
            Self::Percent => &["%"],
            Self::Plain => &[],
        }
    }

    fn block_markers(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Slashes | Self::SlashesAndHash => &[("/*", "*/")],
            Self::Python => &[("\"\"\"", "\"\"\"")],
            Self::Dashes => &[("/*", "*/"), ("--[[", "]]"), ("{- ", "-}")],
            Self::Markup => &[("/*", "*/"), ("<!--", "-->")],
            Self::Brackets => &[("(*", "*)")],
            Self::Hash | Self::Semicolon | Self::Percent | Self::Plain => &[],
        }
    }
}

/// One version of a file. It is quickest when asked about its lines in order.
pub(super) struct Source<'t> {
    pub text: &'t [u8],
    syntax: Syntax,
    /// The block comments that start a line, in order.
    blocks: Vec<Range<usize>>,
    /// A line's start, and whether it is inside an import's list.
    last_asked: (usize, bool),
}

impl<'t> Source<'t> {
    /// Only the lines before `end` can be asked about.
    pub fn new(text: &'t [u8], syntax: Syntax, end: usize) -> Self {
        let mut blocks = Vec::new();
        for (opener, closer) in syntax.block_markers() {
            let (openers, closers) = (bstr::Finder::new(opener), bstr::Finder::new(closer));
            let mut at = 0;
            while let Some(found) = text.get(at..end).and_then(|rest| openers.find(rest)) {
                let start = at + found;
                at = start + opener.len();
                let is_comment = starts_comment(&text[..start], syntax);
                // Quotes pair up wherever they are, but `/*` within a line may be part of a string.
                if is_comment || opener == closer {
                    let Some(length) = closers.find(&text[at..]) else { break };
                    at += length + closer.len();
                }
                if is_comment {
                    blocks.push(start..at);
                }
            }
        }
        blocks.sort_unstable_by_key(|block| block.start);
        Self { text, syntax, blocks, last_asked: (0, false) }
    }

    /// Whether a line is a comment, an import or code, and that part of it: less any comment at its end.
    pub fn line(&mut self, place: Range<usize>) -> (Depth, &'t [u8]) {
        let whole = &self.text[place.clone()];
        let line = whole.trim_ascii();
        let start = place.end - whole.trim_ascii_start().len();
        let block = self.blocks[..self.blocks.partition_point(|block| block.start <= start)].last();
        if line.is_empty() {
            return (Depth::WhiteSpace, line);
        }
        let code = self.without_comment(line);
        if code.is_empty() || block.is_some_and(|block| start + line.len() <= block.end) {
            (Depth::Comments, line)
        } else if is_import(code) || (is_in_list(code) && self.follows_open_import(place.start)) {
            (Depth::Imports, code)
        } else {
            (Depth::Code, code)
        }
    }

    fn without_comment(&self, line: &'t [u8]) -> &'t [u8] {
        let starts_here = |rest: &[u8]| {
            let is_block = |(opener, closer): &(&str, &str)| {
                opener != closer
                    && rest.starts_with_str(opener)
                    && rest.find(closer) == rest.len().checked_sub(closer.len())
            };
            self.syntax.line_markers().iter().any(|marker| rest.starts_with_str(marker))
                || self.syntax.block_markers().iter().any(is_block)
        };
        for (at, byte) in line.iter().enumerate() {
            if matches!(byte, b'/' | b'#' | b'-' | b';' | b'%' | b'<' | b'(' | b'{')
                && (at == 0 || line[at - 1].is_ascii_whitespace())
                && starts_here(&line[at..])
            {
                return if is_in_quotes(&line[..at]) { line } else { line[..at].trim_ascii_end() };
            }
        }
        line
    }

    fn follows_open_import(&mut self, start: usize) -> bool {
        let (mut at, mut is_inside) = (start, false);
        for _ in 0..LONGEST_LIST {
            let Some(before) = self.text[..at].strip_suffix(b"\n") else { break };
            at = before.rfind_byte(b'\n').map_or(0, |end| end + 1);
            let line = self.without_comment(before[at..].trim_ascii());
            if is_import(line) {
                is_inside = line.ends_with(b"{") || line.ends_with(b"(");
                break;
            }
            if !is_in_list(line) || closes_list(line) {
                break;
            }
            if at > 0 && at == self.last_asked.0 {
                is_inside = self.last_asked.1;
                break;
            }
        }
        self.last_asked = (start, is_inside);
        is_inside
    }
}

/// Whether a block that opens after `before` is a comment. In Python only a docstring is.
fn starts_comment(before: &[u8], syntax: Syntax) -> bool {
    let trimmed = before.trim_ascii_end();
    let starts_line = trimmed.is_empty() || before[trimmed.len()..].contains(&b'\n');
    starts_line
        && (syntax != Syntax::Python || !matches!(trimmed.last(), Some(b'(' | b',' | b'[' | b'\\')))
}

fn is_in_quotes(before: &[u8]) -> bool {
    let (mut quote, mut bytes) = (None, before.iter());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' | b'\'' | b'`' if quote.is_none() => quote = Some(byte),
            _ if quote == Some(byte) => quote = None,
            _ => {}
        }
    }
    quote.is_some()
}

fn is_import(line: &[u8]) -> bool {
    if !matches!(
        line.first(),
        Some(b'i' | b'f' | b'u' | b'#' | b'@' | b'r' | b'p' | b'e' | b'c' | b'l')
    ) {
        return false;
    }
    let Some((word, rest)) = line.split_once_str(" ") else { return false };
    match word {
        b"import" | b"#include" | b"#import" | b"@import" => !rest.starts_with(b"="),
        b"from" => rest.contains_str(" import "),
        b"require" | b"require_relative" => rest.starts_with(b"'") || rest.starts_with(b"\""),
        b"use" | b"using" | b"package" => rest.find_byteset("(=").is_none(),
        b"extern" => rest.starts_with(b"crate "),
        b"const" | b"local" => {
            rest.split_once_str(" = ").is_some_and(|(_, value)| value.starts_with(b"require("))
        }
        _ => false,
    }
}

/// Whether it could be an item of an import's list, or the list's end.
fn is_in_list(line: &[u8]) -> bool {
    let is_allowed = |byte: &u8| {
        byte.is_ascii_alphanumeric()
            || matches!(
                byte,
                b'_' | b',' | b' ' | b'"' | b'.' | b'/' | b'-' | b'*' | b':' | b'$' | b'{' | b'}'
            )
    };
    closes_list(line) || line.iter().all(is_allowed)
}

fn closes_list(line: &[u8]) -> bool {
    matches!(line, b")" | b"}" | b"};") || line.starts_with(b"} from ")
}
