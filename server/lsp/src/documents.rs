//! The files that the editor has open.

use std::path::PathBuf;
use std::sync::Arc;

use lsp_types::{Position, TextDocumentContentChangeEvent, Url};

#[derive(Clone)]
pub(crate) struct OpenDocument {
    /// As the editor spells it.
    pub uri: Url,
    pub text: Arc<String>,
}

/// The file that a URI names, however it is spelt. None for `untitled:`, `git:` and the like.
pub(crate) fn file_of(uri: &Url) -> Option<PathBuf> {
    let path = uri.to_file_path().ok().filter(|_| uri.scheme() == "file")?;
    Some(tornado_workspace::real_path(&path))
}

impl OpenDocument {
    pub fn apply(&mut self, change: TextDocumentContentChangeEvent) {
        let text = Arc::make_mut(&mut self.text);
        match change.range {
            Some(range) => {
                let start = offset(text, range.start);
                text.replace_range(start..offset(text, range.end).max(start), &change.text);
            }
            None => *text = change.text,
        }
    }
}

/// As the protocol has it, a column past a line's end means that end.
fn offset(text: &str, position: Position) -> usize {
    let is_line_end =
        |&(place, end): &(usize, &str)| end == "\n" || !text[place + 1..].starts_with('\n');
    let line_starts =
        text.match_indices(['\n', '\r']).filter(is_line_end).map(|(place, _)| place + 1);
    let Some(start) = std::iter::once(0).chain(line_starts).nth(position.line as usize) else {
        return text.len();
    };
    let mut units = 0;
    let within = text[start..].chars().take_while(|c| {
        units += c.len_utf16();
        !matches!(c, '\n' | '\r') && units <= position.character as usize
    });
    start + within.map(char::len_utf8).sum::<usize>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_utf16_units_and_stop_at_the_end_of_their_line() {
        let offsets = [(0, 9), (1, 2), (2, 1), (7, 0)]
            .map(|(line, column)| offset("a\r\n🌪b\rcd", Position::new(line, column)));
        assert_eq!(offsets, [1, 7, 10, 11]);
    }
}
