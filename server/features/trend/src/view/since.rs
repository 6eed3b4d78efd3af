//! Alarms that started or ended, and the typical width then and now.

use tornado_base::{Error, RelPath, Result, text};
use tornado_workspace::{Since, Snapshot};

use super::words::place;
use crate::rules::config::Config;
use crate::rules::{Shift, Timeline};
use crate::{gate, part};

pub(crate) fn compare(since: &mut Since, snapshot: &Snapshot, path: &RelPath) -> Result<()> {
    let (trend, landed) = (part::explained(snapshot)?, snapshot.changes_by(since.time)?);
    gate::require_judgeable_history(snapshot).map_err(|it| Error::new(it.into_error().cause))?;
    let (earlier, config) = (Timeline::until(snapshot.history()?, landed), snapshot.config());
    let earlier = earlier.explained_by(trend.timeline.causes.clone());
    let now = &trend.assessment.alarms;
    for shift in trend.timeline.shifts_since(&earlier, now, path, config.of::<Config>()) {
        let (is_better, said) = match shift {
            Shift::AlarmStarted(path) => (false, format!("an alarm started in {}", place(&path))),
            Shift::AlarmRepaired(path) => (true, format!("the alarm in {} ended", place(&path))),
            Shift::AlarmAgedOut(path) => (
                false,
                format!(
                    "the alarm in {} ended, but only because wide changes became the norm",
                    place(&path)
                ),
            ),
            Shift::Width { was, is, changes } => {
                let changes = text::count(changes, "change");
                (is < was, format!("{changes} averaged {is:.1} files, against {was:.1} before"))
            }
        };
        since.add(is_better, said);
    }
    Ok(())
}
