//! What the editor can do, and what its user has switched off.

use std::collections::BTreeMap;

use lsp_types::InitializeParams;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::columns::Columns;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Abilities {
    pub columns: Columns,
    pub lenses: bool,
    pub lens_refresh: bool,
    pub progress: bool,
    pub configuration: bool,
    pub markdown_hover: bool,
    /// Whether it takes code actions as such, and not only as bare commands.
    pub action_literals: bool,
    pub related_information: bool,
    pub show_document: bool,
    /// Whether it applies a workspace edit that renames files.
    pub renames: bool,
    /// Whether it runs a tornado plugin, which knows the messages in `extensions`.
    pub plugin: bool,
    /// Whether a message can have buttons without stopping the user until one is chosen.
    pub toasts: bool,
    /// Whether choosing a folder in its list of diagnostics ends in an error, with no way to help.
    pub fails_on_folders: bool,
    /// Whether it renders Markdown, so that paths are worth making into links.
    pub links: bool,
    /// Whether it draws HTML, so that each page is written as that too.
    pub html: bool,
}

impl Abilities {
    /// The request has been through `leniency`, which leaves the capabilities under `experimental`.
    pub fn of(request: &InitializeParams) -> Self {
        let offered = request.capabilities.experimental.as_ref().unwrap_or(&Value::Null);
        let (document, workspace, window) =
            (&offered["textDocument"], &offered["workspace"], &offered["window"]);
        let lists =
            |list: &Value, item| list.as_array().is_some_and(|it| it.contains(&json!(item)));
        let encodings = &offered["general"]["positionEncodings"];
        let is_utf8_alone = lists(encodings, "utf-8") && !lists(encodings, "utf-16");
        // Helix opens documents without saying that it can.
        let is_helix = request.client_info.as_ref().is_some_and(|client| client.name == "helix");
        Self {
            columns: if is_utf8_alone { Columns::Utf8 } else { Columns::Utf16 },
            lenses: !document["codeLens"].is_null(),
            lens_refresh: workspace["codeLens"]["refreshSupport"] == true,
            progress: window["workDoneProgress"] == true,
            configuration: workspace["configuration"] == true,
            markdown_hover: lists(&document["hover"]["contentFormat"], "markdown"),
            action_literals: !document["codeAction"]["codeActionLiteralSupport"].is_null(),
            related_information: document["publishDiagnostics"]["relatedInformation"] == true,
            show_document: window["showDocument"]["support"].as_bool().unwrap_or(is_helix),
            renames: workspace["applyEdit"] == true
                && lists(&workspace["workspaceEdit"]["resourceOperations"], "rename"),
            plugin: !offered["experimental"]["tornado"].is_null(),
            toasts: offered["experimental"]["tornado"].is_object()
                && offered["experimental"]["tornado"]["toasts"] != false,
            fails_on_folders: is_helix,
            links: offered["experimental"]["tornado"]["links"] == true,
            html: offered["experimental"]["tornado"]["html"] == true,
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
