//! Proposes a frame from today's values.

use tornado_workspace::metric::Builtin;

use super::*;
use crate::rules::state::PriorWall;

/// What a goal is drafted from.
pub struct Proposal<'a> {
    pub intent: Option<String>,
    /// The built-in metric to bring down; None for a goal that is measured some other way.
    pub objective: Option<Builtin>,
    pub path: RelPath,
    pub delegated: bool,
    /// Today's value of a built-in metric at a path, where it has one.
    pub today: &'a dyn Fn(Builtin, &RelPath) -> Option<f64>,
    /// What the objective was before it got worse.
    pub usual: Option<f64>,
    pub prior: &'a [PriorWall],
}

impl Proposal<'_> {
    /// The objective, and as walls the other built-in metrics held about where they are today.
    pub fn frame(&self) -> Frame {
        let mut frame = Frame { delegated: self.delegated, ..Frame::default() };
        let mut define = |id: String, source| {
            let metric =
                Metric { source, max_age: Some(Period::days(1)), owner: None, definition: None };
            frame.metrics.insert(id.clone(), metric);
            id
        };
        let baseline = self.objective.and_then(|builtin| (self.today)(builtin, &self.path));
        let (metric, target) = match self.objective {
            Some(builtin) => (
                define(name(builtin, &self.path), Source::Builtin(builtin, self.path.clone())),
                self.target(builtin, baseline),
            ),
            None => (define("outcome".into(), Source::Manual(String::new())), 0.0),
        };
        frame.objective = Objective { metric, target: Some(Bound::at_most(target)), baseline };

        let others = Builtin::ALL.iter().filter(|&&builtin| Some(builtin) != self.objective);
        // Probing raises no wall: finding bugs, and areas left open by a repair, are not harm.
        let is_fair = |builtin| {
            !matches!(builtin, Builtin::UnreleasedAreas | Builtin::Spread | Builtin::Lines)
                && (builtin != Builtin::OpenFinds
                    || self.objective != Some(Builtin::UnreleasedAreas))
        };
        // Gathering a decision, or splitting a file, may delete the file that stands for it.
        let may_go = matches!(self.objective, Some(Builtin::Spread | Builtin::Lines));
        let walled = if may_go { self.path.folder() } else { self.path.clone() };
        for &builtin in others.filter(|&&builtin| is_fair(builtin)) {
            let Some(today) = (self.today)(builtin, &walled) else { continue };
            let (kind, threshold) = match builtin {
                Builtin::FilesPerChange => (WallKind::Drift, (today * 1.5).ceil()),
                _ => (WallKind::Tripwire, today),
            };
            frame.walls.push(Wall {
                metric: define(name(builtin, &walled), Source::Builtin(builtin, walled.clone())),
                limit: Some(Bound::at_most(threshold)),
                kind,
                warn_at: None,
                level: Level::Approach,
                reducing_dkr: None,
                guards: if walled.is_root() { Vec::new() } else { vec![walled.clone()] },
            });
        }
        for prior in self.prior.iter().filter(|prior| prior.concerns(&self.path)) {
            if prior.wall.metric != frame.objective.metric {
                frame.walls.retain(|wall| wall.metric != prior.wall.metric);
                frame.metrics.remove(&prior.wall.metric);
                frame.inherit(prior);
            }
        }
        let is_unreviewed =
            |it: &&PriorWall| self.delegated && frame.wall(&it.wall.metric).is_none();
        let unreviewed = self.prior.iter().filter(is_unreviewed);
        frame.reviews = unreviewed.map(|prior| prior.review(Disposition::Keep, "")).collect();
        frame.intent = self.intent.clone().unwrap_or_else(|| self.usual_intent());
        frame
    }

    /// None of what is counted; for a width, what it used to be, or else a third less; for a
    /// spread, a file less; for lines, a third less.
    fn target(&self, builtin: Builtin, today: Option<f64>) -> f64 {
        if builtin == Builtin::Lines {
            return today.map_or(400.0, |today| (today / 1.5).floor());
        }
        if builtin == Builtin::Spread {
            return today.map_or(2.0, |today| (today - 1.0).max(1.0));
        }
        let Some(today) = today.filter(|_| builtin == Builtin::FilesPerChange) else {
            return if builtin == Builtin::FilesPerChange { 3.0 } else { 0.0 };
        };
        self.usual
            .map(|usual| (usual * 10.0).round() / 10.0)
            .filter(|usual| *usual < today)
            .unwrap_or((today / 1.5).floor())
            .max(1.0)
    }

    fn usual_intent(&self) -> String {
        let place = place(&self.path);
        match self.objective {
            Some(Builtin::FilesPerChange) => format!("A change to {place} should touch few files"),
            Some(Builtin::Lines) => format!("Split {place} into smaller files"),
            Some(Builtin::Clusters) => {
                format!("Each module in {place} should have a folder of its own")
            }
            Some(Builtin::UnreleasedAreas) => format!("Look hard enough for bugs in {place}"),
            Some(Builtin::OpenFinds) => format!("Fix the bugs found in {place}"),
            Some(Builtin::Spread) => format!("The decision in {place} should live in fewer files"),
            None => String::new(),
        }
    }
}

fn name(builtin: Builtin, path: &RelPath) -> String {
    let place = path.to_text().replace(|c: char| !c.is_alphanumeric(), "_");
    if path.is_root() { builtin.to_string() } else { format!("{place}_{builtin}") }
}
