//! The hazard hunt over the protocol.

use serde_json::{Value, json};
use tornado_testkit::{Abilities, Editor, Project};

const RETRY: &str = "src/ingest/retry.rs";

fn project() -> Project {
    let project = Project::with_git();
    project.write(RETRY, "fn retry() {\n    send().unwrap();\n}\n");
    project.commit("Start", &["src/ingest/read.rs", "src/mail/send.rs"]);
    project.commit("Fix a lost row", &["src/ingest/read.rs"]);
    project.commit("Send more", &["src/mail/send.rs"]);
    project
}

fn last_line(project: &Project) -> Value {
    serde_json::from_str(project.read(".forward/hunt.jsonl").lines().last().unwrap()).unwrap()
}

#[test]
fn with_no_ledger_the_lens_speaks_from_history_and_writes_nothing() {
    let project = project();
    let mut editor = Editor::start(&project);
    editor.open(RETRY);
    editor.await_lens(RETRY, "hazard: not reviewed yet");
    let card = editor.hover(RETRY, 0).unwrap();
    assert!(card.contains("1 bug fix in the last 2 changes") && card.contains("Fix a lost row"));
    assert!(!project.path(".forward").exists());
}

#[test]
fn a_find_recorded_at_the_cursor_shows_until_it_is_fixed() {
    let project = project();
    let mut editor = Editor::start(&project);
    editor.open(RETRY);
    let lens = editor.await_lens(RETRY, "hazard");
    editor.cursor = Some((RETRY.into(), 1));
    editor.click(&lens).unwrap();
    let (page, _) = editor.take_shown();
    editor.answers = ["a failed send panics".into()].into();
    editor.act(&page, 0, "Record a bug here").unwrap();
    assert_eq!(editor.take("tornado/prompt")["prompt"], format!("What is the bug at {RETRY}:2?"));
    assert_eq!(last_line(&project)["issues"], json!(["a failed send panics"]));
    editor.await_lens(RETRY, "hazard: 1 bug, 0 of 9 clean reviews");
    assert_eq!(editor.await_diagnostic(RETRY, "open_find")["range"]["start"]["line"], 1);

    project.write(RETRY, format!("use x;\n\n{}", project.read(RETRY)));
    editor.type_text(RETRY, &project.read(RETRY));
    editor.until("the find follows its line", |editor| {
        editor.diagnostic(RETRY, "open_find").is_some_and(|it| it["range"]["start"]["line"] == 3)
    });
    editor.act(RETRY, 3, "Mark as fixed").unwrap();
    editor.await_no_diagnostic(RETRY, "open_find");
}

#[test]
fn a_blank_find_is_not_taken_for_a_clean_probe() {
    let project = project();
    let mut editor = Editor::start(&project);
    editor.open(RETRY);
    editor.await_lens(RETRY, "hazard");
    editor.answers = [String::new()].into();
    editor.act(RETRY, 0, "Record a bug here").unwrap();
    assert_eq!(editor.take("tornado/prompt")["error"], "This is needed");
    assert!(!project.path(".forward").exists());
}

#[test]
fn the_lens_follows_the_area_through_release_change_and_budget() {
    let project = project();
    project.write("tornado.toml", "[hunt.areas.\"src/ingest\"]\nvalue = 1\n");
    let mut editor = Editor::start(&project);
    editor.open(RETRY);
    editor.await_lens(RETRY, "not reviewed yet");
    for _ in 0..3 {
        editor.act(RETRY, 0, "Record a clean review").unwrap();
    }
    editor.await_lens(RETRY, "hazard: reviewed enough");

    let before = project.read(RETRY);
    project.edit([RETRY]);
    editor.await_lens(RETRY, "hazard: edited, 1 of 3 clean reviews");
    project.write(RETRY, before);
    editor.await_lens(RETRY, "reviewed enough");

    editor.act(RETRY, 0, "Undo your last review").unwrap();
    editor.await_lens(RETRY, "hazard: 2 of 3 clean reviews");
    project.tornado("hunt budget 0").exits(0);
    editor.await_lens(RETRY, "hazard: out of budget, 2 of 3 reviews");
}

#[test]
fn a_released_area_still_shows_its_open_find() {
    let project = project();
    project.tornado("hunt probe src/ingest --lens drift --find 'a stale comment'").exits(0);
    project.shell("for n in {1..9}; do tornado hunt probe src/ingest --lens drift; done").exits(0);
    let mut editor = Editor::start(&project);
    editor.open(RETRY);
    editor.await_lens(RETRY, "hazard: 1 open bug, reviewed enough");
    assert!(editor.hover(RETRY, 0).unwrap().contains("a stale comment"));
}

#[test]
fn helix_gets_a_hint_actions_and_a_command_line() {
    let project = project();
    let mut editor = Editor::start_with(&project, Abilities::Bare, json!({}));
    editor.open(RETRY);
    editor.await_diagnostic(RETRY, "hazard");
    editor.act(RETRY, 0, "Record a clean review").unwrap();
    let result = editor.execute("tornado.hunt.probe", "src/ingest --lens correctness").unwrap();
    assert_eq!((&result["silence"], &result["repeated"]), (&json!(2), &json!(true)));
    assert!(editor.take_message().contains("already been reviewed for correctness"));
    editor.until("the hint changes", |editor| {
        let hint = editor.diagnostic(RETRY, "hazard");
        hint.is_some_and(|hint| hint["message"].as_str().unwrap().contains("2 of 9 clean reviews"))
    });

    editor.act(RETRY, 1, "Record a bug here").unwrap_err();
    let (_, form) = editor.take_shown();
    assert!(form.contains(&format!("place = \"{RETRY}:2\"")), "{form}");
}

#[test]
fn a_bad_line_gets_a_diagnostic_at_that_line() {
    let project = project();
    project.tornado("hunt probe src/ingest --lens drift").exits(0);
    let mut editor = Editor::start(&project);
    let (ledger, sound) = (".forward/hunt.jsonl", project.read(".forward/hunt.jsonl"));
    project.write(ledger, format!("{sound}{{\"area\":"));
    assert_eq!(editor.await_diagnostic(ledger, "invalid_ledger")["range"]["start"]["line"], 1);
    project.write(ledger, sound);
    editor.await_no_diagnostic(ledger, "invalid_ledger");
}

#[test]
fn a_probe_from_a_file_at_the_root_speaks_for_that_file_alone() {
    let project = project();
    project.commit("Build", &["build.rs"]);
    let mut editor = Editor::start(&project);
    editor.open("build.rs");
    editor.await_lens("build.rs", "not reviewed yet");
    editor.act("build.rs", 0, "Record a clean review").unwrap();
    editor.await_lens("build.rs", "1 of 9 clean reviews");
    editor.open(RETRY);
    editor.await_lens(RETRY, "not reviewed yet");
}

#[test]
fn a_probe_from_a_lens_covers_its_folders_own_files_alone() {
    let project = project();
    project.commit("Main", &["src/main.rs", "src/lib.rs"]);
    project.tornado("hunt probe src --lens drift").exits(0);
    let mut editor = Editor::start(&project);
    editor.open("src/main.rs");
    editor.await_lens("src/main.rs", "hazard: 1 of 9");
    let probe = editor.act("src/main.rs", 0, "Record a clean review").unwrap();
    assert_eq!(json!([probe["area"], probe["files"]]), json!(["src/*", 2]));
    editor.until("the card is of the smaller area", |editor| {
        editor.hover("src/main.rs", 0).unwrap().contains("without its subfolders")
    });
}

#[test]
fn a_find_recorded_in_an_unsaved_file_stays_on_its_code() {
    let project = project();
    let mut editor = Editor::start(&project);
    editor.open(RETRY);
    editor.await_lens(RETRY, "hazard");
    let is_on = |editor: &mut Editor, line: u32| {
        editor.until(&format!("the find is on line {line}"), |editor| {
            editor
                .diagnostic(RETRY, "open_find")
                .is_some_and(|it| it["range"]["start"]["line"] == line)
        });
    };
    let typed = format!("fn first() {{\n    send().unwrap();\n}}\n{}", project.read(RETRY));
    editor.type_text(RETRY, &typed);
    editor.answers = ["a failed send panics".into()].into();
    editor.act(RETRY, 4, "Record a bug here").unwrap();
    is_on(&mut editor, 4);
    assert_eq!(project.json("hunt status")["open_finds"][0]["line"], 2);

    // Its twin is now where it was.
    let lower = format!("use a;\nuse b;\n\n{typed}");
    editor.type_text(RETRY, &lower);
    is_on(&mut editor, 7);
    let fixed =
        lower.replace("retry() {\n    send().unwrap();", "retry() {\n    // Why\n    send()?;");
    editor.type_text(RETRY, &fixed);
    is_on(&mut editor, 8);
    project.write(RETRY, fixed);
    assert_eq!(project.json("hunt status")["open_finds"][0]["line"], 9);
}

#[test]
fn undo_asks_before_it_takes_a_find() {
    let project = project();
    project.tornado("hunt probe src/ingest --lens drift --find 'a stale comment'").exits(0);
    let mut editor = Editor::start(&project);
    editor.open(RETRY);
    editor.await_lens(RETRY, "1 bug");
    editor.answers = ["Cancel", "Confirm"].map(Into::into).into();
    assert!(editor.act(RETRY, 0, "Undo your last review").unwrap_err().contains("not confirmed"));
    assert_eq!(project.json("hunt status")["undone"], 0);
    editor.act(RETRY, 0, "Undo your last review").unwrap();
    assert_eq!(project.json("hunt status")["undone"], 1);
}

#[test]
fn a_click_on_the_lens_explains_it_and_links_to_a_bugs_present_line() {
    let project = project();
    project.tornado(&format!("hunt probe ingest --lens drift --find x --place {RETRY}:2")).exits(0);
    project.write(RETRY, format!("use saved;\n{}", project.read(RETRY)));
    let with_links = json!({"capabilities": {
        "textDocument": {"codeLens": {}, "hover": {"contentFormat": ["markdown"]}},
        "window": {"showDocument": {"support": true}},
        "experimental": {"tornado": {"links": true}},
    }});
    let mut editor = Editor::start_with(&project, Abilities::Plugin, with_links);
    editor.open(RETRY);
    editor.type_text(RETRY, &format!("use typed;\n{}", project.read(RETRY)));
    let lens = editor.await_lens(RETRY, "hazard");
    editor.click(&lens).unwrap();
    let (_, page) = editor.take_shown();
    assert!(page.contains("only after 9 reviews in a row find none"), "{page}");
    let link = format!("{RETRY}:4`](<{}#L4>)", editor.uri(RETRY));
    for text in [page, editor.hover(RETRY, 0).unwrap()] {
        assert!(text.contains(&link), "{text}");
    }
}

#[test]
fn a_bug_in_an_ignored_file_is_refused_before_anything_is_asked() {
    let project = project();
    project.write(".gitignore", "out/\n").write("out/made.rs", "fn made() {}\n");
    let mut editor = Editor::start(&project);
    editor.open("out/made.rs");
    editor.await_lens("out/made.rs", "hazard: git ignores this file");
    let refusal = editor.act("out/made.rs", 0, "Record a bug here").unwrap_err();
    assert!(refusal.contains("git ignores out"), "{refusal}");
    assert!(editor.all("tornado/prompt").is_empty());
}

#[test]
fn a_mistyped_area_is_asked_for_again_and_a_review_for_security_is_recorded() {
    let project = project();
    let mut editor = Editor::start(&project);
    editor.answers = ["src/ingets", "src/ingest", "security", ""].map(Into::into).into();
    let recorded = editor.execute("tornado.hunt.probe", Value::Null).unwrap();
    let prompts = editor.all("tornado/prompt");
    assert!(prompts[1]["error"].as_str().unwrap().ends_with("Did you mean src/ingest?"));
    assert_eq!(prompts[2]["prompt"], "What did you look for in src/ingest?");
    assert_eq!(json!([recorded["lens"], recorded["silence"]]), json!(["security", 1]));
    assert_eq!(project.read(".forward/hunt.jsonl").lines().count(), 1);
}
