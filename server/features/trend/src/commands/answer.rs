//! The three answers to an alarm.

use std::path::PathBuf;

use tornado_base::{Error, RelPath, Result, text};
use tornado_workspace::{Answers, Choice, Command, Context, Effect, Events, Question, action};

use super::show::Show;
use crate::part;
use crate::part::Trend;
use crate::rules::config::HandOff;
use crate::rules::{Alarm, Sample};
use crate::view::Answer;
use crate::view::words::place;

/// Enough digits to stay unique in the largest repositories.
const ID_DIGITS: usize = 12;

#[derive(serde::Serialize)]
struct Dismissal<'d> {
    reason: &'d str,
    commits: Vec<&'d str>,
}

const LOOK_ALIKES: [(&str, &str); 4] = [
    ("a bulk edit", "Renames, formatting, licence headers or a dependency bump"),
    ("generated files", "Output of a tool, which nobody decided on"),
    ("a feature that touches everything once", "Such as a new translation"),
    ("bigger batches", "More work in each change, not more files for the same work"),
];

/// Name the cause of an alarm, so that tornado can tell when it is repaired
#[derive(clap::Args)]
pub struct HandOn {
    /// Where the alarm is [default: the only one]
    pub path: Option<PathBuf>,
    /// In a sentence, the one decision that needed all those files
    #[arg(long, value_name = "TEXT", value_parser = text::prose)]
    pub decision: String,
}

impl Command for HandOn {
    const WORDS: &str = "alarm hand-on";
    const TITLE: Option<&str> = Some("Name the Cause of an Alarm");
    const EXAMPLES: &[&str] = &["src/billing --decision \"Every module knows the tax rates\""];
    const EFFECT: Effect = Effect::Records;
    type Output = Answer;

    fn run(self, context: &Context) -> Result<Answer> {
        let snapshot = context.snapshot()?;
        let trend = part::explained(snapshot)?;
        let path = named_or_only(context, self.path, hand_off_places(&trend).into_iter())?;
        let hand_off = hand_off(&trend, &path, self.decision)?;
        snapshot.save_answer("trend", "handed-on", &hand_off)?;
        Ok(Answer::HandedOn(hand_off))
    }

    fn questions(known: &Answers, context: &Context) -> Result<Vec<Question>> {
        let trend = part::explained(context.snapshot()?)?;
        let Some(path) = chosen(known, context, hand_off_places(&trend))? else {
            let places = hand_off_places(&trend).into_iter().map(|path| Choice::new(path, ""));
            return Ok(vec![Question::new("path", "Which alarm?").which(places)]);
        };
        hand_off(&trend, &path, String::new())?;
        let named = trend.assessment.repair_at(&path).map_or("", |it| &it.hand_off.decision);
        let words =
            format!("What one decision makes changes in {} touch so many files?", place(&path));
        Ok(vec![Question::new("decision", words).starting_as(named)])
    }
}

/// Dismiss a false alarm: its wide changes, or those that you name, no longer count
#[derive(clap::Args)]
pub struct Dismiss {
    /// Where the alarm is [default: the only one]
    pub path: Option<PathBuf>,
    /// A wide change to dismiss; may be repeated
    #[arg(long, value_name = "ID")]
    pub commit: Vec<String>,
    /// Why they are harmless, such as a bulk edit or generated files
    #[arg(long, value_name = "TEXT", value_parser = text::prose)]
    pub reason: String,
}

impl Command for Dismiss {
    const WORDS: &str = "alarm dismiss";
    const TITLE: Option<&str> = Some("Dismiss an Alarm");
    const EXAMPLES: &[&str] = &[
        "src/billing --reason \"a bulk edit: the new logging API\"",
        "--commit 9c02aa57 --reason \"a new locale\"",
    ];
    const ASKS: &[&str] = &["commit"];
    const EFFECT: Effect = Effect::Records;
    type Output = Answer;

    fn run(self, context: &Context) -> Result<Answer> {
        let snapshot = context.snapshot()?;
        let alarm = find_alarm(context, self.path)?;
        let changes = chosen_changes(&alarm, &self.commit)?;
        if self.commit.is_empty() && context.host.keeps_pages_open() {
            let all = changes.iter().map(change_choice);
            context.host.confirm(&format!(
                "Dismiss every wide change in {} as \"{}\"? That is {}.",
                place(&alarm.path),
                self.reason,
                text::list(all.map(|it| format!("{} ({})", it.value, it.detail)), usize::MAX)
            ))?;
        }
        let commits = changes.iter().map(|change| &change.id[..ID_DIGITS]).collect();
        snapshot.save_answer(
            "history",
            "dismissed",
            &Dismissal { reason: &self.reason, commits },
        )?;
        let after = snapshot.after(Events::everything());
        let after = part::trend(&after)?.about(&alarm.path, &after);
        let is_still_on = !after.timeline.alarms_at(&alarm.path, &after.assessment).is_empty();
        Ok(Answer::Dismissed { path: alarm.path, reason: self.reason, changes, is_still_on })
    }

    fn questions(known: &Answers, context: &Context) -> Result<Vec<Question>> {
        let trend = part::trend(context.snapshot()?)?;
        let alarms = &trend.assessment.alarms;
        let Some(path) = chosen(known, context, alarms.iter().map(|it| &it.path).collect())? else {
            let places = alarms.iter().map(|alarm| level_choice((&alarm.path, alarm.recent)));
            return Ok(vec![Question::new("path", "Which alarm?").which(places)]);
        };
        let alarm = alarm_at(&trend.about(&path, context.snapshot()?), &path)?;
        let (place, changes) = (place(&path), alarm.evidence.wide_changes.iter());
        Ok(vec![
            Question::new("commit", format!("Which of the wide changes in {place} are harmless?"))
                .suggesting(changes.map(change_choice))
                .ticked(),
            Question::new("reason", format!("Why are those changes in {place} harmless?"))
                .suggesting(LOOK_ALIKES.map(|(name, detail)| Choice::new(name, detail))),
        ])
    }
}

/// Accept wide changes as normal, where they are no longer getting wider
#[derive(clap::Args)]
pub struct Accept {
    /// Where the changes are wide [default: the only one]
    pub path: Option<PathBuf>,
    /// Why changes this wide are right here
    #[arg(long, value_name = "TEXT", value_parser = text::prose)]
    pub reason: String,
}

impl Command for Accept {
    const WORDS: &str = "alarm accept";
    const TITLE: Option<&str> = Some("Accept Wide Changes as Normal");
    const EXAMPLES: &[&str] = &["--reason \"Each feature ships on five platforms\""];
    const EFFECT: Effect = Effect::Records;
    type Output = Answer;

    fn run(self, context: &Context) -> Result<Answer> {
        let snapshot = context.snapshot()?;
        let assessment = &part::trend(snapshot)?.assessment;
        let path =
            named_or_only(context, self.path, assessment.acceptable().map(|(path, _)| path))?;
        let accepted =
            assessment.accept(&path, self.reason).ok_or_else(|| nothing_to_accept(&path))?;
        snapshot.save_answer("trend", "accepted", &accepted)?;
        Ok(Answer::Accepted(accepted))
    }

    fn questions(known: &Answers, context: &Context) -> Result<Vec<Question>> {
        let assessment = &part::trend(context.snapshot()?)?.assessment;
        let places = assessment.acceptable().map(|(path, _)| path).collect();
        let Some(path) = chosen(known, context, places)? else {
            let places = assessment.acceptable().map(level_choice);
            return Ok(vec![Question::new("path", "Where are wide changes normal?").which(places)]);
        };
        assessment.accept(&path, String::new()).ok_or_else(|| nothing_to_accept(&path))?;
        Ok(vec![Question::new(
            "reason",
            format!("Why are wide changes right in {}?", place(&path)),
        )])
    }
}

fn nothing_to_accept(path: &RelPath) -> Error {
    Error::new(format!(
        "changes in {} are not steadily wide, so there is nothing to accept",
        place(path)
    ))
    .next("If they are getting wider, name the cause of the alarm or dismiss it")
}

fn level_choice((path, level): (&RelPath, f64)) -> Choice {
    Choice::new(path, format!("{level:.1} files a change, on average"))
}

fn change_choice(change: &Sample) -> Choice {
    let (files, subject) = (text::count(change.files, "file"), text::shorten(&change.subject, 72));
    Choice::new(&change.id[..8], format!("{files}: {}", text::printable(&subject)))
}

/// Where there is an alarm or, with none, a hand-off to correct.
fn hand_off_places(Trend { assessment, .. }: &Trend) -> Vec<&RelPath> {
    match &assessment.alarms[..] {
        [] => assessment.repairs.iter().map(|repair| &repair.hand_off.path).collect(),
        alarms => alarms.iter().map(|alarm| &alarm.path).collect(),
    }
}

fn hand_off(trend: &Trend, path: &RelPath, decision: String) -> Result<HandOff> {
    let Trend { timeline, assessment, .. } = trend;
    match (alarm_at(trend, path), assessment.repair_at(path)) {
        (Ok(alarm), _) => Ok(timeline.hand_on(&alarm, assessment, decision)),
        // A sentence can be corrected after its alarm has ended.
        (Err(_), Some(repair)) => Ok(HandOff { decision, ..repair.hand_off.clone() }),
        (Err(error), None) => Err(error),
    }
}

/// The place that an answer is for. None until one of several is chosen.
fn chosen(known: &Answers, context: &Context, places: Vec<&RelPath>) -> Result<Option<RelPath>> {
    match known.text("path") {
        None if places.len() > 1 => Ok(None),
        typed => named_or_only(context, typed.map(PathBuf::from), places.into_iter()).map(Some),
    }
}

fn named_or_only<'a>(
    context: &Context,
    typed: Option<PathBuf>,
    places: impl Iterator<Item = &'a RelPath>,
) -> Result<RelPath> {
    match (typed, &places.collect::<Vec<_>>()[..]) {
        (Some(typed), _) => context.path(typed),
        (None, []) => Ok(RelPath::root()),
        (None, [only]) => Ok((*only).clone()),
        (None, several) => {
            Err(Error::new(format!("it could be any of {}", text::list(several, 10)))
                .next("Name the folder"))
        }
    }
}

fn find_alarm(context: &Context, typed: Option<PathBuf>) -> Result<Alarm> {
    let trend = part::trend(context.snapshot()?)?;
    let path =
        named_or_only(context, typed, trend.assessment.alarms.iter().map(|alarm| &alarm.path))?;
    alarm_at(&trend.about(&path, context.snapshot()?), &path)
}

/// The alarm that `tornado trend PATH` shows.
fn alarm_at(trend: &Trend, path: &RelPath) -> Result<Alarm> {
    let mut alarms = trend.timeline.alarms_at(path, &trend.assessment);
    match alarms.iter().position(|alarm| alarm.path == *path) {
        Some(index) => Ok(alarms.swap_remove(index)),
        None => {
            let error = Error::new(format!("there is no alarm on {}", place(path)));
            let near = text::list(alarms.iter().map(|alarm| place(&alarm.path)), 10);
            Err(if alarms.is_empty() { error } else { error.next(format!("Did you mean {near}?")) })
        }
    }
}

fn chosen_changes(alarm: &Alarm, ids: &[String]) -> Result<Vec<Sample>> {
    let wide = &alarm.evidence.wide_changes;
    if ids.is_empty() {
        return Ok(wide.clone());
    }
    let find = |id: &String| {
        let mut matching =
            wide.iter().filter(|change| change.id.starts_with(&id.trim().to_ascii_lowercase()));
        matching.next().filter(|_| matching.next().is_none()).cloned().ok_or_else(|| {
            Error::new(format!("{id:?} does not name one of the alarm's wide changes"))
                .offer(action!("List them", Show { path: alarm.path }))
        })
    };
    let chosen = ids.iter().map(find).collect::<Result<Vec<_>>>()?;
    Ok(wide.iter().filter(|change| chosen.contains(change)).cloned().collect())
}
