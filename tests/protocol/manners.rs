//! The server's life and its manners, over real pipes.

use std::time::Duration;

use serde_json::{Value, json};
use tornado_testkit::{Abilities, Editor, Project, Wire, binary};

fn answer_to(wire: &Wire, id: Value) -> Value {
    std::iter::repeat_with(|| wire.receive())
        .find(|message| message.get("method").is_none() && message["id"] == id)
        .unwrap()
}

#[test]
fn shutdown_takes_null_parameters_and_exit_ends_it_with_input_still_open() {
    for params in [json!(null), json!({})] {
        let project = Project::with_git();
        let mut editor = Editor::start(&project);
        assert_eq!(editor.request("shutdown", params), Ok(Value::Null));
        editor.notify("exit", Value::Null);
        assert_eq!(editor.wire.exit_status(), Some(0));
    }
}

#[test]
fn exit_without_shutdown_is_status_1() {
    let project = Project::with_git();
    let mut editor = Editor::start(&project);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.wire.exit_status(), Some(1));
}

#[test]
fn it_ends_when_its_input_does() {
    let project = Project::demo();
    let mut editor = Editor::start(&project);
    drop(editor.wire.process.stdin.take());
    assert_eq!(editor.wire.exit_status(), Some(1));
}

#[test]
fn it_ends_when_the_editor_dies_and_the_pipes_stay_open() {
    let project = Project::without_git();
    // Another server stands in for the editor: on any system it waits until it is killed.
    let mut parent = Wire::spawn(&mut project.command(binary()));
    let parent = &mut parent.process;
    let mut editor =
        Editor::start_with(&project, Abilities::Plugin, json!({"processId": parent.id()}));
    parent.kill().unwrap();
    parent.wait().unwrap();
    assert_eq!(editor.wire.exit_status(), Some(1));
}

#[test]
fn a_bad_message_costs_only_itself() {
    let project = Project::with_git();
    let mut editor = Editor::start(&project);
    let too_long = vec![b' '; (64 << 20) + 1];
    let too_deep = "[".repeat(100_000);
    for (body, code) in [
        (&b"{not json"[..], -32700),
        (b"[1]", -32600),
        (b"{}", -32600),
        (too_deep.as_bytes(), -32700),
        (&too_long, -32600),
    ] {
        editor.wire.send_bytes(body);
        assert_eq!(answer_to(&editor.wire, Value::Null)["error"]["code"], code);
    }
    assert!(editor.request("textDocument/hover", json!({"position": 3})).is_err());
    assert!(editor.request("no/such/method", json!({})).is_err());
    assert!(editor.execute("tornado.status", json!({})).is_ok());
}

#[cfg(unix)]
#[test]
fn long_work_shows_progress_and_a_late_answer_to_its_request_does_no_harm() {
    let project = Project::with_git();
    let mut editor = Editor::start(&project);
    // Reading a pipe takes until something is written to it.
    let slow_scan = |editor: &mut Editor, id: &str| {
        project.shell(&format!("mkfifo ../{id}")).exits(0);
        let command = json!({"command": "tornado.scan", "arguments": [format!("--order oldest-first ../{id}")]});
        editor
            .wire
            .send(json!({"id": id, "method": "workspace/executeCommand", "params": command}));
    };
    let steps = |editor: &Editor| {
        editor
            .all("$/progress")
            .iter()
            .map(|step| step["value"]["kind"].clone())
            .collect::<Vec<_>>()
    };
    editor.execute("tornado.status", "").unwrap();
    editor.listen(Duration::from_millis(500));
    editor.received.clear();

    slow_scan(&mut editor, "late");
    let create = std::iter::repeat_with(|| editor.wire.receive())
        .find(|message| message["method"] == "window/workDoneProgress/create");
    // The command is answered only once the server has given up on its request.
    project.write("../late", "");
    answer_to(&editor.wire, json!("late"));
    editor.wire.send(json!({"id": create.unwrap()["id"], "result": null}));

    slow_scan(&mut editor, "prompt");
    editor.until("progress begin", |editor| steps(editor) == ["begin"]);
    project.write("../prompt", "");
    editor.until("progress end", |editor| steps(editor) == ["begin", "end"]);
}

#[test]
fn a_request_before_initialize_is_refused_as_the_protocol_says() {
    let project = Project::with_git();
    let mut wire = Wire::spawn(&mut project.command(binary()));
    wire.send(json!({"id": 1, "method": "workspace/executeCommand", "params": {"command": "tornado.status"}}));
    assert_eq!(answer_to(&wire, json!(1))["error"]["code"], -32002);
}

#[test]
fn odd_uris_are_ignored_without_error() {
    let project = Project::with_git();
    project.commit("Start", &["a.rs"]);
    let mut editor = Editor::start(&project);
    for uri in [
        "untitled:Untitled-1",
        "git:/a.rs?ref=HEAD",
        "file:///",
        "file://",
        "",
        &editor.uri(".git/COMMIT_EDITMSG"),
    ] {
        editor.notify(
            "textDocument/didOpen",
            json!({"textDocument": {"uri": uri, "languageId": "", "version": 1, "text": "x"}}),
        );
        assert_eq!(
            editor.request("textDocument/codeLens", json!({"textDocument": {"uri": uri}})),
            Ok(Value::Null),
            "{uri}"
        );
    }
}

#[test]
fn a_command_takes_an_object_or_a_line_and_returns_its_json() {
    let project = Project::with_git();
    project.commit_many([
        ("Start", vec!["a.rs"]),
        ("One", vec!["a.rs", "b.rs"]),
        ("Two", vec!["a.rs"]),
    ]);
    let mut editor = Editor::start(&project);
    let expected = project.json("changes --limit 2 --raw");
    assert_eq!(
        editor.execute("tornado.changes", json!({"limit": 2, "raw": true})).unwrap(),
        expected
    );
    assert_eq!(editor.execute("tornado.changes", "--limit 2 --raw").unwrap(), expected);
    assert_eq!(
        editor.execute("tornado.status", Value::Null).unwrap()["findings"],
        project.json("status")["findings"]
    );
    assert!(
        editor
            .execute("tornado.changes", json!({"limt": 2}))
            .unwrap_err()
            .contains("It takes limit, all")
    );
    assert!(
        editor
            .execute("tornado.changes", "--limit many")
            .unwrap_err()
            .contains("invalid value 'many'")
    );
}

#[test]
fn a_page_is_kept_outside_the_repository_and_names_it() {
    let project = Project::with_git();
    let mut editor = Editor::start(&project);
    editor.execute("tornado.status", Value::Null).unwrap();
    let (file, page) = editor.take_shown();
    assert!(
        file.starts_with(project.home.to_str().unwrap()) && page.starts_with("# Status · project"),
        "{file}\n{page}"
    );
    assert_eq!(project.git("status --porcelain --ignored"), "");
}

#[test]
fn a_missing_argument_is_prompted_for_until_it_is_valid() {
    let project = Project::with_git();
    project.commit("Start", &["a.rs"]);
    let mut editor = Editor::start(&project);
    editor.answers = ["a.rs", "many", "3"].map(String::from).into();
    assert_eq!(editor.execute("tornado.open", json!({"line": null})).unwrap()["line"], 3);
    assert!(
        editor.take("tornado/prompt")["error"].as_str().unwrap().contains("'many' will not do")
    );
    assert_eq!(
        editor.execute("tornado.open", Value::Null),
        Ok(Value::Null),
        "giving up is no error"
    );
}

#[test]
fn an_editor_that_cannot_prompt_gets_a_form_and_its_errors_as_messages() {
    let project = Project::with_git();
    project.commit("Start", &["a.rs"]);
    let mut editor = Editor::start_with(&project, Abilities::Bare, json!({}));
    editor.execute("tornado.open", "--line 4").unwrap_err();
    assert!(editor.take_message().contains("open needs path"));
    let (form, text) = editor.take_shown();
    editor.open(&form);
    assert!(editor.act(&form, 5, "Submit").unwrap_err().contains("path is still blank"));
    editor.type_text(&form, &text.replace("path = \"\"", "path = \"a.rs\""));
    assert_eq!(
        editor.act(&form, 5, "Submit").unwrap(),
        json!({"file": project.path("a.rs"), "line": 4})
    );
}

#[test]
fn a_form_opens_inside_its_first_blank_and_says_only_what_is_required() {
    let project = Project::with_git();
    let mut editor = Editor::start_with(&project, Abilities::Bare, json!({}));
    editor.execute("tornado.open", json!({"line": null})).unwrap_err();
    assert!(editor.take_message().contains("open needs path. "));
    assert_eq!(
        editor.take("window/showDocument")["selection"]["start"],
        json!({"line": 4, "character": "path = \"".len()})
    );
}

#[test]
fn stock_reasons_are_choices_in_a_prompt_or_else_actions_of_their_own() {
    let (project, file) = (Project::demo(), "src/billing/billing-types.ts");
    let [mut prompting, mut bare] = [Abilities::Plugin, Abilities::Bare].map(|abilities| {
        let mut editor = Editor::start_with(&project, abilities, json!({}));
        editor.open(file);
        editor.await_diagnostic(file, "flat_prefix_cluster");
        editor
    });
    assert!(!json!(prompting.actions(file, 0)).to_string().contains("unrelated"));
    prompting.act(file, 0, "Dismiss this cluster").unwrap();
    assert_eq!(prompting.take("tornado/prompt")["choices"][1]["value"], "the files are unrelated");
    bare.act(file, 0, "here: the files are unrelated").unwrap();
    project.shell("cat .tornado/*.toml").says("reason = \"the files are unrelated\"");
}

#[test]
fn a_mistake_in_config_shows_at_its_place_as_it_is_typed_and_on_disk() {
    let project = Project::with_git();
    project.write("tornado.toml", "[history]\nset-aside = { subjects = [\"🌪\"], pths = [] }\n");
    let mut editor = Editor::start(&project);
    let on_disk = editor.await_diagnostic("tornado.toml", "invalid_config");
    assert_eq!(
        on_disk["range"],
        json!({"start": {"line": 1, "character": 33}, "end": {"line": 1, "character": 37}})
    );
    editor.open("tornado.toml");
    editor.type_text("tornado.toml", "");
    editor.await_no_diagnostic("tornado.toml", "invalid_config");
    editor.type_text("tornado.toml", "[history.count]\npaths = [\n  \"ok\",\n  \"src/[\",\n]\n");
    assert_eq!(
        editor.await_diagnostic("tornado.toml", "invalid_config")["range"]["start"]["line"],
        3
    );
    project.tornado("status").exits(2).says("tornado.toml:2:34: unknown field \"pths\"");
}

#[test]
fn the_last_good_configuration_stays_in_force() {
    let project = Project::with_git();
    project.commit_many([("Start", vec!["a.rs"]), ("Widen", vec!["a.rs", "gen/b.rs"])]);
    project.write("tornado.toml", "history.set-aside.paths = [\"gen\"]");
    let mut editor = Editor::start(&project);
    let width = |editor: &mut Editor| {
        editor.execute("tornado.changes", "").unwrap()["changes"][1]["files"].clone()
    };
    assert_eq!(width(&mut editor), 1);
    editor.listen(Duration::from_millis(200));
    project.write(".new", "history.set-aside.paths = 3");
    std::fs::rename(project.path(".new"), project.path("tornado.toml")).unwrap();
    editor.await_diagnostic("tornado.toml", "invalid_config");
    assert_eq!(width(&mut editor), 1);
    for (command, line) in [("tornado.check", ""), ("tornado.hunt.probe", "gen --lens drift")] {
        assert!(editor.execute(command, line).unwrap_err().contains("Correct tornado.toml"));
    }
}

#[test]
fn a_page_whose_command_wrote_files_is_not_written_afresh() {
    let project = Project::with_git();
    project.edit(["parser", "types", "validator"].map(|part| format!("src/billing_{part}.ts")));
    let mut editor = Editor::start(&project);
    editor.execute("tornado.topology", "--output out").unwrap();
    let page = editor.take("window/showDocument")["uri"].clone();
    std::fs::remove_dir_all(project.path("out")).unwrap();
    assert_eq!(editor.request("tornado/refreshPage", json!({"uri": page})), Ok(Value::Null));
    assert!(!project.path("out").exists());
}

#[test]
fn a_command_is_for_the_project_last_edited_where_the_editor_cannot_say() {
    let projects = [(); 2].map(|()| Project::with_git());
    let files = projects.each_ref().map(|it| it.edit(["a.rs"]).path("a.rs").display().to_string());
    let mut editor =
        Editor::start_with(&projects[0], Abilities::Bare, json!({"workspaceFolders": null}));
    files.iter().for_each(|file| editor.open(file));
    editor.type_text(&files[0], "edited");
    editor.execute("tornado.hunt.probe", "a.rs --lens drift").unwrap();
    assert_eq!(projects.map(|project| project.path(".forward").exists()), [true, false]);
}

#[test]
fn a_page_can_be_written_afresh_without_being_opened() {
    let project = Project::with_git();
    let mut editor = Editor::start(&project);
    editor.execute("tornado.status", "").unwrap();
    let page = editor.take("window/showDocument")["uri"].clone();
    let mut refresh = |uri: &Value| editor.request("tornado/refreshPage", json!({"uri": uri}));
    assert_eq!(refresh(&page), Ok(page.clone()));
    assert_eq!(refresh(&json!("file:///no/page.md")), Ok(Value::Null));

    project.tornado("hunt probe src --lens drift --find 'a stale comment'").exits(0);
    assert!(refresh(&page).unwrap().as_str().is_some_and(|fresh| fresh != page));
    assert!(editor.all("window/showDocument").is_empty());
}
