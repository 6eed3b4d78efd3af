//! Pages as Markdown that reads well both rendered and raw.

use tornado_base::text;
use unicode_width::UnicodeWidthStr;

use super::{Block, Line, Link, Page, Style, Tone, column_count, is_numeric};

#[derive(Clone, Copy, Default)]
pub struct Flavour<'f> {
    /// For a hover: a small title, and lists for tables, which two editors leave as raw pipes.
    pub is_card: bool,
    /// For an editor, where a next step is a button and no command line.
    pub has_buttons: bool,
    pub link: Option<&'f Link<'f>>,
}

impl Page {
    pub fn to_markdown(&self, flavour: Flavour) -> String {
        let heading = |level: &str, text: &str| match flavour.is_card {
            true => format!("**{}**", escape(text.trim())),
            false => format!("{level} {}", escape(text)),
        };
        let title = (!self.title.is_empty()).then(|| heading("#", &self.title));
        let blocks = self.blocks();
        let blocks = blocks.iter().map(|block| match block {
            Block::Heading(text) => heading("##", text),
            Block::Paragraph(line) => flavour.line(line),
            Block::Step(step) if flavour.has_buttons => format!("▸ {}", escape(&step.title)),
            Block::Step(step) => flavour.line(&super::as_command_line(step)),
            Block::List(items) => list(items.iter().map(|item| flavour.line(item))),
            Block::Table { rows, .. } if flavour.is_card => flavour.table_as_list(rows),
            Block::Table { head, rows } if head.is_empty() => flavour.table_as_list(rows),
            Block::Table { head, rows } => flavour.table(head, rows),
            Block::Drawing(lines) => {
                let drawing = lines.iter().map(Line::text).collect::<Vec<_>>().join("\n");
                let fence = "`".repeat(3.max(longest_backticks(&drawing) + 1));
                format!("{fence}text\n{drawing}\n{fence}")
            }
        });
        title.into_iter().chain(blocks).collect::<Vec<_>>().join("\n\n") + "\n"
    }
}

impl Flavour<'_> {
    fn line(self, line: &Line) -> String {
        let mut written = String::new();
        // Neighbouring plain pieces are escaped as one, or markup could form across the join.
        for run in line.0.chunk_by(|(one, _), (next, _)| is_plain(one) && is_plain(next)) {
            let text: String = run.iter().map(|(_, text)| text.as_str()).collect();
            written += &match &run[0].0 {
                style if is_plain(style) || text.trim().is_empty() => escape(&text),
                Style::Code | Style::Commit(_) => code_span(&text),
                Style::Path(path, line) => match (self.link.and_then(|link| link(path)), line) {
                    (Some(address), None) => format!("[{}](<{address}>)", code_span(&text)),
                    (Some(address), Some(line)) => {
                        format!("[{}](<{address}#L{line}>)", code_span(&text))
                    }
                    (None, _) => code_span(&text),
                },
                _ => text::printable(&text).replacen(
                    &*text::printable(text.trim()),
                    &format!("**{}**", escape(text.trim())),
                    1,
                ),
            };
        }
        escape_start(written.trim_start())
    }

    fn table_as_list(self, rows: &[Vec<Line>]) -> String {
        let cells = |row: &Vec<Line>| {
            row.iter()
                .map(|cell| self.line(cell))
                .filter(|cell| !cell.is_empty())
                .collect::<Vec<_>>()
        };
        list(rows.iter().map(|row| cells(row).join(" · ")))
    }

    fn table(self, head: &[String], rows: &[Vec<Line>]) -> String {
        let cell = |line: &Line| self.line(line).replace('|', "\\|");
        let mut grid = vec![head.iter().map(|title| cell(&title.into())).collect::<Vec<_>>()];
        grid.extend(rows.iter().map(|row| row.iter().map(cell).collect()));
        let columns = (0..column_count(head, rows)).map(|column| {
            let width = grid
                .iter()
                .filter_map(|row| row.get(column))
                .map(|cell| cell.width())
                .fold(3, usize::max);
            (width.min(60), is_numeric(rows, column))
        });
        let columns: Vec<_> = columns.collect();
        let rule = columns
            .iter()
            .map(|&(width, is_numeric)| "-".repeat(width - 1) + if is_numeric { ":" } else { "-" });
        grid.insert(1, rule.collect());
        let draw = |row: &Vec<String>| {
            let cells = columns.iter().enumerate().map(|(column, &(width, is_numeric))| {
                let cell = row.get(column).map_or("", String::as_str);
                let padding = " ".repeat(width.saturating_sub(cell.width()));
                if is_numeric { format!("{padding}{cell}") } else { format!("{cell}{padding}") }
            });
            format!("| {} |", cells.collect::<Vec<_>>().join(" | "))
        };
        grid.iter().map(draw).collect::<Vec<_>>().join("\n")
    }
}

fn is_plain(style: &Style) -> bool {
    matches!(style, Style::Dim | Style::Toned(Tone::Plain | Tone::Good | Tone::Unknown))
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.map(|item| format!("- {item}")).collect::<Vec<_>>().join("\n")
}

/// Escapes only what could be markup where it stands, since two editors show the backslashes.
fn escape(text: &str) -> String {
    let characters: Vec<char> = text::printable(text).chars().collect();
    let mut escaped = String::new();
    for (place, &c) in characters.iter().enumerate() {
        let (before, rest) =
            (place.checked_sub(1).map(|place| characters[place]), &characters[place + 1..]);
        let after = rest.first().copied();
        let is_markup = match c {
            '\\' => after.is_none_or(|after| after.is_ascii_punctuation()),
            '`' | '[' | '~' | '$' => true,
            '*' => !(before == Some(' ') && after == Some(' ')),
            '_' => {
                !(before.is_some_and(char::is_alphanumeric)
                    && after.is_some_and(char::is_alphanumeric))
            }
            '<' => !matches!(after, Some(' ' | '=')),
            '&' => after.is_some_and(|after| after == '#' || after.is_alphabetic()),
            '!' => after.is_none(),
            ':' => rest.starts_with(&['/', '/']),
            _ => false,
        };
        if is_markup {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// Keeps a line from opening a heading, a quotation, a list or a rule.
fn escape_start(line: &str) -> String {
    let (digits, rest) =
        line.split_at(line.find(|c: char| !c.is_ascii_digit()).unwrap_or(line.len()));
    let stands_alone = rest.chars().nth(1).is_none_or(|next| next == ' ');
    let opens_block = match rest.chars().next() {
        Some('.' | ')') => !digits.is_empty() && stands_alone,
        Some('#' | '>') => digits.is_empty(),
        Some('-' | '+' | '=') => digits.is_empty() && (stands_alone || rest.starts_with("--")),
        _ => false,
    };
    if opens_block { format!("{digits}\\{rest}") } else { line.into() }
}

fn code_span(text: &str) -> String {
    let text = text::printable(text);
    let fence = "`".repeat(longest_backticks(&text) + 1);
    let padding = if fence.len() > 1 { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
    use tornado_testkit::mutations;

    use super::*;
    use crate::page::code;

    #[test]
    fn ordinary_words_gain_no_backslashes() {
        let mut page = Page::new("");
        page.paragraph("billing_parser.ts grew 2 * 3 <= 8 (see #12) & more.");
        assert_eq!(
            page.to_markdown(Flavour::default()),
            "billing_parser.ts grew 2 * 3 <= 8 (see #12) & more.\n"
        );
    }

    #[test]
    fn any_text_comes_back_out_of_a_markdown_parser_as_text() {
        let sample =
            "# 1. ![a](b) <img src=x> `c` *d* _e_ &lt; ~~f~~ | \\* - > http://g".as_bytes();
        for text in mutations(sample)
            .map(|bytes| String::from_utf8_lossy(&bytes).trim().to_owned())
            .filter(|text| !text.is_empty())
        {
            for line in [Line::from(&text), code(&text)] {
                let markdown =
                    Page::default().paragraph(line.clone()).to_markdown(Flavour::default());
                let read = Parser::new_ext(
                    &markdown,
                    Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TABLES,
                )
                .map(|event| match event {
                    Event::Text(text) | Event::Code(text) => text.to_string(),
                    Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => String::new(),
                    markup => panic!("{markdown:?} holds {markup:?}"),
                });
                assert_eq!(read.collect::<String>(), line.text());
            }
        }
    }
}
