//! Moving a cluster through an editor.

use serde_json::{Value, json};
use tornado_testkit::{Abilities, Editor, Project};

const CODE: &str = "flat_prefix_cluster";
const MEMBER: &str = "src/tax-a.ts";
const MOVE: &str = "tornado.cluster.move";

fn start(abilities: Abilities) -> (Project, Editor) {
    let project = Project::with_git();
    project.edit(('a'..='e').map(|name| format!("src/tax-{name}.ts")));
    project.edit((0..15).map(|number| format!("src/other{number}.ts")));
    project.write(MEMBER, "import './tax-b';\r\n").write("src/tax-a.test.ts", "");
    project.write("src/cart.ts", "import './tax-a';\n");
    project.commit("Start", &[]);
    let mut editor = Editor::start_with(&project, abilities, json!({}));
    editor.open(MEMBER);
    editor.await_diagnostic(MEMBER, CODE);
    (project, editor)
}

fn confirm_move(editor: &mut Editor) -> Result<Value, String> {
    editor.answers = ["Confirm".to_owned()].into();
    editor.execute(MOVE, "src tax")
}

#[test]
fn the_edit_is_shown_and_confirmed_and_holds_only_renames() {
    let (project, mut editor) = start(Abilities::Plugin);
    editor.answers = ["Cancel".to_owned()].into();
    assert!(editor.act(MEMBER, 0, "Move into a folder").unwrap_err().contains("not confirmed"));
    assert!(editor.take_shown().1.contains("src/tax/a.test.ts"));
    assert!(!project.path("src/tax").exists());

    let moved = confirm_move(&mut editor).unwrap();
    let edit = editor.take("workspace/applyEdit");
    let changes = edit["edit"]["documentChanges"].as_array().unwrap();
    let (openings, changes) = changes.split_at(changes.len() - 6);
    assert!(changes.iter().all(|change| change["kind"] == "rename"));
    assert!(openings.iter().all(|opening| opening["edits"] == json!([])));
    assert!(openings.iter().any(|it| it["textDocument"]["uri"] == editor.uri("src/cart.ts")));
    let place = |file| changes.iter().position(|it| it["oldUri"] == editor.uri(file)).unwrap();
    assert!(place("src/tax-b.ts") < place(MEMBER));
    assert_eq!(changes[place(MEMBER)]["options"], json!({"ignoreIfExists": true}));
    assert_eq!(editor.diagnostic("src", CODE), None);
    // No language server was there to mend them.
    assert_eq!(project.read("src/cart.ts"), "import './tax-a';\n");
    assert_eq!(moved["references"][0]["path"], "src/cart.ts");
    assert_eq!(moved["references"][1]["path"], "src/tax/a.ts");
}

#[test]
fn a_mended_buffer_counts_and_is_named_until_it_is_saved() {
    let (project, mut editor) = start(Abilities::Plugin);
    editor.open("src/cart.ts");
    editor.type_text("src/cart.ts", "import './tax/a';\n");
    editor.open("src/other1.ts");
    editor.type_text("src/other1.ts", "import './tax-c';\n");
    let moved = confirm_move(&mut editor).unwrap();
    assert_eq!(moved["unsaved"], json!(["src/cart.ts"]));
    assert_eq!(moved["references"][0]["path"], "src/other1.ts");

    let mut page = (String::new(), String::new());
    while !page.1.contains("Save all files") {
        page = editor.take_shown();
    }
    project.write("src/cart.ts", "import './tax/a';\n");
    editor.open(&page.0);
    assert_eq!(editor.act(&page.0, 0, "Search again").unwrap()["unsaved"], json!([]));
}

#[test]
fn nothing_moves_with_unsaved_edits_or_a_destination_that_exists() {
    let (project, mut editor) = start(Abilities::Plugin);
    editor.open("src/tax-a.test.ts");
    editor.type_text("src/tax-a.test.ts", "// typed");
    assert!(confirm_move(&mut editor).unwrap_err().contains("unsaved edits in src/tax-a.test.ts"));
    editor.close("src/tax-a.test.ts");

    editor.open("src/tax/b.ts");
    assert!(confirm_move(&mut editor).unwrap_err().contains("src/tax/b.ts, which exists"));
    editor.close("src/tax/b.ts");
    project.write("src/tax/C.ts", "");
    assert!(confirm_move(&mut editor).unwrap_err().contains("clash with src/tax/C.ts"));
    assert!(editor.all("workspace/applyEdit").is_empty());

    // An editor's own line ends are no edit.
    std::fs::remove_file(project.path("src/tax/C.ts")).unwrap();
    editor.type_text(MEMBER, "import './tax-b';\n");
    confirm_move(&mut editor).unwrap();
}

#[test]
fn an_editor_that_stops_is_not_taken_to_have_finished() {
    let (project, mut editor) = start(Abilities::Plugin);
    editor.renames_allowed = 0;
    assert!(confirm_move(&mut editor).unwrap_err().contains("the disk is full"));
    assert!(!project.path("src/tax").exists());
    editor.renames_allowed = 2;
    let moved = confirm_move(&mut editor).unwrap();
    assert_eq!(
        [&moved["moved"], &moved["not_moved"]].map(|it| it.as_array().unwrap().len()),
        [2, 4]
    );
    assert!(moved["failure"]["cause"].as_str().unwrap().contains("the disk is full"));
}

#[test]
fn with_no_dialog_a_page_lists_every_rename_and_a_changed_plan_asks_again() {
    let (project, mut editor) = start(Abilities::Bare);
    editor.execute(MOVE, "src tax").unwrap_err();
    let (page, text) = editor.take_shown();
    assert!(text.contains("src/tax-e.ts → src/tax/e.ts"), "{text}");
    project.edit(["src/tax-f.ts"]);
    editor.open(&page);
    editor.act(&page, 0, "Confirm").unwrap_err();
    assert!(project.path(MEMBER).exists());
    let page = editor.take_shown().0;
    editor.open(&page);
    editor.act(&page, 0, "Confirm").unwrap();
    assert!(project.path("src/tax/f.ts").exists());
}

#[test]
fn an_editor_that_cannot_rename_is_sent_no_edit_and_gets_the_commands() {
    let (project, _) = start(Abilities::Plugin);
    let capabilities = json!({
        "workspace": {"applyEdit": true, "workspaceEdit": {"resourceOperations": ["create"]}},
    });
    let mut editor =
        Editor::start_with(&project, Abilities::Bare, json!({"capabilities": capabilities}));
    assert!(editor.execute(MOVE, "src tax").unwrap_err().contains("an editor that can rename"));
    editor.execute("tornado.cluster.preview", "src tax").unwrap();
    assert!(editor.take_shown().1.contains("git mv src/tax-a.ts src/tax/a.ts"));
    assert!(editor.all("workspace/applyEdit").is_empty());
}
