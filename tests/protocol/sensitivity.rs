//! Starting a model, and mending one, over the protocol.

use serde_json::{Value, json};
use tornado_testkit::{Editor, Project};

const MODEL: &str = "profit.tornado.toml";

#[test]
fn a_started_model_computes_and_replaces_nothing() {
    let project = Project::with_git();
    let mut editor = Editor::start(&project);
    editor.answers = ["profit".into()].into();
    editor.execute("tornado.model.new", Value::Null).unwrap();
    assert!(editor.take_shown().0.ends_with(MODEL));
    editor.open(MODEL);
    editor.await_lens(MODEL, "monthly profit = 8,000 · customers matters most");

    project.tornado("model new plans/next.json").exits(0);
    assert_eq!(project.json("sensitivity plans/next.tornado.json")["warnings"], json!([]));
    project.write(MODEL, "mine").tornado("model new profit").exits(2).says("exists already");
    assert_eq!(project.read(MODEL), "mine");
}

/// The model's one line, after the first quick fix on it.
fn mended(editor: &mut Editor, path: &str, line: &str) -> String {
    editor.type_text(path, line);
    let (uri, start) = (editor.uri(path), json!({"line": 0, "character": 0}));
    let request = json!({"textDocument": {"uri": uri}, "range": {"start": start, "end": start}, "context": {"diagnostics": []}});
    let actions = editor.request("textDocument/codeAction", request).unwrap();
    assert!(actions[1]["edit"].is_null(), "{actions}");
    let edit = &actions[0]["edit"]["changes"][&uri][0];
    let column = |end: &str| edit["range"][end]["character"].as_u64().expect(line) as usize;
    let mut units: Vec<_> = line.encode_utf16().collect();
    units.splice(column("start")..column("end"), edit["newText"].as_str().unwrap().encode_utf16());
    String::from_utf16(&units).unwrap()
}

#[test]
fn a_mistyped_name_has_a_quick_fix() {
    let right = r#"{"output": "🌪", "formula": "sqrt(price) * `units sold`", "drivers": [
        {"name": "price", "low": 8, "base": 10, "high": 15, "provenance": "measured"},
        {"name": "units sold", "low": 1, "base": 2, "high": 3, "group": "price"}]}"#
        .replace('\n', "");
    let (project, path) = (Project::with_git(), "a.tornado.json");
    project.write(path, &right);
    let mut editor = Editor::start(&project);
    editor.open(path);
    editor.await_lens(path, "matters most");
    for (was, mistyped) in [
        ("(price)", "(pirce)"),
        ("sqrt", "sqr"),
        ("`units sold`", "units sold"),
        ("`units sold`", "`unit sold`"),
        ("`units sold`", "units_sold"),
        ("\"high\": 15", "\"hihg\": 15"),
        ("measured", "mesured"),
        ("\"price\"}", "\"prise\"}"),
    ] {
        assert_eq!(mended(&mut editor, path, &right.replace(was, mistyped)), right);
    }
    let marked = format!("\u{feff}{right}");
    assert_eq!(mended(&mut editor, path, &marked.replace("sqrt", "sqr")), marked);
}
