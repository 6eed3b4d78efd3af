//! The decisions that some files are part of, as a checklist.

use std::cmp::Reverse;

use serde::Serialize;
use tornado_base::{RelPath, Result};
use tornado_workspace::page::{code, place};
use tornado_workspace::{Line, Snapshot, Topic, line};

use crate::view::words;
use crate::{Decision, Place, Standing, scatter};

const SHOWN: usize = 3;

#[derive(Serialize)]
struct Checklist<'d> {
    example: &'d str,
    times: usize,
    files: &'d [RelPath],
    places: &'d [Place],
    /// Those of its files that the current change has edited.
    edited: Vec<&'d RelPath>,
}

pub fn topic(snapshot: &Snapshot, files: &[RelPath]) -> Result<Topic> {
    let mut topic = Topic::new("decisions", "Scattered decisions: edit every place", SHOWN);
    if snapshot.repo().is_err() {
        return Ok(topic);
    }
    let (scatter, current) = (scatter(snapshot)?, snapshot.current().ok());
    let is_edited = |file: &&RelPath| current.as_ref().is_some_and(|it| it.files.contains(file));
    let shared =
        |decision: &Decision| files.iter().filter(|it| decision.files.contains(it)).count();
    let mut decisions: Vec<_> = scatter.decisions.iter().collect();
    decisions.retain(|decision| decision.standing != Standing::Gathered && shared(decision) > 0);
    decisions.sort_by_cached_key(|decision| Reverse(shared(decision)));
    for decision in decisions {
        let checklist = Checklist {
            example: &decision.example,
            times: decision.changes.len(),
            files: &decision.files,
            places: &decision.places,
            edited: decision.files.iter().filter(is_edited).collect(),
        };
        topic.add(&checklist, describe(decision, &checklist.edited));
    }
    topic.gap = words::gap(&scatter);
    Ok(topic)
}

fn describe(decision: &Decision, edited: &[&RelPath]) -> Line {
    let times = format!(" ({} times so far) goes in ", decision.changes.len());
    let mut pieces = vec![line!["A name like ", code(&decision.example), times]];
    for (number, file) in decision.files.iter().enumerate() {
        let link = decision.place_in(file).map_or_else(|| file.into(), |it| place(file, it.line));
        let mark = if edited.contains(&file) { " (edited)" } else { "" };
        pieces.push(line![if number == 0 { "" } else { ", " }, link, mark]);
    }
    pieces.into_iter().collect()
}
