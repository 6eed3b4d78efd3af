//! A draft: the action that starts it, its mistakes as it is typed, and the lens that records it.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::json;
use tornado_base::{Action, Finding, RelPath, Severity};
use tornado_okr::frame::{Builtin, Draft, Problem};
use tornado_workspace::{Snapshot, outside};

use crate::{Document, Lens, Page, Present, Presentation};

pub(super) const LENS: &str = "record_goal";
pub(super) const MISTAKE: &str = "invalid_goal_draft";

#[derive(Serialize)]
pub struct Drafted {
    pub run: String,
    pub file: PathBuf,
    pub text: String,
}

impl Present for Drafted {
    fn present(&self) -> Presentation {
        let quoted =
            shlex::try_quote(&self.file.to_string_lossy()).unwrap_or_default().into_owned();
        let message = format!(
            "Drafted the goal {}, outside the repository. Look it over, then run: tornado okr frame record {quoted}",
            self.run
        );
        Presentation::Open { file: self.file.clone(), line: 0, message }
    }
}

/// The first step of the light path, for an alarm, a cluster or a hazard area to offer.
pub fn draft_action(metric: Builtin, path: &RelPath) -> Action {
    let what = match metric {
        Builtin::FilesPerChange => "narrower changes",
        Builtin::Clusters => "no clusters",
        Builtin::UnreleasedAreas => "a finished hunt",
        Builtin::OpenFinds => "no open finds",
    };
    Action::new(
        format!("Draft a goal: {what} in {path}"),
        "okr frame draft",
        json!({"metric": metric, "path": path}),
    )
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

pub(super) fn findings(document: &Document) -> Option<Vec<Finding>> {
    let finding = |problem: Problem| {
        Finding::new(MISTAKE, Severity::Error, RelPath::root(), problem.message).at(problem.span)
    };
    Some(parse(document)?.err().into_iter().flatten().map(finding).collect())
}

pub(super) fn lens(snapshot: &Snapshot, document: &Document) -> Option<Lens> {
    let draft = parse(document)?.ok()?;
    let mut arguments = json!({"draft": document.file, "shown": draft_fingerprint(document.text)});
    let runs = snapshot.runs().ok()?;
    let title =
        match draft.run.as_ref().and_then(|id| runs.get(id)).filter(|run| run.frame.version > 0) {
            Some(run) => {
                arguments["reason"] = json!(null);
                format!("Record this as a new frame of {}…", run.id)
            }
            None => "Record this goal".into(),
        };
    let mut card = Page::new("Goal draft");
    card.paragraph("Recording writes the frame to .okra/. After that, a change is a new version, which a person confirms.");
    let actions = vec![Action::new(&title, "okr frame record", arguments)];
    Some(Lens { kind: LENS, line: 0, title, card, actions, is_menu: false })
}
