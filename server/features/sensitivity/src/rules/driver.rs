//! One assumption of a model, with its range.

use serde::Serialize;
use tornado_base::{figure, text};

use crate::rules::document::Node;
use crate::rules::fields::Fields;
use crate::rules::problem::{Place, Problems, quoted};

pub(crate) const DRIVER_KEYS: &[&str] =
    &["name", "low", "base", "high", "provenance", "group", "inverse", "note"];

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
#[derive(strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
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

impl Driver {
    pub(crate) fn read(node: &Node, problems: &mut Problems) -> Option<Self> {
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
            let end = if base < low {
                format!("below its low ({shown_low})")
            } else {
                format!("above its high ({shown_high})")
            };
            let message = format!(
                "the base of {name} ({shown_base}) is {end}. Move the base, or widen the range"
            );
            problems.error(&base_place, message);
        }
        let provenance = fields.text("provenance", problems).and_then(|(word, place)| {
            word.parse().ok().or_else(|| {
                let message = format!(
                    "the provenance of {name} is {}. Use measured, contractual or guess",
                    quoted(&word)
                );
                problems.error(&place, message);
                let near = text::meant(&word, ["measured", "contractual", "guess"])?;
                problems.mend(&place, &word, near);
                None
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
    pub(crate) fn end_at(&self, end: End) -> End {
        if (end == End::Low) == self.inverse { End::High } else { End::Low }
    }

    pub fn value_at(&self, end: End) -> f64 {
        if self.end_at(end) == End::Low { self.low } else { self.high }
    }
}
