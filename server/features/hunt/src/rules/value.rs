//! V, what a find is worth in probes, and the silence that it calls for.

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ledger::Ledger;
use crate::rules::area::Scope;
use crate::rules::areas::Areas;
use crate::rules::{Area, HuntConfig, Tree, own_files};

/// Absorbs the rounding in sums such as nine times two thirds.
pub(crate) const ROUNDING: f64 = 1e-9;

const LEAST: f64 = 1.0;
const MOST: f64 = 1000.0;

/// How many reviews it is worth to find one bug.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
#[schemars(extend("minimum" = LEAST, "maximum" = MOST))]
pub struct Value(f64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ValueSource {
    Config,
    Appraisals,
    Default,
}

impl Value {
    /// None where no find was addressed.
    fn appraised(worth: f64, finds: f64) -> Option<Self> {
        (finds > 0.0).then(|| Self((worth / finds).clamp(LEAST, MOST)))
    }

    pub fn get(self) -> f64 {
        self.0
    }

    /// After t clean probes the rate is under 3/t at 95%, and hunting pays while rate × V > 1.
    pub(crate) fn required_silence(self) -> usize {
        (3.0 * self.0 - ROUNDING).ceil() as usize
    }
}

impl Default for Value {
    fn default() -> Self {
        Self(3.0)
    }
}

impl TryFrom<f64> for Value {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        if (LEAST..=MOST).contains(&value) {
            Ok(Self(value))
        } else {
            Err(format!("finding a bug is worth from {LEAST} to {MOST} reviews, not {value}"))
        }
    }
}

/// V for every area.
#[derive(Debug)]
pub(crate) struct Values {
    by_area: FxHashMap<String, (Value, ValueSource)>,
    default: Value,
}

impl Values {
    pub fn of(ledger: &Ledger, config: &HuntConfig, areas: &Areas, tree: &Tree) -> Self {
        let mut sums: FxHashMap<String, (f64, f64)> = FxHashMap::default();
        for appraisal in &ledger.appraisals {
            let name = areas.moves.area(&appraisal.area, appraisal.commits.last().map(|it| &**it));
            let sum = sums.entry(areas.name_of(&name, tree)).or_default();
            *sum = (sum.0 + appraisal.worth, sum.1 + appraisal.finds as f64);
        }
        let appraised = sums.into_iter().filter_map(|(area, (worth, finds))| {
            Some((area, (Value::appraised(worth, finds)?, ValueSource::Appraisals)))
        });
        let configured = config.areas.iter().filter_map(|(name, area)| {
            Some((areas.name_for(name).to_owned(), (area.value?, ValueSource::Config)))
        });
        Self { by_area: appraised.chain(configured).collect(), default: config.default_value }
    }

    /// A part with no value of its own has that of the smallest area that it is a part of.
    pub fn of_area(&self, area: &Area, areas: &Areas) -> (Value, ValueSource) {
        let of_folder = || {
            let Scope::Path(path) = &area.scope else { return None };
            self.by_area.get(areas.name_for(&own_files::folder_of(path)?.to_text()))
        };
        let of_whole = || {
            let around = areas.containing(area.files.first()?).map(|index| &areas.list[index]);
            let valued = around.filter(|it| it.has_parts && self.by_area.contains_key(&it.name));
            self.by_area.get(&valued.min_by_key(|whole| whole.files.len())?.name)
        };
        let value = self.by_area.get(&area.name).or_else(of_folder).or_else(of_whole);
        value.copied().unwrap_or((self.default, ValueSource::Default))
    }
}
