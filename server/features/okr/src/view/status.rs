//! A goal's page: how it stands, what to do next, and a button for all that can be done.

use jiff::Timestamp;
use tornado_base::{Action, Period, figure, text};
use tornado_workspace::page::{code, dim, strong, toned};
use tornado_workspace::{Line, Page, Present, Presentation, Tone, line};

use super::{actions, summary};
use crate::chapter::{CHAPTER, Gauges};
use crate::rules::state::{Flag, Signal, TARGET_REACHED};
use crate::rules::status::{Outdated, Reading, UnitRow, WallStatus};
use crate::rules::wording::{capital, ending, length};
use crate::rules::{GoalStatus, Remedy, Run};

const MOST_FLAGS: usize = 50;
const MOST_READS: usize = 12;

#[derive(serde::Serialize)]
pub struct GoalPage {
    #[serde(flatten)]
    pub status: GoalStatus,
    #[serde(skip)]
    pub run: Run,
    #[serde(skip)]
    pub repairs: Vec<Action>,
}

impl Present for GoalPage {
    fn present(&self) -> Presentation {
        let goal = &self.status;
        let mut page = Page::new("Goal");
        page.paragraph(line![strong(&goal.intent), dim(format!(" ({})", goal.run))]);
        add_verdict(&mut page, goal);
        let close = actions::of(&goal.run, &Remedy::Close);
        let repairing: Vec<_> = self.repairs.iter().map(|it| it.clone().then(&close)).collect();
        add_next(&mut page, goal, &repairing);
        add_target(&mut page, goal);
        page.heading("Limits").table(
            &["What", "Status", "Value", "Must be", "Measured"],
            summary::walls(goal).map(|wall| wall_row(wall, goal)),
        );
        page.chart(&Gauges::over_time(&self.run, goal), CHAPTER.style, Page::default());
        if !goal.flags.is_empty() {
            let mut flags: Vec<_> = goal.flags.iter().rev().collect();
            flags.sort_by_key(|flag| !flag.is_unresolved());
            page.heading("Warnings").list(flags.into_iter().take(MOST_FLAGS).map(flag_line));
        }
        if !goal.units.is_empty() {
            let columns = ["Item", "Kind", "Status", "About", "Effort"];
            page.heading("Work").table(&columns, goal.units.iter().map(unit_row));
        }
        page.fold("More about this goal", details(goal));
        page.actions = [repairing, actions::all(goal)].concat();
        Presentation::Page(page)
    }
}

fn add_verdict(page: &mut Page, goal: &GoalStatus) {
    let said = text::sentence(&summary::paired_read(goal));
    if goal.is_achieved() {
        page.heading("✓ Goal reached").paragraph(toned(Tone::Good, said));
    } else if goal.is_open() {
        page.paragraph(toned(summary::tone(goal), said));
    } else {
        let end = match &*goal.state {
            TARGET_REACHED => "This goal was closed as reached, but that is now in doubt. ".into(),
            state => format!("This goal {}. ", ending(state)),
        };
        let tone = Some(summary::tone(goal)).filter(|tone| *tone != Tone::Good);
        page.paragraph(line![end, toned(tone.unwrap_or_default(), said)]);
    }
}

fn add_next(page: &mut Page, goal: &GoalStatus, repairing: &[Action]) {
    if goal.is_open() || !goal.due.is_empty() {
        page.heading("Next");
    }
    for due in &goal.due {
        page.paragraph(text::sentence(&due.text));
        for remedy in due.main_remedies() {
            page.offer(actions::of(&goal.run, remedy));
        }
    }
    if !goal.is_open() {
        return;
    }
    for key in &goal.steps_under_way {
        page.paragraph(format!("The step {key} is under way."));
        page.offer(actions::of(&goal.run, &Remedy::Commit(key.clone())));
    }
    if !repairing.is_empty() {
        page.paragraph("You can do the work from here. Closing the goal then measures it again.");
        repairing.iter().for_each(|repair| _ = page.offer(repair.clone()));
    } else if goal.due.is_empty() && goal.steps_under_way.is_empty() {
        let aim = &goal.objective.metric;
        let is_manual = goal.sources.get(aim).is_some_and(|source| source.is_manual());
        let measure = if is_manual { Remedy::Enter(aim.clone()) } else { Remedy::Measure };
        page.paragraph("Make your changes, then measure again.");
        page.offer(actions::of(&goal.run, &measure));
    }
}

fn add_target(page: &mut Page, goal: &GoalStatus) {
    let aim = &goal.objective;
    let row = vec![
        capital(&aim.label).into(),
        summary::progress(aim.verdict).into(),
        summary::figure(aim.reading.value).into(),
        aim.target.map_or("–".into(), |target| target.to_string()).into(),
        age(&aim.reading, goal),
    ];
    page.heading("Target").table(&["What", "Status", "Value", "Must be", "Measured"], [row]);
    let recent = &aim.history[aim.history.len().saturating_sub(MOST_READS)..];
    let start = aim.baseline.filter(|_| recent.len() == aim.history.len());
    let values = start.into_iter().chain(recent.iter().map(|point| point.value));
    let mut values: Vec<_> = values.map(|value| value.to_string()).collect();
    values.dedup();
    let mut notes = Vec::from_iter(aim.reading.note.clone());
    if values.len() > 1 {
        notes.push(format!("So far: {}", values.join(" → ")));
    }
    if let Some(wait) = time_left(aim.next_read_at, goal) {
        notes.push(format!("The finished work has {wait} more to show its effect"));
    }
    page.list(notes);
}

fn time_left(until: Option<Timestamp>, goal: &GoalStatus) -> Option<String> {
    let until = until.filter(|until| goal.is_open() && *until > goal.as_of)?;
    Some(length(Period::roughly(goal.as_of, until)))
}

fn details(goal: &GoalStatus) -> Page {
    let approval = if goal.approved_via.is_some() {
        "A person approved it"
    } else {
        "No person has approved it"
    };
    let mut facts: Vec<Line> = vec![
        format!("This is version {} of its definition. {approval}", goal.frame_version).into(),
    ];
    if goal.delegated {
        facts.push("It is delegated to agents".into());
    }
    if let Some(wait) = time_left(goal.next_check_at, goal) {
        facts.push(format!("Check-in {} is due in {wait}", goal.round).into());
    }
    for (id, source) in goal.sources.iter().filter(|(_, source)| source.builtin().is_none()) {
        facts.push(line![code(id), format!(" is measured {}", source.origin())]);
    }
    if !goal.units.is_empty() {
        let (questions, others) = (
            text::count(goal.funnel.discovery, "question"),
            text::count(goal.funnel.execution, "task"),
        );
        facts.push(
            format!("Lately it has started {questions} and {others}, counting each step as one")
                .into(),
        );
    }
    if let Some(error) = goal.estimation_calibration_error {
        facts.push(format!("Estimates are typically off by {}", figure::percent(error)).into());
    }
    let signals = Signal::ALL.iter().map(|signal| (signal.counter(), signal.plural()));
    let gaps = [
        ("abstraction_level_jump_count".into(), "Tasks with no started result above them"),
        (
            "prior_anti_goal_review_gap_count".into(),
            "Limits of earlier goals that it does not take over",
        ),
    ];
    for (counter, what) in signals.chain(gaps) {
        if let Some(count) = goal.counters.get(&counter).filter(|count| **count > 0) {
            facts.push(format!("{what}: {count}").into());
        }
    }
    let mut page = Page::default();
    page.list(facts);
    page
}

fn wall_row(wall: &WallStatus, goal: &GoalStatus) -> Vec<Line> {
    vec![
        capital(&wall.label).into(),
        toned(summary::wall_tone(wall), summary::wall_verdict(wall)),
        summary::figure(wall.reading.value).into(),
        wall.limit.map_or("–".into(), |limit| limit.to_string()).into(),
        age(&wall.reading, goal),
    ]
}

fn flag_line(flag: &Flag) -> Line {
    let tone = if flag.is_unresolved() { Tone::Bad } else { Tone::Plain };
    let answer = flag.resolution.as_ref().map(|reason| format!(". Answer: {reason}"));
    let said = format!(": {}{}", flag.cause, answer.unwrap_or_default());
    line![toned(tone, capital(flag.status.meaning())), said]
}

fn age(reading: &Reading, goal: &GoalStatus) -> Line {
    match reading.observed_at {
        Some(at) if reading.record.is_some() => {
            let differing = reading.live.filter(|live| Some(*live) != reading.value);
            let live = differing.map(|live| format!("; it is {live} now"));
            let age = Period::roughly(at, goal.as_of);
            let when = match (age < Period::minutes(1), goal.is_open()) {
                (true, true) => "just now".into(),
                (true, false) => "at the end".into(),
                (false, true) => format!("{} ago", length(age)),
                (false, false) => format!("{} before the end", length(age)),
            };
            let since = match reading.outdated {
                Some(Outdated::Moved) => ", before the last step",
                Some(Outdated::Changed | Outdated::Untied) => ", before files changed",
                None => "",
            };
            dim(format!("{when}{since}{}", live.unwrap_or_default()))
        }
        Some(_) => dim("just now"),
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
    facts.extend(unit.risk.map(|risk| format!("{} certain", figure::percent(1.0 - risk))));
    let under = unit.under.as_ref().map(|parent| format!(" under {parent}")).unwrap_or_default();
    let title = text::shorten(&unit.title, 60).into_owned();
    vec![
        code(&unit.id),
        format!("{}{under}", unit.kind.noun()).into(),
        unit.status.meaning().into(),
        title.into(),
        dim(facts.join("; ")),
    ]
}
