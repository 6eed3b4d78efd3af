//! The `[history]` table of `tornado.toml`.

use std::str::FromStr;

use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::Deserialize;
use tornado_base::{Grain, PathSet};

const FEWEST_DIGITS: usize = 7;

/// What a change is, and which files and changes count.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(rename = "History")]
pub struct Config {
    /// `change` for each step of the mainline (the default), or `commit` for each commit that is not a merge.
    pub grain: Grain,
    /// What counts although tornado would leave it out. This wins over `set-aside`.
    pub count: Selection,
    /// What to leave out although tornado would count it.
    pub set_aside: Selection,
    /// Changes that explained an alarm away. They leave every later window.
    pub dismissed: Vec<Dismissal>,
}

impl Config {
    pub(crate) fn dismissed_commits(&self) -> impl Iterator<Item = &CommitPrefix> {
        self.dismissed.iter().flat_map(|dismissal| &dismissal.commits)
    }

    pub(crate) fn dismisses(&self, id: &str) -> bool {
        self.dismissed_commits().any(|commit| commit.matches(id))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Selection {
    /// Files, by path or glob.
    pub paths: PathSet,
    /// Changes whose author's name or email contains one of these, in any case.
    pub authors: Vec<AuthorPattern>,
    /// Changes whose subject matches one of these regular expressions, in any case.
    pub subjects: Vec<SubjectPattern>,
    /// Changes, by their commit's id.
    pub commits: Vec<CommitPrefix>,
}

impl Selection {
    pub(crate) fn holds(&self, id: &str, author: &str, subject: &str) -> bool {
        self.commits.iter().any(|prefix| prefix.matches(id))
            || self.authors.iter().any(|pattern| author.to_lowercase().contains(&pattern.0))
            || self.subjects.iter().any(|pattern| pattern.0.is_match(subject))
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Dismissal {
    /// The changes, by their commits' ids.
    pub commits: Vec<CommitPrefix>,
    /// The look-alike that explains them.
    pub reason: String,
}

tornado_base::deserialize_from_text!(CommitPrefix, AuthorPattern, SubjectPattern);

/// A commit id, or its first 7 or more digits.
#[derive(Clone, Debug, PartialEq, JsonSchema)]
pub struct CommitPrefix(String);

impl CommitPrefix {
    pub fn matches(&self, id: &str) -> bool {
        id.starts_with(&self.0)
    }

    /// Whether a text in lower case names the same commit, with however many digits.
    pub(crate) fn is_in(&self, text: &str) -> bool {
        text.contains(&self.0[..FEWEST_DIGITS])
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for CommitPrefix {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let digits = text.trim().to_ascii_lowercase();
        if (FEWEST_DIGITS..=64).contains(&digits.len())
            && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
        {
            Ok(Self(digits))
        } else {
            Err(format!(
                "{text:?} is not a commit id of {FEWEST_DIGITS} or more hexadecimal digits"
            ))
        }
    }
}

#[derive(Clone, Debug, PartialEq, JsonSchema)]
pub struct AuthorPattern(String);

impl FromStr for AuthorPattern {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.trim().is_empty() {
            Err("an empty author would match every change")
        } else {
            Ok(Self(text.trim().to_lowercase()))
        }
    }
}

#[derive(Clone, Debug, JsonSchema)]
pub struct SubjectPattern(#[schemars(with = "String")] Regex);

impl FromStr for SubjectPattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.trim().is_empty() {
            return Err("an empty subject would match every change".into());
        }
        RegexBuilder::new(text).case_insensitive(true).build().map(Self).map_err(|error| {
            let cause = error.to_string();
            format!(
                "{text:?} is not a regular expression ({})",
                cause.lines().last().unwrap_or_default()
            )
        })
    }
}

impl PartialEq for SubjectPattern {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_str() == other.0.as_str()
    }
}
