//! Reads what decides a scan's scope.

use std::sync::Arc;

use tornado_base::{RelPath, Result};
use tornado_workspace::{Events, Part, Snapshot, keep_if_equal};

use crate::rules::{Config, Descriptors, Request, Scope};

const DESCRIPTOR_LIMIT: u64 = 1 << 20;

pub(super) fn read(snapshot: &Snapshot, request: &Request) -> Result<Scope> {
    let root = snapshot.root();
    let text = |path| snapshot.text(&RelPath::new(path), DESCRIPTOR_LIMIT);
    let descriptors = Descriptors::parse(
        &text(Descriptors::SCOPE)?.unwrap_or_default(),
        &text(Descriptors::IGNORE)?.unwrap_or_default(),
    );
    let project = (snapshot.repo().ok().and_then(|repo| repo.name()))
        .unwrap_or_else(|| root.file_name().unwrap_or_default().to_string_lossy().into());
    Scope::new(&project, snapshot.config().of::<Config>(), &descriptors, request)
}

impl Part for Scope {
    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        Ok(keep_if_equal(read(snapshot, &Request::default())?, earlier))
    }

    fn is_touched(events: &Events) -> bool {
        events.touch_within(Descriptors::SCOPE) || events.touch_within(Descriptors::IGNORE)
    }
}
