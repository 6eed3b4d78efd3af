//! `tornado.toml`.

mod added;
pub mod diagnostics;
mod edit;
mod merging;
mod tables;

use std::sync::Arc;

pub use edit::{entries_of, push_table};
pub use tables::{Config, Settings};
use tornado_base::{Error, Finding, RelPath, Result};

use crate::{Events, Part, Snapshot, keep_if_equal};

pub const FILE: &str = tornado_base::kind::CONFIG;
const SIZE_LIMIT: u64 = 4 << 20;

/// Empty if there is no file.
pub fn read(snapshot: &Snapshot) -> Result<String> {
    let is_link = || snapshot.root().join(FILE).is_symlink() && !snapshot.view().is_staged;
    match snapshot.text(&RelPath::new(FILE), SIZE_LIMIT)? {
        None if is_link() => Err(Error::new("it is a symbolic link that leads nowhere")),
        text => Ok(text.unwrap_or_default()),
    }
}

pub fn mistake(message: String) -> Finding {
    Finding::new(diagnostics::MISTAKE, RelPath::new(FILE), message)
}

fn defaults(snapshot: &Snapshot) -> Arc<Config> {
    Arc::new(Config::parse("", snapshot.features()).expect("every key is optional"))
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
        let loaded = match text.and_then(|text| Config::parse(&text, snapshot.features())) {
            Ok(config) => Self { last_good: keep_if_equal(config, last_good), mistake: None },
            Err(mistake) => Self {
                last_good: last_good.unwrap_or_else(|| defaults(snapshot)),
                mistake: Some(*mistake),
            },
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
        self.get::<Loaded>().map_or_else(|_| defaults(self), |loaded| loaded.last_good.clone())
    }

    /// What is wrong with the file on disk.
    pub fn config_mistake(&self) -> Option<Finding> {
        self.get::<Loaded>().ok()?.mistake.clone()
    }
}
