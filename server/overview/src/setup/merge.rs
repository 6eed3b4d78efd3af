//! Adding to an agent's JSON or TOML. Comments, order, layout and tornado's own entry, if there
//! is one, stay as they are.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use serde_json::Value;
use toml_edit::{Array, DocumentMut, Item, Table, value};
use tornado_base::{Error, Result};

const NAME: &str = "tornado";

/// What editors accept as JSON with comments.
const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub fn json_server(text: &str, server: Value) -> Result<String> {
    edit_json(text, |top| {
        let servers = object_at(top, "mcpServers")?;
        if servers.get(NAME).is_none() {
            servers.append(NAME, input(server));
        }
        Ok(())
    })
}

pub fn json_hook(text: &str, event: &str, hook: Value) -> Result<String> {
    edit_json(text, |top| {
        let events = object_at(top, "hooks")?;
        require_single(&events, event)?;
        let hooks = events.array_value_or_create(event);
        let hooks = hooks.ok_or_else(|| Error::new(format!("hooks.{event} is not a list")))?;
        if !hooks.to_serde_value().is_some_and(|hooks| runs_stop_hook(&hooks)) {
            hooks.append(input(hook));
        }
        Ok(())
    })
}

pub fn json_default(text: &str, key: &str, default: Value) -> Result<String> {
    edit_json(text, |top| {
        if top.get(key).is_none() {
            top.append(key, input(default));
        }
        Ok(())
    })
}

/// However the user has spelt the program's path, or wrapped the command.
fn runs_stop_hook(hooks: &Value) -> bool {
    let is_ours = |command: &str| {
        command.contains(NAME) && command.split_whitespace().any(|word| word == "stop-hook")
    };
    match hooks {
        Value::Array(hooks) => hooks.iter().any(runs_stop_hook),
        Value::Object(_) => {
            hooks["command"].as_str().is_some_and(is_ours) || runs_stop_hook(&hooks["hooks"])
        }
        _ => false,
    }
}

fn edit_json(text: &str, edit: impl FnOnce(&CstObject) -> Result<()>) -> Result<String> {
    let text = if text.trim().is_empty() { "{}\n" } else { text };
    let root = CstRootNode::parse(text, &SYNTAX).map_err(|error| Error::new(error.to_string()))?;
    edit(&root.object_value_or_create().ok_or_else(|| Error::new("it is not a JSON object"))?)?;
    Ok(root.to_string())
}

fn object_at(parent: &CstObject, key: &str) -> Result<CstObject> {
    require_single(parent, key)?;
    parent.object_value_or_create(key).ok_or_else(|| Error::new(format!("{key} is not an object")))
}

/// An agent would read the last of the two, and might never see what was added.
fn require_single(parent: &CstObject, key: &str) -> Result<()> {
    let names = parent.properties().into_iter().filter_map(|it| it.name()?.decoded_value().ok());
    if names.filter(|name| name == key).count() > 1 {
        return Err(Error::new(format!("{key} is there twice")));
    }
    Ok(())
}

fn input(value: Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(value) => value.into(),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => text.into(),
        Value::Array(items) => CstInputValue::Array(items.into_iter().map(input).collect()),
        Value::Object(entries) => {
            CstInputValue::Object(entries.into_iter().map(|(key, it)| (key, input(it))).collect())
        }
    }
}

pub fn codex_server(before: &str) -> Result<String> {
    let mut document =
        before.parse::<DocumentMut>().map_err(|error| Error::new(error.message().trim()))?;
    let mut without_heading = Table::new();
    without_heading.set_implicit(true);
    let servers = document.entry("mcp_servers").or_insert(Item::Table(without_heading));
    let servers =
        servers.as_table_like_mut().ok_or_else(|| Error::new("mcp_servers is not a table"))?;
    if servers.contains_key(NAME) {
        return Ok(before.into());
    }
    let mut server = Table::new();
    server["command"] = value(NAME);
    server["args"] = value(Array::from_iter(["mcp"]));
    // Codex hands a server few variables, and this one says where allowed programs are listed.
    server["env_vars"] = value(Array::from_iter(["XDG_STATE_HOME"]));
    servers.insert(NAME, Item::Table(server));
    Ok(super::respell::with_edits(before, &document))
}
