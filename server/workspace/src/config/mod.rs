//! `tornado.toml`.

mod added;
mod edit;
mod roots;

use std::sync::Arc;

pub use edit::{push_table, push_value, set_value};
use schemars::JsonSchema;
use serde::Deserialize;
use tornado_base::{Finding, RelPath, Result, Severity, Span, store};

use crate::snapshot::keep_if_equal;
use crate::{Events, Part, Snapshot};

pub const FILE: &str = "tornado.toml";
/// The code of a finding about the file.
pub const MISTAKE: &str = "invalid_config";
const SIZE_LIMIT: u64 = 4 << 20;

/// tornado's configuration. Every key is optional.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "tornado.toml")]
pub struct Config {
    /// The branch that work is measured against. By default, the nearest of `origin/HEAD`, main, master, trunk and develop.
    pub base: Option<String>,

    pub history: tornado_history::config::Config,

    pub topology: tornado_topology::Config,

    pub trend: tornado_trend::config::Config,

    pub hunt: tornado_hunt::HuntConfig,
}

impl Config {
    /// # Errors
    /// The first mistake, at its place.
    pub fn parse(text: &str) -> Result<Self, Box<Finding>> {
        toml::from_str(text).map_err(|error| {
            let span = error.span().map(|bytes| Span::of(text, bytes));
            Box::new(Finding { span, ..mistake(error.message().trim().replace('\n', "; ")) })
        })
    }

    pub fn schema() -> serde_json::Value {
        schemars::generate::SchemaSettings::draft07()
            .into_generator()
            .into_root_schema_for::<Self>()
            .into()
    }
}

fn mistake(message: String) -> Finding {
    Finding::new(MISTAKE, Severity::Error, RelPath::new(FILE), message)
}

#[derive(PartialEq)]
struct Loaded {
    last_good: Arc<Config>,
    mistake: Option<Finding>,
}

impl Part for Loaded {
    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let last_good = earlier.as_ref().map(|earlier| earlier.last_good.clone());
        let text = store::read_text(&snapshot.root().join(FILE), SIZE_LIMIT)
            .map_err(|error| Box::new(mistake(error.to_string())));
        let loaded = match text.and_then(|text| Config::parse(&text.unwrap_or_default())) {
            Ok(config) => Self { last_good: keep_if_equal(config, last_good), mistake: None },
            Err(mistake) => {
                Self { last_good: last_good.unwrap_or_default(), mistake: Some(*mistake) }
            }
        };
        Ok(keep_if_equal(loaded, earlier))
    }

    fn is_touched(events: &Events) -> bool {
        events.touch_within(FILE)
    }
}

impl Snapshot {
    /// The last configuration that had no mistake.
    pub fn config(&self) -> Arc<Config> {
        self.get::<Loaded>().map(|loaded| loaded.last_good.clone()).unwrap_or_default()
    }

    /// What is wrong with the file on disk.
    pub fn config_mistake(&self) -> Option<Finding> {
        self.get::<Loaded>().ok()?.mistake.clone()
    }
}
