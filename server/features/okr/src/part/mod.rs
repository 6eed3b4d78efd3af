//! The goals of a project, as a part of its snapshot.

mod content;
mod program;
mod repairs;

use std::sync::Arc;

pub use content::{Content, content, is_as_seen};
pub use program::Program;
pub use repairs::repairs;
use tornado_base::{Cache, Result, cache};
use tornado_workspace::{Events, Part, Snapshot, clock, metric};

use crate::rules::state::PriorWall;
use crate::rules::status::Outlook;
use crate::rules::{GoalStatus, Run};
use crate::store;
use crate::store::Store;

/// What the store holds.
pub struct Runs {
    /// By id, the newest first.
    pub all: Cache<String, Run>,
    pub prior_walls: Vec<PriorWall>,
}

/// Each run that needs attention as it stands now, the newest first.
pub struct Goals(pub Vec<GoalStatus>);

pub fn okr_store(snapshot: &Snapshot) -> Result<Store> {
    snapshot.require_checked_out(store::FOLDER).map(|()| Store::new(snapshot.root()))
}

pub fn runs(snapshot: &Snapshot) -> Result<Arc<Runs>> {
    snapshot.get()
}

pub fn goals(snapshot: &Snapshot) -> Result<Arc<Goals>> {
    snapshot.get()
}

/// With the live values of its built-in metrics.
pub fn goal_status(snapshot: &Snapshot, run: &Run) -> GoalStatus {
    let gauge = |builtin, path: &_, since: &_| metric::measure(snapshot, builtin, path, since);
    let is_present = &|seen: &_| is_as_seen(snapshot, seen);
    GoalStatus::of(run, Outlook { now: clock::now(), gauge: Some(&gauge), is_present })
}

impl Runs {
    pub fn get(&self, id: &str) -> Option<&Run> {
        self.all.get(id)
    }

    /// The last to end comes first.
    pub fn ended(&self) -> Vec<&Run> {
        let mut ended: Vec<_> = self.all.values().filter(|run| run.terminal.is_some()).collect();
        ended.sort_by_key(|run| std::cmp::Reverse(run.terminal.as_ref().map(|end| end.at)));
        ended
    }
}

impl Part for Runs {
    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let (store, events) = (okr_store(snapshot)?, snapshot.events());
        // Any run may cite a shared blob; otherwise a write to one leaves the others as they were.
        let earlier = earlier.filter(|_| !events.touch_within(store::BLOBS));
        let mut all = cache::renew(
            earlier.as_ref().map(|earlier| &earlier.all),
            store.run_ids()?,
            |id, _| !events.touch_within(&Store::path_of(id, "").to_text()),
            |ids| ids.iter().map(|id| store.load(id)).collect(),
        )?;
        all.sort_by_key(|_, run| std::cmp::Reverse(run.started));
        Ok(Arc::new(Self { prior_walls: store.prior_walls(&Vec::from_iter(all.values())), all }))
    }

    fn is_touched(events: &Events) -> bool {
        events.touch_within(store::FOLDER)
    }
}

impl Part for Goals {
    fn compute(snapshot: &Snapshot, _: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let runs = runs(snapshot)?;
        let live = runs.all.values().filter(|run| run.needs_attention());
        Ok(Arc::new(Self(live.map(|run| goal_status(snapshot, run)).collect())))
    }

    /// Reads age.
    fn is_touched(_: &Events) -> bool {
        true
    }
}
