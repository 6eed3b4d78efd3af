//! An alarm is a rise that nothing explains.

use std::collections::BTreeMap;

use serde::Serialize;
use tornado_base::RelPath;

use crate::rules::cause::Cause;
use crate::rules::current::ALWAYS_FINE;
use crate::rules::evidence::Sample;
use crate::rules::rise::Rise;
use crate::rules::rule::{AlarmState, Excuse, Judgement, Scrutiny, Thresholds};
use crate::rules::timeline::{Series, Timeline};

/// A change stands out if it is among this many of the newest, and this many times as wide as usual.
const AMONG: usize = 20;
const MUCH_WIDER: f64 = 2.0;
/// So many changes are a trend if they stand out, and the larger number are if they do not.
const FEW: usize = 3;
const MANY: usize = 5;
/// So many that go over the same files as an earlier one are a trend too.
const REPEATS: usize = 2;
const OUTNUMBER: usize = 3;

/// A rise that is no alarm, since the contents of its wide changes account for it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Explained {
    pub path: RelPath,
    /// The last `changes` there typically touch `recent` files, against `baseline`.
    pub changes: usize,
    pub recent: f64,
    pub baseline: f64,
    /// How many of its wide changes have each cause.
    pub causes: BTreeMap<Cause, usize>,
    /// Those changes, widest first.
    pub wide_changes: Vec<Sample>,
}

impl Series {
    /// The judgement as it stood after the first `count` changes.
    pub fn judge_at(&self, count: usize, thresholds: &Thresholds, scrutiny: Scrutiny) -> Judgement {
        let mut judgement = self.judge_widths(count, thresholds, scrutiny);
        if !judgement.is_alarm() {
            return judgement;
        }
        let climb = self.rise(count, &judgement, thresholds.climb);
        let excess = self.excess(count, &judgement, thresholds.ceiling);
        let rest = |rise: &Rise| self.judge_without(rise, count, thresholds, scrutiny);
        let climbs = climb
            .as_ref()
            .is_some_and(|rise| self.stands(rise, count, || rest(rise).climbs().next().is_some()));
        if !climbs {
            let is_over = excess.is_some_and(|rise| {
                self.stands(&rise, count, || rest(&rise).over_ceiling().is_some())
            });
            if climb.is_some() || !is_over {
                judgement.excuse = Some(Excuse::Explained);
            }
            if !is_over {
                judgement.verdict = AlarmState::Ok;
            }
        }
        judgement
    }

    /// Whether the changes that have no cause are an alarm by themselves. So no number of sweeps
    /// can hide small changes that touch many files.
    fn stands(&self, rise: &Rise, count: usize, rises_without: impl Fn() -> bool) -> bool {
        let (mut standing_out, mut threaded, mut repeats) = (0, 0, 0);
        for moment in &rise.wide {
            let index = self.moments.partition_point(|other| other < moment);
            let (width, account) = (self.widths[index], self.accounts[index]);
            if index + AMONG >= count
                && width > ALWAYS_FINE
                && f64::from(width) >= MUCH_WIDER * rise.baseline
            {
                standing_out += 1;
                threaded += usize::from(account.is_threaded);
            }
            repeats +=
                usize::from(account.repeats.is_some_and(|earlier| rise.wide.contains(&earlier)));
        }
        let are_many = rise.wide.len() >= MANY;
        rise.explained.is_empty()
            || threaded >= FEW
            || repeats >= REPEATS
            || (are_many && rise.wide.len() > OUTNUMBER * rise.explained.len())
            || ((are_many || standing_out >= FEW) && rises_without())
    }

    fn judge_widths(&self, count: usize, thresholds: &Thresholds, scrutiny: Scrutiny) -> Judgement {
        thresholds.judge(&self.widths[..count], &self.bundled[..count], scrutiny)
    }

    /// Whether the change at `index` had a cause, as far as the first `count` showed.
    pub(crate) fn is_explained(&self, index: usize, count: usize) -> bool {
        self.moments[count - 1] < self.accounts[index].explained_until
    }

    /// The judgement had the explained changes of `rise` not been made.
    fn judge_without(
        &self,
        rise: &Rise,
        count: usize,
        thresholds: &Thresholds,
        scrutiny: Scrutiny,
    ) -> Judgement {
        let oldest = count.saturating_sub(thresholds.memory().saturating_add(rise.explained.len()));
        let rest = self.only(
            (oldest..count)
                .filter(|&index| rise.explained.binary_search(&self.moments[index]).is_err()),
        );
        rest.judge_widths(rest.widths.len(), thresholds, scrutiny)
    }
}

impl Timeline {
    /// The rise behind `judgement`, which is that of all of `series`, if it was explained.
    pub(crate) fn explained(
        &self,
        path: &RelPath,
        series: &Series,
        judgement: &Judgement,
        thresholds: &Thresholds,
    ) -> Option<Explained> {
        if judgement.excuse != Some(Excuse::Explained) {
            return None;
        }
        let (count, unexcused) = (
            series.widths.len(),
            Judgement { verdict: AlarmState::Alarm, excuse: None, ..judgement.clone() },
        );
        let rise = series
            .rise(count, &unexcused, thresholds.climb)
            .filter(|rise| !rise.explained.is_empty());
        let Rise { changes, recent, baseline, explained, .. } =
            rise.or_else(|| series.excess(count, &unexcused, thresholds.ceiling))?;
        let wide_changes = self.evidence(&explained, path).wide_changes;
        Some(Explained {
            path: path.clone(),
            changes,
            recent,
            baseline,
            causes: tally(&wide_changes),
            wide_changes,
        })
    }
}

/// How many of these changes have each cause.
pub fn tally<'s>(changes: impl IntoIterator<Item = &'s Sample>) -> BTreeMap<Cause, usize> {
    let mut causes = BTreeMap::new();
    for cause in changes.into_iter().filter_map(|change| change.cause) {
        *causes.entry(cause).or_default() += 1;
    }
    causes
}
