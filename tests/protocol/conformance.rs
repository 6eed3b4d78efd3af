//! What LSP 3.17 asks of a server, where the three editors happen not to insist on it.

use std::time::Duration;

use serde_json::{Value, json};
use tornado_testkit::{Abilities, Editor, Project, Wire, binary};

const MEMBER: &str = "src/billing/billing-types.ts";
const SETTLED: Duration = Duration::from_millis(500);

fn start(project: &Project, request: Value) -> Editor {
    Editor::start_with(project, Abilities::Plugin, request)
}

#[test]
fn an_editor_that_offers_nothing_is_sent_nothing_optional() {
    let project = Project::demo();
    let mut editor = start(&project, json!({"capabilities": {}}));
    editor.open(MEMBER);
    let cluster = editor.await_diagnostic(MEMBER, "flat_prefix_cluster");
    assert_eq!(cluster.get("relatedInformation"), None);
    assert_eq!(editor.offered["codeActionProvider"], true);
    let (document, top) = (json!({"uri": editor.uri(MEMBER)}), json!({"line": 0, "character": 0}));
    let request = json!({"textDocument": document, "range": {"start": top, "end": top}, "context": {"diagnostics": []}});
    let actions = editor.request("textDocument/codeAction", request).unwrap();
    assert_eq!(actions[0]["command"].as_str().map(|id| &id[..8]), Some("tornado."));
    let hover =
        editor.request("textDocument/hover", json!({"textDocument": document, "position": top}));
    let card = hover.unwrap()["contents"].take();
    assert_eq!(card["kind"], "plaintext");
    assert!(!card["value"].as_str().unwrap().contains(['\\', '`', '*', '\x1b']), "{card}");

    editor.execute("tornado.status", "").unwrap();
    assert!(editor.take_message().starts_with("See "));
    project.commit("More", &[MEMBER]);
    editor.listen(SETTLED);
    let asked: Vec<_> = editor.received.iter().filter(|it| it.get("id").is_some()).collect();
    assert_eq!(asked, Vec::<&Value>::new());
    assert!(editor.all("tornado/overview").is_empty());
}

#[test]
fn values_from_a_later_protocol_and_empty_uris_are_ignored() {
    let project = Project::with_git();
    project.commit("Start", &["a.rs"]);
    let capabilities = json!({
        "textDocument": {"hover": {"contentFormat": ["asciidoc", "markdown"]}, "codeLens": []},
        "workspace": {"workspaceEdit": {"resourceOperations": ["copy"]}},
    });
    let request = json!({
        "capabilities": capabilities,
        "trace": "compact",
        "rootUri": "",
        "workspaceFolders": [{"uri": "", "name": ""}],
        "rootPath": project.root,
    });
    assert!(start(&project, request).execute("tornado.status", "").is_ok());
}

#[test]
fn columns_are_utf16_unless_the_editor_has_only_utf8() {
    let project = Project::with_git();
    project.write("tornado.toml", "[history]\nset-aside = { subjects = [\"🌪\"], pths = [] }\n");
    for (encodings, chosen, key) in
        [(json!(["utf-8", "utf-16"]), "utf-16", 33), (json!(["utf-8"]), "utf-8", 35)]
    {
        let mut editor =
            start(&project, json!({"capabilities": {"general": {"positionEncodings": encodings}}}));
        assert_eq!(editor.offered["positionEncoding"], chosen);
        let range = |from: u32, to: u32| json!({"start": {"line": 1, "character": from}, "end": {"line": 1, "character": to}});
        assert_eq!(
            editor.await_diagnostic("tornado.toml", "invalid_config")["range"],
            range(key, key + 4)
        );
        editor.open("tornado.toml");
        let document = json!({"uri": editor.uri("tornado.toml"), "version": 2});
        let changes = json!([{"range": range(key + 1, key + 1), "text": "a"}]);
        editor.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": changes}),
        );
        editor.await_no_diagnostic("tornado.toml", "invalid_config");
    }
}

#[test]
fn every_request_is_answered_and_no_response_is() {
    let project = Project::with_git();
    let mut editor = Editor::start(&project);
    assert_eq!(editor.request("$/unheardOf", json!({})), Err("Method not found".into()));
    editor.wire.send(json!({"id": 77, "error": "not an object"}));
    editor.notify("$/setTrace", json!({"value": "off"}));
    editor.wire.send(json!({"id": "next", "method": "$/unheardOf"}));
    let mut messages = std::iter::repeat_with(|| editor.wire.receive());
    assert_eq!(messages.find(|it| it.get("method").is_none()).unwrap()["id"], "next");
}

#[test]
fn a_shutdown_that_was_refused_does_not_count() {
    let project = Project::with_git();
    let mut wire = Wire::spawn(&mut project.command(binary()));
    wire.send(json!({"id": 1, "method": "shutdown"}));
    assert_eq!(wire.receive()["error"]["code"], -32002);
    wire.send(json!({"method": "exit"}));
    assert_eq!(wire.exit_status(), Some(1));
}

#[cfg(unix)]
#[test]
fn a_cancelled_command_is_answered_at_once_and_opens_nothing() {
    let project = Project::with_git();
    // Reading a pipe takes until something is written to it.
    project.shell("mkfifo ../rows").exits(0);
    let mut editor = Editor::start(&project);
    let command = json!({"command": "tornado.scan", "arguments": ["--order oldest-first ../rows"]});
    editor
        .wire
        .send(json!({"id": "slow", "method": "workspace/executeCommand", "params": command}));
    let mut rows = std::fs::File::create(project.path("../rows")).unwrap();
    editor.notify("$/cancelRequest", json!({"id": "slow"}));
    let answer = std::iter::repeat_with(|| editor.wire.receive()).find(|it| it["id"] == "slow");
    assert_eq!(answer.unwrap()["error"]["code"], -32800);
    std::io::Write::write_all(&mut rows, b"a\t1\n").unwrap();
    drop(rows);
    editor.listen(2 * SETTLED);
    assert!(
        editor.all("window/showDocument").is_empty() && editor.all("window/showMessage").is_empty()
    );
}

#[test]
fn text_that_is_not_unicode_still_opens() {
    let project = Project::with_git();
    for (odd, name) in [(&b"\xe9"[..], "a"), (br"\ud83d \\ud83d \ud83c\udf2a", "b")] {
        let mut editor = Editor::start(&project);
        let document = json!({"uri": editor.uri("tornado.toml"), "languageId": "", "version": 1, "text": format!("{name} = '@'")});
        let message = json!({"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"textDocument": document}}).to_string();
        let (before, after) = message.rsplit_once('@').unwrap();
        editor.wire.send_bytes(&[before.as_bytes(), odd, after.as_bytes()].concat());
        let mistake = editor.await_diagnostic("tornado.toml", "invalid_config");
        assert!(mistake["message"].as_str().unwrap().contains(&format!("\"{name}\"")));
    }
}
