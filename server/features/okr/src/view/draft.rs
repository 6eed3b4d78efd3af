//! A draft: the action that starts it, its mistakes as it is typed, and the lens that records it.

use std::path::PathBuf;

use serde::Serialize;
use tornado_base::{Action, Finding, RelPath};
use tornado_workspace::page::with_names;
use tornado_workspace::{Document, Lens, Page, Present, Presentation, Snapshot, action, outside};

use super::actions;
use crate::commands::frame::RecordFrame;
use crate::diagnostics::MISTAKE;
use crate::part;
use crate::rules::Remedy;
use crate::rules::frame::{Draft, Problem};

pub(super) const LENS: &str = "record_goal";

#[derive(Serialize)]
pub struct Drafted {
    pub run: String,
    pub file: PathBuf,
    pub text: String,
    /// None in an editor, where the draft's own lens records it as it is shown.
    #[serde(skip)]
    pub record: Option<Action>,
}

impl Present for Drafted {
    fn present(&self) -> Presentation {
        let message = format!(
            "Drafted the goal {}, outside the repository. Look it over before you record it.",
            self.run
        );
        Presentation::Open { file: self.file.clone(), line: 0, message }
    }

    fn next_steps(&self) -> Vec<Action> {
        Vec::from_iter(self.record.clone())
    }
}

/// The same for a text as an editor shows it and as it saves it.
pub fn draft_fingerprint(text: &str) -> String {
    outside::fingerprint(
        text.trim_start_matches('\u{feff}').split_whitespace().collect::<String>().as_bytes(),
    )
}

/// Ours by its name, or any TOML file with a draft's tables.
fn parse(document: &Document) -> Option<Result<Draft, Vec<Problem>>> {
    let stem = document.file.file_name()?.to_str()?.strip_suffix(".toml")?;
    let is_draft = stem.ends_with(".okr")
        || ["[objective]", "[[wall]]"].iter().all(|table| document.text.contains(table));
    is_draft.then(|| Draft::parse(document.text))
}

pub(crate) fn findings(document: &Document) -> Option<Vec<Finding>> {
    let finding = |problem: Problem| {
        with_names(Finding::new(MISTAKE, RelPath::root(), problem.message).at(problem.span))
    };
    Some(parse(document)?.err().into_iter().flatten().map(finding).collect())
}

pub(crate) fn lens(snapshot: &Snapshot, document: &Document) -> Option<Lens> {
    let draft = parse(document)?.ok()?;
    let (file, shown) = (document.file, draft_fingerprint(document.text));
    let runs = part::runs(snapshot).ok()?;
    let run = draft.run.as_ref().and_then(|id| runs.get(id));
    let record = match run.filter(|run| run.frame.version > 0) {
        Some(run) if !run.is_open() || !run.is_changed_by(&draft.frame, &runs.prior_walls) => {
            actions::of(&run.id, &Remedy::Show)
        }
        Some(run) => action!(
            format!("Record this change to the goal {}…", run.id),
            RecordFrame { draft: file, shown: shown }
        ),
        None => action!("Record this goal", RecordFrame { draft: file, shown: shown }),
    };
    let mut card = Page::new("Goal draft");
    card.paragraph("Recording saves the goal in .okra/ and opens its page. After that, only a person can change its target or its limits.");
    let (title, actions) = (record.title.clone(), vec![record]);
    Some(Lens { kind: LENS, line: 0, title, card, actions, is_menu: false })
}
