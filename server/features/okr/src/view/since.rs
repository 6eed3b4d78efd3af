//! How far each objective has moved.

use tornado_base::{RelPath, Result};
use tornado_workspace::{Since, Snapshot};

use crate::part;

pub fn compare(since: &mut Since, snapshot: &Snapshot, _: &RelPath) -> Result<()> {
    for goal in &part::goals(snapshot)?.0 {
        let objective = &goal.objective;
        let earlier = objective.history.iter().rfind(|point| point.at <= since.time);
        let then = earlier.map(|point| point.value).or(objective.baseline);
        let moved = then.zip(objective.reading.value).filter(|(was, is)| was != is);
        if let Some(((was, is), target)) = moved.zip(objective.target) {
            let change =
                format!("{} went from {was} to {is} in the goal {}", objective.label, goal.run);
            since.add(target.shortfall(is) <= target.shortfall(was), change);
        }
    }
    Ok(())
}
