//! The report: one HTML page that asks for nothing else and runs no script.

mod attention;

use std::path::{Path, PathBuf};

use askama::Template;
use serde::{Serialize, Serializer};
use tornado_base::{RelPath, Result, text};
use tornado_workspace::chart::render;
use tornado_workspace::{Board, Chapter, Feature, FixFirst, Present, Presentation, Snapshot, Tone};

#[derive(Template)]
#[template(path = "report.html")]
struct Document {
    project: String,
    /// What it was made from, and when.
    origin: String,
    fix_first: FixFirst,
    attention: attention::Attention,
    /// HTML from its template.
    map: String,
    chapters: Vec<Drawn>,
    version: &'static str,
}

/// One feature's standing in words, and its pictures.
struct Drawn {
    id: &'static str,
    title: &'static str,
    question: &'static str,
    summary: String,
    tone: Tone,
    style: &'static str,
    /// HTML from one of the templates.
    body: String,
}

pub struct Report {
    pub html: String,
    pub headline: String,
}

impl Report {
    pub fn of(snapshot: &Snapshot) -> Result<Self> {
        let board = snapshot.get::<Board>()?;
        let chapters: Vec<_> =
            snapshot.features().iter().filter_map(|it| Drawn::of(it, snapshot, &board)).collect();
        let fix_first = board.fix_first(&RelPath::root());
        let document = Document {
            project: snapshot.root().file_name().unwrap_or_default().to_string_lossy().into(),
            origin: origin(snapshot),
            attention: attention::Attention::of(snapshot, &board),
            // Files that cannot be listed are already named as unknown.
            map: super::map::draw(snapshot, &board, &fix_first).unwrap_or_default(),
            fix_first,
            chapters,
            version: env!("CARGO_PKG_VERSION"),
        };
        // Control characters are spelt out, so that neither `cat` nor a browser obeys them.
        let html = render(&document)?
            .lines()
            .map(|line| text::printable(line.trim_start()) + "\n")
            .collect();
        Ok(Self { html, headline: document.fix_first.summary })
    }
}

impl Drawn {
    /// None for a feature that has no chapter, or is not in use.
    fn of(feature: &dyn Feature, snapshot: &Snapshot, board: &Board) -> Option<Self> {
        let Chapter { id, question, style, draw } = feature.chapter()?;
        let (title, section) =
            board.sections.iter().find(|(title, _)| *title == feature.title())?;
        let (summary, tone, body) = match draw(snapshot) {
            Ok(body) => (section.summary.clone(), section.tone, body),
            Err(error) => (format!("unknown: {error}"), Tone::Unknown, String::new()),
        };
        let summary = shareable(snapshot, &summary);
        Some(Self { id, title, question, summary, tone, style, body })
    }
}

/// Without the place where the project is on this machine, which errors name.
fn shareable(snapshot: &Snapshot, message: &str) -> String {
    match snapshot.root().file_name() {
        Some(name) => message.replace(&*snapshot.root().to_string_lossy(), &name.to_string_lossy()),
        None => message.into(),
    }
}

fn origin(snapshot: &Snapshot) -> String {
    let made = snapshot.now().strftime("%-d %B %Y, %H:%M UTC").to_string();
    let Ok(position) = snapshot.position() else { return made };
    let branch = position.head.branch.as_ref().map(|branch| format!("on {branch}"));
    let base = position.base.as_ref().map(|base| format!("history up to {base}"));
    [Some(made), branch, base].into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

/// The result of `tornado report`.
#[derive(Serialize)]
pub struct Written {
    #[serde(serialize_with = "as_text")]
    pub file: PathBuf,
    pub headline: String,
    #[serde(skip)]
    pub is_path_told: bool,
}

/// serde refuses a path that is not UTF-8, and by then the file is written.
fn as_text<S: Serializer>(file: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&file.display())
}

impl Present for Written {
    fn present(&self) -> Presentation {
        let message = if self.is_path_told {
            format!("{} The report is {}", self.headline, self.file.display())
        } else {
            format!("The report is ready. {}", self.headline)
        };
        Presentation::External { file: self.file.clone(), message }
    }
}
