//! Pages as terminal text.

use anstyle::AnsiColor;
use tornado_base::text;
use unicode_width::UnicodeWidthStr;

use super::{Block, Line, Page, Style, Tone, column_count, is_numeric, strong};

/// No line is this wide, so none needs measuring.
const UNWRAPPED: usize = usize::MAX / 2;
const GUTTER: usize = 2;
/// A table's widest column is wrapped to fit, but to no less than this.
const NARROWEST_COLUMN: usize = 24;

impl Page {
    /// Wrapped to `width` columns; None for a pipe, where a line should stay whole.
    pub fn to_terminal(&self, width: Option<usize>) -> String {
        let width = width.unwrap_or(usize::MAX);
        let mut written = String::new();
        let mut follows_heading = true;
        for block in &self.blocks() {
            if !follows_heading {
                written.push('\n');
            }
            follows_heading = matches!(block, Block::Heading(_));
            let lines = match block {
                Block::Heading(text) => vec![paint(&strong(text))],
                Block::Paragraph(line) => wrap(line, width).iter().map(paint).collect(),
                Block::Step(step) => {
                    wrap(&super::as_command_line(step), width).iter().map(paint).collect()
                }
                Block::List(items) => items.iter().flat_map(|item| bulleted(item, width)).collect(),
                Block::Table { head, rows } => table(head, rows, width),
                Block::Drawing(lines) => lines.iter().map(paint).collect(),
            };
            written.extend(lines.iter().flat_map(|line| [line.trim_end(), "\n"]));
        }
        written
    }

    /// The same without colours.
    pub fn to_plain_text(&self, width: Option<usize>) -> String {
        anstream::adapter::strip_str(&self.to_terminal(width)).to_string()
    }
}

fn paint(line: &Line) -> String {
    let plain = anstyle::Style::new();
    let piece = |(style, text): &(Style, String)| {
        let style = match style {
            Style::Toned(Tone::Plain) => plain,
            Style::Toned(Tone::Good) => AnsiColor::Green.on_default(),
            Style::Toned(Tone::Warning) => AnsiColor::Yellow.on_default(),
            Style::Toned(Tone::Bad) => AnsiColor::Red.on_default(),
            Style::Toned(Tone::Unknown) => AnsiColor::Magenta.on_default(),
            Style::Strong => plain.bold(),
            Style::Dim => plain.dimmed(),
            Style::Code | Style::Path(..) | Style::Commit(_) => AnsiColor::Cyan.on_default(),
        };
        format!("{style}{}{style:#}", text::printable(text))
    };
    line.0.iter().map(piece).collect()
}

/// Breaks at spaces, but never inside a path or a command.
fn wrap(line: &Line, width: usize) -> Vec<Line> {
    if width >= UNWRAPPED || line.text().width() <= width {
        return vec![line.clone()];
    }
    let mut words = vec![Line::default()];
    for (style, text) in &line.0 {
        let is_whole = matches!(style, Style::Code | Style::Path(..) | Style::Commit(_));
        for piece in text.split_inclusive(|c| c == ' ' && !is_whole) {
            words
                .last_mut()
                .into_iter()
                .for_each(|word| word.0.push((style.clone(), piece.into())));
            if piece.ends_with(' ') {
                words.push(Line::default());
            }
        }
    }
    let mut lines: Vec<Line> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(last) if last.text().width() + word.text().trim_end().width() < width => {
                last.0.extend(word.0)
            }
            _ if word.0.is_empty() => {}
            _ => lines.push(word),
        }
    }
    lines
}

fn bulleted(item: &Line, width: usize) -> Vec<String> {
    let lines = wrap(item, width.saturating_sub(2));
    lines
        .iter()
        .enumerate()
        .map(|(number, line)| format!("{} {}", if number == 0 { '-' } else { ' ' }, paint(line)))
        .collect()
}

fn table(head: &[String], rows: &[Vec<Line>], width: usize) -> Vec<String> {
    let head_row: Vec<Line> = head.iter().map(super::dim).collect();
    let grid = || Some(&head_row).filter(|row| !row.is_empty()).into_iter().chain(rows);
    let columns = 0..column_count(head, rows);
    let widest = |column: usize| {
        grid().filter_map(|row| row.get(column)).map(|cell| cell.text().width()).max().unwrap_or(0)
    };
    let mut widths: Vec<_> = columns.clone().map(widest).collect();
    let numeric: Vec<_> = columns.map(|column| is_numeric(rows, column)).collect();
    let excess = (widths.iter().sum::<usize>() + GUTTER * widths.len().saturating_sub(1))
        .saturating_sub(width);
    if let Some(widest) = widths.iter_mut().max() {
        *widest = widest.saturating_sub(excess).max(NARROWEST_COLUMN.min(*widest));
    }
    let mut lines = Vec::new();
    for row in grid() {
        let cells: Vec<_> =
            row.iter().zip(&widths).map(|(cell, &width)| wrap(cell, width)).collect();
        for depth in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
            let draw = |(column, cell): (usize, &Vec<Line>)| {
                let part = cell.get(depth).cloned().unwrap_or_default();
                let padding = " ".repeat(widths[column].saturating_sub(part.text().width()));
                if numeric[column] { padding + &paint(&part) } else { paint(&part) + &padding }
            };
            lines.push(
                cells.iter().enumerate().map(draw).collect::<Vec<_>>().join(&" ".repeat(GUTTER)),
            );
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fold_comes_last() {
        let (mut page, mut detail) = (Page::default(), Page::default());
        detail.paragraph("detail");
        page.fold("Figures", detail).fold("Nothing", Page::default()).paragraph("answer");
        assert_eq!(page.to_plain_text(None), "answer\n\nFigures\ndetail\n");
    }

    #[test]
    fn text_wraps_and_figures_align() {
        let mut page = Page::default();
        page.list(["one two three\x1b four"])
            .table(&[], [vec!["a".into(), "5".into()], vec!["bcd".into(), "10".into()]]);
        assert_eq!(
            page.to_terminal(Some(16)),
            "- one two\n  three\\u{1b}\n  four\n\na     5\nbcd  10\n"
        );
    }
}
