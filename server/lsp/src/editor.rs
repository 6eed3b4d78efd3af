//! What the editor can do, and what its user has switched off.

use std::collections::BTreeMap;

use lsp_types::ClientCapabilities;
use serde::Deserialize;
use serde_json::Value;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Abilities {
    pub lenses: bool,
    pub lens_refresh: bool,
    pub progress: bool,
    pub configuration: bool,
    pub markdown_hover: bool,
    /// Whether it runs a tornado plugin, which knows the messages in `extensions`.
    pub plugin: bool,
    /// Whether it renders Markdown, so that paths are worth making into links.
    pub links: bool,
}

impl Abilities {
    pub fn of(capabilities: &ClientCapabilities) -> Self {
        let (document, workspace) =
            (capabilities.text_document.as_ref(), capabilities.workspace.as_ref());
        let own =
            capabilities.experimental.as_ref().and_then(|experimental| experimental.get("tornado"));
        let hover_formats =
            document.and_then(|document| document.hover.as_ref()?.content_format.as_ref());
        Self {
            lenses: document.is_some_and(|document| document.code_lens.is_some()),
            lens_refresh: workspace
                .and_then(|workspace| workspace.code_lens.as_ref()?.refresh_support)
                == Some(true),
            progress: capabilities.window.as_ref().and_then(|window| window.work_done_progress)
                == Some(true),
            configuration: workspace.and_then(|workspace| workspace.configuration) == Some(true),
            markdown_hover: hover_formats
                .is_none_or(|formats| formats.contains(&lsp_types::MarkupKind::Markdown)),
            plugin: own.is_some(),
            links: own.is_some_and(|own| own["links"] == true),
        }
    }
}

/// The user's own switches. Anything not named is on.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    /// By a lens's kind.
    #[serde(deserialize_with = "switches")]
    lenses: BTreeMap<String, bool>,
    /// By a diagnostic's code.
    #[serde(deserialize_with = "switches")]
    diagnostics: BTreeMap<String, bool>,
}

/// Lua cannot tell an empty table from an empty list, and may send either.
fn switches<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<BTreeMap<String, bool>, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::Array(none) if none.is_empty() => Ok(BTreeMap::new()),
        switches => serde_json::from_value(switches).map_err(serde::de::Error::custom),
    }
}

impl Settings {
    /// Takes the settings themselves, or a table with them under `tornado`. None if there are none.
    pub fn parse(value: &Value) -> Option<serde_json::Result<Self>> {
        let own = value.get("tornado").unwrap_or(value);
        own.is_object().then(|| Self::deserialize(own))
    }

    pub fn shows_lens(&self, kind: &str) -> bool {
        self.lenses.get(kind) != Some(&false)
    }

    pub fn shows_diagnostic(&self, code: &str) -> bool {
        self.diagnostics.get(code) != Some(&false)
    }
}
