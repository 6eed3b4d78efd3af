//! The hotspots that the current change grows or shrinks.

use tornado_base::{Edit, Error, Finding, HistoryEnd, RelPath, Result, Unread, figure, text};
use tornado_workspace::{Condition, Gate, Review, Snapshot, Unjudged};

use crate::diagnostics::GROWN;
use crate::part::{hotspots, hotspots_at_base};
use crate::rules::RECENT;
use crate::view::lines;

/// A change is much if it is this many lines, or this share of the file.
const MANY_LINES: i64 = 200;
const LARGE_SHARE: f64 = 0.2;

pub const CONDITIONS: &[Condition] = &[Condition {
    name: "hotspots",
    aliases: &["hotspot", "hotspot-growth"],
    help: "A current change that adds many lines to a hotspot",
    is_default: false,
    failures,
}];

fn failures(gate: &Gate) -> Result<Vec<Finding>, Unjudged> {
    let found = findings(gate.snapshot)?;
    if found.is_empty() {
        require_measured(gate.snapshot)?;
        if gate.snapshot.history()?.end == HistoryEnd::Shallow
            && hotspots(gate.snapshot)?.of_last < RECENT
        {
            return Err(Error::new("this shallow clone lacks changes that hotspots are ranked by")
                .next("Fetch the whole history")
                .into());
        }
    }
    Ok(found)
}

pub fn findings(snapshot: &Snapshot) -> Result<Vec<Finding>> {
    let (ranking, mut findings) = (hotspots(snapshot)?, Vec::new());
    for (path, edit) in snapshot.current_edits()?.iter() {
        let (Some(file), Ok(edit)) = (ranking.of(path), edit) else { continue };
        if file.is_hotspot && file.accepted.is_none() && gain(edit) > 0 && is_much(edit) {
            let message = format!(
                "This change grows a hotspot by {}, to {}. It was {}. Put the new code in a file of its own",
                lines(gain(edit)),
                figure::exact(edit.lines.into()),
                file.work(ranking.of_last).join(", "),
            );
            findings.push(Finding {
                actions: vec![file.show_action()],
                ..Finding::new(GROWN, path.clone(), message)
            });
        }
    }
    Ok(findings)
}

pub fn add(review: &mut Review, snapshot: &Snapshot) -> Result<()> {
    let found = findings(snapshot)?;
    let (before, mut grown) = (hotspots_at_base(snapshot)?, Vec::new());
    for (path, edit) in snapshot.current_edits()?.iter() {
        let (Some(file), Ok(edit)) = (before.of(path).filter(|file| file.is_hotspot), edit) else {
            continue;
        };
        if gain(edit) > 0 && found.iter().all(|finding| finding.path != *path) {
            grown.push(format!("{} (+{})", file.name(), gain(edit)));
        } else if gain(edit) < 0 && is_much(edit) {
            review
                .better
                .push(format!("It takes {} out of the hotspot {path}.", lines(-gain(edit))));
        }
    }
    if !grown.is_empty() {
        let noun = if grown.len() == 1 { "hotspot" } else { "hotspots" };
        review.summary.push(format!("It adds to the {noun} {}.", text::list(grown, 3)));
    }
    review.findings.extend(found);
    require_measured(snapshot)
}

fn gain(edit: &Edit) -> i64 {
    i64::from(edit.added) - i64::from(edit.removed)
}

fn is_much(edit: &Edit) -> bool {
    let (change, before) = (gain(edit).abs(), i64::from(edit.lines) - gain(edit));
    change >= MANY_LINES || change as f64 >= LARGE_SHARE * before as f64
}

/// A file that cannot be read drops out of the ranking, and must not pass for one that did not grow.
fn require_measured(snapshot: &Snapshot) -> Result<()> {
    let before = hotspots_at_base(snapshot)?;
    let may_be_hot =
        |path: &RelPath| before.hotspots().chain(before.unmeasured()).any(|it| it.path == *path);
    for (path, edit) in snapshot.current_edits()?.iter() {
        let why = match edit {
            Err(Unread::Absent) if may_be_hot(path) => "this clone lacks its earlier contents",
            Err(Unread::Opaque) if may_be_hot(path) => {
                "it is now too large to read, or is no longer text"
            }
            _ => continue,
        };
        return Err(Error::new(format!("the growth of {path} cannot be measured: {why}")));
    }
    Ok(())
}
