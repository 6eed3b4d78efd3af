//! A file's code, apart from all that is around it.

use std::borrow::Cow;

use bstr::ByteSlice;
use tornado_base::{Depth, RelPath};

use super::syntax::{Source, Syntax};

/// Each line that is neither blank, a comment nor an import, less any comments.
pub fn code_lines<'t>(path: &RelPath, text: &'t [u8]) -> Vec<Cow<'t, [u8]>> {
    numbered_code_lines(path, text).into_iter().map(|(_, code)| code).collect()
}

/// The same, each with its number, counted from one.
pub fn numbered_code_lines<'t>(path: &RelPath, text: &'t [u8]) -> Vec<(u32, Cow<'t, [u8]>)> {
    let code = code_and_imports(path, text).into_iter().filter(|line| line.1 == Depth::Code);
    code.map(|(number, _, code)| (number, code)).collect()
}

/// The same with the imports, and which of the two each line is.
pub fn code_and_imports<'t>(path: &RelPath, text: &'t [u8]) -> Vec<(u32, Depth, Cow<'t, [u8]>)> {
    let (mut source, mut end) = (Source::new(text, Syntax::of(path), text.len()), 0);
    let mut lines = Vec::new();
    for (number, whole) in (1..).zip(text.lines_with_terminator()) {
        end += whole.len();
        if let (depth @ (Depth::Code | Depth::Imports), code) = source.line(end - whole.len()..end)
        {
            lines.push((number, depth, code));
        }
    }
    lines
}
