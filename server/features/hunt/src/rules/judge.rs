//! The stopping rule: from an area's count of probes and finds to its status.

use crate::rules::area::Scope;
use crate::rules::tally::Tally;
use crate::rules::value::ROUNDING;
use crate::rules::{Area, AreaState, AreaStatus, Hold, Hunt, Lens, ValueSource};

impl Hunt {
    /// `shares` says how much each probe of the ledger still counts, where that is known.
    pub(crate) fn judge(
        &self,
        area: &Area,
        tally: &Tally,
        shares: &[Option<f64>],
        is_unseen: bool,
    ) -> AreaStatus {
        let (value, value_from) = self.values.of_area(area, &self.areas);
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
        } else if self.areas.is_deleted(area)
            && !tally.is_configured
            && tally.open + tally.unverified == 0
            && !is_unreadable
        {
            AreaState::Gone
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
        let mut rotation = Lens::ROTATION;
        rotation.sort_by_key(last_with);
        let ambiguous = if let Scope::Ambiguous(paths) = &area.scope { &paths[..] } else { &[] };

        AreaStatus {
            area: area.name.clone(),
            path: area.path(),
            files: area.files.len(),
            ambiguous: ambiguous.to_vec(),
            parts: Vec::new(),
            released_parts: 0,
            is_dispersed: false,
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
            lenses_on_this_code: Lens::ROTATION.into_iter().filter(saw_this_code).collect(),
            next_lens: rotation[0],
            rotation,
        }
    }
}
