//! The decisions of the usual history, as the files on disk now hold them.

mod holders;
mod replay;
mod survey;

use std::sync::Arc;

pub use replay::{Replay, replay, replayed_changes};
pub use survey::{Found, Survey};
use tornado_base::{FileId, History, Name, RelPath, Result};
use tornado_workspace::{Part, Snapshot, keep_if_equal};

use crate::rules::{Accepted, Config, Holders, Spread};
use crate::{Decision, Place, Scatter, Standing};

pub fn scatter(snapshot: &Snapshot) -> Result<Arc<Scatter>> {
    snapshot.get()
}

/// As history and files stood at a revision. Today's configuration says what is accepted.
pub fn scatter_at(snapshot: &Snapshot, revision: &str) -> Result<Scatter> {
    let survey = Survey::at(snapshot, revision)?;
    Ok(assemble(snapshot, &survey, &survey.tree.holders, &|found, file| found.path(file).clone()))
}

impl Part for Scatter {
    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let survey = snapshot.get::<Survey>()?;
        let now = survey.holders_now(snapshot)?;
        let listing = snapshot.listing()?;
        // The current change may have renamed a file.
        let path_now = |found: &Found, file| {
            let path = found.path(file);
            let landed = (!listing.contains(path)).then(|| snapshot.landed().ok()).flatten();
            let renamed = landed.as_deref().and_then(|landed: &History| {
                Some(&landed.file(survey.same_file(file, landed)?).path)
            });
            renamed.unwrap_or(path).clone()
        };
        Ok(keep_if_equal(assemble(snapshot, &survey, &now, &path_now), earlier))
    }
}

type PathNow<'p> = dyn Fn(&Found, FileId) -> RelPath + 'p;

fn assemble(snapshot: &Snapshot, survey: &Survey, now: &Holders, path_now: &PathNow) -> Scatter {
    let config = snapshot.config();
    let decision = |found: &Found| {
        let mut files: Vec<_> = found.pattern.files.iter().map(|&it| path_now(found, it)).collect();
        files.sort();
        let spread = Spread::of(&found.names(), &survey.tree.holders, now);
        let still_holding = found.files_holding(now, |file| path_now(found, file));
        let accepted = config.of::<Config>().accepted.iter().rfind(|it| covers(it, found, survey));
        let standing = match accepted {
            _ if spread.has_fallen() && still_holding.len() < found.pattern.form.fewest_files() => {
                Standing::Gathered
            }
            Some(accepted) => Standing::Accepted { reason: accepted.reason.clone() },
            None => Standing::Open,
        };
        let places: Vec<_> = files.iter().filter_map(|file| place(found, file, now)).collect();
        Decision {
            form: found.pattern.form.clone(),
            key: path_now(found, found.key),
            spread: spread.now.unwrap_or(0),
            spread_before: spread.before,
            cost: (found.pattern.cost * 100.0).round() / 100.0,
            standing,
            example: found.example.1.clone(),
            changes: found.changes.clone(),
            files,
            places,
        }
    };
    Scatter {
        decisions: survey.found.iter().map(decision).collect(),
        changes_read: survey.changes_read,
        changes_incomplete: survey.changes_incomplete,
    }
}

fn covers(accepted: &Accepted, found: &Found, survey: &Survey) -> bool {
    let example = Name::of(&accepted.example);
    let mut names = found.pattern.occurrences.iter().flat_map(|occurrence| &occurrence.names);
    let gone = accepted.files.iter().filter(|file| !survey.tree.has(file)).count();
    let moved = if names.any(|name| Some(*name) == example) { gone } else { 0 };
    accepted.covers(&found.paths().cloned().collect::<Vec<_>>(), moved)
}

fn place(found: &Found, file: &RelPath, now: &Holders) -> Option<Place> {
    let siblings = found.pattern.occurrences.iter().rev().flat_map(|occurrence| &occurrence.names);
    let mut names = std::iter::once(&found.example.0).chain(siblings);
    let mention = &names.find_map(|name| now.in_source(*name, file))?.mention;
    Some(Place {
        path: file.clone(),
        line: mention.line,
        name: mention.spelling.clone(),
        code: mention.code.clone(),
    })
}
