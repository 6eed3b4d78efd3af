//! Scattered decisions over the protocol.

use tornado_testkit::Editor;

use crate::cli::scatter::{FILES, options};

const CODE: &str = "scattered_decision";

#[test]
fn each_file_points_to_the_others_lines_until_the_decision_is_accepted() {
    let project = options();
    let mut editor = Editor::start(&project);
    for file in FILES {
        let found = editor.await_diagnostic(file, CODE);
        assert_eq!(found["range"]["start"]["line"], 8);
        let related = found["relatedInformation"].as_array().unwrap();
        let lines = related.iter().map(|it| &it["location"]["range"]["start"]["line"]);
        assert_eq!(lines.collect::<Vec<_>>(), [8, 8]);
    }
    editor.open(FILES[0]);
    editor.act(FILES[0], 8, "Draft a goal").unwrap();
    editor.execute("tornado.decision.accept", "src/app.go --reason 'a file format'").unwrap();
    editor.await_no_diagnostic(FILES[0], CODE);
    let hover = editor.hover(FILES[0], 0).unwrap();
    assert!(hover.contains("src/server.go:9") && hover.contains("a file format"), "{hover}");
}

#[test]
fn a_saved_repair_takes_the_diagnostic_away() {
    let project = options();
    let mut editor = Editor::start(&project);
    editor.await_diagnostic(FILES[1], CODE);
    project.write(FILES[0], "package main\n");
    editor.await_no_diagnostic(FILES[1], CODE);
}
