//! A goal's status: as one line, and as a page.

use serde_json::json;
use tornado_base::{Action, text};
use tornado_okr::state::UnitKind;
use tornado_okr::status::{Due, DueKind, Progress, Reading, UnitRow, WallStatus, WallVerdict};
use tornado_okr::{Period, Status};

use crate::page::{code, dim, strong, toned};
use crate::{Line, Page, Present, Presentation, Tone, line};

const MOST_ROWS: usize = 50;

fn figure(value: Option<f64>) -> String {
    value.map_or("–".into(), |value| value.to_string())
}

pub(super) fn objective(goal: &Status) -> String {
    let aim = &goal.objective;
    let value = aim.reading.value.map(|value| format!(" at {value}")).unwrap_or_default();
    let from = aim
        .baseline
        .filter(|baseline| Some(*baseline) != aim.reading.value)
        .map(|baseline| format!(" from {baseline}"))
        .unwrap_or_default();
    let target = aim.target.map_or("no numeric target".into(), |target| format!("target {target}"));
    let verdict = match aim.verdict {
        Progress::Reached => "has reached its target",
        Progress::Moved => "has moved",
        Progress::Flat => "is flat",
        Progress::Worse => "is worse",
        Progress::WaitingForMeasurement => "is waiting for measurement",
        Progress::Stale => "is stale",
        Progress::Unread => "is unread",
    };
    format!("{} {verdict}{value}{from} ({target})", aim.metric)
}

/// Whether the objective moved and the walls held, which are only ever said together.
pub fn paired_read(goal: &Status) -> String {
    let unheld = goal.walls.iter().filter(|wall| wall.verdict != WallVerdict::Held || wall.near);
    let walls =
        text::list(unheld.map(|wall| format!("{} is {}", wall.name(), wall_words(wall))), 3);
    let flags =
        text::list(goal.flags.iter().filter(|flag| flag.is_unresolved()).map(|flag| &flag.id), 3);
    let flags = if flags.is_empty() { flags } else { format!("; unresolved: {flags}") };
    format!(
        "{}; {}{flags}",
        objective(goal),
        if walls.is_empty() { "the walls held" } else { &walls }
    )
}

pub(super) fn brief(goal: &Status) -> String {
    let flag =
        goal.flags.iter().find(|flag| flag.is_unresolved()).map(|flag| format!(" {}", flag.kind));
    let wall = goal
        .walls
        .iter()
        .find(|wall| wall.verdict != WallVerdict::Held)
        .map(|wall| format!(" wall {}", wall.verdict));
    let (value, target) =
        (goal.objective.reading.value, goal.objective.target.map(|target| target.value));
    format!("goal {}→{}{}", figure(value), figure(target), flag.or(wall).unwrap_or_default())
}

pub(super) fn tone(goal: &Status) -> Tone {
    let has_wall = |tone| goal.walls.iter().any(|wall| wall_tone(wall) == tone);
    if has_wall(Tone::Bad) || goal.flags.iter().any(|flag| flag.is_unresolved()) {
        return Tone::Bad;
    }
    let wall = [Tone::Unknown, Tone::Warning].into_iter().find(|tone| has_wall(*tone));
    wall.unwrap_or(if goal.win { Tone::Good } else { Tone::Plain })
}

pub(crate) fn wall_tone(wall: &WallStatus) -> Tone {
    match wall.verdict {
        WallVerdict::Held if wall.near => Tone::Warning,
        WallVerdict::Held => Tone::Good,
        WallVerdict::Breached => Tone::Bad,
        WallVerdict::Stale | WallVerdict::Unread => Tone::Unknown,
    }
}

pub(crate) fn wall_verdict(wall: &WallStatus) -> &'static str {
    if wall.near { "held, but near" } else { wall.verdict.word() }
}

pub(super) fn wall_words(wall: &WallStatus) -> String {
    let figures = wall
        .reading
        .value
        .zip(wall.limit.filter(|_| !wall.is_integrity()))
        .map(|(value, limit)| format!(" at {value} (must be {limit})"));
    format!("{}{}", wall_verdict(wall), figures.unwrap_or_default())
}

pub(super) fn read_action(run: &str) -> Action {
    Action::new("Read every automatic metric", "okr read", json!({"run": run}))
}

pub(super) fn repair_action(run: &str) -> Action {
    Action::new(format!("Repair the store of {run}"), "okr repair", json!({"run": run}))
}

pub(super) fn actions(goal: &Status, Due { kind, subject, .. }: &Due) -> Vec<Action> {
    let action = |title: String, command, mut arguments: serde_json::Value| {
        arguments["run"] = json!(goal.run);
        Action::new(title, command, arguments)
    };
    let answer =
        |verb, command| action(format!("{verb} {subject}…"), command, json!({"flag": subject}));
    vec![match kind {
        DueKind::Flag => {
            return vec![
                answer("Resolve", "okr flag resolve"),
                answer("Acknowledge", "okr flag acknowledge"),
                answer("Waive", "okr flag waive"),
            ];
        }
        DueKind::Repair => repair_action(&goal.run),
        DueKind::Read => action(format!("Read {subject}"), "okr read", json!({"metric": subject})),
        DueKind::Enter => action(
            format!("Enter a value for {subject}…"),
            "okr read",
            json!({"metric": subject, "value": null}),
        ),
        DueKind::Fund => action(
            format!("Fund the DKR {subject}…"),
            "okr unit add",
            json!({"kind": "dkr", "id": subject, "minutes": null}),
        ),
        DueKind::CheckIn => {
            let asked = [
                "hallucination",
                "missing_context",
                "unexpected",
                "violation",
                "why",
                "problem",
                "learned",
                "alternatives",
                "assumptions",
                "dkr_decision",
            ];
            action(
                "Check in…".into(),
                "okr checkin",
                asked.map(|name| (name, json!(null))).into_iter().collect(),
            )
        }
        DueKind::Introspect => {
            action("Record an introspection…".into(), "okr introspect", json!({"rate": null}))
        }
        DueKind::Close => action("Close the goal".into(), "okr close", json!({})),
        DueKind::Approve => approve_action(&goal.run),
    }]
}

fn age(reading: &Reading, goal: &Status) -> Line {
    match reading.observed_at {
        Some(at) if reading.record.is_some() => {
            let live = reading
                .live
                .filter(|live| Some(*live) != reading.value)
                .map(|live| format!("; now {live}"));
            let when = if goal.state == "open" { "ago" } else { "before the end" };
            dim(format!("{} {when}{}", Period::roughly(at, goal.as_of), live.unwrap_or_default()))
        }
        Some(_) => dim("live"),
        None => dim("never"),
    }
}

fn unit_row(unit: &UnitRow) -> Vec<Line> {
    let planned = unit.estimate.map(|estimate| format!("estimate {estimate}")).into_iter();
    let facts = planned
        .chain(unit.budget.is_given().then(|| format!("budget {}", unit.budget)))
        .chain(unit.spent.is_given().then(|| format!("spent {}", unit.spent)))
        .chain(unit.risk.map(|risk| format!("risk {risk:.2}")));
    let under = unit
        .under
        .as_ref()
        .filter(|_| unit.kind != UnitKind::Dkr)
        .map(|parent| format!(" under {parent}"))
        .unwrap_or_default();
    let title = text::shorten(&unit.title, 60).into_owned();
    vec![
        code(&unit.id),
        format!("{}{under}", unit.kind).into(),
        unit.status.word().into(),
        title.into(),
        dim(facts.collect::<Vec<_>>().join("; ")),
    ]
}

fn approve_action(run: &str) -> Action {
    Action::new("Approve the frame", "okr frame approve", json!({"run": run}))
}

impl Present for Status {
    fn present(&self) -> Presentation {
        let mut page = Page::new(format!("Goal {}", self.run));
        let kind = if self.delegated { ", delegated" } else { "" };
        page.paragraph(line![
            strong(&self.intent),
            dim(format!(
                " ({}: {}{kind}; frame {}, approval {})",
                self.run, self.state, self.frame_version, self.approval
            ))
        ]);

        let aim = &self.objective;
        page.heading("Objective").paragraph(line![
            toned(tone(self), objective(self)),
            ", read ",
            age(&aim.reading, self)
        ]);
        let history = aim
            .history
            .iter()
            .rev()
            .take(12)
            .rev()
            .map(|point| point.value.to_string())
            .collect::<Vec<_>>()
            .join(" → ");
        let next_read = aim.next_read_at.map(|at| format!("Finished work has until {at} to show"));
        page.list(
            aim.reading
                .note
                .clone()
                .into_iter()
                .chain((!history.is_empty()).then(|| format!("Reads: {history}")))
                .chain(next_read),
        );

        let wall = |wall: &WallStatus| {
            let limit = wall.limit.map_or("–".into(), |limit| limit.to_string());
            vec![
                if wall.is_integrity() { wall.name().into() } else { code(&wall.metric) },
                toned(wall_tone(wall), wall_verdict(wall)),
                figure(wall.reading.value).into(),
                limit.into(),
                wall.kind.word().into(),
                age(&wall.reading, self),
            ]
        };
        page.heading("Walls").table(
            &["Metric", "Verdict", "Value", "Must be", "Kind", "Read"],
            self.walls.iter().map(wall),
        );
        if !self.flags.is_empty() {
            let mut flags: Vec<_> = self.flags.iter().rev().collect();
            flags.sort_by_key(|flag| !flag.is_unresolved());
            page.heading("Flags").list(flags.into_iter().take(MOST_ROWS).map(|flag| {
                let tone = if flag.is_unresolved() { Tone::Bad } else { Tone::Plain };
                line![
                    code(&flag.id),
                    " ",
                    toned(tone, flag.status.word()),
                    ": ",
                    flag.resolution.as_ref().unwrap_or(&flag.cause)
                ]
            }));
        }
        if !self.units.is_empty() {
            page.heading("Board").table(
                &["Unit", "Kind", "Status", "Title", "Effort"],
                self.units.iter().map(unit_row),
            );
            let funnel = format!(
                "Round {}. Funnel: {} discovery to {} execution",
                self.round, self.funnel.discovery, self.funnel.execution
            );
            let calibration = self
                .estimation_calibration_error
                .map(|error| format!("Estimates are off by {:.0}%", error * 100.0));
            page.list(
                [funnel]
                    .into_iter()
                    .chain(calibration)
                    .chain(self.next_check_at.map(|at| format!("Next check-in: {at}"))),
            );
        }
        page.list(self.counters.iter().filter(|(_, count)| **count > 0).map(|(name, count)| {
            format!("{}: {count}", name.trim_end_matches("_count").replace('_', " "))
        }));
        if !self.due.is_empty() {
            page.heading("Due next").list(self.due.iter().map(|due| &due.text));
        }
        page.actions = self.due.iter().flat_map(|due| actions(self, due)).collect();
        page.actions.dedup();
        if self.state == "open" {
            let approve = approve_action(&self.run);
            if self.approved_via.is_none() && !page.actions.contains(&approve) {
                page.actions.push(approve);
            }
            page.actions.push(read_action(&self.run));
            page.actions.push(Action::new(
                "Draft a change to the frame",
                "okr frame draft",
                json!({"run": self.run}),
            ));
        }
        Presentation::Page(page)
    }
}
