//! Where the files and folders that records name have been moved to.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use tornado_base::RelPath;

use crate::ledger::{Ledger, Probe};
use crate::rules::area::tidy;
use crate::rules::own_files::base;
use crate::rules::{HuntConfig, Trail, Tree};

/// A path as a record or config names it. It means what was there at the time.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mention {
    pub path: RelPath,
    pub head: Option<Arc<str>>,
    pub(super) time: Option<i64>,
}

impl Mention {
    pub fn by(probe: &Probe, path: RelPath) -> Self {
        Self { path, head: probe.head.clone(), time: probe.time.map(|time| time.as_second()) }
    }

    pub fn latest(mentions: &[Self]) -> Option<&Self> {
        mentions.iter().max_by_key(|mention| mention.time)
    }

    /// In order of path, and one for each commit that a path was named at.
    pub fn all(ledger: &Ledger, config: &HuntConfig, tree: &Tree) -> Vec<Self> {
        let others = ledger.probes.iter().filter(|probe| !probe.is_ours).map(|it| &*it.area);
        let may_be_tails: FxHashSet<_> =
            others.chain(config.areas.keys().map(String::as_str)).collect();
        let path_of = |name: &str| {
            let path = tidy(name);
            let has_globs = config.areas.get(name).is_some_and(|area| !area.paths.is_empty());
            let is_tail =
                may_be_tails.contains(name) && !tree.has(&path) && !tree.resolve(&path).is_empty();
            (!has_globs && !is_tail).then_some(path)
        };
        let (mut all, mut seen) = (Vec::new(), FxHashSet::default());
        for probe in &ledger.probes {
            if probe.saw.as_ref().is_none_or(|saw| saw.has_files())
                && seen.insert((&probe.area, &probe.head))
            {
                all.extend(path_of(&probe.area).map(|path| Self::by(probe, path)));
            }
            let places = probe.finds().filter_map(|(_, find)| find.path.clone());
            all.extend(places.map(|place| Self::by(probe, place)));
        }
        for appraisal in &ledger.appraisals {
            let head = appraisal.commits.last().map(|commit| commit.as_str().into());
            let time = appraisal.time.map(|time| time.as_second());
            let path = path_of(&appraisal.area).filter(|path| tree.has(path));
            all.extend(path.map(|path| Self { path, head, time }));
        }
        let recorded: FxHashSet<_> = all.iter().map(|it| it.path.clone()).collect();
        let configured = config.areas.keys().filter_map(|name| path_of(name));
        let unprobed = configured.filter(|path| !recorded.contains(path));
        all.extend(unprobed.map(|path| Self { path, head: None, time: None }));
        all.sort();
        all.dedup_by(|next, one| (&one.path, &one.head) == (&next.path, &next.head));
        all
    }
}

/// What became of a path that the project lacks.
#[derive(Clone, Debug)]
pub(crate) enum Fate {
    Renamed(RelPath),
    /// Its files are these now, in no folder that could take its place.
    Dispersed(Vec<RelPath>),
    Deleted,
}

#[derive(Clone, Debug, Default)]
pub struct Moves {
    fates: FxHashMap<RelPath, Fate>,
    /// For a name that was used again: the commit of an earlier record, and where its path is now.
    earlier: FxHashMap<RelPath, Vec<(Arc<str>, RelPath)>>,
}

impl Moves {
    /// Follows one path, of which these are all the mentions.
    pub fn trace(&mut self, mentions: &[Mention], trail: &Trail) {
        let path = &mentions[0].path;
        let emptyings = trail.emptyings(path);
        for mention in mentions.iter().filter(|_| !emptyings.is_empty()) {
            let later = trail.changes_after(mention).unwrap_or(0);
            let first = emptyings.iter().rfind(|&&age| age < later);
            if let Some(now) = first.and_then(|&age| trail.destination(path, age)) {
                self.note(mention, now);
            }
        }
        if trail.tree.has(path) {
            return;
        }
        if let Some(now) = trail.follow(path) {
            self.fates.insert(path.clone(), Fate::Renamed(now));
        } else if trail.has_left(path) {
            let files: BTreeSet<_> = mentions.iter().flat_map(|it| trail.survivors(it)).collect();
            let files = Vec::from_iter(files);
            let fate = if files.is_empty() { Fate::Deleted } else { Fate::Dispersed(files) };
            self.fates.insert(path.clone(), fate);
        }
    }

    /// Notes where the path of one record is now, whatever has that name today.
    pub fn note(&mut self, mention: &Mention, now: RelPath) {
        if let Some(head) = &mention.head {
            self.earlier.entry(mention.path.clone()).or_default().push((head.clone(), now));
        }
    }

    /// Whether any file of a path that the project lacks is known to live on.
    pub fn leads_somewhere(&self, path: &RelPath) -> bool {
        matches!(self.fate(path), Some(Fate::Renamed(_) | Fate::Dispersed(_)))
    }

    pub(crate) fn fate(&self, path: &RelPath) -> Option<&Fate> {
        self.fates.get(path)
    }

    /// Where `path` is now, if it has moved since the commit `head`.
    pub(crate) fn destination(&self, path: &RelPath, head: Option<&str>) -> Option<&RelPath> {
        let mut earlier = self.earlier.get(path).into_iter().flatten();
        match (earlier.find(|(commit, _)| Some(&**commit) == head), self.fate(path)) {
            (Some((_, now)), _) | (None, Some(Fate::Renamed(now))) => Some(now),
            _ => None,
        }
    }

    pub fn follow(&self, path: &RelPath, head: Option<&str>) -> RelPath {
        self.destination(path, head).unwrap_or(path).clone()
    }

    /// Today's name for an area that was recorded at the commit `head`.
    pub(crate) fn area<'n>(&self, name: &'n str, head: Option<&str>) -> Cow<'n, str> {
        self.destination(&tidy(name), head).map_or(name.into(), |now| now.to_string().into())
    }

    pub(crate) fn area_of<'p>(&self, probe: &'p Probe) -> Cow<'p, str> {
        self.area(&probe.area, probe.head.as_deref())
    }

    /// The path that a probe was made of, if that has since been moved.
    pub(crate) fn former(&self, probe: &Probe) -> Option<RelPath> {
        let path = tidy(&probe.area);
        self.destination(&path, probe.head.as_deref()).is_some().then_some(path)
    }
}

/// Where `path` would be if `from`, which holds it, were at `to`.
pub(crate) fn rebased(path: &RelPath, from: &RelPath, to: &RelPath) -> RelPath {
    match path.as_bytes().strip_prefix(base(from).join("").as_bytes()) {
        Some(rest) => base(to).join(rest),
        None => to.clone(),
    }
}
