//! From the ledgers to each area's status.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use tornado_base::{Error, RelPath, Result};

use crate::area::{Areas, Meaning, Scope, check_recordable};
use crate::ledger::{Ledger, Probe};
use crate::tally::{Tally, tally};
use crate::value::ROUNDING;
use crate::{
    Area, AreaState, AreaStatus, Budget, Contents, Hold, HuntConfig, Lens, OpenFind, Tree, Value,
    ValueSource, silence,
};

/// The state of the hunt.
#[derive(Debug)]
pub struct Hunt {
    pub ledger: Arc<Ledger>,
    pub tree: Arc<Tree>,
    /// Oldest first.
    pub open_finds: Vec<OpenFind>,
    pub budget: Option<Budget>,
    areas: Areas,
    /// One for each of `areas`.
    statuses: Vec<AreaStatus>,
    values: FxHashMap<String, (Value, ValueSource)>,
    default_value: Value,
    suspect: FxHashMap<String, usize>,
}

impl Hunt {
    pub fn replay(
        ledger: Arc<Ledger>,
        config: &HuntConfig,
        tree: Arc<Tree>,
        contents: &dyn Contents,
    ) -> Self {
        let mut areas = Areas::configured(config, &tree);
        let area_of: Vec<_> = ledger.probes.iter().map(|it| areas.add(&it.area, &tree)).collect();
        let (tallies, open_finds) = tally(&ledger.probes, &area_of, &areas, &tree);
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
        for (&probe, share) in wanted.iter().zip(silence::shares(&probes, &areas.list, contents)) {
            shares[probe] = share;
        }

        let mut hunt = Self {
            budget: ledger.budget(),
            values: values(&ledger, config, &areas, &tree),
            default_value: config.default_value,
            statuses: Vec::new(),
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
        Ok((area, status))
    }

    /// The most specific configured or recorded area that holds `file`, else its folder.
    pub fn area_of(&self, file: &RelPath) -> (Cow<'_, Area>, Cow<'_, AreaStatus>) {
        match self.areas.most_specific(file) {
            Some(index) => self.known(index),
            None => self.unhunted(Area::at(file.folder(), &self.tree)),
        }
    }

    /// The name of [`Self::area_of`], without the cost of its status.
    pub(crate) fn area_name_of(&self, file: &RelPath) -> Cow<'_, str> {
        match self.areas.most_specific(file) {
            Some(index) => self.areas.list[index].name.as_str().into(),
            None => file.folder().to_string().into(),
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
        self.ledger.probes.iter().filter(|probe| self.areas.name_for(&probe.area) == area.name)
    }

    /// [`Self::named`], for a name that is already in a ledger.
    pub fn called(&self, name: &str) -> (Cow<'_, Area>, Cow<'_, AreaStatus>) {
        match self.areas.get(name, &self.tree) {
            Meaning::Known(index) => self.known(index),
            Meaning::New(area) => self.unhunted(area),
        }
    }

    fn known(&self, index: usize) -> (Cow<'_, Area>, Cow<'_, AreaStatus>) {
        (Cow::Borrowed(&self.areas.list[index]), Cow::Borrowed(&self.statuses[index]))
    }

    fn unhunted(&self, area: Area) -> (Cow<'_, Area>, Cow<'_, AreaStatus>) {
        let (open, unverified): (Vec<_>, Vec<_>) =
            self.open_finds_in(&area).partition(|open| open.is_verified());
        let tally = Tally { open: open.len(), unverified: unverified.len(), ..Tally::default() };
        let status = self.judge(&area, &tally, &[], false);
        (Cow::Owned(area), Cow::Owned(status))
    }

    fn judge(
        &self,
        area: &Area,
        tally: &Tally,
        shares: &[Option<f64>],
        is_unseen: bool,
    ) -> AreaStatus {
        let default = (self.default_value, ValueSource::Default);
        let (value, value_from) = self.values.get(&area.name).copied().unwrap_or(default);
        let required = value.required_silence();
        let known = || tally.clean.iter().filter_map(|&probe| Some((probe, shares[probe]?)));
        let silence = (known().map(|(_, share)| share).sum::<f64>() + ROUNDING) as usize;
        let is_unreadable = self.ledger.may_hide_a_find()
            || (value_from != ValueSource::Config && self.ledger.may_hide_an_appraisal());
        let holds = [
            (tally.unverified > 0, Hold::UnverifiedFind),
            (is_unreadable, Hold::UnreadableLedger),
            (is_unseen, Hold::NoFiles),
        ];
        let hold = holds.into_iter().find_map(|(applies, hold)| applies.then_some(hold));
        let state = if tally.probes == 0 {
            AreaState::NeverHunted
        } else if silence >= required {
            if hold.is_some() { AreaState::Held } else { AreaState::Released }
        } else if known().count() >= required {
            AreaState::Reopened
        } else if self.budget.is_some_and(|budget| budget.left() == 0) {
            AreaState::CutShort
        } else {
            AreaState::Hunting
        };

        let counted = known().filter(|&(_, share)| share > 0.0);
        let mut lenses: Vec<_> =
            counted.filter_map(|(it, _)| self.ledger.probes[it].lens).collect();
        lenses.sort_unstable();
        lenses.dedup();
        let last_with = |lens: &Lens| tally.last_with[*lens as usize];
        let saw_this_code = |lens: &Lens| last_with(lens).is_some_and(|it| shares[it] == Some(1.0));
        let mut rotation = Lens::ALL;
        rotation.sort_by_key(last_with);
        let ambiguous = if let Scope::Ambiguous(paths) = &area.scope { &paths[..] } else { &[] };

        AreaStatus {
            area: area.name.clone(),
            path: area.path().cloned(),
            files: area.files.len(),
            ambiguous: ambiguous.to_vec(),
            state,
            held_by: hold.filter(|_| state == AreaState::Held),
            released: state == AreaState::Released,
            probes: tally.probes,
            finds: tally.finds,
            hazard_rate: (tally.probes > 0).then(|| tally.finds as f64 / tally.probes as f64),
            silence,
            required,
            upper_bound: (silence > 0).then(|| 3.0 / silence as f64),
            value,
            value_from,
            clean_probes: tally.clean.len(),
            commit_gone: if ambiguous.is_empty() { tally.clean.len() - known().count() } else { 0 },
            suspect_probes: self.suspect.get(&area.name).copied().unwrap_or(0),
            open_finds: tally.open,
            unverified_finds: tally.unverified,
            reset_by: tally.reset_by.map(|other| self.areas.list[other].name.clone()),
            lenses,
            lenses_on_this_code: Lens::ALL.into_iter().filter(saw_this_code).collect(),
            next_lens: rotation[0],
            rotation,
        }
    }
}

/// V for each area that has one of its own, by the area's name.
fn values(
    ledger: &Ledger,
    config: &HuntConfig,
    areas: &Areas,
    tree: &Tree,
) -> FxHashMap<String, (Value, ValueSource)> {
    let mut sums: FxHashMap<String, (f64, f64)> = FxHashMap::default();
    for appraisal in &ledger.appraisals {
        let sum = sums.entry(areas.name_of(&appraisal.area, tree)).or_default();
        *sum = (sum.0 + appraisal.worth, sum.1 + appraisal.finds as f64);
    }
    let appraised = sums.into_iter().filter_map(|(area, (worth, finds))| {
        Some((area, (Value::appraised(worth, finds)?, ValueSource::Appraisals)))
    });
    let configured = config.areas.iter().filter_map(|(name, area)| {
        Some((areas.name_for(name).to_owned(), (area.value?, ValueSource::Config)))
    });
    appraised.chain(configured).collect()
}
