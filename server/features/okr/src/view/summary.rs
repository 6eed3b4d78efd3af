//! A goal's status in a few words, and the tone in which they are said.

use tornado_base::text;
use tornado_workspace::Tone;

use crate::rules::GoalStatus;
use crate::rules::status::{Progress, WallStatus, WallVerdict};

pub(super) fn figure(value: Option<f64>) -> String {
    value.map_or("–".into(), |value| value.to_string())
}

pub(super) fn objective(goal: &GoalStatus) -> String {
    let aim = &goal.objective;
    let value = aim.reading.value.map(|value| format!(" at {value}")).unwrap_or_default();
    let start = aim.baseline.filter(|baseline| Some(*baseline) != aim.reading.value);
    let from = start.map(|baseline| format!(" from {baseline}")).unwrap_or_default();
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
pub fn paired_read(goal: &GoalStatus) -> String {
    let unheld = goal.walls.iter().filter(|wall| wall.verdict != WallVerdict::Held || wall.near);
    let walls =
        text::list(unheld.map(|wall| format!("{} is {}", wall.name(), wall_words(wall))), 3);
    let flags = text::list(goal.unresolved_flags().map(|flag| &flag.id), 3);
    let flags = if flags.is_empty() { flags } else { format!("; unresolved: {flags}") };
    let walls = if walls.is_empty() { "the walls held" } else { &walls };
    format!("{}; {walls}{flags}", objective(goal))
}

pub(super) fn brief(goal: &GoalStatus) -> String {
    let flag = goal.unresolved_flags().next().map(|flag| format!(" {}", flag.kind));
    let unheld = goal.walls.iter().find(|wall| wall.verdict != WallVerdict::Held);
    let wall = unheld.map(|wall| format!(" wall {}", wall.verdict));
    let (value, target) =
        (goal.objective.reading.value, goal.objective.target.map(|target| target.value));
    format!("goal {}→{}{}", figure(value), figure(target), flag.or(wall).unwrap_or_default())
}

pub(super) fn tone(goal: &GoalStatus) -> Tone {
    let has_wall = |tone| goal.walls.iter().any(|wall| wall_tone(wall) == tone);
    if has_wall(Tone::Bad) || goal.unresolved_flags().next().is_some() {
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
    let verdict = wall_verdict(wall);
    match wall.reading.value.zip(wall.limit).filter(|_| !wall.is_integrity()) {
        Some((value, limit)) => format!("{verdict} at {value} (must be {limit})"),
        None => verdict.into(),
    }
}
