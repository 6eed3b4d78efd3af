//! A page, described once and drawn for a terminal or as Markdown.
//!
//! Everything put on a page is text: the two writers escape it, so no caller has to.

mod finding;
mod markdown;
mod terminal;

pub use finding::{finding_line, grade};
pub use markdown::Flavour;
use serde::Serialize;
use tornado_base::{Action, RelPath};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Page {
    /// The heading in Markdown. A terminal leaves it out.
    pub title: String,
    blocks: Vec<Block>,
    /// What an editor offers while the page is open.
    pub actions: Vec<Action>,
}

#[derive(Clone, Debug, PartialEq)]
enum Block {
    Heading(String),
    Paragraph(Line),
    List(Vec<Line>),
    Table { head: Vec<String>, rows: Vec<Vec<Line>> },
    Drawing(Vec<Line>),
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
}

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
}

/// An empty list, table or drawing adds nothing.
impl Page {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    pub fn heading(&mut self, text: impl Into<String>) -> &mut Self {
        self.blocks.push(Block::Heading(text.into()));
        self
    }

    pub fn paragraph(&mut self, line: impl Into<Line>) -> &mut Self {
        self.blocks.push(Block::Paragraph(line.into()));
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

    /// Adds another page's content and actions, without its title.
    pub fn append(&mut self, mut other: Self) -> &mut Self {
        self.blocks.append(&mut other.blocks);
        self.actions.append(&mut other.actions);
        self
    }

    fn add<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        block: impl FnOnce(Vec<T>) -> Block,
    ) -> &mut Self {
        let items: Vec<_> = items.into_iter().collect();
        if !items.is_empty() {
            self.blocks.push(block(items));
        }
        self
    }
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
