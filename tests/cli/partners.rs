//! The file that a change has forgotten.

use serde_json::{Value, json};
use tornado_testkit::{Editor, Project};

use super::scatter::{FILES, options};

fn append(project: &Project, file: &str, line: &str) {
    project.write(file, format!("{}{line}\n", project.read(file)));
}

fn paths(partners: &Value) -> Vec<&str> {
    partners.as_array().unwrap().iter().map(|it| it["path"].as_str().unwrap()).collect()
}

/// A decision whose files mostly change alone, so that history by itself gives no hint.
fn busy_options() -> Project {
    let project = options();
    for number in 0..12 {
        project.commit("Tune", &[FILES[number % 3]]);
    }
    project
}

#[test]
fn partners_follow_renames_and_skip_deleted_files_and_version_bumps() {
    let project = Project::with_git();
    project.commit("Start", &["main.rs"]);
    project.commit_many(vec![("Change the schema", vec!["schema.rs", "client.rs", "old.rs"]); 9]);
    project.commit_many(vec![("Bump version to 1.2.3", vec!["schema.rs", "Cargo.toml"]); 20]);
    project.git("rm --quiet old.rs");
    project.git("mv client.rs api.rs");
    project.commit("Tidy", &[]);
    let missing = &project.json("partners schema.rs")["missing"];
    assert_eq!((missing.as_array().unwrap().len(), &missing[0]["path"]), (1, &json!("api.rs")));
    assert_eq!(project.json("partners schema.rs api.rs")["missing"], json!([]));

    let mut editor = Editor::start(&project);
    project.edit(["schema.rs"]);
    let hint = editor.await_diagnostic("schema.rs", "missing_partner");
    assert!(
        hint["message"]
            .as_str()
            .unwrap()
            .starts_with("9 of the last 9 changes here also changed api.rs")
    );
    assert_eq!(hint["severity"], 3);
    editor.open("schema.rs");
    assert!(editor.hover("schema.rs", 0).unwrap().contains("also changed"));
    let briefing = editor.act("schema.rs", 0, "before editing").unwrap();
    assert_eq!(briefing["partners"][0]["path"], "api.rs");
    project.tornado("partners").exits(0).says("api.rs");
    project.edit(["api.rs"]);
    editor.await_no_diagnostic("schema.rs", "missing_partner");
}

#[test]
fn a_new_name_in_two_places_of_a_decision_names_the_third_and_its_siblings() {
    let project = busy_options();
    let mut editor = Editor::start(&project);
    append(&project, FILES[0], "use0(RETRY_BUDGET)");
    append(&project, FILES[1], "use1(other_thing)");
    assert_eq!(project.json("partners")["missing"], json!([]));

    append(&project, FILES[1], "use1(retryBudget)");
    let said = "src/server.go:9: RETRY_BUDGET is new in src/app.go and src/options.go";
    project.tornado("partners").exits(0).says(said).says("which has MAX_CHUNK");
    project.tornado("check").exits(0).says("but not in src/server.go");
    let hint = editor.await_diagnostic(FILES[0], "missing_partner");
    assert_eq!(hint["range"]["start"]["line"], project.read(FILES[0]).lines().count() - 1);
    assert_eq!(hint["relatedInformation"][0]["location"]["range"]["start"]["line"], 8);

    project.git("add --all");
    append(&project, FILES[2], "use2(RETRY_BUDGET)");
    editor.await_no_diagnostic(FILES[0], "missing_partner");
    project.tornado("check --staged").says("but not in src/server.go");
}

#[test]
fn a_rare_name_in_the_edit_ranks_its_file_first_with_no_shared_history() {
    let project = Project::with_git();
    project.write("pay/tax.py", "def round_cents(x):\n    return x\n\ndef rate():\n    pass\n");
    project.write("pay/card.py", "LIMIT = 3\n");
    project.write("mail/receipt.py", "# round_cents\ntotal = round_cents(price)\n");
    project.write("mail/other.py", "# round_cents\n").commit("Start", &[]);
    assert_eq!(paths(&project.json("context pay/tax.py")["partners"]), ["pay/card.py"]);

    project.write("pay/tax.py", project.read("pay/tax.py").replace("round_cents", "to_cents"));
    assert_eq!(paths(&project.json("context")["partners"]), ["mail/receipt.py", "pay/card.py"]);
    let reason =
        "mail/receipt.py:2: it still has round_cents, whose definition in pay/tax.py is gone";
    project.tornado("context").says(reason);
    project.git("rm --quiet --force pay/tax.py");
    project.tornado("context").says(reason);
}

#[test]
fn a_briefing_offers_the_changes_that_went_through_a_decision_to_copy_from() {
    let examples = &busy_options().json("context src/app.go")["examples"];
    assert_eq!(examples[0]["subject"], "Add max_chunk");
    assert_eq!((&examples[1]["files"], examples.get(2)), (&json!(FILES), None));
}

#[test]
fn a_change_that_is_too_wide_is_said_not_to_be_judged() {
    let project = options();
    project.edit((0..30).map(|number| format!("lib/f{number}.go"))).edit([FILES[0]]);
    project.tornado("partners").exits(0).says("too wide to judge");
    assert_eq!(project.json("context")["unknown"][0]["feature"], "Partners");
}

#[test]
fn the_backtest_knows_only_what_came_before_each_change() {
    let project = Project::with_git();
    let pair =
        |number| vec![format!("a{number}/one{number}.rs"), format!("b{number}/two{number}.rs")];
    project.commit_many((0..8).flat_map(pair).map(|file| ("Start", vec![file])));
    project.commit_many((0..16).map(|number| ("Work", pair(number / 2 % 8))));
    // The second change of each pair can be foreseen, and it is too soon for a hint.
    let expected = json!({"changes": 16, "in_top_five": 0.5, "hinted_when_whole": 0.0,
        "named_when_hidden": 0.0, "named_when_hinted": null});
    assert_eq!(project.tornado("backtest --format json").json()["partners"], expected);
    project.commit_many(vec![("Work", pair(0)); 48]);
    let figures = &project.tornado("backtest --format json").json()["partners"];
    assert_eq!([&figures["named_when_hidden"], &figures["named_when_hinted"]], [1.0; 2]);
}
