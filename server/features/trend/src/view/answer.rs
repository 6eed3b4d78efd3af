//! What a user can do about an alarm, and what they are told afterwards.

use serde::Serialize;
use tornado_base::{Action, RelPath, text};
use tornado_workspace::metric::{Builtin, draft_action};
use tornado_workspace::{Present, Presentation, action};

use super::words::place;
use crate::commands::answer::{Accept, Dismiss, HandOn};
use crate::commands::show::Show;
use crate::rules::config::{Accepted, HandOff};
use crate::rules::rule::RECOVERY;
use crate::rules::{Alarm, AlarmKind, Sample};

pub(super) fn show(path: &RelPath) -> Action {
    action!(format!("Show files per change in {}", place(path)), Show { path: path })
}

pub(super) fn list_set_aside(path: &RelPath) -> Action {
    action!("List every change and folder that was left out", Show { path: path, set_aside: true })
}

pub(super) fn accept(path: &RelPath) -> Action {
    action!(format!("Accept wide changes as normal in {}…", place(path)), Accept { path: path })
}

pub(super) fn actions(alarm: &Alarm) -> Vec<Action> {
    let (path, place) = (&alarm.path, place(&alarm.path));
    let mut actions = vec![
        action!(format!("Name the cause of the alarm in {place}…"), HandOn { path: path }),
        action!(format!("Dismiss the alarm in {place} as a false one…"), Dismiss { path: path }, asks commit),
        draft_action(Builtin::FilesPerChange, path),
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
                "Saved the cause of the alarm in {}. It counts as repaired once {RECOVERY} later changes there are back to about {:.1} files",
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
                format!("Accepted {:.1} files a change as normal in {}", level.get(), place(path))
            }
        };
        Presentation::Message(format!("{outcome}. Commit .tornado/ to share this."))
    }

    fn next_steps(&self) -> Vec<Action> {
        match self {
            Self::HandedOn(hand_off) => vec![draft_action(Builtin::FilesPerChange, &hand_off.path)],
            Self::Dismissed { .. } | Self::Accepted(_) => Vec::new(),
        }
    }
}
