//! Which of some files are hotspots.

use tornado_base::{RelPath, Result};
use tornado_workspace::{Snapshot, Topic, line};

use crate::hotspots;

const SHOWN: usize = 3;

pub fn topic(snapshot: &Snapshot, files: &[RelPath]) -> Result<Topic> {
    let mut topic = Topic::new("hotspots", "Hotspots: put new code elsewhere if you can", SHOWN);
    if snapshot.repo().is_err() {
        return Ok(topic);
    }
    let ranking = hotspots(snapshot)?;
    for file in ranking.hotspots().filter(|file| files.contains(&file.path)) {
        let reasons = file.reasons(ranking.of_last).join(", ");
        topic.add(file, line![&file.path, format!(" is hotspot number {}: {reasons}", file.rank)]);
    }
    let unmeasured = ranking.unmeasured().find(|file| files.contains(&file.path));
    topic.gap = unmeasured.map(|file| format!("this clone lacks the contents of {}", file.path));
    Ok(topic)
}
