//! What the protocol allows, or editors really send, and tower-lsp would refuse.

use std::borrow::Cow;
use std::sync::LazyLock;

use lsp_types::Url;
use regex::{Captures, Regex};
use serde_json::{Map, Value, json};

/// JavaScript can send half of a surrogate pair, which no Rust string holds.
pub(crate) fn without_lone_surrogates(json: &str) -> Cow<'_, str> {
    // An escaped backslash and a whole pair are matched so as to be passed over.
    static ESCAPES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)").expect("a valid pattern")
    });
    let mended = |escape: &Captures| escape.get(1).map_or(&escape[0], |_| "\u{fffd}").to_owned();
    let has_any = json.contains(r"\ud") || json.contains(r"\uD");
    if has_any { ESCAPES.replace_all(json, mended) } else { json.into() }
}

pub(crate) fn mend(message: &mut Map<String, Value>) {
    let method = message.get("method").and_then(Value::as_str).map(str::to_owned);
    let is_success = message.contains_key("id") && !message.contains_key("error");
    match (method.as_deref(), message.get_mut("params")) {
        (Some("shutdown"), _) | (_, Some(Value::Null)) => drop(message.remove("params")),
        (Some("initialize"), Some(Value::Object(request))) => mend_initialize(request),
        (Some(_), Some(request)) => {
            if let Some(uri) = request.pointer_mut("/textDocument/uri").filter(|uri| **uri == "") {
                *uri = "untitled:".into();
            }
        }
        // Some editors leave a null result out.
        (None, _) if is_success => _ = message.entry("result").or_insert(Value::Null),
        _ => {}
    }
}

fn mend_initialize(request: &mut Map<String, Value>) {
    // One value that lsp-types does not know would fail the whole request, though the protocol
    // says to ignore it. So capabilities pass through untyped, for `Abilities` to read.
    let offered = request.remove("capabilities");
    request.insert("capabilities".into(), json!({"experimental": offered}));
    request.remove("trace");
    // With no folder open, some editors send an empty string.
    let is_uri = |uri: &Value| uri.as_str().is_some_and(|uri| Url::parse(uri).is_ok());
    request.retain(|key, value| key != "rootUri" || is_uri(value));
    if let Some(Value::Array(folders)) = request.get_mut("workspaceFolders") {
        folders.retain(|folder| is_uri(&folder["uri"]));
    }
}
