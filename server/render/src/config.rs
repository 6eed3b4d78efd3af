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
        Ok(match snapshot.config_mistake() {
            Some(mistake) => vec![with_consequence(mistake)],
            None => snapshot.missing_roots(),
        })
    }

    fn typed_findings(&self, snapshot: &Snapshot, document: &Document) -> Option<Vec<Finding>> {
        let is_config = document.path.as_ref()?.as_bytes() == config::FILE.as_bytes();
        is_config.then(|| match Config::parse(document.text) {
            Err(mistake) => vec![with_consequence(*mistake)],
            Ok(_) => snapshot.missing_roots_in(document.text),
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
