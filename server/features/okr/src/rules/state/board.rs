//! A run's units, and the branches that they form.

use tornado_base::{Error, Result, text};

use super::unit::{Branch, Fields};
use super::{Run, Unit, UnitKind};
use crate::rules::json::Object;
use crate::rules::okra;

impl Run {
    pub fn unit(&self, id: &str) -> Option<&Unit> {
        self.units.get(*self.unit_places.get(&key(id))?)
    }

    pub(crate) fn units_of(&self, kind: UnitKind) -> impl Iterator<Item = &Unit> + Clone {
        self.units.iter().filter(move |unit| unit.kind == kind)
    }

    pub(crate) fn known_unit(&self, id: &str) -> Result<&Unit> {
        let unknown = || {
            let next = match text::list(self.units.iter().map(|unit| &unit.id), 10) {
                ids if ids.is_empty() => "Add a question to answer first".into(),
                ids => format!("Choose from {ids}"),
            };
            Error::new(format!("the goal {} has no work item {id}", self.id)).next(next)
        };
        self.unit(id).ok_or_else(unknown)
    }

    pub(super) fn unit_mut(&mut self, id: &str) -> Option<&mut Unit> {
        self.units.get_mut(*self.unit_places.get(&key(id))?)
    }

    /// That of the DKR which a unit is, or rests on.
    pub(super) fn branch_mut(&mut self, id: &str) -> Option<&mut Branch> {
        let dkr = self.lineage(id).find(|unit| unit.kind == UnitKind::Dkr)?.id.clone();
        Some(&mut self.unit_mut(&dkr)?.branch)
    }

    /// Adds a unit, or updates it with the fields given.
    pub(super) fn define_unit(&mut self, id: &str, kind: UnitKind, fields: Fields) -> &mut Unit {
        let index = *self.unit_places.entry(key(id)).or_insert_with(|| {
            self.units.push(Unit { id: id.into(), kind, ..Unit::default() });
            self.units.len() - 1
        });
        let unit = &mut self.units[index];
        if !fields.is_empty() {
            unit.fields.extend(fields);
            unit.definition = okra::definition(&unit.fields);
        }
        unit
    }

    /// Takes the units of a tree that another tool wrote.
    pub(crate) fn adopt_tree(&mut self, tree: &Object) {
        for &kind in UnitKind::ALL {
            for (id, status, fields) in okra::units(tree, kind) {
                self.define_unit(&id, kind, fields).status = status;
            }
        }
    }

    /// A unit, then its CKR, then its DKR.
    pub(crate) fn lineage<'a>(&'a self, id: &str) -> impl Iterator<Item = &'a Unit> + use<'a> {
        std::iter::successors(self.unit(id), |unit| {
            self.unit(unit.parent()?).filter(|parent| parent.kind < unit.kind)
        })
    }

    pub(crate) fn descends(&self, id: &str, ancestor: &str) -> bool {
        self.lineage(id).any(|unit| unit.id == ancestor)
    }
}

fn key(id: &str) -> String {
    id.trim().to_ascii_lowercase()
}
