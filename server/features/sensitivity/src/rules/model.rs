//! A model: an output, its formula and its drivers.

use std::collections::{HashMap, HashSet};

use tornado_base::Position;
use tornado_base::text::{composed, folded};

use crate::rules::Driver;
use crate::rules::document::{Node, Value};
use crate::rules::fields::Fields;
use crate::rules::formula::Formula;
use crate::rules::problem::{Place, Problems};

pub(crate) const MODEL_KEYS: &[&str] = &["output", "formula", "drivers", "note", "$schema"];
const MOST_DRIVERS: usize = 1000;

#[derive(Clone, Debug)]
pub struct Model {
    pub output: String,
    pub note: Option<String>,
    pub drivers: Vec<Driver>,
    pub(crate) formula: Formula,
    pub(crate) formula_place: Place,
}

impl Model {
    pub(crate) fn read(root: &Node, problems: &mut Problems) -> Option<Self> {
        let fields = Fields::of(root, "the model", MODEL_KEYS, problems)?;
        let output = fields.text("output", problems).map_or("output".into(), |(name, _)| name);
        let note = fields.text("note", problems).map(|(note, _)| note);
        let formula = fields.required_text("formula", problems);
        let drivers = read_drivers(fields.require("drivers", problems)?, problems)?;
        let (source, formula_place) = formula?;
        let names: Vec<_> = drivers.iter().map(|driver| driver.name.as_str()).collect();
        let formula = match Formula::parse(&source, &names) {
            Ok(formula) => formula,
            Err(mistake) => {
                let place = within(problems.text, &formula_place, &source, &mistake.place);
                problems.error(&place, mistake.message);
                // The whole formula is marked where its piece cannot be found.
                if let Some(right) = mistake.meant.filter(|_| place != formula_place) {
                    problems.mend(&place, &source[mistake.place], &right);
                }
                return None;
            }
        };
        (!problems.has_errors()).then_some(Self { output, note, drivers, formula, formula_place })
    }

    pub fn formula(&self) -> &str {
        &self.formula.source
    }
}

/// Where a piece of the formula is in the file, whose escapes shift every offset.
pub(crate) fn within(text: &str, string: &Place, formula: &str, piece: &Place) -> Place {
    let wanted = &formula[piece.clone()];
    let occurrence = formula.match_indices(wanted).position(|(start, _)| start == piece.start);
    let found = occurrence
        .filter(|_| !wanted.is_empty())
        .and_then(|occurrence| text.get(string.clone())?.match_indices(wanted).nth(occurrence));
    found.map_or(string.clone(), |(start, _)| {
        string.start + start..string.start + start + wanted.len()
    })
}

fn read_drivers(list: &Node, problems: &mut Problems) -> Option<Vec<Driver>> {
    let nodes = match &list.value {
        Value::List(nodes) if nodes.len() > MOST_DRIVERS => {
            let message = format!("{} drivers are over the limit of {MOST_DRIVERS}", nodes.len());
            return problems.fail(&nodes[MOST_DRIVERS].place, message);
        }
        Value::List(nodes) if !nodes.is_empty() => nodes,
        _ => {
            let message = "drivers has to list at least one, with its name, low, base and high";
            return problems.fail(&list.place, message);
        }
    };
    let drivers: Vec<_> = nodes.iter().map(|node| Driver::read(node, problems)).collect();
    let mut drivers: Vec<_> = drivers.into_iter().collect::<Option<_>>()?;
    let (mut names, mut line, mut counted) = (HashSet::new(), 0, 0);
    for driver in &mut drivers {
        let Driver { name, places, .. } = &*driver;
        if !names.insert(composed(name).into_owned()) {
            problems.error(
                &places.name,
                format!("the driver {name} is defined twice. Rename or remove one"),
            );
        }
        line += Position::at(&problems.text[counted..], places.name.start - counted).line;
        (driver.line, counted) = (line, places.name.start);
    }
    refuse_chains(&drivers, problems);
    Some(drivers)
}

/// Joining a driver that is in another group would leave the two on different bars.
fn refuse_chains(drivers: &[Driver], problems: &mut Problems) {
    let group_of: HashMap<_, _> = (drivers.iter())
        .filter_map(|driver| Some((folded(&driver.name), driver.group.as_ref()?)))
        .collect();
    for Driver { name, group, places, .. } in drivers {
        if let (Some(group), Some(place)) = (group, &places.group)
            && let Some(further) = group_of.get(&folded(group))
            && folded(further) != folded(group)
        {
            let message = format!(
                "{name} moves with {group}, which is itself in the group {further}. \
                 Give both the group {further}, and set inverse against that"
            );
            problems.error(place, message);
        }
    }
}
