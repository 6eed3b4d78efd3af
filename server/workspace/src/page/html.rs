//! Pages as HTML, for an editor that draws them.

use askama::filters::{Html, escape};
use tornado_base::{Action, text};

use super::{Block, Line, Link, Page, Part, Style, Tone, is_numeric};

impl Page {
    /// A fragment, with no script. A commit is a `code` whose `data-commit` is its id, and a
    /// next step is a `button` whose value is its place among the page's actions.
    pub fn to_html(&self, link: &Link) -> String {
        element("h1", &escaped(&self.title)) + &parts(self, &self.actions, link)
    }
}

impl Line {
    /// For a template. Its text is escaped, and its paths are no links.
    pub fn to_html(&self) -> String {
        line(self, &|_| None)
    }
}

fn parts(page: &Page, actions: &[Action], link: &Link) -> String {
    let draw = |part: &Part| match part {
        Part::Block(content) => block(content, actions, link),
        Part::Fold { title, content } => element(
            "details",
            &(element("summary", &escaped(title)) + &parts(content, actions, link)),
        ),
        Part::Chart { html, style, .. } => element("style", style) + html,
    };
    page.parts.iter().map(draw).collect()
}

fn block(block: &Block, actions: &[Action], link: &Link) -> String {
    match block {
        Block::Heading(text) => element("h2", &escaped(text)),
        Block::Paragraph(text) => element("p", &line(text, link)),
        Block::Step(step) => {
            let place = actions.iter().position(|it| it == step).unwrap_or(actions.len());
            format!(r#"<button value="{place}">{}</button>"#, escaped(&step.title))
        }
        Block::List(items) => {
            let items: String = items.iter().map(|it| element("li", &line(it, link))).collect();
            element("ul", &items)
        }
        Block::Table { head, rows } => table(head, rows, link),
        Block::Drawing(lines) => {
            let lines: Vec<_> = lines.iter().map(|it| line(it, link)).collect();
            element("pre", &lines.join("\n"))
        }
    }
}

fn table(head: &[String], rows: &[Vec<Line>], link: &Link) -> String {
    let columns = 0..super::column_count(head, rows);
    let classes: Vec<_> =
        columns.map(|it| if is_numeric(rows, it) { r#" class="number""# } else { "" }).collect();
    let row = |tag: &str, cells: &[Line]| {
        let cells = cells.iter().zip(&classes);
        let cells =
            cells.map(|(cell, class)| format!("<{tag}{class}>{}</{tag}>", line(cell, link)));
        element("tr", &cells.collect::<String>())
    };
    let mut table = row("th", &head.iter().map(Line::from).collect::<Vec<_>>());
    table.extend(rows.iter().map(|cells| row("td", cells)));
    element("table", &table)
}

fn line(line: &Line, link: &Link) -> String {
    let piece = |(style, text): &(Style, String)| {
        let text = escaped(text);
        match style {
            Style::Toned(Tone::Plain) => text,
            Style::Toned(tone) => format!(r#"<span class="toned {}">{text}</span>"#, tone.class()),
            Style::Strong => format!("<b>{text}</b>"),
            Style::Dim => format!(r#"<span class="dim">{text}</span>"#),
            Style::Code => format!("<code>{text}</code>"),
            Style::Commit(id) => {
                format!(r#"<code data-commit="{}">{text}</code>"#, escaped(id))
            }
            Style::Path(path, line) => match link(path) {
                Some(address) => {
                    let line = line.map(|line| format!("#L{line}")).unwrap_or_default();
                    format!(r#"<a href="{}{line}"><code>{text}</code></a>"#, escaped(&address))
                }
                None => format!("<code>{text}</code>"),
            },
        }
    };
    line.0.iter().map(piece).collect()
}

fn element(tag: &str, html: &str) -> String {
    format!("<{tag}>{html}</{tag}>\n")
}

fn escaped(text: &str) -> String {
    let Ok(escaped) = escape(text::printable(text), Html);
    escaped.to_string()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::page::{code, commit, dim, strong, toned};

    #[test]
    fn text_is_never_markup() {
        let bait = r#""><img src=x>"#;
        let path = tornado_base::RelPath::new(bait);
        let styles = [code(bait), commit(bait), dim(bait), strong(bait), toned(Tone::Bad, bait)];
        let line: Line = styles.into_iter().chain([bait.into(), (&path).into()]).collect();
        let mut page = Page::new(bait);
        page.heading(bait).paragraph(line.clone()).list([bait]).drawing([bait]);
        page.table(&[bait], [vec![line]]);
        page.fold(bait, page.clone());
        let html = page.to_html(&|path| Some(path.to_string()));
        assert!(html.contains("img src=x") && !html.contains("<img"), "{html}");
    }
}
