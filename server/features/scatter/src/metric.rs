//! A decision's spread, as the metric of a goal.

use std::sync::Arc;

use tornado_base::{Error, RelPath, Result, text};
use tornado_workspace::metric::{Builtin, Gauge, Mark, Measure};
use tornado_workspace::page::prose;
use tornado_workspace::{Snapshot, action};

use crate::commands::Show;
use crate::part::Survey;
use crate::rules::Spread;
use crate::view::words;

pub const GAUGES: &[Gauge] = &[Gauge::new(Builtin::Spread, spread)];

/// Of the decision that `path` stood for when the goal began. A repair takes it off
/// today's list, and the goal must not turn to the next.
fn spread(snapshot: &Snapshot, path: &RelPath, since: &Mark) -> Result<Measure> {
    let survey = survey_at_start(snapshot, since)?;
    let found = survey.meant_by(path).ok_or_else(|| {
        Error::new(format!("no scattered decision has a file at {path}"))
            .next("A file that is now marked as generated is in none")
            .offer(action!("Show scattered decisions", Show))
    })?;
    let spread = Spread::of(&found.names(), &survey.tree.holders, &survey.holders_now(snapshot)?);
    let example = &found.example.1;
    let now = spread.now.ok_or_else(|| {
        Error::new(format!("no file holds \"{example}\" or names like it any more"))
            .next("If they were renamed, draft the goal again")
    })?;
    let mut note = prose(words::spread(example, spread.before, now)).quoted();
    if now < spread.before && spread.unmoved > 0 {
        note += &format!("; not moved yet: {} of the {} names", spread.unmoved, spread.names);
    }
    if spread.gone > 0 {
        note += &format!("; in no file any more: {} of the {} names", spread.gone, spread.names);
    }
    if !spread.hiding.is_empty() {
        note += &format!("; lines that moved to {} still count", text::list(&spread.hiding, 3));
    }
    Ok(Measure { note: Some(note), provisional: !spread.has_fallen(), ..Measure::from(now) })
}

fn survey_at_start(snapshot: &Snapshot, since: &Mark) -> Result<Arc<Survey>> {
    let Some(start) = &since.start else { return snapshot.get() };
    let history = snapshot.history()?;
    // The commit of a branch, or one that was squashed, is not in history. Its time is.
    let marked = history.changes.iter().rfind(|change| Some(&change.id) == start.commit.as_ref());
    let by_time = || history.changes.iter().rfind(|change| change.time <= start.at.as_second());
    let change = marked.or_else(by_time).ok_or_else(|| {
        Error::new("the history that was read does not reach back to the start of the goal")
            .next("Deepen a shallow clone")
    })?;
    Survey::at(snapshot, &change.id)
}
