//! The stretches of history during which changes were wider, with an alarm or with an explanation.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;
use tornado_base::RelPath;

use crate::rules::cause::Cause;
use crate::rules::config::Config;
use crate::rules::evidence::{Evidence, Sample};
use crate::rules::explain::tally;
use crate::rules::timeline::{Moment, Timeline};

/// A rise that comes back within so many measured changes is the same episode.
const PAUSE: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum EpisodeKind {
    Alarm,
    Explained,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Episode {
    pub kind: EpisodeKind,
    pub path: RelPath,
    /// The changes after which it first and last showed.
    pub first: Sample,
    pub last: Sample,
    /// How many of its wide changes have each cause. An alarm's have none.
    pub causes: BTreeMap<Cause, usize>,
    #[serde(flatten)]
    pub evidence: Evidence,
}

/// What showed at one moment, and the wide changes behind it.
type Sighting = (EpisodeKind, RelPath, Vec<Sample>);

/// The episodes among `places` in the repository's series, oldest first, and how many places had an alarm.
pub(super) fn episodes(
    timeline: &Timeline,
    places: &[usize],
    config: &Config,
) -> (Vec<Episode>, usize) {
    let measured = timeline.measured();
    let seen: Vec<_> =
        places.par_iter().map(|&place| sightings(timeline, measured[place], config)).collect();
    let (mut episodes, mut alarmed) = (Vec::<(Episode, usize)>::new(), 0);
    for (&place, sightings) in places.iter().zip(seen) {
        if sightings.iter().any(|(kind, ..)| *kind == EpisodeKind::Alarm) {
            alarmed += 1;
        }
        for (kind, path, wide_changes) in sightings {
            let now = timeline.sample(measured[place]);
            let open = episodes.iter_mut().rfind(|(episode, last)| {
                episode.kind == kind && place <= last + PAUSE && episode.path.overlaps(&path)
            });
            match open {
                Some((episode, last)) => {
                    (episode.last, *last) = (now, place);
                    episode.evidence.wide_changes.extend(wide_changes);
                }
                None => {
                    let evidence = Evidence { wide_changes, ..Evidence::default() };
                    let (first, causes) = (now.clone(), BTreeMap::new());
                    episodes
                        .push((Episode { kind, path, first, last: now, causes, evidence }, place));
                }
            }
        }
    }
    let summed_up = episodes.into_iter().map(|(mut episode, _)| {
        let mut wide = std::mem::take(&mut episode.evidence.wide_changes);
        wide.sort_by_key(|change| change.moment);
        wide.dedup_by_key(|change| change.moment);
        episode.causes = tally(&wide);
        episode.evidence = timeline.evidence_of(wide, &episode.path);
        episode
    });
    (summed_up.collect(), alarmed)
}

fn sightings(timeline: &Timeline, moment: Moment, config: &Config) -> Vec<Sighting> {
    let assessment = timeline.as_it_was(moment + 1).assess(config);
    let alarms = assessment.alarms.into_iter();
    let alarms = alarms.map(|alarm| (EpisodeKind::Alarm, alarm.path, alarm.evidence.wide_changes));
    let explained = assessment.explained.into_iter();
    alarms
        .chain(explained.map(|rise| (EpisodeKind::Explained, rise.path, rise.wide_changes)))
        .collect()
}
