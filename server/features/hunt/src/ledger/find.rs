//! One thing that a probe found.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use tornado_base::{Error, RelPath};

use crate::rules::id::stable_hash;
use crate::rules::{Outline, Word};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[derive(strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum FindState {
    Fixed,
    Refuted,
    #[default]
    Open,
    Unverified,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Find {
    pub text: String,
    pub state: FindState,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<RelPath>,
    /// From 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// A hash of that line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub anchor: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outline: Option<Box<Outline>>,
    /// The idiom at fault, to be searched for elsewhere.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<String>,
}

impl FromStr for FindState {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::named(text)
    }
}

tornado_base::deserialize_from_text!(FindState);

impl FindState {
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Fixed => "It is repaired. The count of clean reviews still starts again",
            Self::Refuted => "It was not a bug, so it costs no clean reviews",
            Self::Open => "It is a real bug, and is not repaired yet",
            Self::Unverified => "Nobody has confirmed it yet, so its area is on hold",
        }
    }

    /// As in "marked as …".
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Fixed => "fixed",
            Self::Refuted => "not a bug",
            Self::Open => "open",
            Self::Unverified => "unconfirmed",
        }
    }

    pub fn is_verified(self) -> bool {
        matches!(self, Self::Open | Self::Fixed)
    }
}

impl Find {
    /// Puts it on a line of `text`, counted from 1.
    pub fn place_on(&mut self, line: u32, text: &str) {
        let index = line.saturating_sub(1) as usize;
        self.line = Some(line);
        self.anchor = text.lines().nth(index).map(anchor_for);
        self.outline = Outline::of(text, index).map(Box::new);
    }

    /// Gives a find with no outline that of `committed`, its file in its probe's commit, if its
    /// line reads the same there.
    pub(crate) fn recover_outline(&mut self, committed: impl FnOnce(&RelPath) -> Option<String>) {
        let (None, Some(path), Some(line)) = (&self.outline, &self.path, self.line) else { return };
        let mut recovered = self.clone();
        recovered.place_on(line, &committed(path).unwrap_or_default());
        if recovered.anchor == self.anchor {
            *self = recovered;
        }
    }

    /// Where its line is now in `text`, from 0.
    pub fn line_in(&self, text: &str) -> Option<u32> {
        let was = self.line?.saturating_sub(1) as usize;
        let nearest_twin = || {
            let anchor = self.anchor.as_ref()?;
            let same = text.lines().enumerate().filter(|(_, line)| *anchor == anchor_for(line));
            same.map(|(index, _)| index).min_by_key(|index| index.abs_diff(was))
        };
        let now = self.outline.as_ref().and_then(|it| it.follow(text)).or_else(nearest_twin);
        Some(now.unwrap_or(was).min(text.lines().count().saturating_sub(1)) as u32)
    }
}

fn anchor_for(line: &str) -> String {
    format!("{:08x}", stable_hash(line.trim().bytes()) as u32)
}
