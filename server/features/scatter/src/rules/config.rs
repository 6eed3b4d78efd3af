//! The `[scatter]` table of `tornado.toml`.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use tornado_base::{RelPath, text};

/// Scattered decisions.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "ScatterConfig")]
pub struct Config {
    /// Decisions that have to be scattered. They raise no diagnostic, and stay as checklists.
    pub accepted: Vec<Accepted>,
}

/// A scattered decision as it was when it was accepted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "AcceptedDecision")]
pub struct Accepted {
    /// Its files.
    pub files: Vec<RelPath>,
    /// One of its names, by which it is known after its files have moved.
    #[serde(default)]
    pub example: String,
    /// Why it has to be this way.
    #[serde(deserialize_with = "prose")]
    pub reason: String,
}

fn prose<'d, D: Deserializer<'d>>(input: D) -> Result<String, D::Error> {
    text::prose(&String::deserialize(input)?).map_err(serde::de::Error::custom)
}

impl Accepted {
    /// Whether `files` are mostly the accepted ones. Two are not enough to tell, where there are
    /// more: different decisions often share a schema and a router. `moved` is how many of the
    /// accepted files have gone from a decision that has the example among its names.
    pub fn covers(&self, files: &[RelPath], moved: usize) -> bool {
        let shared = moved + files.iter().filter(|file| self.files.contains(file)).count();
        shared >= files.len().min(3) && 2 * shared > files.len()
    }
}
