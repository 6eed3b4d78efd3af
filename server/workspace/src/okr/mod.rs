//! The goals of a project, as a part of its snapshot.

mod content;
mod gauge;
mod process;
mod program;

use std::collections::HashMap;
use std::sync::Arc;

pub use content::Content;
pub use process::{Failure, exit_with_programs};
pub use program::Program;
use tornado_base::Result;
use tornado_okr::state::PriorWall;
use tornado_okr::{Run, Status, Store, store};

use crate::{Events, Part, Snapshot, clock};

/// What the store holds.
pub struct Runs {
    pub all: Vec<Run>,
    pub prior_walls: Vec<PriorWall>,
}

/// Each run that needs attention as it stands now, the newest first.
pub struct Goals(pub Vec<Status>);

impl Snapshot {
    pub fn okr_store(&self) -> Result<Store> {
        self.require_checked_out(store::FOLDER).map(|()| Store::new(self.root()))
    }

    pub fn runs(&self) -> Result<Arc<Runs>> {
        self.get()
    }

    pub fn goals(&self) -> Result<Arc<Goals>> {
        self.get()
    }

    /// With the live values of its built-in metrics.
    pub fn goal_status(&self, run: &Run) -> Status {
        let gauge = |builtin, path: &_, since: &_| self.measure(builtin, path, since);
        Status::of(run, clock::now(), Some(&gauge), &|seen| self.is_as_seen(seen))
    }
}

impl Runs {
    pub fn get(&self, id: &str) -> Option<&Run> {
        self.all.iter().find(|run| run.id == id)
    }
}

impl Part for Runs {
    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let (store, events) = (snapshot.okr_store()?, snapshot.events());
        // Any run may cite a shared blob; otherwise a write to one leaves the others as they were.
        let earlier = earlier.filter(|_| !events.touch_within(store::BLOBS));
        let earlier = earlier.iter().flat_map(|earlier| &earlier.all);
        let is_kept = |run: &&Run| !events.touch_within(&Store::path_of(&run.id, "").to_text());
        let kept: HashMap<_, _> = earlier.filter(is_kept).map(|run| (&run.id, run)).collect();
        let load =
            |id: &String| kept.get(id).map_or_else(|| store.load(id), |&run| Ok(run.clone()));
        let ids = store.run_ids()?;
        let mut all = ids.iter().map(load).collect::<Result<Vec<_>>>()?;
        all.sort_by_key(|run| std::cmp::Reverse(run.started));
        Ok(Arc::new(Self { prior_walls: store.prior_walls(&all), all }))
    }

    fn is_touched(events: &Events) -> bool {
        events.touch_within(store::FOLDER)
    }
}

impl Part for Goals {
    fn compute(snapshot: &Snapshot, _: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let runs = snapshot.runs()?;
        let live = runs.all.iter().filter(|run| run.needs_attention());
        Ok(Arc::new(Self(live.map(|run| snapshot.goal_status(run)).collect())))
    }

    /// Reads age.
    fn is_touched(_: &Events) -> bool {
        true
    }
}
