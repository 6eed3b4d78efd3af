//! A briefing as JSON, which has every item, and as a page, which is kept short.

use serde::Serialize;
use serde_json::{Map, Value};
use tornado_base::{RelPath, text};
use tornado_workspace::page::{code, dim, toned};
use tornado_workspace::{Feature, Line, Page, Present, Presentation, Tone, Topic, line};

/// It stays under this many words, counting the marks of lists and headings.
const WORDS: usize = 240;

#[derive(Default, Serialize)]
pub struct Briefing {
    pub files: Vec<RelPath>,
    /// Those of them that were named, and are not on disk.
    pub new: Vec<RelPath>,
    /// What those may be misspellings of.
    #[serde(skip)]
    pub meant: Vec<RelPath>,
    #[serde(flatten)]
    pub facts: Map<String, Value>,
    pub unknown: Vec<Unknown>,
    #[serde(skip)]
    pub topics: Vec<Topic>,
    #[serde(skip)]
    pub shows_all: bool,
}

/// Something that could not be looked at.
#[derive(Serialize)]
pub struct Unknown {
    feature: &'static str,
    cause: String,
}

impl Briefing {
    pub fn add(&mut self, feature: &dyn Feature, mut topic: Topic) {
        let facts = topic.items.iter_mut().map(|(facts, _)| facts.take());
        self.facts.insert(topic.key.into(), facts.collect());
        if let Some(cause) = topic.gap.take() {
            self.add_unknown(feature, cause);
        }
        self.topics.push(topic);
    }

    pub fn add_unknown(&mut self, feature: &dyn Feature, cause: String) {
        self.unknown.push(Unknown { feature: feature.title(), cause });
    }

    /// The topics take turns, so that a long one leaves room for the first items of the others.
    fn shortened(&self) -> Page {
        let mut shown = vec![0; self.topics.len()];
        for round in 0..self.topics.iter().map(|topic| topic.most_shown).max().unwrap_or(0) {
            for (number, topic) in self.topics.iter().enumerate() {
                if shown[number] == round && round < topic.most_shown.min(topic.items.len()) {
                    shown[number] += 1;
                    let text = self.page(&shown).to_plain_text(None);
                    if text.split_whitespace().count() > WORDS {
                        shown[number] -= 1;
                    }
                }
            }
        }
        self.page(&shown)
    }

    /// With so many items of each topic.
    fn page(&self, shown: &[usize]) -> Page {
        let mut page = Page::new("Before you edit");
        let files = text::list(&self.files, 3);
        if self.topics.iter().any(|topic| !topic.items.is_empty()) {
            page.paragraph(format!("Before you edit {files}:"));
        } else if self.unknown.is_empty() {
            page.paragraph(format!("There is nothing on record to know about {files}."));
        }
        if !self.new.is_empty() {
            let new = text::list(&self.new, 3);
            let mut said = format!("Not on disk, so taken as new: {new}.");
            if !self.meant.is_empty() {
                said += &format!(" Did you mean {}?", text::list(&self.meant, 3));
            }
            page.paragraph(toned(Tone::Unknown, said));
        }
        let mut left_out = 0;
        for (topic, &shown) in self.topics.iter().zip(shown) {
            left_out += topic.items.len() - shown;
            if shown > 0 {
                let lines = topic.items[..shown].iter().map(|(_, line)| Line::clone(line));
                page.heading(topic.heading).list(lines);
            }
        }
        for Unknown { feature, cause } in &self.unknown {
            page.paragraph(toned(Tone::Unknown, format!("{feature}: unknown: {cause}.")));
        }
        if left_out > 0 {
            page.paragraph(line![code("--all"), dim(format!(" shows {left_out} more."))]);
        }
        page
    }
}

impl Present for Briefing {
    fn present(&self) -> Presentation {
        if self.files.is_empty() {
            let message = "There is no current change. Name the files that you mean to edit.";
            return Presentation::Message(message.into());
        }
        Presentation::Page(if self.shows_all {
            self.page(&Vec::from_iter(self.topics.iter().map(|topic| topic.items.len())))
        } else {
            self.shortened()
        })
    }
}
