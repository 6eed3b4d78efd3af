//! What a new frame does with the walls of earlier runs.

use super::*;
use crate::rules::frame::{Disposition, Frame, Review};
use crate::rules::state::PriorWall;
use crate::rules::words::is_same_name;

/// A frame's record tells by this reason which walls it did not choose.
const INHERITED: &str = "it stands guard over this goal's path";

/// Keeps or drops each earlier wall, and returns each way in which the frame loosens a standing
/// one.
pub(super) fn first_frame(frame: &mut Frame, prior: &[PriorWall]) -> Decision<Vec<String>> {
    let (mut written, mut eased) = (std::mem::take(&mut frame.reviews), Vec::new());
    for prior in prior {
        let metric = &prior.wall.metric;
        let own = written.iter().position(|review| is_same_name(&review.metric, metric));
        let review = match own.map(|index| written.remove(index)) {
            Some(Review { disposition, reason, .. }) => prior.review(disposition, &reason),
            None => implied(frame, prior),
        };
        match (review.disposition, frame.wall(metric)) {
            (Disposition::Keep, None) => frame.inherit(prior),
            (Disposition::Drop, Some(_)) => {
                Err(Error::new(format!("{metric} is both dropped and a limit"))
                    .next("Remove its [[review]] or its [[wall]]"))?
            }
            (Disposition::Unreviewed, None) if frame.delegated => {
                let cause = format!(
                    "the draft neither keeps nor drops the limit on {metric} that the goal {} left",
                    prior.run
                );
                let next = "Add a [[review]] that keeps or drops it, with a reason";
                return refuse("prior_walls_are_reviewed", cause, next);
            }
            _ => {}
        }
        if prior.is_standing {
            eased.extend(prior.loosenings_in(frame).unwrap_or_default());
        }
        frame.reviews.push(review);
    }
    // A misspelt name would otherwise keep nothing, and say nothing.
    if let Some(Review { metric, .. }) = written.first() {
        Err(Error::new(format!("no earlier goal left a limit on {metric} to keep or drop"))
            .next("Check its spelling, and give each limit at most one [[review]]"))?;
    }
    Ok(eased)
}

fn implied(frame: &Frame, prior: &PriorWall) -> Review {
    let metric = &prior.wall.metric;
    if frame.wall(metric).is_some() {
        prior.review(Disposition::Keep, "it is a wall of this frame")
    } else if *metric == frame.objective.metric {
        prior.review(Disposition::Drop, "it is this frame's objective")
    } else if frame.path().is_some_and(|path| prior.concerns(path)) {
        prior.review(Disposition::Keep, INHERITED)
    } else {
        prior.review(Disposition::Unreviewed, "")
    }
}

/// Gives a later version what its draft need not repeat: the walls inherited at the start, the
/// reviews and the baseline.
pub(super) fn carry_over(frame: &mut Frame, old: &Frame, prior: &[PriorWall]) {
    for prior in prior {
        let metric = &prior.wall.metric;
        let was_inherited =
            old.reviews.iter().any(|review| review.metric == *metric && review.reason == INHERITED);
        let is_reviewed = frame.reviews.iter().any(|review| is_same_name(&review.metric, metric));
        if was_inherited && !is_reviewed && frame.wall(metric).is_none() {
            frame.inherit(prior);
        }
    }
    frame.reviews = old.reviews.clone();
    if frame.objective.metric == old.objective.metric {
        frame.objective.baseline = frame.objective.baseline.or(old.objective.baseline);
    }
}
