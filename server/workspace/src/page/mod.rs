//! A page, described once and drawn for a terminal, as Markdown or as HTML.
//!
//! Everything put on a page is text: the writers escape it, so no caller has to.

mod finding;
mod html;
mod markdown;
mod prose;
mod terminal;

use askama::Template;
pub use finding::{finding_line, finding_message, grade, with_names};
pub use markdown::Flavour;
pub use prose::prose;
use serde::Serialize;
use tornado_base::{Action, RelPath};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Page {
    /// The heading in Markdown. A terminal leaves it out.
    pub title: String,
    parts: Vec<Part>,
    /// What an editor offers while the page is open.
    pub actions: Vec<Action>,
}

#[derive(Clone, Debug, PartialEq)]
enum Part {
    Block(Block),
    Fold { title: String, content: Page },
    Chart { html: String, style: &'static str, as_text: Page },
}

/// What every writer can draw.
#[derive(Clone, Debug, PartialEq)]
enum Block {
    Heading(String),
    Paragraph(Line),
    List(Vec<Line>),
    Table {
        head: Vec<String>,
        rows: Vec<Vec<Line>>,
    },
    Drawing(Vec<Line>),
    /// A next step: a button in an editor, a command line anywhere else.
    Step(Action),
}

/// How things stand. Colour only ever repeats what the words say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Tone {
    #[default]
    Plain,
    Good,
    Warning,
    Bad,
    Unknown,
}

/// A run of text in several styles. Build one with [`line!`](crate::line).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line(Vec<(Style, String)>);

#[derive(Clone, Debug, PartialEq)]
enum Style {
    Toned(Tone),
    Strong,
    Dim,
    Code,
    /// With a line, counted from one.
    Path(RelPath, Option<u32>),
    /// With its full id.
    Commit(String),
}

/// Makes the address of a path, where the reader can follow one.
type Link<'l> = dyn Fn(&RelPath) -> Option<String> + 'l;

/// Joins strings, paths and other lines into a [`Line`].
#[macro_export]
macro_rules! line {
    ($($piece:expr),* $(,)?) => {
        [$($crate::Line::from($piece)),*].into_iter().collect::<$crate::Line>()
    };
}

pub fn strong(text: impl Into<String>) -> Line {
    Line(vec![(Style::Strong, text.into())])
}

pub fn dim(text: impl Into<String>) -> Line {
    Line(vec![(Style::Dim, text.into())])
}

pub fn code(text: impl Into<String>) -> Line {
    Line(vec![(Style::Code, text.into())])
}

/// `path:line`, counted from one, as a link to that line.
pub fn place(path: &RelPath, line: u32) -> Line {
    Line(vec![(Style::Path(path.clone(), Some(line)), format!("{path}:{line}"))])
}

/// The start of a commit's id, as a link to its diff.
pub fn commit(id: &str) -> Line {
    Line(vec![(Style::Commit(id.into()), format!("{id:.8}"))])
}

pub fn toned(tone: Tone, text: impl Into<String>) -> Line {
    Line(vec![(Style::Toned(tone), text.into())])
}

impl From<String> for Line {
    fn from(text: String) -> Self {
        toned(Tone::Plain, text)
    }
}

impl From<&String> for Line {
    fn from(text: &String) -> Self {
        text.clone().into()
    }
}

impl From<&str> for Line {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

/// A link, where the editor can follow one.
impl From<&RelPath> for Line {
    fn from(path: &RelPath) -> Self {
        Self(vec![(Style::Path(path.clone(), None), path.to_string())])
    }
}

impl FromIterator<Self> for Line {
    fn from_iter<Lines: IntoIterator<Item = Self>>(lines: Lines) -> Self {
        Self(lines.into_iter().flat_map(|line| line.0).collect())
    }
}

impl Line {
    /// Its words, without styles.
    pub fn text(&self) -> String {
        self.0.iter().map(|(_, text)| tornado_base::text::printable(text)).collect()
    }

    /// The same with code in quotation marks, for an editor's lists and messages.
    pub fn quoted(&self) -> String {
        let piece = |(style, text): &(Style, String)| {
            let mark = if *style == Style::Code { "\"" } else { "" };
            format!("{mark}{}{mark}", tornado_base::text::printable(text))
        };
        self.0.iter().map(piece).collect()
    }
}

/// An empty list, table, drawing or fold adds nothing.
impl Page {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    pub fn heading(&mut self, text: impl Into<String>) -> &mut Self {
        self.parts.push(Part::Block(Block::Heading(text.into())));
        self
    }

    pub fn paragraph(&mut self, line: impl Into<Line>) -> &mut Self {
        self.parts.push(Part::Block(Block::Paragraph(line.into())));
        self
    }

    pub fn list(&mut self, items: impl IntoIterator<Item = impl Into<Line>>) -> &mut Self {
        self.add(items.into_iter().map(Into::into), Block::List)
    }

    /// Columns of numbers align right. `head` may be empty.
    pub fn table(&mut self, head: &[&str], rows: impl IntoIterator<Item = Vec<Line>>) -> &mut Self {
        self.add(rows, |rows| Block::Table {
            head: head.iter().map(ToString::to_string).collect(),
            rows,
        })
    }

    /// Lines that keep their spacing and are never wrapped, such as a chart.
    pub fn drawing(&mut self, lines: impl IntoIterator<Item = impl Into<Line>>) -> &mut Self {
        self.add(lines.into_iter().map(Into::into), Block::Drawing)
    }

    /// Detail that most readers skip, such as statistics. Where nothing can be folded it goes at
    /// the end of the page, so `title` should name its subject.
    pub fn fold(&mut self, title: impl Into<String>, mut content: Self) -> &mut Self {
        self.actions.append(&mut content.actions);
        if !content.parts.is_empty() {
            self.parts.push(Part::Fold { title: title.into(), content });
        }
        self
    }

    /// One of the report's pictures, with its chapter's CSS. `as_text` stands in for it wherever
    /// HTML is not drawn.
    pub fn chart(
        &mut self,
        chart: &impl Template,
        style: &'static str,
        as_text: Self,
    ) -> &mut Self {
        match chart.render() {
            Ok(html) => self.parts.push(Part::Chart { html, style, as_text }),
            Err(_) => self.parts.extend(as_text.parts),
        }
        self
    }

    /// A next step, shown here. It is one of the page's actions too.
    pub fn offer(&mut self, action: Action) -> &mut Self {
        self.actions.push(action.clone());
        self.parts.push(Part::Block(Block::Step(action)));
        self
    }

    /// The words of its first paragraph, which is where a page gives its verdict.
    pub fn lead(&self) -> Option<String> {
        self.blocks().iter().find_map(|block| match block {
            Block::Paragraph(line) => Some(line.text()),
            _ => None,
        })
    }

    /// Adds another page's content and actions, without its title.
    pub fn append(&mut self, mut other: Self) -> &mut Self {
        self.parts.append(&mut other.parts);
        self.actions.append(&mut other.actions);
        self
    }

    /// For the writers of text: each chart in its words, and the folds last.
    fn blocks(&self) -> Vec<Block> {
        let (mut blocks, mut folded) = (Vec::new(), Vec::new());
        for part in &self.parts {
            match part {
                Part::Block(block) => blocks.push(block.clone()),
                Part::Chart { as_text, .. } => blocks.extend(as_text.blocks()),
                Part::Fold { title, content } => {
                    folded.push(Block::Heading(title.clone()));
                    folded.extend(content.blocks());
                }
            }
        }
        blocks.append(&mut folded);
        blocks
    }

    fn add<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        block: impl FnOnce(Vec<T>) -> Block,
    ) -> &mut Self {
        let items: Vec<_> = items.into_iter().collect();
        if !items.is_empty() {
            self.parts.push(Part::Block(block(items)));
        }
        self
    }
}

fn as_command_line(step: &Action) -> Line {
    line![step.label(), ": ", code(step.command_line())]
}

/// Whether every cell of a column is a figure, or a dash for a missing one.
fn is_numeric(rows: &[Vec<Line>], column: usize) -> bool {
    let is_figure =
        |text: String| text.chars().all(|c| c.is_ascii_digit() || "+-–.,%×/<> ".contains(c));
    rows.iter().filter_map(|row| row.get(column)).map(Line::text).all(is_figure)
}

fn column_count(head: &[String], rows: &[Vec<Line>]) -> usize {
    rows.iter().map(Vec::len).fold(head.len(), usize::max)
}
