//! Telling comments and imports from code, a line at a time. What is in doubt is code.

use std::borrow::Cow;
use std::ops::Range;

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};
use tornado_base::{Depth, RelPath};

/// An import's list of names is looked for this far back.
const LONGEST_LIST: usize = 200;
/// The end of a comment's first line is looked for this far ahead.
const LONGEST_LINE: usize = 500;

/// How a family of languages writes comments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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

    /// A trimmed line less its comments, and where a block opens that the line does not close.
    fn without_comments(self, line: &[u8]) -> (Cow<'_, [u8]>, Option<usize>) {
        let (mut kept, mut from, mut at, mut open) = (Vec::new(), 0, 0, None);
        while let Some(&byte) = line.get(at) {
            let rest = &line[at..];
            if !matches!(byte, b'/' | b'#' | b'-' | b';' | b'%' | b'<' | b'(' | b'{')
                || !self.may_comment(&line[..at], rest)
            {
                at += token_length(rest);
                continue;
            }
            let mut blocks = self.block_markers().iter();
            if let Some((opener, closer)) = blocks.find(|it| rest.starts_with_str(it.0)) {
                let inside = &rest[opener.len()..];
                if let Some(length) = inside.find(closer) {
                    kept.extend(&line[from..at]);
                    kept.push(b' ');
                    at += opener.len() + length + closer.len();
                    from = at;
                    continue;
                }
                // A pattern such as `src/*.c` opens nothing.
                let is_apart = |byte: &u8| byte.is_ascii_whitespace() || b"*;".contains(byte);
                if line[..at].last().is_none_or(is_apart) && inside.first().is_none_or(is_apart) {
                    open = Some(at);
                    break;
                }
            }
            if self.line_markers().iter().any(|marker| rest.starts_with_str(marker)) {
                break;
            }
            at += 1;
        }
        let last = &line[from..at.min(line.len())];
        if from == 0 {
            return (last.trim_ascii_end().into(), open);
        }
        kept.extend(last);
        // JSX wraps its comments in braces.
        let code = if kept == b"{ }" { &[] } else { kept.trim_ascii() };
        (code.to_vec().into(), open)
    }

    /// Whether a mark at the start of `rest` would begin a comment. Within a word it often does
    /// not, as in `https://host` or `$#`.
    fn may_comment(self, before: &[u8], rest: &[u8]) -> bool {
        match before.last() {
            None | Some(b' ' | b'\t' | b';' | b',' | b')' | b']' | b'}' | b'"' | b'\'') => true,
            Some(b':') if rest.starts_with(b"//") => rest.get(2) == Some(&b' '),
            Some(_) => rest[0] == b'/' || !matches!(self, Self::Hash | Self::SlashesAndHash),
        }
    }
}

/// One version of a file. It is quickest when asked about its lines in order.
pub(super) struct Source<'t> {
    pub text: &'t [u8],
    syntax: Syntax,
    /// The block comments that start a line or run past its end, in order.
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
                let is_comment = starts_comment(&text[..start], syntax)
                    || (opener != closer && opens_after_code(text, start, closer, syntax));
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

    /// Whether a line is a comment, an import or code, and that part of it: less any comments.
    pub fn line(&mut self, place: Range<usize>) -> (Depth, Cow<'t, [u8]>) {
        let text = self.text;
        let whole = &text[place.clone()];
        let line = whole.trim_ascii();
        let start = place.end - whole.trim_ascii_start().len();
        let block = self.blocks[..self.blocks.partition_point(|block| block.start <= start)].last();
        if line.is_empty() {
            return (Depth::WhiteSpace, line.into());
        }
        let in_block = block.map_or(0, |block| block.end.saturating_sub(start));
        let (code, _) = self.syntax.without_comments(line[in_block.min(line.len())..].trim_ascii());
        if code.is_empty() {
            (Depth::Comments, line.into())
        } else if is_import(&code) || (is_in_list(&code) && self.follows_open_import(place.start)) {
            (Depth::Imports, code)
        } else {
            (Depth::Code, code)
        }
    }

    fn follows_open_import(&mut self, start: usize) -> bool {
        let (mut at, mut is_inside) = (start, false);
        for _ in 0..LONGEST_LIST {
            let Some(before) = self.text[..at].strip_suffix(b"\n") else { break };
            at = before.rfind_byte(b'\n').map_or(0, |end| end + 1);
            let (line, _) = self.syntax.without_comments(before[at..].trim_ascii());
            let line: &[u8] = &line;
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

/// Whether the block at `start` is a comment that goes on below its line.
fn opens_after_code(text: &[u8], start: usize, closer: &str, syntax: Syntax) -> bool {
    let ahead = &text[start..text.len().min(start + LONGEST_LINE)];
    let Some(length) = ahead.find_byte(b'\n') else { return false };
    if ahead[..length].contains_str(closer) {
        return false;
    }
    let first = text[..start].rfind_byte(b'\n').map_or(0, |end| end + 1);
    syntax.without_comments(&text[first..start + length]).1 == Some(start - first)
}

/// Of the string or escape that `rest` starts with, or else one. A lone `'` starts no string.
fn token_length(rest: &[u8]) -> usize {
    match rest[0] {
        b'\\' => 2,
        quote @ (b'"' | b'\'' | b'`') => {
            let mut at = 1;
            while at < rest.len() && rest[at] != quote {
                at += if rest[at] == b'\\' { 2 } else { 1 };
            }
            if at >= rest.len() && quote == b'\'' { 1 } else { at + 1 }
        }
        _ => 1,
    }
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
