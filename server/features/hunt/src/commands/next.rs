use std::path::PathBuf;

use tornado_base::Result;
use tornado_workspace::{Command, Context, Effect, Tool};

use crate::part;
use crate::rules::next::{Bugs, assign};
use crate::rules::{Budget, Hunt};
use crate::view::{BugCounts, Next};

/// List the areas most worth reviewing for bugs, and where to look after the last bug
#[derive(clap::Args)]
pub struct WhatNext {
    /// How many areas to list
    #[arg(long, value_name = "N", default_value_t = 10)]
    pub limit: usize,
    /// Hand out N different reviews, each an area and a focus, to people working side by side
    #[arg(long, value_name = "N")]
    pub pairs: Option<usize>,
    /// Open bugs exported from a tracker: JSON, CSV, or text with one a line
    #[arg(long, value_name = "FILE")]
    pub bugs: Option<PathBuf>,
    /// The bug to look for more like [default: the last, until its area is reviewed enough]
    #[arg(long, value_name = "ID")]
    pub find: Option<String>,
}

impl Command for WhatNext {
    const WORDS: &str = "hunt next";
    const TITLE: Option<&str> = Some("Hunt: Show Where to Look for Bugs Next");
    const EXAMPLES: &[&str] = &["", "--bugs open-bugs.json", "--pairs 8 --format json"];
    const EFFECT: Effect = Effect::Reads;
    const TOOL: Option<Tool> = Some(Tool {
        name: "hunt_next",
        when: "Call it before you look for bugs.",
        arguments: &["limit", "pairs", "find"],
    });
    type Output = Next;

    fn run(self, context: &Context) -> Result<Next> {
        let snapshot = context.snapshot()?;
        let bugs = part::open_bugs(snapshot, self.bugs.map(|file| context.file(&file)).as_deref())?;
        let mut areas = part::ranked_areas(snapshot, bugs.as_ref().unwrap_or(&Bugs::default()))?;
        let hunt = part::hunt(snapshot)?;
        let affordable = hunt.budget.map_or(usize::MAX, Budget::left);
        let pairs = self.pairs.map(|wanted| assign(&areas, wanted.min(affordable)));
        let unreleased = areas.len();
        areas.truncate(self.limit.max(1));
        let find = self.find.or_else(|| last_find(&hunt));
        Ok(Next {
            areas,
            unreleased,
            pairs,
            neighbourhood: find.map(|id| part::neighbourhood(snapshot, &id)).transpose()?,
            bugs: bugs.map(|bugs| BugCounts {
                open: bugs.open.len(),
                unplaced: bugs.unplaced(),
                closed: bugs.closed,
            }),
            budget: hunt.budget,
            no_history: snapshot.history().err(),
        })
    }
}

fn last_find(hunt: &Hunt) -> Option<String> {
    let (probe, id) = hunt.ledger.probes.iter().rev().find_map(|probe| {
        Some((probe, probe.finds().filter(|(_, find)| find.state.is_verified()).last()?.0))
    })?;
    (!hunt.called(&hunt.area_probed(probe)).1.released).then(|| id.to_string())
}
