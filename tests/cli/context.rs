//! The briefing before an edit.

use serde_json::json;
use tornado_testkit::{Editor, Project};

use super::scatter::{FILES, options};

const DRAFT: &str = r#"intent = "Keep the server small"
[objective]
metric = "bugs"
comparator = "<="
target = 0
[[wall]]
metric = "start_seconds"
comparator = "<="
threshold = 8
kind = "tripwire"
guards = ["src/server.go"]
[metric.bugs]
manual = "the tracker"
max_age = "1d"
[metric.start_seconds]
manual = "the dashboard"
max_age = "1d"
"#;

#[test]
fn a_briefing_has_partners_and_a_checklist_of_the_files_decisions() {
    let project = options();
    let briefing = project.json("context src/app.go");
    assert_eq!(briefing["partners"][0]["path"], FILES[1]);
    assert_eq!(briefing["decisions"][0]["files"], json!(FILES));
    project.tornado("context").exits(0).says("There is no current change");
    project.edit([FILES[0]]);
    project.tornado("context").exits(0).says("src/app.go:9 (edited)").says("src/options.go:9");
    assert_eq!(project.json("context src")["files"], json!(FILES));
    project.tornado("context src/ap.go").exits(0).says("taken as new: src/ap.go");
    project.tornado("context /").exits(2).says("outside the project");

    let mut editor = Editor::start(&project);
    let shown = editor.execute("tornado.context", json!({"files": [FILES[0]]})).unwrap();
    assert_eq!(shown, project.json("context src/app.go"));
}

#[test]
fn finds_and_limits_are_told_only_for_their_own_files() {
    let project = options();
    project.write("../draft.toml", DRAFT);
    project.tornado("okr frame record ../draft.toml --run small").exits(0);
    project
        .tornado("hunt probe src --lens correctness --find 'It leaks' --place src/server.go:3")
        .exits(0);
    let told = project.tornado("context src/server.go").exits(0);
    told.says("src/server.go:3 It leaks").says("must be at most 8 (goal small)");
    let other = project.json("context src/app.go");
    assert_eq!((&other["finds"], &other["limits"]), (&json!([]), &json!([])));
}

#[test]
fn a_briefing_stays_short_however_much_there_is_to_say() {
    let project = options();
    for number in 0..12 {
        let find = format!("Bug {number}: {}", "a b ".repeat(40));
        let probe =
            format!("hunt probe src --lens correctness --find '{find}' --place src/app.go:3");
        project.tornado(&probe).exits(0);
    }
    let words = |line| project.tornado(line).exits(0).stdout.split_whitespace().count();
    assert!(words("context src/app.go") < 250 && words("context src/app.go --all") > 250);
    assert_eq!(project.json("context src/app.go")["finds"].as_array().unwrap().len(), 12);
}

#[test]
fn a_briefing_needs_no_git() {
    let project = Project::without_git();
    project.write("a.rs", "fn main() {}\n");
    assert_eq!(project.json("context a.rs")["partners"], json!([]));
}

#[test]
fn a_mistyped_file_gets_a_suggestion() {
    let run = Project::demo().tornado("context src/biling/tax.ts");
    run.says("taken as new: src/biling/tax.ts. Did you mean src/billing/tax.ts?");
}
