//! Flags: those on record, and those that the records call for.

use serde::Serialize;
use tornado_base::words;

use super::*;
use crate::rules::okra::FlagReport;

/// The scope of an `authority_drift` that concerns the frame itself, and so every move.
pub const FRAME_SCOPE: &str = "frame";
/// Before its key, the scope of one that concerns a single move.
pub const MOVE_SCOPE: &str = "move:";

words!(FlagKind {
    Cannot = "cannot",
    Breaking = "breaking",
    Pointless = "pointless",
    Stalled = "stalled",
    AuthorityDrift = "authority_drift",
});
words!(FlagStatus {
    Open = "open",
    Acknowledged = "acknowledged",
    Resolved = "resolved",
    Waived = "waived",
});

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Flag {
    pub id: String,
    pub kind: FlagKind,
    pub status: FlagStatus,
    /// A wall's metric, a unit, a move or the frame; empty for the whole run.
    pub scope: String,
    pub cause: String,
    pub resolution: Option<String>,
    /// Rises with each new occasion, so that a waiver covers only the one it was given for.
    #[serde(skip)]
    pub episode: u64,
    /// For one that came without an id, what its record said it is about.
    #[serde(skip)]
    pub(crate) marks: Option<BTreeMap<String, String>>,
}

impl Flag {
    pub(crate) fn new(kind: FlagKind, scope: &str, episode: u64, cause: String) -> Self {
        let (id, status, scope) = (String::new(), FlagStatus::Open, scope.into());
        Self { id, kind, status, scope, cause, resolution: None, episode, marks: None }
    }

    pub fn is_unresolved(&self) -> bool {
        self.status <= FlagStatus::Acknowledged
    }

    /// What the flags of one cause have in common.
    pub fn subject(&self) -> (FlagKind, &str) {
        (self.kind, &self.scope)
    }

    /// Whether it stops work on a unit, or work that belongs to none.
    pub(crate) fn blocks(&self, run: &Run, unit: Option<&str>) -> bool {
        let on_branch =
            self.scope.is_empty() || unit.is_some_and(|unit| run.descends(unit, &self.scope));
        let is_discovery =
            unit.and_then(|id| run.unit(id)).is_some_and(|unit| unit.kind == UnitKind::Dkr);
        self.is_unresolved()
            && match self.kind {
                FlagKind::Breaking => true,
                FlagKind::AuthorityDrift => self.scope.is_empty() || self.scope == FRAME_SCOPE,
                FlagKind::Cannot | FlagKind::Pointless => on_branch,
                FlagKind::Stalled => on_branch && !is_discovery,
            }
    }
}

impl Run {
    pub(super) fn apply_flags(&mut self, reports: Vec<FlagReport>) {
        let mut reported = Vec::new();
        for report in reports {
            let known = match &report.id {
                Some(id) => self.flag_places.get(id).copied(),
                None => {
                    let places = (0..self.flags.len()).filter(|place| !reported.contains(place));
                    let fits = places.filter_map(|it| Some((report.fit(&self.flags[it])?, it)));
                    // Of several that fit as well, the oldest.
                    fits.rev().max_by(|one, other| one.0.cmp(&other.0)).map(|(_, place)| place)
                }
            };
            let place = known.unwrap_or_else(|| self.add_flag(&report));
            let flag = &mut self.flags[place];
            (flag.status, flag.resolution) = (report.status, report.resolution);
            self.breaches_seen.extend(report.breaches_seen);
            reported.push(place);
        }
    }

    fn add_flag(&mut self, report: &FlagReport) -> usize {
        let FlagReport { kind, scope, .. } = report;
        let flag = Flag {
            id: report.id.clone().unwrap_or_else(|| self.new_flag_id(*kind, scope)),
            marks: report.id.is_none().then(|| report.marks.clone()),
            ..Flag::new(*kind, scope, report.episode, report.cause.clone())
        };
        let place = self.flags.len();
        self.flag_places.insert(flag.id.clone(), place);
        self.flags_about.entry((*kind, scope.clone())).or_default().push(place);
        self.flags.push(flag);
        place
    }

    /// Such as `breaking:cost`, and after that `breaking:cost:2`.
    fn new_flag_id(&self, kind: FlagKind, scope: &str) -> String {
        let first = if scope.is_empty() { kind.to_string() } else { format!("{kind}:{scope}") };
        let (mut id, mut ordinal) = (first.clone(), 1);
        while self.flag_places.contains_key(&id) {
            ordinal += 1;
            id = format!("{first}:{ordinal}");
        }
        id
    }

    pub fn unresolved_flags(&self) -> impl Iterator<Item = &Flag> {
        self.flags.iter().filter(|flag| flag.is_unresolved())
    }

    /// The flags on record, then those that the next write will put there.
    pub fn all_flags(&self) -> Vec<Flag> {
        let called_for = self.causes().into_iter().filter_map(|cause| self.as_new_flag(cause));
        self.flags.iter().cloned().chain(called_for).collect()
    }

    /// Names a flag, unless one on record already answers for it.
    pub(crate) fn as_new_flag(&self, flag: Flag) -> Option<Flag> {
        let earlier = self.flags_about.get(&(flag.kind, flag.scope.clone()));
        let earlier = earlier.map_or(&[][..], Vec::as_slice);
        let respite =
            if flag.kind == FlagKind::Stalled { self.frame.cadence.stall_window as u64 } else { 1 };
        let covers = |last: &Flag| {
            last.is_unresolved()
                || (last.status == FlagStatus::Waived
                    && flag.episode < last.episode.saturating_add(respite))
        };
        if earlier.last().is_some_and(|last| covers(&self.flags[*last])) {
            return None;
        }
        Some(Flag { id: self.new_flag_id(flag.kind, &flag.scope), ..flag })
    }
}
