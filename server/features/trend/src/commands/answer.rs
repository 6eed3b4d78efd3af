//! The three answers to an alarm.

use std::path::PathBuf;

use tornado_base::{Error, RelPath, Result, text};
use tornado_workspace::{Answers, Choice, Command, Context, Effect, Events, Question};

use crate::part;
use crate::part::Trend;
use crate::rules::config::HandOff;
use crate::rules::{Alarm, Sample};
use crate::view::Answer;

/// Enough digits to stay unique in the largest repositories.
const ID_DIGITS: usize = 12;

#[derive(serde::Serialize)]
struct Dismissal<'d> {
    reason: &'d str,
    commits: Vec<&'d str>,
}

const LOOK_ALIKES: [(&str, &str); 4] = [
    ("a sweep", "Renames, formatting, licence headers or a dependency bump"),
    ("generated files", "Output of a tool, which nobody decided on"),
    ("a cross-cutting feature", "Wide once, such as a new locale"),
    ("bigger batches", "More work in each change, not more files for the same work"),
];

/// Name the decision behind an alarm, and save the baseline that a repair has to regain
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
    const TITLE: Option<&str> = Some("Hand an Alarm On");
    const EXAMPLES: &[&str] = &["src/billing --decision \"Every module knows the tax rates\""];
    const ASKS: &[&str] = &["path"];
    const EFFECT: Effect = Effect::Records;
    type Output = Answer;

    fn run(self, context: &Context) -> Result<Answer> {
        let snapshot = context.snapshot()?;
        let trend = part::trend(snapshot)?.explained(snapshot);
        let Trend { timeline, assessment, .. } = &*trend;
        let path = named_or_only(context, self.path, hand_off_places(&trend).into_iter())?;
        let hand_off = match (alarm_at(&trend, &path), assessment.repair_at(&path)) {
            (Ok(alarm), _) => timeline.hand_on(&alarm, assessment, self.decision),
            // A sentence can be corrected after its alarm has ended.
            (Err(_), Some(repair)) => {
                HandOff { decision: self.decision, ..repair.hand_off.clone() }
            }
            (Err(error), None) => return Err(error),
        };
        snapshot.save_answer("trend", "handed-on", &hand_off)?;
        Ok(Answer::HandedOn(hand_off))
    }

    fn questions(_: &Answers, context: &Context) -> Result<Vec<Question>> {
        Ok(vec![Question::new("path", "").suggesting(alarm_places(context)?)])
    }
}

/// Explain an alarm's wide changes away, all or those named, so that they leave every later window
#[derive(clap::Args)]
pub struct Dismiss {
    /// Where the alarm is [default: the only one]
    pub path: Option<PathBuf>,
    /// A wide change to dismiss; may be repeated
    #[arg(long, value_name = "ID")]
    pub commit: Vec<String>,
    /// The look-alike that explains them, such as a sweep or a cross-cutting feature
    #[arg(long, value_name = "TEXT", value_parser = text::prose)]
    pub reason: String,
}

impl Command for Dismiss {
    const WORDS: &str = "alarm dismiss";
    const TITLE: Option<&str> = Some("Dismiss an Alarm");
    const EXAMPLES: &[&str] = &[
        "src/billing --reason \"a sweep: the new logging API\"",
        "--commit 9c02aa57 --reason \"a new locale\"",
    ];
    const ASKS: &[&str] = &["path", "commit"];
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
        let alarm = find_alarm(context, known.text("path").map(PathBuf::from));
        let changes = alarm.iter().flat_map(|alarm| &alarm.evidence.wide_changes);
        Ok(vec![
            Question::new("path", "").suggesting(alarm_places(context)?),
            Question::new("commit", "").suggesting(changes.map(change_choice)).ticked(),
            Question::new("reason", "")
                .suggesting(LOOK_ALIKES.map(|(name, detail)| Choice::new(name, detail))),
        ])
    }
}

/// Accept a level that is steady and wide, or has settled, as normal here
#[derive(clap::Args)]
pub struct Accept {
    /// Where the level is [default: the only one]
    pub path: Option<PathBuf>,
    /// Why changes this wide are right here
    #[arg(long, value_name = "TEXT", value_parser = text::prose)]
    pub reason: String,
}

impl Command for Accept {
    const WORDS: &str = "alarm accept";
    const TITLE: Option<&str> = Some("Accept a Level of Files per Change");
    const EXAMPLES: &[&str] = &["--reason \"Each feature ships on five platforms\""];
    const ASKS: &[&str] = &["path"];
    const EFFECT: Effect = Effect::Records;
    type Output = Answer;

    fn run(self, context: &Context) -> Result<Answer> {
        let snapshot = context.snapshot()?;
        let assessment = &part::trend(snapshot)?.assessment;
        let path =
            named_or_only(context, self.path, assessment.acceptable().map(|(path, _)| path))?;
        let accepted = assessment.accept(&path, self.reason).ok_or_else(|| {
            Error::new(format!("{} has no steady or settled level to accept", place(&path)))
                .next("A climb is handed on or dismissed; tornado trend shows how things stand")
        })?;
        snapshot.save_answer("trend", "accepted", &accepted)?;
        Ok(Answer::Accepted(accepted))
    }

    fn questions(_: &Answers, context: &Context) -> Result<Vec<Question>> {
        let trend = part::trend(context.snapshot()?)?;
        Ok(vec![
            Question::new("path", "").suggesting(trend.assessment.acceptable().map(level_choice)),
        ])
    }
}

fn place(path: &RelPath) -> String {
    if path.is_root() { "the repository".into() } else { path.to_string() }
}

fn level_choice((path, level): (&RelPath, f64)) -> Choice {
    Choice::new(path, format!("{level:.1} files/change"))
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

fn alarm_places(context: &Context) -> Result<Vec<Choice>> {
    let trend = part::trend(context.snapshot()?)?;
    Ok(trend
        .assessment
        .alarms
        .iter()
        .map(|alarm| level_choice((&alarm.path, alarm.recent)))
        .collect())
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
                .next("Name the path"))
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
        None => Err(Error::new(format!("there is no alarm on {}", place(path))).next(
            match &alarms[..] {
                [] => "tornado trend shows how things stand".into(),
                near => format!(
                    "Name its place: {}",
                    text::list(near.iter().map(|alarm| &alarm.path), 10)
                ),
            },
        )),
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
                .next(format!("tornado trend {} lists them", alarm.path))
        })
    };
    let chosen = ids.iter().map(find).collect::<Result<Vec<_>>>()?;
    Ok(wide.iter().filter(|change| chosen.contains(change)).cloned().collect())
}
