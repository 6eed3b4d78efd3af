//! The `[hotspots]` table of `tornado.toml`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tornado_base::RelPath;

/// An accepted hotspot is raised again once it has grown by this share.
const ROOM_TO_GROW: f64 = 0.2;

/// Hotspots.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "HotspotsConfig")]
pub struct Config {
    /// Hotspots that are to stay whole. They are left out of Fix first until they grow by a fifth.
    pub accepted: Vec<Accepted>,
}

/// A hotspot as it was when it was accepted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "AcceptedHotspot")]
pub struct Accepted {
    /// The file.
    pub path: RelPath,
    /// How long it was.
    pub lines: u32,
    /// Why it is to stay whole.
    pub reason: String,
}

impl Config {
    /// The newest reason that still covers a file of this length.
    pub fn reason_for(&self, path: &RelPath, lines: u32) -> Option<String> {
        let covers = |then: &&Accepted| {
            then.path == *path && f64::from(lines) <= (1.0 + ROOM_TO_GROW) * f64::from(then.lines)
        };
        self.accepted.iter().rfind(covers).map(|accepted| accepted.reason.clone())
    }
}
