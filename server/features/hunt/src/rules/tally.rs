//! Counting each area's probes and finds, in the order in which they ran.

use rustc_hash::FxHashMap;

use crate::ledger::{Find, FindState, Probe};
use crate::rules::area::Scope;
use crate::rules::areas::Areas;
use crate::rules::{Lens, OpenFind, Tree};

/// One area's running count. Probes are indexes into the ledger's.
#[derive(Clone, Default)]
pub(crate) struct Tally {
    pub probes: usize,
    pub finds: usize,
    pub open: usize,
    pub unverified: usize,
    pub clean: Vec<usize>,
    pub last_with: [Option<usize>; Lens::ROTATION.len()],
    pub reset_by: Option<usize>,
    pub is_configured: bool,
}

pub(crate) fn tally(
    probes: &[Probe],
    area_of: &[usize],
    areas: &Areas,
    tree: &Tree,
) -> (Vec<Tally>, Vec<OpenFind>) {
    let mut tallies = vec![Tally::default(); areas.list.len()];
    tallies[..areas.configured].iter_mut().for_each(|tally| tally.is_configured = true);
    let mut open_finds = Vec::new();
    let mut enclosing = FxHashMap::default();
    for (index, (probe, &own)) in probes.iter().zip(area_of).enumerate() {
        tallies[own].probes += 1;
        if let Some(lens) = probe.lens {
            tallies[own].last_with[lens as usize] = Some(index);
        }
        if probe.is_clean() {
            tallies[own].clean.push(index);
        }
        for (id, find) in probe.finds().filter(|(_, find)| find.state != FindState::Refuted) {
            let path =
                find.path.as_ref().map(|place| areas.moves.follow(place, probe.head.as_deref()));
            let mut hit = vec![own];
            hit.extend(path.iter().flat_map(|place| areas.containing(place)));
            if find.path.is_none() || matches!(areas.list[own].scope, Scope::Ambiguous(_)) {
                hit.extend(&*enclosing.entry(own).or_insert_with(|| areas.enclosing(own, tree)));
            }
            hit.sort_unstable();
            hit.dedup();
            for area in hit {
                let tally = &mut tallies[area];
                if find.state == FindState::Unverified {
                    tally.unverified += 1;
                    continue;
                }
                tally.clean.clear();
                tally.reset_by = (area != own).then_some(own);
                tally.finds += usize::from(area == own);
                tally.open += usize::from(find.state == FindState::Open);
            }
            if find.state != FindState::Fixed {
                open_finds.push(OpenFind {
                    id,
                    area: areas.list[own].name.clone(),
                    lens: probe.lens,
                    find: Find { path, outline: None, ..find.clone() },
                    as_recorded: find.clone(),
                    head: probe.head.clone(),
                    ledger_line: (probe.file, probe.line),
                });
            }
        }
    }
    (tallies, open_finds)
}
