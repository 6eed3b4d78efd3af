//! What the commands that write say back.

use serde::Serialize;
use tornado_base::Action;
use tornado_base::text::{count, list};
use tornado_workspace::{Present, Presentation, action};

use super::{next_action, standing, words};
use crate::commands::next::WhatNext;
use crate::commands::undo::Undo;
use crate::rules::{AreaStatus, Budget, FindId, Lens, ProbeId};

/// A probe that has just been recorded.
#[derive(Serialize)]
pub struct Recorded {
    /// None for one with a suspect instrument.
    pub id: Option<ProbeId>,
    pub lens: Lens,
    pub find_ids: Vec<FindId>,
    /// Whether this lens had already been used on this very code.
    pub repeated: bool,
    pub budget: Option<Budget>,
    #[serde(flatten)]
    pub status: AreaStatus,
    #[serde(skip)]
    pub is_first_write: bool,
}

impl Present for Recorded {
    fn present(&self) -> Presentation {
        let Self { lens, status, .. } = self;
        let what = match (self.id, self.find_ids.len()) {
            (None, _) => "Noted a review that cannot be trusted, which counts for nothing".into(),
            (_, 0) => format!("Recorded a clean review for {lens}"),
            (_, finds) => format!("Recorded {}", count(finds, "bug")),
        };
        let mut notes = Vec::new();
        if !status.unreleased_parts().is_empty() {
            let (why, parts) = (words::why_in_parts(status), list(status.unreleased_parts(), 5));
            notes.push(format!("{why}: {parts}"));
        }
        if self.repeated {
            notes.push(format!("This same code had already been reviewed for {lens}"));
        }
        if status.files == 0 && self.id.is_some() {
            notes.push("It has no files, so no edit will take its clean reviews back".into());
        }
        if let Some(budget) = self.budget.filter(|budget| budget.left() == 0) {
            notes.push(format!("The budget of {} is spent", count(budget.ceiling, "review")));
        }
        message(what, Some(status), notes, self.is_first_write)
    }

    fn next_steps(&self) -> Vec<Action> {
        match (self.find_ids.last(), self.id) {
            (Some(find), _) => vec![action!("Look for more like it", WhatNext { find: find })],
            _ if !self.status.unreleased_parts().is_empty() => vec![next_action()],
            (None, Some(id)) if self.status.files == 0 && self.status.probes == 1 => {
                vec![action!("Undo it, if the name is a mistake", Undo { probe: id })]
            }
            _ => Vec::new(),
        }
    }
}

/// A correction, an appraisal or a budget that has just been recorded.
#[derive(Serialize)]
pub struct Done {
    pub done: String,
    pub budget: Option<Budget>,
    /// Of the area that it concerns.
    #[serde(flatten)]
    pub status: Option<AreaStatus>,
    #[serde(skip)]
    pub is_first_write: bool,
}

impl Present for Done {
    fn present(&self) -> Presentation {
        message(self.done.clone(), self.status.as_ref(), [], self.is_first_write)
    }
}

fn message(
    what: String,
    status: Option<&AreaStatus>,
    notes: impl IntoIterator<Item = String>,
    is_first_write: bool,
) -> Presentation {
    let standing =
        status.map(|status| format!("In {}: {}", words::area(&status.area), standing(status)));
    let mut sentences: Vec<_> = [what].into_iter().chain(standing).chain(notes).collect();
    if is_first_write {
        sentences.push("Commit .forward/ to share this with your team".into());
    }
    Presentation::Message(sentences.join(". "))
}
