//! `tornado report`. How it looks is checked in a browser, by `tests/outputs/report-browser`.

use serde_json::json;
use tornado_testkit::{Editor, Project};

fn report(project: &Project) -> String {
    project.tornado("report --output ../report.html").exits(0);
    project.read("../report.html")
}

#[test]
fn the_demo_has_every_chapter_and_nothing_private() {
    let project = Project::demo();
    let before = project.git("status --porcelain --ignored");
    let html = report(&project);
    assert!(html.contains("things to fix first"));
    for id in ["map", "trend", "hotspots", "clusters", "hunt", "goal", "sensitivity"] {
        assert!(html.contains(&format!("<section id=\"{id}\">")), "no {id}");
    }
    for private in [project.root.to_str().unwrap(), "example.com", "<script", "http:", "https:"] {
        assert!(!html.contains(private), "it holds {private}");
    }
    assert_eq!(project.git("status --porcelain --ignored"), before);
}

#[test]
fn what_cannot_be_measured_is_never_an_all_clear() {
    let (without_git, young) = (Project::without_git(), Project::with_git());
    without_git.edit(["src/a.rs"]);
    for project in [&without_git, &young] {
        let html = report(project);
        assert!(html.contains("known to judge the files per change"));
        assert!(
            !html.contains("Nothing needs attention")
                && !html.contains(project.root.to_str().unwrap())
        );
    }
}

#[test]
fn every_change_is_accounted_for_and_subjects_stay_text() {
    let project = Project::with_git();
    project.commit_many((0..30).map(|_| ("<b>Fix</b> \x1b[2J\u{202e}", vec!["src/a.rs"])));
    project.commit("Explain", &["README.md"]);
    let html = report(&project);
    assert!(html.contains("<h1>Nothing needs attention:"));
    assert!(html.contains("Of 31 changes: 29 measured; 1 with only tests"));
    assert!(html.contains("1 set aside (root commit × 1)"));
    assert!(html.contains("&#60;b&#62;Fix&#60;/b&#62; \\u{1b}[2J\\u{202e}"));
    assert!(!html.contains(['\x1b', '\u{202e}']));
}

#[test]
fn the_map_does_not_grow_with_the_number_of_folders() {
    let project = Project::without_git();
    project
        .edit((0..3000).map(|number| format!("p{}/m{}/s{number}/lib.rs", number % 5, number % 60)));
    let html = report(&project);
    assert!(html.contains("3000 files, by folder"));
    assert!((60..400).contains(&html.matches("style=\"left:").count()));
}

#[test]
fn it_never_replaces_another_kind_of_file() {
    let project = Project::without_git();
    project
        .write("main.rs", "kept")
        .tornado("report --output main.rs")
        .exits(2)
        .says("is no .html file");
    assert_eq!(project.read("main.rs"), "kept");
}

#[test]
fn an_editor_is_shown_one_kept_outside_the_repository() {
    let project = Project::with_git();
    project.commit("Start", &["src/a.rs"]);
    let mut editor = Editor::start(&project);
    let written = editor.execute("tornado.report", json!(null)).unwrap();
    assert_eq!(editor.take("window/showDocument")["external"], true);
    let file = written["file"].as_str().unwrap();
    assert!(file.starts_with(project.home.to_str().unwrap()));
    assert!(std::fs::read_to_string(file).unwrap().starts_with("<!DOCTYPE html>"));
    assert_eq!(project.git("status --porcelain --ignored"), "");
}

#[test]
fn a_page_that_someone_has_changed_is_not_replaced() {
    let project = Project::without_git();
    for (line, file) in [("report --output a.html", "a.html"), ("topology --output .", "report.md")]
    {
        project.tornado(line).exits(0);
        project.tornado(line).exits(0);
        let annotated = project.read(file).replacen("\n", "\nOur notes\n", 1);
        project.write(file, &annotated).tornado(line).exits(2).says("has been changed since");
        assert_eq!(project.read(file), annotated);
    }
}

#[test]
fn a_read_is_printed_with_every_digit() {
    let project = Project::with_git();
    project.commit("Start", &["a.rs"]);
    let draft = "intent = 'Fewer bytes'\n\
        objective = { metric = 'bytes', comparator = '<=', target = 1000, baseline = 2000000 }\n\
        wall = [{ metric = 'errors', comparator = '<=', threshold = 5, kind = 'tripwire' }]\n\
        metric.bytes = { manual = 'the build', max_age = '1d' }\n\
        metric.errors = { manual = 'the log', max_age = '1d' }\n";
    project
        .write("../draft.toml", draft)
        .tornado("okr frame record ../draft.toml --run r")
        .exits(0);
    project.tornado("okr read bytes --value 1534567").exits(0);
    project.tornado("okr read errors --value 4.9999999").exits(0);
    let html = report(&project);
    assert!(html.contains(">1,534,567</b>") && html.contains(">4.9999999</b>"));
}
