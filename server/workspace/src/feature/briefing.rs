//! A feature's part of what to know before editing some files.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::Value;
use tornado_base::{Action, RelPath};

use crate::{Line, action};

/// One heading of a briefing, with its items, the most important first.
pub struct Topic {
    /// Where its items are in the JSON.
    pub key: &'static str,
    pub heading: &'static str,
    /// Each as data, and as a person reads it.
    pub items: Vec<(Value, Line)>,
    /// How many of them a short briefing has room for at most.
    pub most_shown: usize,
    /// Why items may be missing, if something could not be read.
    pub gap: Option<String>,
}

impl Topic {
    pub fn new(key: &'static str, heading: &'static str, most_shown: usize) -> Self {
        Self { key, heading, items: Vec::new(), most_shown, gap: None }
    }

    pub fn add(&mut self, facts: impl Serialize, line: impl Into<Line>) {
        let facts = serde_json::to_value(facts).expect("an item is plain data");
        self.items.push((facts, line.into()));
    }
}

// The first arguments of the command that briefs. They are here so that any feature can offer it.
#[derive(clap::Args)]
pub struct ToEdit {
    /// The files or folders to be edited [default: the current change]
    pub files: Vec<PathBuf>,
}

impl ToEdit {
    pub const WORDS: &str = "context";
}

pub fn briefing_action(file: &RelPath) -> Action {
    action!("Show what to know before editing this file", ToEdit { files: [file] })
}
