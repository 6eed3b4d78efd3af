//! The `[hunt]` table of `tornado.toml`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use tornado_base::{PathSet, RelPath};

use crate::rules::Value;

/// The hunt for bugs.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct HuntConfig {
    /// How many reviews it is worth to find one bug, in an area with no value or rating of its own.
    pub default_value: Value,
    /// Areas by name.
    pub areas: BTreeMap<String, AreaConfig>,
    /// Paths that much depends on. They rank higher in `hunt next`.
    pub load_bearing: PathSet,
    /// Paths that you distrust. They rank higher in `hunt next`.
    pub uneasy: PathSet,
    /// A list of open bugs exported from a tracker: JSON, CSV, or text with one bug a line.
    pub bugs: Option<RelPath>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct AreaConfig {
    /// The area's files. Leave it out when the name is a path.
    pub paths: PathSet,
    /// How many reviews it is worth to find one bug here. The area needs three times as many clean
    /// reviews.
    pub value: Option<Value>,
}
