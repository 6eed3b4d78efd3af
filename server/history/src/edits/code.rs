//! A file's code, apart from all that is around it.

use bstr::ByteSlice;
use tornado_base::{Depth, RelPath};

use super::syntax::{Source, Syntax};

/// Each line that is neither blank, a comment nor an import, less any comment at its end.
pub fn code_lines<'t>(path: &RelPath, text: &'t [u8]) -> Vec<&'t [u8]> {
    let (mut source, mut end) = (Source::new(text, Syntax::of(path), text.len()), 0);
    let mut lines = Vec::new();
    for whole in text.lines_with_terminator() {
        end += whole.len();
        if let (Depth::Code, code) = source.line(end - whole.len()..end) {
            lines.push(code);
        }
    }
    lines
}
