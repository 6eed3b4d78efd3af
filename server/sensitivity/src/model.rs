//! A model: an output, its formula, and the drivers' ranges.

use std::collections::{HashMap, HashSet};
use std::fmt;

use serde::Serialize;
use tornado_base::Position;

use crate::document::{Node, Value};
use crate::fields::Fields;
use crate::figure;
use crate::formula::Formula;
use crate::problem::{Place, Problems, quoted};

pub(crate) const MODEL_KEYS: &[&str] = &["output", "formula", "drivers", "note", "$schema"];
pub(crate) const DRIVER_KEYS: &[&str] =
    &["name", "low", "base", "high", "provenance", "group", "inverse", "note"];
const MOST_DRIVERS: usize = 1000;

#[derive(Clone, Debug)]
pub struct Model {
    pub output: String,
    pub note: Option<String>,
    pub drivers: Vec<Driver>,
    pub(crate) formula: Formula,
    pub(crate) formula_place: Place,
}

#[derive(Clone, Debug, Serialize)]
pub struct Driver {
    pub name: String,
    pub low: f64,
    pub base: f64,
    pub high: f64,
    pub provenance: Provenance,
    /// Drivers of one group swing as one.
    #[serde(skip)]
    pub group: Option<String>,
    /// Whether it falls as the rest of its group rises.
    pub inverse: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// Where its name is, counted from zero.
    #[serde(skip)]
    pub line: u32,
    #[serde(skip)]
    pub(crate) places: Places,
}

#[derive(Clone, Debug)]
pub(crate) struct Places {
    pub name: Place,
    pub low: Place,
    pub high: Place,
    pub group: Option<Place>,
}

/// Where a driver's bounds come from, firmest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Provenance {
    Contractual,
    Measured,
    Guess,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Low,
    High,
}

impl fmt::Display for Provenance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Contractual => "contractual",
            Self::Measured => "measured",
            Self::Guess => "guess",
        })
    }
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
                return problems.fail(&place, mistake.message);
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
        if !names.insert(name.clone()) {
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
        .filter_map(|driver| Some((driver.name.to_lowercase(), driver.group.as_ref()?)))
        .collect();
    for Driver { name, group, places, .. } in drivers {
        if let (Some(group), Some(place)) = (group, &places.group)
            && let Some(further) = group_of.get(&group.to_lowercase())
            && further.to_lowercase() != group.to_lowercase()
        {
            let message = format!(
                "{name} moves with {group}, which is itself in the group {further}. \
                 Give both the group {further}, and set inverse against that"
            );
            problems.error(place, message);
        }
    }
}

impl Driver {
    fn read(node: &Node, problems: &mut Problems) -> Option<Self> {
        let mut fields = Fields::of(node, "a driver", DRIVER_KEYS, problems)?;
        let (name, name_place) = fields.required_text("name", problems)?;
        fields.owner = format!("the driver {name}");
        let [low, base, high] = ["low", "base", "high"].map(|key| fields.number(key, problems));
        let ((low, low_place), (base, base_place), (high, high_place)) = (low?, base?, high?);
        let [shown_low, shown_base, shown_high] = [low, base, high].map(figure::exact);
        if low > high {
            let message = format!(
                "the low of {name} ({shown_low}) is above its high ({shown_high}). Swap them"
            );
            problems.error(&low_place, message);
        } else if !(low..=high).contains(&base) {
            let end = match base < low {
                true => format!("below its low ({shown_low})"),
                false => format!("above its high ({shown_high})"),
            };
            let message = format!(
                "the base of {name} ({shown_base}) is {end}. Move the base, or widen the range"
            );
            problems.error(&base_place, message);
        }
        let provenance = fields.text("provenance", problems).and_then(|(word, place)| {
            let mut all =
                [Provenance::Measured, Provenance::Contractual, Provenance::Guess].into_iter();
            all.find(|known| known.to_string().eq_ignore_ascii_case(&word)).or_else(|| {
                let message = format!(
                    "the provenance of {name} is {}. Use measured, contractual or guess",
                    quoted(&word)
                );
                problems.fail(&place, message)
            })
        });
        let (group, group_place) = fields.text("group", problems).unzip();
        Some(Self {
            name,
            low,
            base,
            high,
            provenance: provenance.unwrap_or(Provenance::Guess),
            group,
            inverse: fields.flag("inverse", problems),
            note: fields.text("note", problems).map(|(note, _)| note),
            line: 0,
            places: Places {
                name: name_place,
                low: low_place,
                high: high_place,
                group: group_place,
            },
        })
    }

    /// Which of its own ends it takes when its bar is at `end`.
    pub fn end_at(&self, end: End) -> End {
        if (end == End::Low) == self.inverse { End::High } else { End::Low }
    }

    pub fn value_at(&self, end: End) -> f64 {
        if self.end_at(end) == End::Low { self.low } else { self.high }
    }
}
