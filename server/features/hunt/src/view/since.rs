//! Areas that were released, or gave finds.

use tornado_base::{RelPath, Result, text};
use tornado_workspace::{Since, Snapshot};

use super::words;
use crate::part;

pub fn compare(since: &mut Since, snapshot: &Snapshot, path: &RelPath) -> Result<()> {
    let (hunt, time) = (part::hunt(snapshot)?, since.time);
    for (area, status) in hunt.areas().filter(|(area, _)| area.reaches(path)) {
        let recent: Vec<_> = hunt.probes_of(area).filter(|probe| probe.time > Some(time)).collect();
        let finds: usize = recent
            .iter()
            .filter(|probe| !probe.is_clean())
            .map(|probe| probe.finds().count())
            .sum();
        if status.released
            && !recent.is_empty()
            && (finds > 0 || status.silence < status.required + recent.len())
        {
            since.add(
                true,
                format!("{} has now been reviewed enough for bugs", words::area(&status.area)),
            );
        } else if finds > 0 {
            since.add(
                false,
                format!(
                    "reviews of {} found {}",
                    words::area(&status.area),
                    text::count(finds, "bug")
                ),
            );
        }
    }
    Ok(())
}
