//! What a column counts.

use lsp_types::{Position, PositionEncodingKind, Range};
use tornado_base::Span;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Columns {
    /// As findings have them, so that a file need not be read to place one.
    #[default]
    Utf16,
    Utf8,
}

impl Columns {
    pub fn kind(self) -> PositionEncodingKind {
        match self {
            Self::Utf16 => PositionEncodingKind::UTF16,
            Self::Utf8 => PositionEncodingKind::UTF8,
        }
    }

    fn units(self, c: char) -> u32 {
        match self {
            Self::Utf16 => c.len_utf16() as u32,
            Self::Utf8 => c.len_utf8() as u32,
        }
    }

    /// The byte at `position`. As the protocol has it, a column past a line's end means that end.
    pub fn offset(self, text: &str, position: Position) -> usize {
        let is_line_end =
            |&(place, end): &(usize, &str)| end == "\n" || !text[place + 1..].starts_with('\n');
        let line_starts =
            text.match_indices(['\n', '\r']).filter(is_line_end).map(|(place, _)| place + 1);
        let Some(start) = std::iter::once(0).chain(line_starts).nth(position.line as usize) else {
            return text.len();
        };
        start + self.before(&text[start..], position.character).map(char::len_utf8).sum::<usize>()
    }

    /// The characters of the first line of `text` that come before `column`.
    fn before(self, text: &str, column: u32) -> impl Iterator<Item = char> {
        let mut units = 0;
        text.chars().take_while(move |&c| {
            units += self.units(c);
            !matches!(c, '\n' | '\r') && units <= column
        })
    }

    /// A whole line ends where its text does, so that no editor marks the next line too.
    pub fn range(self, span: Span, text: &str) -> Range {
        let recounted = |line: u32, column: u32| {
            let text = text.lines().nth(line as usize).unwrap_or_default();
            Position::new(line, Self::Utf16.before(text, column).map(|c| self.units(c)).sum())
        };
        let position = |tornado_base::Position { line, column }| match self {
            Self::Utf16 => Position::new(line, column),
            Self::Utf8 => recounted(line, column),
        };
        let Span { start, end } = span;
        let is_line = span == Span::line(start.line);
        Range::new(
            position(start),
            if is_line { recounted(start.line, u32::MAX) } else { position(end) },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_their_units_and_stop_at_the_end_of_their_line() {
        for (columns, after_emoji) in [(Columns::Utf16, 2), (Columns::Utf8, 4)] {
            let offsets = [(0, 9), (1, after_emoji), (2, 1), (7, 0)]
                .map(|(line, column)| columns.offset("a\r\n🌪b\rcd", Position::new(line, column)));
            assert_eq!(offsets, [1, 7, 10, 11]);
        }
    }
}
