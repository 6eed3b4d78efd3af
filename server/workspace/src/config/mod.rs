//! `tornado.toml`.

mod added;
mod edit;
mod merging;
mod roots;

use std::sync::Arc;

pub use edit::{entries_of, push_table};
use schemars::JsonSchema;
use serde::Deserialize;
use tornado_base::text::{self, is_conflict_marker};
use tornado_base::{Error, Finding, RelPath, Result, Severity, Span, store};

use crate::snapshot::keep_if_equal;
use crate::{Events, Part, Snapshot};

pub const FILE: &str = tornado_base::kind::CONFIG;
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
            let line = span.and_then(|span| text.lines().nth(span.start.line as usize));
            let message = match line.is_some_and(is_conflict_marker) {
                true => "this is a merge conflict marker".into(),
                false => error.message().trim().replace('\n', "; "),
            };
            Box::new(Finding { span, ..mistake(message) })
        })
    }

    pub fn schema() -> serde_json::Value {
        schemars::generate::SchemaSettings::draft07()
            .into_generator()
            .into_root_schema_for::<Self>()
            .into()
    }
}

/// Empty if there is no file.
fn read(snapshot: &Snapshot) -> Result<String> {
    if let Some(repo) = snapshot.repo().ok().filter(|repo| repo.is_bare()) {
        let committed = repo.file_now(&RelPath::new(FILE), SIZE_LIMIT)?.unwrap_or_default();
        return Ok(text::decode(&committed)?.into());
    }
    let file = snapshot.root().join(FILE);
    match store::read_text(&file, SIZE_LIMIT)? {
        None if file.is_symlink() => Err(Error::new("it is a symbolic link that leads nowhere")),
        text => Ok(text.unwrap_or_default()),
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
        let text = read(snapshot).map_err(|error| Box::new(mistake(error.to_string())));
        let loaded = match text.and_then(|text| Config::parse(&text)) {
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

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = r#"base = "main"
[history]
grain = "commit"
[topology]
roots = ["src", "packages/*/{a,b}[0-9]"]
language-roots.go = ["caf\u00e9"]
min-cluster-size = 4
show = "strong"
accepted = [{ path = "src", prefix = "tax", language = "rust", files = 3 }]
[[topology.dismiss]]
folder = "src"
reason = "fine" # as it is
[hunt]
default-value = 2.5
areas.storage = { paths = ["*/db"], value = 5 }
"#;

    #[test]
    fn a_damaged_file_is_refused_at_a_place_in_it_or_can_be_edited() {
        Config::parse(SAMPLE).unwrap();
        for bytes in tornado_testkit::mutations(SAMPLE.as_bytes()) {
            let text = String::from_utf8_lossy(&bytes);
            match Config::parse(&text) {
                Ok(config) => {
                    let mut document = text.parse().unwrap();
                    let entry = "level = 9\nreason = 'fine'".parse::<toml_edit::DocumentMut>();
                    push_table(&mut document, "trend", "accepted", entry.unwrap().into_table())
                        .unwrap();
                    assert_eq!(
                        Config::parse(&document.to_string()).unwrap().topology,
                        config.topology
                    );
                }
                Err(mistake) => {
                    let line = mistake.span.unwrap().start.line as usize;
                    assert!(!mistake.message.is_empty() && line <= text.lines().count(), "{text}");
                }
            }
        }
    }
}
