//! A goal's status in a few words, and the tone in which they are said.

use tornado_base::text;
use tornado_workspace::Tone;

use crate::rules::GoalStatus;
use crate::rules::state::FlagKind;
use crate::rules::status::{Progress, WallStatus, WallVerdict};
use crate::rules::wording::{capital, ending};

pub(super) fn figure(value: Option<f64>) -> String {
    value.map_or("–".into(), |value| value.to_string())
}

/// Such as `The goal billing is open`.
pub(crate) fn standing(goal: &GoalStatus) -> String {
    let state = if goal.is_open() { "is open".into() } else { ending(&goal.state) };
    format!("The goal {} {state}", goal.run)
}

pub(crate) fn progress(verdict: Progress) -> &'static str {
    match verdict {
        Progress::Reached => "reached",
        Progress::Moved => "getting closer",
        Progress::Flat => "no closer yet",
        Progress::Worse => "further away",
        Progress::WaitingForMeasurement => "too early to tell",
        Progress::Stale => "out of date",
        Progress::Unread => "not measured",
    }
}

pub(super) fn objective(goal: &GoalStatus) -> String {
    let aim = &goal.objective;
    let (is, was) = (figure(aim.reading.value), figure(aim.baseline));
    let state = match aim.verdict {
        Progress::Reached if aim.baseline.is_none() || is == was => {
            format!("has reached its target, at {is}")
        }
        Progress::Reached => format!("has reached its target, going from {was} to {is}"),
        Progress::Moved => format!("has improved from {was} to {is}"),
        Progress::Flat => format!("is still {is}"),
        Progress::Worse => format!("has got worse, from {was} to {is}"),
        Progress::WaitingForMeasurement => format!("is {is}, and it is too early to tell"),
        Progress::Stale => format!("was {is}, which is out of date"),
        Progress::Unread if aim.reading.value.is_some() => format!("is {is}"),
        Progress::Unread => "has not been measured".into(),
    };
    let target = aim.target.map_or("no number".into(), |target| target.to_string());
    format!("{} {state} (target: {target})", aim.label)
}

/// The limits worth showing: every goal has one on its own records, which is news only if broken.
pub(crate) fn walls(goal: &GoalStatus) -> impl Iterator<Item = &WallStatus> {
    goal.walls.iter().filter(|wall| !wall.is_integrity() || wall.verdict != WallVerdict::Held)
}

/// None while no limit is broken.
pub(crate) fn breaches(goal: &GoalStatus) -> Option<String> {
    let broken = goal.walls.iter().filter(|wall| wall.verdict == WallVerdict::Breached);
    let broken: Vec<_> = broken.map(wall_sentence).collect();
    let lead = if broken.len() == 1 { "A limit is broken" } else { "Limits are broken" };
    (!broken.is_empty()).then(|| format!("{lead}: {}", broken.join("; ")))
}

/// How the target and the limits stand, which are only ever said together. A broken limit is first.
pub fn paired_read(goal: &GoalStatus) -> String {
    let mut sentences = Vec::from_iter(breaches(goal));
    let is_in_doubt = |wall: &&WallStatus| wall.verdict > WallVerdict::Breached || wall.near;
    let doubts = text::list(goal.walls.iter().filter(is_in_doubt).map(wall_sentence), 3);
    let is_all_kept = sentences.is_empty() && doubts.is_empty();
    sentences.push(capital(&objective(goal)));
    if is_all_kept {
        let was_broken = goal.flags.iter().any(|flag| flag.kind == FlagKind::Breaking);
        sentences.push(match (goal.is_open(), was_broken) {
            (true, _) => "Every limit is kept".into(),
            (false, true) => "Every limit was kept at the end, though not all the way".into(),
            (false, false) => "Every limit was kept".into(),
        });
    } else if !doubts.is_empty() {
        sentences.push(capital(&doubts));
    }
    let is_said = |scope: &str| {
        goal.walls.iter().any(|it| it.metric == scope && it.verdict == WallVerdict::Breached)
    };
    let flags =
        goal.unresolved_flags().filter(|it| it.kind != FlagKind::Breaking || !is_said(&it.scope));
    let flags = text::list(flags.map(|flag| flag.kind.meaning()), 3);
    if !flags.is_empty() {
        sentences.push(format!("A warning is open: {flags}"));
    }
    sentences.join(". ")
}

pub(super) fn brief(goal: &GoalStatus) -> String {
    let worst =
        goal.walls.iter().map(|wall| wall.verdict).filter(|it| *it != WallVerdict::Held).min();
    let trouble = match worst {
        Some(WallVerdict::Breached) => ", limit broken",
        _ if goal.unresolved_flags().next().is_some() => ", warning",
        Some(_) => ", needs measuring",
        None if goal.objective.verdict == Progress::Reached => return "goal reached".into(),
        None if goal.objective.reading.value.is_none() => ", needs measuring",
        None => "",
    };
    match goal.objective.reading.value.zip(goal.objective.target) {
        Some((value, target)) => format!("goal {value}→{}{trouble}", target.value),
        None => format!("goal{}", trouble.replacen(',', ":", 1)),
    }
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
    match wall.verdict {
        WallVerdict::Held if wall.near => "kept, but close",
        WallVerdict::Held => "kept",
        WallVerdict::Breached => "broken",
        WallVerdict::Stale => "out of date",
        WallVerdict::Unread => "not measured",
    }
}

/// Follows the limit's label.
pub(super) fn wall_state(wall: &WallStatus) -> String {
    let Some((value, limit)) = wall.reading.value.zip(wall.limit) else {
        return if wall.limit.is_some() {
            "has not been measured"
        } else {
            "has no number as its limit"
        }
        .into();
    };
    match wall.verdict {
        _ if wall.is_integrity() => "has been found".into(),
        WallVerdict::Held if wall.near => {
            format!("is {value}, close to its limit of {}", limit.value)
        }
        WallVerdict::Held => format!("is {value}, within its limit of {}", limit.value),
        WallVerdict::Breached => format!("is {value}, and must be {limit}"),
        WallVerdict::Stale | WallVerdict::Unread => format!("was {value}, which is out of date"),
    }
}

pub(crate) fn wall_sentence(wall: &WallStatus) -> String {
    format!("{} {}", wall.label, wall_state(wall))
}
