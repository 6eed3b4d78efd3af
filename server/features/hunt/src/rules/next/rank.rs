//! Areas in the order in which they deserve a probe, each with its reasons.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use tornado_base::text::count;
use tornado_base::{FileKind, History, PathSet, RelPath};
use tornado_hotspots::{Ranking, recent};

use super::{Activity, Bugs, Named};
use crate::rules::{AreaState, AreaStatus, Hunt, HuntConfig, Lens};

/// History and the hazard rate give up to 1 each, and three more signals [`NUDGE`] each, so one
/// open bug outweighs them all.
const OPEN_BUG: f64 = 4.0;
const NUDGE: f64 = 0.5;
const FILES_TO_START_WITH: usize = 3;

/// What is known besides the ledgers.
pub struct Signals<'a> {
    pub config: &'a HuntConfig,
    pub history: &'a History,
    pub hotspots: &'a Ranking,
    /// Paths whose changes are getting wider.
    pub alarmed: &'a [RelPath],
    pub bugs: &'a Bugs,
    /// What forward's pages add to the lists of the same names in config.
    pub load_bearing: Named,
    pub uneasy: Named,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Ranked {
    #[serde(flatten)]
    pub status: AreaStatus,
    pub score: f64,
    pub reasons: Vec<String>,
    /// Its likeliest files, by history.
    pub start_with: Vec<RelPath>,
}

/// One probe for one reviewer.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Assignment {
    pub area: String,
    pub lens: Lens,
    pub look_for: &'static str,
    pub reason: String,
    pub start_with: Vec<RelPath>,
}

#[derive(Default)]
struct Evidence<'a> {
    /// The files whose area it is, with their heat. Of those with no signal, only the first few.
    files: Vec<(&'a RelPath, f64)>,
    activity: Activity,
    finds: usize,
    bugs: usize,
}

/// Every known area and the home of every other source file, less those that need no more probes.
pub fn rank(hunt: &Hunt, signals: &Signals<'_>) -> Vec<Ranked> {
    let evidence = gather(hunt, signals);
    let total = |evidence: &Evidence<'_>| evidence.files.iter().map(|file| file.1).sum::<f64>();
    let hottest = evidence.values().map(total).fold(f64::MIN_POSITIVE, f64::max);
    let known: FxHashMap<_, _> = hunt.areas().map(|(area, status)| (&*area.name, status)).collect();
    let mut ranked: Vec<_> = evidence
        .into_iter()
        .filter_map(|(name, evidence)| {
            let status = match known.get(&*name) {
                Some(&status) => status.clone(),
                None => hunt.area_of(evidence.files.first()?.0).1.into_owned(),
            };
            let is_done = status.is_settled()
                || matches!(status.state, AreaState::Held | AreaState::TooLarge | AreaState::Moved);
            let heat = total(&evidence) / hottest;
            (!is_done && status.ambiguous.is_empty())
                .then(|| score(status, evidence, heat, signals))
        })
        .collect();
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.status.area.cmp(&b.status.area)));
    ranked
}

fn gather<'a>(hunt: &'a Hunt, signals: &Signals<'a>) -> FxHashMap<Cow<'a, str>, Evidence<'a>> {
    let Signals { config, history, hotspots, alarmed, bugs, .. } = *signals;
    let mut mentioned: FxHashSet<&RelPath> = FxHashSet::default();
    let mut areas: FxHashMap<Cow<'a, str>, Evidence<'a>> =
        hunt.areas().map(|(area, _)| (area.name.as_str().into(), Evidence::default())).collect();

    for open in &hunt.open_finds {
        let place = open.find.path.as_ref().map(|place| hunt.area_name_of(place));
        let elsewhere = place.filter(|name| *name != open.area);
        for name in elsewhere.into_iter().chain([open.area.as_str().into()]) {
            areas.entry(name).or_default().finds += 1;
        }
    }
    // A folder stands for the file that is nearest its top.
    let nearest = |path| (path, hunt.tree.below(path).min_by_key(|file| file.folders().count()));
    let paths: FxHashSet<_> = bugs.open.iter().flatten().collect();
    let nearest: FxHashMap<_, _> = paths.into_iter().map(nearest).collect();
    for paths in &bugs.open {
        let files: Vec<_> = paths.iter().filter_map(|path| nearest[path]).collect();
        for name in files.iter().map(|file| hunt.area_name_of(file)).collect::<FxHashSet<_>>() {
            areas.entry(name).or_default().bugs += 1;
        }
        mentioned.extend(files);
    }
    for file in hunt.tree.files() {
        let (name, id) = (hunt.area_name_of(file), history.find(file));
        let is_named = mentioned.contains(file)
            || config.load_bearing.matches(file)
            || config.uneasy.matches(file)
            || signals.load_bearing.has_file(file)
            || signals.uneasy.has_file(file)
            || hunt.is_in_a_part(file);
        let has_signal = id.is_some() || alarmed.iter().any(|path| path.contains(file));
        let has_room =
            || areas.get(&name).is_none_or(|area| area.files.len() < FILES_TO_START_WITH);
        let kind = || id.map_or_else(|| FileKind::of(file), |id| history.file(id).kind);
        if is_named || ((has_signal || has_room()) && kind().counts()) {
            let heat = hotspots.of(file).map_or(0.0, |ranked| ranked.score);
            areas.entry(name).or_default().files.push((file, heat));
        }
    }
    for change in recent(&history.changes) {
        let touched = change.files.iter().map(|&file| hunt.area_name_of(&history.file(file).path));
        for name in touched.collect::<FxHashSet<_>>() {
            areas.entry(name).and_modify(|evidence| evidence.activity.add(change));
        }
    }
    let of_last = recent(&history.changes).count();
    areas.values_mut().for_each(|evidence| evidence.activity.of_last = of_last);
    areas
}

fn score(status: AreaStatus, mut seen: Evidence<'_>, heat: f64, signals: &Signals<'_>) -> Ranked {
    let mut reasons = Vec::new();
    let mut note = |applies: bool, reason: &str| {
        reasons.extend(applies.then(|| reason.to_owned()));
        f64::from(applies)
    };
    let finds = seen.finds;
    note(finds > 0, &count(finds, "open bug"));
    note(seen.bugs > 0, &format!("{} in the tracker", count(seen.bugs, "open bug")));
    note(status.finds > finds, &format!("{} found so far", count(status.finds, "bug")));
    note(status.state == AreaState::Reopened, "edited since its reviews");
    note(seen.activity.changes > 0, &seen.activity.to_string());
    let files = || seen.files.iter().map(|file| file.0);
    let is_in = |paths: &PathSet, named: &Named| {
        named.has_area(&status.area)
            || files().any(|file| paths.matches(file) || named.has_file(file))
    };
    let is_alarmed = files().any(|file| signals.alarmed.iter().any(|path| path.contains(file)));
    let nudges = note(is_alarmed, "its changes are getting wider")
        + note(is_in(&signals.config.load_bearing, &signals.load_bearing), "much depends on it")
        + note(is_in(&signals.config.uneasy, &signals.uneasy), "marked as worrying");
    if reasons.is_empty() {
        reasons.push(
            if status.probes == 0 { "not reviewed yet" } else { "needs more reviews" }.into(),
        );
    }

    let score = OPEN_BUG * ((finds + seen.bugs) as f64).sqrt()
        + heat
        + status.hazard_rate.unwrap_or(0.0).min(1.0)
        + NUDGE * nudges;
    seen.files.sort_by(|a, b| b.1.total_cmp(&a.1));
    let start_with =
        seen.files.iter().take(FILES_TO_START_WITH).map(|file| file.0.clone()).collect();
    Ranked { status, score, reasons, start_with }
}

/// Up to `wanted` distinct pairs: each area's next lens in turn, then each one's lens after that.
pub fn assign(ranked: &[Ranked], wanted: usize) -> Vec<Assignment> {
    let rounds =
        (0..Lens::ROTATION.len()).flat_map(|round| ranked.iter().map(move |row| (round, row)));
    let assignment = |(round, row): (usize, &Ranked)| Assignment {
        area: row.status.area.clone(),
        lens: row.status.rotation[round],
        look_for: row.status.rotation[round].look_for(),
        reason: row.reasons.join("; "),
        start_with: row.start_with.clone(),
    };
    rounds.take(wanted).map(assignment).collect()
}
