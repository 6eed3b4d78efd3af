//! Which files are compared, and what settings and saved answers leave out.

use serde_json::json;
use tornado_testkit::Project;

use super::{add, add_three, found};

#[test]
fn an_answer_that_names_the_first_word_holds_for_the_whole_prefix() {
    let project = Project::without_git();
    add(&project, "src", "tax_form_a.go tax_form_b.go tax_form_c.go");
    for answer in [
        "dismiss = [{prefix = 'tax', reason = 'r'}]",
        "dismiss = [{prefix = 'tax_form', reason = 'r'}]",
        "accepted = [{path = 'src', prefix = 'tax_form', language = 'go', files = 3}]",
        "accepted = [{path = 'src', prefix = 'tax', language = 'go', files = 3}]",
    ] {
        project.write("tornado.toml", format!("[topology]\n{answer}"));
        assert!(found(&project, "", "prefix").is_empty(), "{answer}");
    }
}

#[test]
fn roots_excludes_sizes_and_descriptors_narrow_the_scan() {
    let project = Project::with_git();
    for folder in ["app", "old", "web"] {
        add_three(&project, folder, "py");
    }
    add_three(&project, "web", "ts");
    let files = |line| found(&project, line, "file").join(" ");
    assert_eq!(files("app ./old/"), "app old");
    assert_eq!(files("--exclude old --exclude '*/tax_band.ts'"), "app web");
    assert_eq!(files("--min-cluster-size 4"), "");
    project.tornado("topology --min-cluster-size 1").exits(2).says("2 or more");
    project.write(".engineering/docs/ignore.md", "\u{feff}## Ignore\r\n- `old/` — dead\r\n");
    assert_eq!(files(""), "app web web");
    project.write(".engineering/docs/find-folder-topology-drift-scope.md", "## Roots\n- app\n");
    assert_eq!(files(""), "app web");
    project.write(
        "tornado.toml",
        "[topology]\nroots = [\"w*\"]\nlanguage-roots.typescript = [\"app\"]\n",
    );
    assert_eq!(found(&project, "", "language"), ["python"]);
    assert_eq!((files(""), files("app")), ("web".into(), "app".into()));
}

#[test]
fn a_bad_root_blocks_the_scan_and_writes_nothing() {
    let project = Project::with_git();
    add_three(&project, "src", "ts");
    let is_blocked = |roots: &str| {
        let line = format!("topology {roots} --output out --format json");
        let report = project.tornado(&line).exits(2).json();
        assert_eq!((&report["outcome"], &report["findings"]), (&json!("scan-blocked"), &json!([])));
        assert!(!project.path("out").exists());
    };
    ["src nowhere", "..", "src/tax_band.ts"].into_iter().for_each(is_blocked);
    for root in ["nowhere", "no*"] {
        project.write("tornado.toml", format!("[topology]\nroots = [\"{root}\"]\n"));
        is_blocked("");
    }
    project.tornado("status").exits(0).says("unknown");
}

#[test]
fn source_that_was_not_compared_is_counted_and_named() {
    let project = Project::without_git();
    add_three(&project, "game", "lua");
    add(&project, "src", "main.c main.h only.h main_test.c notes.txt");
    let report = project.json("topology");
    assert_eq!(
        report["not_compared"],
        json!([
            {"kind": "Lua file", "count": 3, "example": "game/tax_band.lua"},
            {"kind": "C or C++ header file", "count": 1, "example": "src/only.h"},
            {"kind": "header", "count": 1, "example": "src/main.h"},
            {"kind": "test file", "count": 1, "example": "src/main_test.c"},
        ])
    );
    project.tornado("topology").says("3 Lua files (such as game/tax_band.lua)");
    let sections = project.json("status")["sections"].take();
    let section = sections.as_array().unwrap().iter().find(|it| it["title"] == "Clusters").unwrap();
    assert_eq!(section["tone"], "unknown");
    assert!(section["summary"].as_str().unwrap().contains("3 Lua files"));
    assert_eq!(project.json("topology src --language c")["not_compared"][0]["kind"], "test file");
}

#[test]
fn a_root_that_does_not_parse_is_a_mistake_at_its_place() {
    let project = Project::without_git();
    for line in ["roots = ['src/[']", "language-roots.go = ['src/[']", "roots = ['../src']"] {
        project.write("tornado.toml", format!("[topology]\n{line}\n"));
        project.tornado("status").exits(2).says("tornado.toml:2");
    }
}

#[test]
fn an_unreadable_file_that_is_in_no_cluster_is_named_too() {
    let project = Project::without_git();
    project.write("pkg/main.go", "").write("pkg/torn.go", b"caf\xe9");
    let report = project.json("topology");
    assert_eq!(
        (&report["status"], &report["unreadable"][0]["file"]),
        (&json!("partial"), &json!("pkg/torn.go"))
    );
    project.edit((0..10_000).map(|number| format!("wide/f{number}.go")));
    project.tornado("topology").says("Files in no cluster were not opened");
    project.tornado("topology pkg").says("partial");
    project.tornado("topology --output out").says("partial").says("pkg/torn.go");
}

#[test]
fn config_reads_the_same_in_any_letter_case_and_form_of_accent() {
    let project = Project::without_git();
    add(&project, "cafe\u{301}", "th\u{e9}_vert.go th\u{e9}_noir.go the\u{301}_blanc.go");
    assert_eq!(found(&project, "", "prefix"), ["th\u{e9}"]);
    let scope = "[topology]\nshow = ' Weak'\nlanguage-roots.Go = ['caf\u{e9}']\n";
    assert_eq!(found(project.write("tornado.toml", scope), "", "level"), ["weak"]);
    let dismissal = "dismiss = [{folder = 'caf\u{e9}', prefix = 'THE\u{301}', reason = 'teas'}]";
    assert!(
        found(project.write("tornado.toml", [scope, dismissal].concat()), "", "level").is_empty()
    );
    project.write(
        "tornado.toml",
        "[topology]\n<<<<<<< HEAD\nshow = 'weak'\n=======\n>>>>>>> theirs\n",
    );
    project.tornado("topology").exits(2).says("tornado.toml:2").says("merge conflict");
}

#[cfg(target_os = "linux")]
#[test]
fn a_cluster_in_a_folder_whose_name_is_not_utf8_can_be_accepted() {
    let project = Project::without_git();
    add_three(&project, "pkg", "go");
    project.shell(r#"mv pkg "$(printf 'caf\351')""#).exits(0);
    assert_eq!(found(&project, "", "prefix"), ["tax"]);
    project.tornado("cluster accept").exits(0);
    assert!(found(&project, "", "prefix").is_empty());
}

#[cfg(unix)]
#[test]
fn a_config_that_links_to_nothing_is_not_taken_for_none() {
    let project = Project::without_git();
    project.shell("ln -s ../shared.toml tornado.toml").exits(0);
    project.tornado("topology").exits(2).says("leads nowhere");
}
