//! Flags: those on record, and those that the records call for.

use serde::Serialize;

use super::*;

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
}

impl Flag {
    pub(crate) fn new(kind: FlagKind, scope: &str, episode: u64, cause: String) -> Self {
        Self {
            id: String::new(),
            kind,
            status: FlagStatus::Open,
            scope: scope.into(),
            cause,
            resolution: None,
            episode,
        }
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
    pub(super) fn apply_flag(&mut self, record: &Record) -> Option<()> {
        let payload = &record.payload;
        let kind: Option<FlagKind> = payload.get(&["flag", "flag_type", "kind", "type"]);
        let id = payload.string(&["flag_id"]).or(kind.map(|kind| kind.to_string()))?;
        let by_type =
            payload.text(&["type"]).and_then(|text| FlagStatus::parse(text.strip_prefix("flag_")?));
        let status = payload.get(&["status"]).or(by_type).unwrap_or(FlagStatus::Open);
        let place = *self.flag_places.entry(id).or_insert_with_key(|id| {
            // A flag of a kind we do not know still stops work.
            let kind = kind.unwrap_or(FlagKind::Breaking);
            let scope = payload.raw("episode").and(payload.text(&["scope"])).unwrap_or_default();
            let cause = payload.string(&["cause", "reason", "evidence"]).unwrap_or_default();
            let episode = payload.get(&["episode"]).unwrap_or(0);
            let place = self.flags.len();
            self.flags.push(Flag { id: id.clone(), ..Flag::new(kind, &scope, episode, cause) });
            self.flags_about.entry((kind, scope.into())).or_default().push(place);
            place
        });
        let flag = &mut self.flags[place];
        (flag.status, flag.resolution) = (status, payload.string(&["resolution"]));
        Some(())
    }

    pub fn unresolved_flags(&self) -> impl Iterator<Item = &Flag> {
        self.flags.iter().filter(|flag| flag.is_unresolved())
    }

    /// The flags on record, then those that the next write will put there.
    pub fn all_flags(&self) -> Vec<Flag> {
        self.flags
            .iter()
            .cloned()
            .chain(self.causes().into_iter().filter_map(|cause| self.as_new_flag(cause)))
            .collect()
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
        let ordinal =
            if earlier.is_empty() { String::new() } else { (earlier.len() + 1).to_string() };
        let id = [flag.kind.word(), &flag.scope, &ordinal]
            .into_iter()
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join(":");
        Some(Flag { id, ..flag })
    }
}
