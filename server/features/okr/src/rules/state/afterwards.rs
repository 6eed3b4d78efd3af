//! What reaches a run after its end, as a teammate's records do in a merge.

use super::*;
use crate::rules::frame::Wall;

pub(crate) const TARGET_REACHED: &str = "target_reached";

impl Run {
    /// Each read past a wall's threshold, under its name.
    fn breaches<'r>(&'r self, wall: &'r Wall) -> impl Iterator<Item = (String, &'r Point)> {
        let series = self.reads.get(&wall.metric).into_iter();
        let points = series.flat_map(|series| series.points.iter().chain(&series.late));
        points
            .filter(|point| wall.limit.is_some_and(|limit| !limit.holds(point.value)))
            .map(|point| (format!("{} {} {}", wall.metric, point.value, point.at), point))
    }

    /// An end, and each answer to a `breaking` flag, lists those that it knew of.
    pub(crate) fn breach_names(&self, walls: &[Wall]) -> Vec<String> {
        walls.iter().flat_map(|wall| self.breaches(wall)).map(|(name, _)| name).collect()
    }

    /// The flag for a breach that neither the end nor any answer knew of.
    pub(crate) fn unseen_breach(&self, wall: &Wall) -> Option<Flag> {
        let (end, limit) = (self.terminal.as_ref()?, wall.limit?);
        let (_, point) = self.breaches(wall).find(|(name, point)| {
            !self.breaches_seen.contains(name) && end.saw_until.is_none_or(|at| point.at > at)
        })?;
        let cause = self.breach_words(wall, point.value, limit);
        Some(Flag::new(FlagKind::Breaking, &wall.metric, self.ledger_seq(), cause))
    }

    /// The flag for a run that ended at its target, when a later read misses it.
    pub(crate) fn unseen_miss(&self) -> Option<Flag> {
        let end = self.terminal.as_ref().filter(|end| end.state == TARGET_REACHED)?;
        let aim = &self.frame.objective;
        let (target, last) = (aim.target?, self.reads.get(&aim.metric)?.points.last()?);
        if target.holds(last.value) || end.saw_until.is_some_and(|at| last.at <= at) {
            return None;
        }
        let cause = format!(
            "{} was measured at {}, which misses its target of {target}",
            self.frame.label(&aim.metric),
            last.value
        );
        Some(Flag::new(FlagKind::Pointless, "", last.seq, cause))
    }

    /// The unresolved flags that the run's end did not know of, or that have a new cause since.
    pub fn flags_since_the_end(&self) -> Vec<Flag> {
        let Some(end) = &self.terminal else { return Vec::new() };
        let news = |mut flag: Flag| {
            let wall = self.frame.wall(&flag.scope).filter(|_| flag.kind == FlagKind::Breaking);
            match wall.and_then(|wall| self.unseen_breach(wall)) {
                Some(breach) => flag.cause = breach.cause,
                None if end.flags_left_open.contains(&flag.id) => return None,
                None => {}
            }
            Some(flag)
        };
        self.all_flags().into_iter().filter(Flag::is_unresolved).filter_map(news).collect()
    }

    /// Whether it is open, or has ended and has a new flag to answer.
    pub fn needs_attention(&self) -> bool {
        self.is_open() || !self.flags_since_the_end().is_empty()
    }
}
