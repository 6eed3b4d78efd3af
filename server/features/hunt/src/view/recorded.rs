//! What the commands that write say back.

use serde::Serialize;
use tornado_base::text::{count, list};
use tornado_workspace::{Present, Presentation};

use super::{standing, words};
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
            (None, _) => "Noted a suspect probe, which counts as none".into(),
            (_, 0) => "Recorded a clean probe".into(),
            (_, finds) => format!("Recorded {}", count(finds, "find")),
        };
        let mut notes = Vec::new();
        if !status.unreleased_parts().is_empty() {
            let (why, parts) = (words::why_in_parts(status), list(status.unreleased_parts(), 5));
            notes.push(format!("{why}: {parts}. tornado hunt next ranks them"));
        }
        if self.repeated {
            notes.push(format!("The {lens} lens had already been used on this same code"));
        }
        if status.files == 0 && self.id.is_some() {
            notes.push("The name matches no files; if it is a slip, run tornado hunt undo".into());
        }
        if !self.find_ids.is_empty() {
            notes.push("tornado hunt next lists where to look for more".into());
        }
        if let Some(budget) = self.budget.filter(|budget| budget.left() == 0) {
            notes.push(format!("The budget of {} is spent", count(budget.ceiling, "probe")));
        }
        message(what, Some(status), notes, self.is_first_write)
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
    let standing = status.map(|status| format!("{}: {}", status.area, standing(status)));
    let mut sentences: Vec<_> = [what].into_iter().chain(standing).chain(notes).collect();
    if is_first_write {
        sentences.push("Commit .forward/ to share the hunt".into());
    }
    Presentation::Message(sentences.join(". "))
}
