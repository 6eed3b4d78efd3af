//! A commit's diff, as an editor asks for it.

use serde_json::{Value, json};
use tornado_testkit::{Editor, Project};

/// Each changed file's name and text, before and after.
fn sides(editor: &mut Editor, id: &str) -> Vec<[String; 2]> {
    let diff = editor.request("tornado/commitDiff", json!({"uri": editor.uri("a.rs"), "id": id}));
    let mut side = |version: &Value| match version["uri"].as_str() {
        Some(uri) => {
            let text = editor.request("tornado/storedText", version.clone()).unwrap();
            format!("{}: {}", uri.rsplit('/').next().unwrap(), text.as_str().unwrap())
        }
        None => String::new(),
    };
    let files = diff.unwrap()["files"].as_array().unwrap().clone();
    files.iter().map(|file| [side(&file[0]), side(&file[1])]).collect()
}

#[test]
fn a_diff_has_what_git_stores_and_runs_none_of_its_drivers() {
    let project = Project::with_git();
    project.write("a.rs", "one").write("b.rs", "moved").write("c.rs", "gone");
    project.git("add -A");
    project.git("commit -m Start");
    project.git("mv b.rs d.rs");
    project.git("rm c.rs");
    project.write("a.rs", "two").write("e.png", b"\0\x01");
    project.git("add -A");
    project.git("commit -m Change");
    project.write(".gitattributes", "* diff=run filter=run\n");
    for key in ["diff.run.textconv", "diff.run.command", "filter.run.smudge"] {
        project.git(&format!("config {key} 'touch ran'"));
    }

    let mut editor = Editor::start(&project);
    let changed = sides(&mut editor, "HEAD");
    assert_eq!(
        changed[..3],
        [["a.rs: one", "a.rs: two"], ["c.rs: gone", ""], ["b.rs: moved", "d.rs: moved"]]
    );
    assert!(changed[3][1].contains("is not text"), "{changed:?}");
    assert_eq!(sides(&mut editor, "HEAD~")[0], ["", "a.rs: one"]);
    assert!(!project.path("ran").exists());

    let unknown = json!({"uri": editor.uri("a.rs"), "id": "0123abcd"});
    assert!(editor.request("tornado/commitDiff", unknown).unwrap_err().contains("0123abcd"));
}
