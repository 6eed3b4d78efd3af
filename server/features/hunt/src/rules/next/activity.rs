//! How busy an area has been.

use std::fmt;

use serde::Serialize;
use tornado_base::text::count;
use tornado_base::{Change, History};
use tornado_hotspots::{is_fix, recent};

use crate::rules::Area;

/// What the recent changes did in one area.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Activity {
    pub fixes: usize,
    pub changes: usize,
    /// How many changes were looked at.
    pub of_last: usize,
}

impl Activity {
    pub fn of(area: &Area, history: &History) -> Self {
        let mut activity = Self { of_last: recent(&history.changes).count(), ..Self::default() };
        Self::changes_in(area, history).for_each(|change| activity.add(change));
        activity
    }

    /// The recent changes that touched the area, newest first.
    pub fn changes_in<'a>(area: &Area, history: &'a History) -> impl Iterator<Item = &'a Change> {
        recent(&history.changes).filter(move |change| {
            change.files.iter().any(|&file| area.contains(&history.file(file).path))
        })
    }

    pub(super) fn add(&mut self, change: &Change) {
        self.changes += 1;
        self.fixes += usize::from(is_fix(change));
    }
}

impl fmt::Display for Activity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let changes = count(self.of_last, "change");
        match self.fixes {
            0 => write!(f, "edited in {} of the last {changes}", self.changes),
            1 => write!(f, "1 bug fix in the last {changes}"),
            fixes => write!(f, "{fixes} bug fixes in the last {changes}"),
        }
    }
}
