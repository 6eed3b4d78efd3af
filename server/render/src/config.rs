//! Mistakes in `tornado.toml`.

use tornado_base::{Finding, Result};
use tornado_workspace::{Config, Snapshot, config};

use crate::{Document, Switch, View};

pub(crate) struct ConfigView;

impl View for ConfigView {
    fn title(&self) -> &'static str {
        "Configuration"
    }

    fn diagnostic_switches(&self) -> &'static [Switch] {
        &[Switch { name: config::MISTAKE, about: "A mistake in tornado.toml" }]
    }

    fn findings(&self, snapshot: &Snapshot) -> Result<Vec<Finding>> {
        Ok(snapshot.config_mistake().map(with_consequence).into_iter().collect())
    }

    fn typed_findings(&self, _: &Snapshot, document: &Document) -> Option<Vec<Finding>> {
        let is_config = document.path.as_ref()?.as_bytes() == config::FILE.as_bytes();
        is_config.then(|| {
            Config::parse(document.text)
                .err()
                .map(|mistake| with_consequence(*mistake))
                .into_iter()
                .collect()
        })
    }
}

fn with_consequence(mistake: Finding) -> Finding {
    let message = format!(
        "{}. The last good configuration stays in force.",
        mistake.message.trim_end_matches('.')
    );
    Finding { message, ..mistake }
}
