//! What a user can do about an alarm, and what they are told afterwards.

use serde::Serialize;
use serde_json::json;
use tornado_base::{Action, RelPath, text};
use tornado_okr::frame::Builtin;
use tornado_trend::config::{Accepted, HandOff};
use tornado_trend::rule::RECOVERY;
use tornado_trend::{Alarm, AlarmKind, Sample};

use super::words::place;
use crate::okr::draft_action;
use crate::{Present, Presentation};

pub(super) fn show(path: &RelPath) -> Action {
    Action::new(format!("Show files per change in {}", place(path)), "trend", json!({"path": path}))
}

pub(super) fn list_set_aside(path: &RelPath) -> Action {
    Action::new("List all that was set aside", "trend", json!({"path": path, "set_aside": true}))
}

pub(super) fn accept(path: &RelPath) -> Action {
    Action::new(
        format!("Accept this level in {}", place(path)),
        "alarm accept",
        json!({"path": path}),
    )
}

pub(super) fn actions(alarm: &Alarm) -> Vec<Action> {
    let place = place(&alarm.path);
    let mut actions = vec![
        Action::new(
            format!("Name the decision and hand on the alarm in {place}"),
            "alarm hand-on",
            json!({"path": alarm.path}),
        ),
        Action::new(
            format!("Dismiss the alarm in {place} as a look-alike"),
            "alarm dismiss",
            json!({"path": alarm.path, "commit": null}),
        ),
        draft_action(Builtin::FilesPerChange, &alarm.path),
    ];
    if alarm.kind == AlarmKind::Ceiling {
        actions.insert(0, accept(&alarm.path));
    }
    actions
}

#[derive(Serialize)]
#[serde(tag = "answer", rename_all = "kebab-case")]
pub enum Answer {
    HandedOn(HandOff),
    Dismissed { path: RelPath, reason: String, changes: Vec<Sample>, is_still_on: bool },
    Accepted(Accepted),
}

impl Present for Answer {
    fn present(&self) -> Presentation {
        let outcome = match self {
            Self::HandedOn(HandOff { path, baseline, .. }) => format!(
                "Handed on the alarm in {}. It is verified once {RECOVERY} later changes there are back within {:.1} files",
                place(path),
                baseline.get()
            ),
            Self::Dismissed { path, changes, is_still_on, .. } => format!(
                "Dismissed {} in {} ({}). The alarm is {}",
                text::count(changes.len(), "change"),
                place(path),
                text::list(changes.iter().map(|change| &change.id[..8]), 5),
                if *is_still_on { "still on" } else { "off" }
            ),
            Self::Accepted(Accepted { path, level, .. }) => {
                format!("Accepted {:.1} files a change in {}", level.get(), place(path))
            }
        };
        Presentation::Message(format!(
            "{outcome}. Saved in tornado.toml: commit it, with .gitattributes, to share this."
        ))
    }
}
