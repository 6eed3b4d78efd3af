//! What the gate needs to know of the alarm.

use tornado_base::{Error, Result};
use tornado_trend::rule::{MEMORY, Verdict};
use tornado_trend::{Offence, offences};

use crate::Snapshot;

const DEEPEN: &str = "Fetch the whole history: git fetch --unshallow, or fetch-depth: 0 on GitHub, or GIT_DEPTH: 0 on GitLab";

impl Snapshot {
    /// Why the absence of an alarm would mean nothing here.
    pub fn require_judgeable_history(&self) -> Result<()> {
        let trend = self.trend()?;
        let (changes, needed) =
            (trend.assessment.changes, trend.assessment.thresholds.changes_needed());
        if trend.timeline.is_cut_short() {
            Err(Error::new(format!("this shallow clone has {changes} of the {MEMORY} changes that the alarm looks back over")).next(DEEPEN))
        } else if trend.assessment.repository.verdict == Verdict::InsufficientHistory {
            Err(Error::new(format!(
                "there are {changes} of the {needed} changes that the alarm needs"
            ))
            .next("Until there are, pass --fail-on none"))
        } else {
            Ok(())
        }
    }

    /// What the current change would do to the alarm.
    pub fn offences(&self) -> Result<Vec<Offence>> {
        let trend = self.trend()?;
        Ok(offences(&self.landed()?, &trend.timeline, &trend.assessment, &self.config().trend))
    }
}
