//! The report: one HTML page that asks for nothing else and runs no script.
//!
//! Each file here turns a part of the snapshot into the plain values that its template lays out.
//! The templates escape all of them.

mod attention;
mod folders;
mod goal;
mod hazards;
mod map;
mod plot;
mod quadrant;
mod series;
mod tornadoes;
mod treemap;
mod widths;

use std::path::{Path, PathBuf};

use askama::Template;
use serde::{Serialize, Serializer};
use tornado_base::{Context, Result, text};
use tornado_workspace::Snapshot;

use crate::{Board, Present, Presentation, Tone, View};

#[derive(Template)]
#[template(path = "report.html")]
struct Document {
    project: String,
    /// What it was made from, and when.
    origin: String,
    attention: attention::Attention,
    chapters: Vec<Chapter>,
    version: &'static str,
}

/// One feature's standing in words, and its pictures.
struct Chapter {
    id: &'static str,
    title: &'static str,
    question: &'static str,
    summary: String,
    tone: Tone,
    /// HTML from one of the templates.
    body: String,
}

/// A view, the question that it answers, and what draws the answer.
struct Topic {
    id: &'static str,
    view: &'static dyn View,
    question: &'static str,
    draw: fn(&Snapshot) -> Result<String>,
}

const TOPICS: &[Topic] = &[
    Topic {
        id: "trend",
        view: &crate::trend::TrendView,
        question: "Are changes getting wider?",
        draw: widths::draw,
    },
    Topic {
        id: "map",
        view: &crate::topology::TopologyView,
        question: "Where are they wide, and which folders hide a module?",
        draw: map::draw,
    },
    Topic {
        id: "hunt",
        view: &crate::hunt::HuntView,
        question: "Have we looked hard enough for bugs?",
        draw: hazards::draw,
    },
    Topic {
        id: "goal",
        view: &crate::okr::OkrView,
        question: "Is the goal moving, without breaking what we protect?",
        draw: goal::draw,
    },
    Topic {
        id: "sensitivity",
        view: &crate::sensitivity::SensitivityView,
        question: "Which assumption moves the answer?",
        draw: tornadoes::draw,
    },
];

pub struct Report {
    pub html: String,
    pub headline: String,
}

impl Report {
    pub fn of(snapshot: &Snapshot) -> Result<Self> {
        let board = snapshot.get::<Board>()?;
        let chapters: Vec<_> =
            TOPICS.iter().filter_map(|topic| topic.chapter(snapshot, &board)).collect();
        let document = Document {
            project: snapshot.root().file_name().unwrap_or_default().to_string_lossy().into(),
            origin: origin(snapshot),
            attention: attention::Attention::of(snapshot, &board, &chapters),
            chapters,
            version: env!("CARGO_PKG_VERSION"),
        };
        // Control characters are spelt out, so that neither `cat` nor a browser obeys them.
        let html = render(&document)?
            .lines()
            .map(|line| text::printable(line.trim_start()) + "\n")
            .collect();
        Ok(Self { html, headline: document.attention.headline })
    }
}

impl Topic {
    /// None for a feature that is not in use.
    fn chapter(&self, snapshot: &Snapshot, board: &Board) -> Option<Chapter> {
        let Self { id, view, question, draw } = *self;
        let (title, section) = board.sections.iter().find(|(title, _)| *title == view.title())?;
        let (summary, tone, body) = match draw(snapshot) {
            Ok(body) => (section.summary.clone(), section.tone, body),
            Err(error) => (format!("unknown: {error}"), Tone::Unknown, String::new()),
        };
        Some(Chapter { id, title, question, summary: shareable(snapshot, &summary), tone, body })
    }
}

fn render(template: &impl Template) -> Result<String> {
    template.render().context("cannot write the report")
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

impl Tone {
    /// Its class in the style sheet, which gives it a shape as well as a colour.
    fn class(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Good => "good",
            Self::Warning => "warning",
            Self::Bad => "bad",
            Self::Unknown => "unknown",
        }
    }
}

/// The result of `tornado report`.
#[derive(Serialize)]
pub struct Written {
    #[serde(serialize_with = "as_text")]
    pub file: PathBuf,
    pub headline: String,
}

/// serde refuses a path that is not UTF-8, and by then the file is written.
fn as_text<S: Serializer>(file: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&file.display())
}

impl Present for Written {
    fn present(&self) -> Presentation {
        let message = format!("{} The report is {}", self.headline, self.file.display());
        Presentation::External { file: self.file.clone(), message }
    }
}
