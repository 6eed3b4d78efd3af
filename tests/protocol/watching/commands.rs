//! A command answers for the project as it is, however far behind the watcher may be.

use super::*;

#[test]
fn a_command_sees_what_was_done_the_moment_before() {
    let project = Project::with_git();
    project.commit("Start", &["src/main.ts"]);
    let mut editor = Editor::start(&project);
    for round in 0..30 {
        let file = format!("src/{}/deep/{round}.ts", round / 2);
        project.edit([&file]);
        assert_eq!(editor.execute("tornado.partners", "").unwrap()["files"], json!([file]));
        if round % 3 == 0 {
            project.commit("Keep it", &[]);
        } else {
            std::fs::remove_file(project.path(&file)).unwrap();
        }
        assert_eq!(editor.execute("tornado.partners", "").unwrap()["files"], json!([]));
    }
}

#[cfg(unix)]
#[test]
fn a_command_sees_what_no_watch_reports() {
    for (before, change, command) in [
        (
            "touch new.ts; echo new.ts > ~/list",
            "git config --global core.excludesFile ~/list",
            "partners",
        ),
        ("touch new.ts", "mkdir -p ~/.config/git; echo new.ts > ~/.config/git/ignore", "partners"),
        (
            "touch new.ts; echo new.ts > ~/list; echo '[a] b' > ~/more; git config include.path ~/more",
            "git config --file ~/more core.excludesFile ~/list",
            "partners",
        ),
        ("true", "cd ../..; mv outer old; cp -a old outer; touch outer/clone/new.ts", "partners"),
        ("true", "git log --patch", "scatter"),
    ] {
        let origin = Project::with_git();
        origin.commit("Start", &["a.ts"]);
        origin.commit("More", &["a.ts"]);
        origin.git("config uploadpack.allowFilter true");
        origin.shell("git clone -q --filter=blob:none file://$PWD ../outer/clone").exits(0);
        let project = origin.at("../outer/clone");
        project.shell(before).exits(0);
        let (mut editor, id) = (Editor::start(&project), format!("tornado.{command}"));
        // The first comes with the setting of the watches.
        editor.execute(&id, "").unwrap();
        let earlier = editor.execute(&id, "").unwrap();
        project.shell(change).exits(0);
        let now = editor.execute(&id, "").unwrap();
        assert!(now != earlier && now == project.json(command), "{change}: {now}");
    }
}

#[cfg(unix)]
const GOAL: &str = r#"intent = "Sell more"
objective = { metric = "sales", comparator = ">=", target = 100, baseline = 50 }
wall = [{ metric = "cost", comparator = "<=", threshold = 80, kind = "drift" }]
metric.sales = { manual = "the till", max_age = "1d" }
metric.cost = { manual = "the books", max_age = "1d" }
"#;

#[cfg(unix)]
#[test]
fn a_goals_measurement_is_out_of_date_after_any_edit_until_that_is_undone() {
    let project = started();
    let inner = "git init -q lib && cd lib && echo a >a.rs && git add . && git commit -qm Start";
    project.write("../goal.toml", GOAL).shell(inner).exits(0);
    project.shell("git add lib && cp src/a.ts ../a.ts").exits(0);
    project.tornado("okr frame record ../goal.toml --run sales").exits(0);
    let (mut editor, _) = with_log(&project);
    editor.execute("tornado.okr.read", "cost --value 1").unwrap();
    assert_eq!(project.json("okr status")["walls"][0]["verdict"], "held");
    let mut after = |line: &str| {
        project.shell(line).exits(0);
        editor.execute("tornado.okr.status", "").unwrap()["walls"][0]["verdict"].clone()
    };
    for (edit, undo) in [
        ("echo more >>src/a.ts", "cp ../a.ts src"),
        ("rm src/a.ts", "cp ../a.ts src"),
        ("echo new >src/b.ts", "rm src/b.ts"),
        ("chmod +x src/a.ts", "chmod -x src/a.ts"),
        ("echo b >lib/a.rs", "echo a >lib/a.rs"),
        (
            "tornado report --output r.html; echo more >>r.html",
            "rm r.html; tornado report --output r.html",
        ),
    ] {
        assert_eq!(after(edit), "stale", "{edit}");
        assert_eq!(after(undo), "held", "{undo}");
    }
}
