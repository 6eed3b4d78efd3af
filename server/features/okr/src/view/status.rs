//! A goal's status as a page.

use tornado_base::{Period, text};
use tornado_workspace::page::{code, dim, strong, toned};
use tornado_workspace::{Line, Page, Present, Presentation, Tone, line};

use super::{actions, summary};
use crate::rules::GoalStatus;
use crate::rules::state::Flag;
use crate::rules::status::{Outdated, Reading, UnitRow, WallStatus};

const MOST_FLAGS: usize = 50;
const MOST_READS: usize = 12;

impl Present for GoalStatus {
    fn present(&self) -> Presentation {
        let GoalStatus { run, state, frame_version, approval, .. } = self;
        let kind = if self.delegated { ", delegated" } else { "" };
        let about = format!(" ({run}: {state}{kind}; frame {frame_version}, approval {approval})");
        let mut page = Page::new(format!("Goal {run}"));
        page.paragraph(line![strong(&self.intent), dim(about)]);
        add_objective(&mut page, self);
        page.heading("Walls").table(
            &["Metric", "Verdict", "Value", "Must be", "Kind", "Read"],
            self.walls.iter().map(|wall| wall_row(wall, self)),
        );
        if !self.flags.is_empty() {
            let mut flags: Vec<_> = self.flags.iter().rev().collect();
            flags.sort_by_key(|flag| !flag.is_unresolved());
            page.heading("Flags").list(flags.into_iter().take(MOST_FLAGS).map(flag_line));
        }
        if !self.units.is_empty() {
            add_board(&mut page, self);
        }
        let counted = self.counters.iter().filter(|(_, count)| **count > 0);
        page.list(counted.map(|(name, count)| {
            format!("{}: {count}", name.trim_end_matches("_count").replace('_', " "))
        }));
        if !self.due.is_empty() {
            page.heading("Due next").list(self.due.iter().map(|due| &due.text));
        }
        page.actions = actions::all(self);
        Presentation::Page(page)
    }
}

fn add_objective(page: &mut Page, goal: &GoalStatus) {
    let aim = &goal.objective;
    let verdict = toned(summary::tone(goal), summary::objective(goal));
    page.heading("Objective").paragraph(line![verdict, ", read ", age(&aim.reading, goal)]);
    let recent = &aim.history[aim.history.len().saturating_sub(MOST_READS)..];
    let values: Vec<_> = recent.iter().map(|point| point.value.to_string()).collect();
    let reads = (!values.is_empty()).then(|| format!("Reads: {}", values.join(" → ")));
    let next_read = aim.next_read_at.map(|at| format!("Finished work has until {at} to show"));
    page.list([aim.reading.note.clone(), reads, next_read].into_iter().flatten());
}

fn add_board(page: &mut Page, goal: &GoalStatus) {
    let columns = ["Unit", "Kind", "Status", "Title", "Effort"];
    page.heading("Board").table(&columns, goal.units.iter().map(unit_row));
    let funnel = format!(
        "Round {}. Funnel: {} discovery to {} execution",
        goal.round, goal.funnel.discovery, goal.funnel.execution
    );
    let error = goal.estimation_calibration_error;
    let calibration = error.map(|error| format!("Estimates are off by {:.0}%", error * 100.0));
    let check_in = goal.next_check_at.map(|at| format!("Next check-in: {at}"));
    page.list([Some(funnel), calibration, check_in].into_iter().flatten());
}

fn wall_row(wall: &WallStatus, goal: &GoalStatus) -> Vec<Line> {
    vec![
        if wall.is_integrity() { wall.name().into() } else { code(&wall.metric) },
        toned(summary::wall_tone(wall), summary::wall_verdict(wall)),
        summary::figure(wall.reading.value).into(),
        wall.limit.map_or("–".into(), |limit| limit.to_string()).into(),
        wall.kind.word().into(),
        age(&wall.reading, goal),
    ]
}

fn flag_line(flag: &Flag) -> Line {
    let tone = if flag.is_unresolved() { Tone::Bad } else { Tone::Plain };
    let detail = flag.resolution.as_ref().unwrap_or(&flag.cause);
    line![code(&flag.id), " ", toned(tone, flag.status.word()), ": ", detail]
}

fn age(reading: &Reading, goal: &GoalStatus) -> Line {
    match reading.observed_at {
        Some(at) if reading.record.is_some() => {
            let differing = reading.live.filter(|live| Some(*live) != reading.value);
            let live = differing.map(|live| format!("; now {live}"));
            let when = if goal.is_open() { "ago" } else { "before the end" };
            let since = match reading.outdated {
                Some(Outdated::Moved) => ", before the last move",
                Some(Outdated::Changed | Outdated::Untied) => ", before files changed",
                None => "",
            };
            let age = Period::roughly(at, goal.as_of);
            dim(format!("{age} {when}{since}{}", live.unwrap_or_default()))
        }
        Some(_) => dim("live"),
        None => dim("never"),
    }
}

fn unit_row(unit: &UnitRow) -> Vec<Line> {
    let estimate = unit.estimate.unwrap_or_default();
    let mut facts = Vec::new();
    for (name, effort) in [("estimate", estimate), ("budget", unit.budget), ("spent", unit.spent)] {
        if effort.is_given() {
            facts.push(format!("{name} {effort}"));
        }
    }
    facts.extend(unit.risk.map(|risk| format!("risk {risk:.2}")));
    let under = unit.under.as_ref().map(|parent| format!(" under {parent}")).unwrap_or_default();
    let title = text::shorten(&unit.title, 60).into_owned();
    vec![
        code(&unit.id),
        format!("{}{under}", unit.kind).into(),
        unit.status.word().into(),
        title.into(),
        dim(facts.join("; ")),
    ]
}
