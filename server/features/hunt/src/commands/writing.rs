//! The one way to write: lock, read again, decide, append, and read what came of it.

use std::sync::Arc;

use tornado_base::Result;
use tornado_workspace::{Context, Events, Snapshot, clock};

use crate::ledger::{FOLDER, Note, Writer};
use crate::part;
use crate::rules::Hunt;
use crate::view::Done;

pub(super) struct Writing {
    pub writer: Writer,
    /// With the ledgers as they are under the lock.
    snapshot: Snapshot,
}

impl Writing {
    /// Runs `decide` before the lock, so that a refusal leaves nothing on disk, and again under it.
    pub fn start<T>(
        context: &Context,
        decide: impl Fn(&Snapshot) -> Result<T>,
    ) -> Result<(Self, T)> {
        let unlocked = context.snapshot()?;
        unlocked.require_checked_out(FOLDER)?;
        decide(unlocked)?;
        let writer = Writer::lock(unlocked.root())?;
        let snapshot = unlocked.after(Events::own_state());
        let decision = decide(&snapshot)?;
        Ok((Self { writer, snapshot }, decision))
    }

    pub fn note(&self, note: Note) -> Result<()> {
        self.writer.note(note, clock::now())
    }

    /// The hunt as it now is, and whether this was the project's first write.
    pub fn finish(self) -> Result<(Arc<Hunt>, bool)> {
        let Self { writer, snapshot } = self;
        let mut after = snapshot.after(Events::own_state());
        if part::hunt(&after)?.ledger.misleads_other_tools() {
            writer.put_false_silence_aside(clock::now())?;
            after = after.after(Events::own_state());
        }
        Ok((part::hunt(&after)?, writer.is_first))
    }

    pub fn done(self, done: String, area: Option<&str>) -> Result<Done> {
        let (hunt, is_first_write) = self.finish()?;
        let status = area.map(|area| hunt.called(area).1.into_owned());
        Ok(Done { done, budget: hunt.budget, status, is_first_write })
    }
}

/// The commit that `revision` names, else HEAD's if there is one.
pub(super) fn commit(snapshot: &Snapshot, revision: Option<&str>) -> Result<Option<String>> {
    let commit = match (revision, snapshot.repo()) {
        (Some(revision), repo) => Some(repo?.resolve(revision)?),
        (None, Ok(repo)) => repo.head()?.commit,
        (None, Err(_)) => None,
    };
    Ok(commit.map(|commit| commit.to_string()))
}
