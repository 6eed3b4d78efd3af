//! Keeps a run to one git branch at a time: if two append to it, merging them forks its chain.

use super::*;
use crate::rules::turn::Setting;
use crate::rules::{Decision, Refusal, Remedy, Stop};

/// The branch that last wrote from this checkout, and a digest of where that left the logs. git
/// ignores it, so it outlasts a switch.
const LAST_WRITE: &str = "branch.local";

impl Store {
    /// Lets a branch write to a run from now on.
    pub fn switch(&self, id: &str, branch: &str) -> Result<()> {
        let folder = self.existing(id)?;
        let _locks = folder.lock([])?;
        self.keep_in_git()?;
        folder.write(LAST_WRITE, branch)
    }
}

impl Folder<'_> {
    /// The branch that the run is kept on, unless that is this one.
    pub(super) fn other_branch(&self, run: &Run, setting: &Setting) -> Option<String> {
        let (here, noted) = (setting.branch.as_ref()?, self.text(LAST_WRITE).unwrap_or_default());
        let mut noted = noted.lines();
        let last = noted.next().or(run.branch.as_deref())?;
        let is_merged_home =
            run.branch.as_ref() == Some(here) && noted.next() == Some(&digest(run));
        (last != here && !is_merged_home).then(|| last.into())
    }

    /// Asks a person whether to go on here, and refuses a script.
    pub(super) fn leave_branch(&self, other: &str, setting: &Setting) -> Decision<()> {
        let (id, here) = (&self.id, setting.branch.as_deref().unwrap_or_default());
        let risk = format!(
            "goal {id} was last written on the branch {other}. If {here} adds to it too, its records \
             will need a repair when the two are merged"
        );
        if setting.human.ask(format!("Write on the branch {here}? The {risk}."))?.is_none() {
            let next = format!("Go back to {other}, or move the goal to this branch");
            let refusal = Refusal::new("one_branch_writes", format!("the {risk}"), next);
            return Err(Stop::Refused(refusal.offering([Remedy::Switch])));
        }
        // Kept at once, since the rule may have a question of its own to ask next.
        self.store.keep_in_git()?;
        Ok(self.write(LAST_WRITE, here)?)
    }

    pub(super) fn note_branch(&self, run: &Run, setting: &Setting) -> Result<()> {
        let Some(here) = &setting.branch else { return Ok(()) };
        // Only a write away from the run's first branch can be merged back into it.
        let left_at = if run.branch.as_ref() == Some(here) { String::new() } else { digest(run) };
        self.update(LAST_WRITE, &format!("{here}\n{left_at}"))
    }
}

fn digest(run: &Run) -> String {
    tornado_base::sha256(run.heads.values().map(|head| &*head.record_hash).collect::<String>())
}
