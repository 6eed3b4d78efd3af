//! The files that usually change with some others.

use tornado_base::{RelPath, Result};
use tornado_workspace::{Snapshot, Topic, line};

pub fn topic(snapshot: &Snapshot, files: &[RelPath]) -> Result<Topic> {
    let mut topic = Topic::new("partners", "Files that may need an edit too", 10);
    if snapshot.repo().is_ok() {
        for it in crate::part::trend(snapshot)?.timeline.missing_partners(files) {
            let reason = format!(": in {} of the last {} changes to ", it.together, it.changes);
            topic.add(&it, line![&it.path, reason, &it.of]);
        }
    }
    Ok(topic)
}
