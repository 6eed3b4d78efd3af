//! What history says about where the next bugs are: recent fixes, then recent churn.

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;
use tornado_base::text::count;
use tornado_base::{Change, History};

use crate::rules::Area;

/// How many changes count as recent.
const RECENT: usize = 300;

/// In changes.
const HALF_LIFE: f64 = 400.0;
const FIX_WEIGHT: f64 = 4.0;

/// Whether a change's subject says that it repairs a bug.
pub fn is_fix(change: &Change) -> bool {
    static REPAIR: LazyLock<Regex> = LazyLock::new(|| {
        words("(bug|hot)?fix(e[sd]|ing)?|bugs?|crash(es)?|regression|panics?|leaks?|segfault")
    });
    static TIDYING: LazyLock<Regex> = LazyLock::new(|| {
        words("typos?|spelling|docs?|comments?|lint(s|er|ing)?|clippy|formatting|warnings?|ci")
    });
    REPAIR.is_match(&change.subject) && !TIDYING.is_match(&change.subject)
}

fn words(choices: &str) -> Regex {
    Regex::new(&format!(r"(?i-u)\b({choices})\b")).expect("the pattern is a constant")
}

/// A score for each file of `history`, from `changes`, which are oldest first.
pub(super) fn heat(history: &History, changes: &[&Change]) -> Vec<f64> {
    let mut heat = vec![0.0; history.files.len()];
    for (age, change) in changes.iter().rev().enumerate() {
        let kind = if is_fix(change) { FIX_WEIGHT } else { 1.0 };
        let weight = kind * (-(age as f64) / HALF_LIFE).exp2();
        for file in &change.files {
            heat[file.index()] += weight;
        }
    }
    heat
}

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
        let mut activity = Self { of_last: recent(history).count(), ..Self::default() };
        Self::changes_in(area, history).for_each(|change| activity.add(change));
        activity
    }

    /// The recent changes that touched the area, newest first.
    pub fn changes_in<'a>(area: &Area, history: &'a History) -> impl Iterator<Item = &'a Change> {
        recent(history).filter(move |change| {
            change.files.iter().any(|&file| area.contains(&history.file(file).path))
        })
    }

    pub(super) fn add(&mut self, change: &Change) {
        self.changes += 1;
        self.fixes += usize::from(is_fix(change));
    }
}

pub(super) fn recent(history: &History) -> impl Iterator<Item = &Change> {
    history.measured().rev().take(RECENT)
}

impl fmt::Display for Activity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (what, number) = match self.fixes {
            0 => ("touched by", self.changes),
            fixes => ("fixed by", fixes),
        };
        write!(f, "{what} {number} of the last {}", count(self.of_last, "change"))
    }
}
