//! The sentences, and the actions that go with them.

use tornado_base::{Action, RelPath, text};
use tornado_workspace::metric::{Builtin, draft_action};
use tornado_workspace::page::prose;
use tornado_workspace::{Line, action, line};

use crate::commands::{Accept, Show};
use crate::{Decision, Form, Scatter, Standing};

const FILES_NAMED: usize = 5;

impl Decision {
    /// What it is, with no full stop.
    pub fn headline(&self) -> String {
        let example = &self.example;
        match &self.form {
            Form::Threaded => format!(
                "Adding something like `{example}` takes edits in {} files: {}",
                self.files.len(),
                text::list(short_names(&self.files), FILES_NAMED)
            ),
            Form::Mirrored { sides, functions } => format!(
                "{} mirror each other, with {functions} functions of the same names, so adding \
                 something like `{example}` takes an edit in each",
                text::list(sides, 2)
            ),
        }
    }

    /// How often it has happened, with no full stop.
    pub fn record(&self) -> String {
        let last = self.changes.last().map(|change| change.time).unwrap_or_default();
        format!(
            "That has happened {} times, last in {}",
            self.changes.len(),
            last.strftime("%B %Y")
        )
    }

    /// Its page, then a goal and acceptance if it is open.
    pub fn actions(&self) -> Vec<Action> {
        let example = &self.example;
        let mut actions = vec![action!(
            format!("Show where names like {example} have to go"),
            Show { path: self.key }
        )];
        if self.standing == Standing::Open {
            actions.push(draft_action(Builtin::Spread, &self.key));
            let title = format!("Accept that names like {example} are scattered…");
            actions.push(action!(title, Accept { file: self.key }));
        }
        actions
    }

    /// Its spread, and its reason if it is accepted.
    pub(crate) fn state(&self) -> Line {
        let spread = spread(&self.example, self.spread_before, self.spread);
        let spread = prose(format!("Counting the files that only use them, {spread}"));
        match &self.standing {
            Standing::Accepted { reason } if reason.trim().is_empty() => {
                line![spread, ". Accepted, with no reason given."]
            }
            Standing::Accepted { reason } => line![spread, ". Accepted: ", reason],
            Standing::Gathered => line![spread, ": the current change brings them together."],
            Standing::Open => line![spread, "."],
        }
    }
}

pub fn spread(example: &str, before: usize, now: usize) -> String {
    let files = text::count(before, "file");
    if before == now {
        format!("names like `{example}` are in {files} each")
    } else {
        format!("names like `{example}` were in {files} each, and are now in {now}")
    }
}

/// What could not be looked at, if anything.
pub fn gap(scatter: &Scatter) -> Option<String> {
    let Scatter { changes_read, changes_incomplete, .. } = scatter;
    (*changes_incomplete > 0).then(|| {
        format!(
            "this clone lacks contents of {changes_incomplete} of the last {changes_read} changes"
        )
    })
}

/// Each path's name, with as many folders as tell it from the others.
pub fn short_names(paths: &[RelPath]) -> Vec<String> {
    let ending = |path: &RelPath, parts: usize| {
        let text = path.to_string();
        let start = text.rmatch_indices('/').nth(parts - 1).map_or(0, |(slash, _)| slash + 1);
        text[start..].to_owned()
    };
    let shortest = |path: &RelPath| {
        let is_unique = |parts: &usize| {
            paths.iter().all(|other| other == path || ending(other, *parts) != ending(path, *parts))
        };
        ending(path, (1..=path.folders().count()).find(is_unique).unwrap_or(usize::MAX))
    };
    paths.iter().map(shortest).collect()
}
