//! From the ledgers to each area's status.

use std::borrow::Cow;
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use tornado_base::{Error, RelPath, Result};

use crate::ledger::{Find, Ledger, Probe};
use crate::rules::area::check_recordable;
use crate::rules::areas::{Areas, Meaning};
use crate::rules::parts::Homes;
use crate::rules::tally::{Tally, tally};
use crate::rules::value::Values;
use crate::rules::{
    Area, AreaStatus, Budget, Contents, HuntConfig, Moves, OpenFind, Tree, silence,
};

/// The state of the hunt.
pub struct Hunt {
    pub ledger: Arc<Ledger>,
    pub tree: Arc<Tree>,
    /// Oldest first.
    pub open_finds: Vec<OpenFind>,
    pub budget: Option<Budget>,
    pub(crate) areas: Areas,
    /// One for each of `areas`.
    pub(crate) statuses: Vec<AreaStatus>,
    /// By folder, as they are asked for.
    pub(crate) homes: Mutex<FxHashMap<RelPath, Homes>>,
    pub(crate) values: Values,
    /// How many probes of each area were suspect.
    pub(crate) suspect: FxHashMap<String, usize>,
}

impl Hunt {
    pub fn replay(
        ledger: Arc<Ledger>,
        config: &HuntConfig,
        tree: Arc<Tree>,
        moves: Arc<Moves>,
        contents: &dyn Contents,
    ) -> Self {
        let mut areas = Areas::configured(config, &tree, moves);
        areas.keep_lost_paths(&ledger.probes, &tree);
        let area_of: Vec<_> =
            ledger.probes.iter().map(|it| areas.add(&areas.moves.area_of(it), &tree)).collect();
        let (tallies, mut open_finds) = tally(&ledger.probes, &area_of, &areas, &tree);
        find_lines(&mut open_finds, contents);
        // These count as no probe, so they make no area either.
        let mut suspect = FxHashMap::default();
        for name in &ledger.suspect {
            *suspect.entry(areas.name_of(name, &tree)).or_default() += 1;
        }

        let mut wanted: Vec<usize> = Vec::new();
        for tally in &tallies {
            wanted.extend(tally.clean.iter().chain(tally.last_with.iter().flatten()));
        }
        let probes: Vec<_> = wanted.iter().map(|&it| (area_of[it], &ledger.probes[it])).collect();
        let mut shares = vec![None; ledger.probes.len()];
        for (&probe, share) in wanted.iter().zip(silence::shares(&probes, &areas, contents)) {
            shares[probe] = share;
        }

        let mut hunt = Self {
            budget: ledger.budget,
            values: Values::of(&ledger, config, &areas, &tree),
            statuses: Vec::new(),
            homes: Mutex::default(),
            ledger,
            tree,
            open_finds,
            areas,
            suspect,
        };
        let statuses = hunt.areas.list.iter().zip(&tallies);
        hunt.statuses = statuses
            .map(|(area, tally)| hunt.judge(area, tally, &shares, area.is_unseen(contents)))
            .collect();
        let judged = hunt.areas().map(|(area, status)| hunt.by_parts(area, status.clone()));
        hunt.statuses = judged.collect();
        hunt
    }

    /// The configured and recorded areas.
    pub fn areas(&self) -> impl Iterator<Item = (&Area, &AreaStatus)> {
        self.areas.list.iter().zip(&self.statuses)
    }

    /// The area that a typed name means, whether or not it has been hunted.
    pub fn named(&self, name: &str) -> Result<(Cow<'_, Area>, Cow<'_, AreaStatus>)> {
        if name.trim().is_empty() {
            return Err(Error::new("the area has no name").next("Give a folder, a file or a name"));
        }
        let (area, status) = self.called(name);
        check_recordable(&area)?;
        if area.files.is_empty() && matches!(area, Cow::Owned(_)) {
            self.refuse_slip(&area.name)?;
        }
        Ok((area, status))
    }

    /// The most specific configured or recorded area that holds `file`, else that of its folder.
    pub fn area_of(&self, file: &RelPath) -> (Cow<'_, Area>, Cow<'_, AreaStatus>) {
        match self.areas.most_specific(file) {
            Some(index) => self.known(index),
            None => self.at(self.home(file)),
        }
    }

    /// The area that is exactly this path.
    pub(crate) fn at(&self, path: RelPath) -> (Cow<'_, Area>, Cow<'_, AreaStatus>) {
        match self.areas.at(&path) {
            Some(index) => self.known(index),
            None => self.unhunted(Area::at(path, &self.tree)),
        }
    }

    /// A find with the path that its file has now.
    pub fn followed(&self, probe: &Probe, find: &Find) -> Find {
        let follow = |path| self.areas.moves.follow(path, probe.head.as_deref());
        Find { path: find.path.as_ref().map(follow), ..find.clone() }
    }

    /// Today's name for the area of a probe.
    pub fn area_probed<'p>(&self, probe: &'p Probe) -> Cow<'p, str> {
        self.areas.moves.area_of(probe)
    }

    /// The files at or below `path` that are in no configured or recorded area.
    pub fn unhunted_below<'a>(&'a self, path: &RelPath) -> impl Iterator<Item = &'a RelPath> {
        self.tree.below(path).filter(|file| self.areas.containing(file).next().is_none())
    }

    /// The open and unverified finds that are at or below `path`, or may be.
    pub fn open_finds_below<'a>(&'a self, path: &'a RelPath) -> impl Iterator<Item = &'a OpenFind> {
        let mut areas = FxHashMap::default();
        self.open_finds.iter().filter(move |open| {
            let (lies_in, reaches) = *areas.entry(&open.area).or_insert_with(|| {
                let (area, _) = self.called(&open.area);
                (area.lies_in(path), area.reaches(path))
            });
            match &open.find.path {
                Some(place) if path.contains(place) => true,
                Some(place) if self.tree.has(place) => lies_in,
                _ => lies_in || reaches,
            }
        })
    }

    /// The name of [`Self::area_of`], without the cost of its status.
    pub(crate) fn area_name_of<'a>(&'a self, file: &'a RelPath) -> Cow<'a, str> {
        match self.areas.most_specific(file) {
            Some(index) => self.areas.list[index].name.as_str().into(),
            None => self.home(file).to_string().into(),
        }
    }

    /// The open and unverified finds that the area's probes made, or that are placed in it.
    pub fn open_finds_in<'a>(&'a self, area: &'a Area) -> impl Iterator<Item = &'a OpenFind> {
        self.open_finds.iter().filter(|open| {
            open.area == area.name || open.find.path.as_ref().is_some_and(|at| area.contains(at))
        })
    }

    /// An area's own probes, oldest first.
    pub fn probes_of<'a>(&'a self, area: &'a Area) -> impl DoubleEndedIterator<Item = &'a Probe> {
        self.ledger
            .probes
            .iter()
            .filter(|probe| self.areas.name_for(&self.area_probed(probe)) == area.name)
    }

    /// [`Self::named`], for a name that is already in a ledger.
    pub fn called(&self, name: &str) -> (Cow<'_, Area>, Cow<'_, AreaStatus>) {
        match self.areas.get(name, &self.tree) {
            Meaning::Known(index) => self.known(index),
            Meaning::New(area) => self.unhunted(area),
        }
    }

    pub(crate) fn known(&self, index: usize) -> (Cow<'_, Area>, Cow<'_, AreaStatus>) {
        (Cow::Borrowed(&self.areas.list[index]), Cow::Borrowed(&self.statuses[index]))
    }

    fn unhunted(&self, area: Area) -> (Cow<'_, Area>, Cow<'_, AreaStatus>) {
        let (open, unverified): (Vec<_>, Vec<_>) =
            self.open_finds_in(&area).partition(|open| open.is_verified());
        let tally = Tally { open: open.len(), unverified: unverified.len(), ..Tally::default() };
        let status = self.by_parts(&area, self.judge(&area, &tally, &[], false));
        (Cow::Owned(area), Cow::Owned(status))
    }
}

/// Moves each find to the line that its code is on now.
fn find_lines(finds: &mut [OpenFind], contents: &dyn Contents) {
    let mut texts = FxHashMap::default();
    for open in finds.iter_mut().filter(|open| open.find.line.is_some()) {
        let Some(path) = open.find.path.clone() else { continue };
        open.as_recorded.recover_outline(|then| contents.text_at(open.head.as_ref()?, then));
        if let Some(text) = texts.entry(path).or_insert_with_key(|path| contents.text(path)) {
            open.find.line = open.as_recorded.line_in(text).map(|index| index + 1);
        }
    }
}
