//! What the server notices by itself, and what it leaves alone.

mod commands;
mod effort;

use std::time::Duration;

use serde_json::{Value, json};
use tornado_testkit::{Abilities, Editor, Project, Wire, binary};

const CLUSTER: &str = "flat_prefix_cluster";
const REFRESH: &str = "::Board in";
const SETTLED: Duration = Duration::from_millis(500);

fn add_cluster(project: &Project, folder: &str) {
    project
        .edit(["parser", "types", "validator"].map(|part| format!("{folder}/billing_{part}.ts")));
}

fn started() -> Project {
    let project = Project::with_git();
    project.commit_many((0..20).map(|number| (format!("Change {number}"), vec!["src/a.ts"])));
    project
}

/// An editor, and a count of the times that its server has logged a text.
fn with_log(project: &Project) -> (Editor, impl Fn(&str) -> usize + use<>) {
    let log = project.home.join("log");
    let wire = Wire::spawn(
        project
            .command(binary())
            .env("TORNADO_LOG", "trace")
            .stderr(std::fs::File::create(&log).unwrap()),
    );
    let mut editor = Editor::attach(wire, project.root.clone(), Abilities::Plugin, json!({}));
    editor.await_lens("src/a.ts", "files/change");
    let count = move |text: &str| std::fs::read_to_string(&log).unwrap().matches(text).count();
    // The second snapshot covers what happened before the watches were set.
    editor.until("the second snapshot", |_| count(REFRESH) >= 2);
    editor.listen(SETTLED);
    (editor, count)
}

#[test]
fn files_and_folders_that_come_move_and_go() {
    let project = started();
    let mut editor = Editor::start(&project);
    editor.await_lens("src/a.ts", "files/change");
    add_cluster(&project, "src/new/deep");
    editor.await_diagnostic("src/new/deep", CLUSTER);
    std::fs::rename(project.path("src/new"), project.path("lib")).unwrap();
    editor.await_diagnostic("lib/deep", CLUSTER);
    editor.await_no_diagnostic("src/new/deep", CLUSTER);
    std::fs::remove_file(project.path("lib/deep/billing_types.ts")).unwrap();
    editor.await_no_diagnostic("lib/deep", CLUSTER);
    std::fs::remove_dir_all(project.path("lib")).unwrap();
    project.edit(["lib/deep/other.ts"]);
    editor.listen(SETTLED);
    add_cluster(&project, "lib/deep");
    editor.await_diagnostic("lib/deep", CLUSTER);
}

#[test]
fn ignore_files_and_config() {
    let project = started();
    add_cluster(&project, "src/pay");
    let mut editor = Editor::start(&project);
    for (file, hiding) in [
        (".gitignore", "pay/"),
        ("src/.gitignore", "/pay"),
        (".git/info/exclude", "billing_*"),
        ("tornado.toml", "topology.exclude = ['src/pay']"),
    ] {
        editor.await_diagnostic("src/pay", CLUSTER);
        project.write(file, hiding);
        editor.await_no_diagnostic("src/pay", CLUSTER);
        std::fs::remove_file(project.path(file)).unwrap();
    }
}

#[test]
fn commits_checkouts_rebases_fetches_and_repacks() {
    let origin = started();
    origin.git("clone -q . ../clone");
    let project = origin.at("../clone");
    let mut editor = Editor::start(&project);
    editor.open("src/a.ts");
    let await_newest = |editor: &mut Editor, subject: &str, is_there: bool| {
        editor.until(subject, |editor| {
            editor.hover("src/a.ts", 0).is_some_and(|card| card.contains(subject) == is_there)
        });
    };
    await_newest(&mut editor, "Change 19", true);
    project.commit("Made outside", &["src/a.ts", "src/b.ts", "src/c.ts"]);
    await_newest(&mut editor, "Made outside", true);
    editor.take("workspace/codeLens/refresh");
    project.git("switch -q --detach HEAD~3");
    await_newest(&mut editor, "Change 19", false);
    project.git("switch -qc topic origin/main");
    project.commit("On the topic", &["src/d.ts"]);
    origin.commit("Landed upstream", &["src/a.ts"]);
    project.git("fetch -q");
    project.git("rebase -q origin/main");
    await_newest(&mut editor, "Landed upstream", true);
    editor.listen(SETTLED);
    let before = (editor.lenses("src/a.ts"), editor.hover("src/a.ts", 0));
    project.git("gc -q --prune=now");
    editor.listen(SETTLED);
    assert_eq!((editor.lenses("src/a.ts"), editor.hover("src/a.ts", 0)), before);
}

#[test]
fn a_folder_without_git_has_clusters_and_gains_history_when_git_arrives() {
    let project = Project::without_git();
    add_cluster(&project, "src");
    let mut editor = Editor::start(&project);
    editor.await_diagnostic("src", CLUSTER);
    project.tornado("status").exits(0).says("not in a git repository");
    project.git("init -q");
    project.commit("Start", &[]);
    project.commit_many((0..20).map(|number| (format!("Change {number}"), vec!["src/a.ts"])));
    editor.until("history", |editor| {
        editor.hover("src/a.ts", 0).is_some_and(|card| card.contains("Change 19"))
    });
}

#[test]
fn several_folders_one_of_them_below_its_git_root() {
    let (first, second) = (started(), started());
    add_cluster(&first, "src/pay");
    add_cluster(&first, "other");
    add_cluster(&second, "lib");
    let mut editor = Editor::start(&first.at("src"));
    editor.await_diagnostic("pay", CLUSTER);
    editor.await_lens("a.ts", "files/change");
    assert!(editor.diagnostic(first.path("other").to_str().unwrap(), CLUSTER).is_none());
    let lib = second.path("lib").to_str().unwrap().to_owned();
    let folder = json!([{"uri": editor.uri(second.root.to_str().unwrap()), "name": "second"}]);
    editor.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({"event": {"added": folder, "removed": []}}),
    );
    editor.await_diagnostic(&lib, CLUSTER);
    editor.open(&format!("{lib}/billing_types.ts"));
    editor.cursor = Some((format!("{lib}/billing_types.ts"), 0));
    assert_eq!(editor.execute("tornado.topology", "").unwrap()["findings"][0]["file"], "lib");
    editor.close(&format!("{lib}/billing_types.ts"));
    editor.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({"event": {"added": [], "removed": folder}}),
    );
    editor.await_no_diagnostic(&lib, CLUSTER);
}

#[test]
fn with_no_folder_nothing_is_walked() {
    let project = Project::without_git();
    add_cluster(&project, "src");
    let mut editor =
        Editor::start_with(&project, Abilities::Plugin, json!({"workspaceFolders": null}));
    editor.open("src/billing_types.ts");
    assert!(editor.execute("tornado.status", "").unwrap_err().contains("no project is open"));
    assert!(editor.all_diagnostics().is_empty());
}

#[cfg(unix)]
#[test]
fn answers_come_in_the_editors_own_spelling() {
    let project = started();
    add_cluster(&project, "(auth) [x]");
    let link = project.home.join("link");
    std::os::unix::fs::symlink(&project.root, &link).unwrap();
    let mut editor = Editor::attach(
        Wire::spawn(&mut project.command(binary())),
        link.clone(),
        Abilities::Plugin,
        json!({}),
    );
    editor.await_diagnostic("(auth) [x]", CLUSTER);
    let uri = format!("file://{}/%28auth%29%20%5bx%5d/billing%5Ftypes.ts", link.display());
    editor.notify(
        "textDocument/didOpen",
        json!({"textDocument": {"uri": uri, "languageId": "", "version": 1, "text": ""}}),
    );
    editor.await_diagnostic("(auth) [x]/billing_types.ts", CLUSTER);
    assert!(
        editor
            .all("textDocument/publishDiagnostics")
            .iter()
            .any(|published| published["uri"] == uri)
    );
}

#[cfg(unix)]
#[test]
fn a_drive_letter_is_one_document_however_its_colon_is_spelt() {
    let outer = Project::without_git();
    outer.git("init -q C:");
    let project = outer.at("C:");
    project.write("tornado.toml", "");
    let mut editor = Editor::start(&project);
    let (plain, escaped) =
        (editor.uri("tornado.toml"), editor.uri("tornado.toml").replace("C:", "C%3A"));
    editor.notify(
        "textDocument/didOpen",
        json!({"textDocument": {"uri": escaped, "languageId": "", "version": 1, "text": ""}}),
    );
    assert_ne!(plain, escaped);
    editor.type_text("tornado.toml", "unknown = 1");
    assert_eq!(editor.take("textDocument/publishDiagnostics")["uri"], escaped);
}

#[test]
fn tracked_files_in_ignored_folders_and_rules_kept_elsewhere() {
    let project = started();
    project.commit("Tracked", &["local/deep/kept.ts"]);
    project.write(".git/info/exclude", "local/");
    project.shell("mkdir -p ~/.config/git; touch ~/t.toml; ln -s ~/t.toml tornado.toml").exits(0);
    let (mut editor, _) = with_log(&project);
    project.edit(["local/deep/kept.ts"]);
    editor.await_lens("src/a.ts", "yours 1");
    project.edit(["src/mine.ts"]);
    editor.await_lens("src/a.ts", "yours 2");
    project.write("../home/.config/git/ignore", "mine.ts");
    editor.await_lens("src/a.ts", "yours 1");
    project.write("../home/t.toml", "unknown = 1");
    editor.await_diagnostic("tornado.toml", "invalid_config");
}

#[test]
fn rules_that_git_ignores_or_that_the_user_sets_up_later() {
    let project = started();
    add_cluster(&project, "lib");
    project.write(".gitignore", ".*").write(".engineering/docs/ignore.md", "");
    project.write("../home/.config/git/attributes", "");
    let (mut editor, _) = with_log(&project);
    editor.await_diagnostic("lib", CLUSTER);
    project.write(".engineering/docs/ignore.md", "## Paths to skip\n- lib\n");
    editor.await_no_diagnostic("lib", CLUSTER);

    project.edit(["src/a.ts"]);
    editor.await_lens("src/a.ts", "yours 4");
    project.write("../home/.config/git/attributes", "lib/billing_types.ts linguist-generated");
    editor.await_lens("src/a.ts", "yours 3");
    editor.listen(SETTLED);
    project.write("../home/mine", "lib").git("config --global core.excludesFile ~/mine");
    project.git("tag later");
    editor.await_lens("src/a.ts", "yours 1");
}

#[cfg(unix)]
#[test]
fn the_home_folder_is_no_project_even_behind_a_link() {
    let home = Project::without_git().at("../home");
    home.shell("ln -s home ../link").exits(0);
    let wire = Wire::spawn(home.command(binary()).env("HOME", home.path("../link")));
    let mut editor = Editor::attach(wire, home.root.clone(), Abilities::Plugin, json!({}));
    assert!(editor.execute("tornado.status", "").unwrap_err().contains("no project is open"));
}

#[test]
fn a_partial_clone_pairs_a_rename_once_it_has_the_files() {
    let origin = started();
    origin.edit(["old.ts"; 9]);
    (0..4).for_each(|number| _ = origin.commit(&format!("Early {number}"), &["old.ts"]));
    origin.git("mv old.ts new.ts");
    origin.commit("Move", &["new.ts"]);
    origin.git("config uploadpack.allowFilter true");
    origin.git("clone -q --filter=blob:none --no-local . ../partial");
    let project = origin.at("../partial");
    let (mut editor, _) = with_log(&project);
    let has_its_past =
        |editor: &mut Editor| !editor.hover("new.ts", 0).unwrap().contains("little history");
    assert!(!has_its_past(&mut editor));
    project.shell("git switch -qd HEAD~ && git switch -q main").exits(0);
    editor.until("the rename", has_its_past);
}

#[test]
fn a_save_finds_a_repository_made_above_the_folder_and_renaming_the_folder_keeps_it() {
    let project = Project::without_git();
    project.edit(["src/a.ts"]);
    let mut editor = Editor::start(&project.at("src"));
    editor.open("a.ts");
    editor.await_lens("a.ts", "hazard");
    project.git("init -q");
    project.commit("Start", &[]);
    editor.notify("textDocument/didSave", json!({"textDocument": {"uri": editor.uri("a.ts")}}));
    editor.await_lens("a.ts", "files/change");
    editor.close("a.ts");
    let folder = json!([{"uri": editor.uri("."), "name": "renamed"}]);
    editor.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({"event": {"added": folder, "removed": folder}}),
    );
    editor.await_lens("a.ts", "files/change");
}

#[cfg(unix)]
#[test]
fn one_file_open_under_two_names_is_two_documents() {
    let project = started();
    project.shell("ln -s . same; touch tornado.toml").exits(0);
    let mut editor = Editor::start(&project);
    ["tornado.toml", "same/tornado.toml"].iter().for_each(|name| editor.open(name));
    editor.type_text("same/tornado.toml", "unknown = 1");
    editor.await_diagnostic("same/tornado.toml", "invalid_config");
    assert_eq!(editor.diagnostic("tornado.toml", "invalid_config"), None);
    editor.close("same/tornado.toml");
    editor.type_text("tornado.toml", "unknown = 1");
    editor.await_diagnostic("tornado.toml", "invalid_config");
}

#[test]
fn a_project_that_is_removed_and_cloned_again_comes_back() {
    let project = started();
    add_cluster(&project, "src");
    project.commit("Cluster", &[]);
    project.git("clone -q . ../origin");
    let (mut editor, _) = with_log(&project);
    editor.await_diagnostic("src", CLUSTER);
    let origin = project.at("../origin");
    std::fs::remove_dir_all(&project.root).unwrap();
    editor.await_no_diagnostic("src", CLUSTER);
    editor.listen(SETTLED);
    origin.git("clone -q . ../project");
    editor.await_diagnostic("src", CLUSTER);
    project.commit("After the clone", &["src/a.ts"]);
    editor.until("the commit", |editor| {
        editor.hover("src/a.ts", 0).is_some_and(|card| card.contains("After the clone"))
    });
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_that_moves_out_of_the_project_gives_up_its_watches() {
    let project = started();
    project.edit((0..30).map(|number| format!("old/{number}/a.ts")));
    let (mut editor, _) = with_log(&project);
    let before = watches(&project, &editor);
    std::fs::rename(project.path("old"), project.home.join("old")).unwrap();
    editor.until("31 fewer watches", |editor| watches(&project, editor) == before - 31);
}

#[cfg(target_os = "linux")]
fn watches(project: &Project, editor: &Editor) -> usize {
    let script = format!("cat /proc/{}/fdinfo/* | grep -c ^inotify", editor.wire.process.id());
    project.shell(&script).stdout.trim().parse().unwrap()
}

#[test]
fn only_differences_are_published_and_at_most_500_unopened_paths() {
    let project = started();
    (0..520).for_each(|number| add_cluster(&project, &format!("src/part{number}")));
    project.commit("Many", &[]);
    let mut editor = Editor::start(&project);
    editor.until("500 paths", |editor| editor.all_diagnostics().len() == 500);
    editor.listen(SETTLED);
    assert_eq!(editor.all_diagnostics().len(), 500);
    editor.received.clear();
    project.edit(["notes.md"]);
    editor.listen(SETTLED);
    assert_eq!(editor.all("textDocument/publishDiagnostics"), Vec::<&Value>::new());
    editor.open("src/part99/billing_types.ts");
    editor.await_diagnostic("src/part99/billing_types.ts", CLUSTER);
}

#[test]
fn each_lens_and_diagnostic_has_a_switch() {
    let project = started();
    add_cluster(&project, "src");
    let mut editor = Editor::start(&project);
    editor.await_diagnostic("src", CLUSTER);
    let switches = project.json("schema switches");
    let all_off = |group: &str| {
        switches[group]
            .as_array()
            .unwrap()
            .iter()
            .map(|switch| (switch["name"].as_str().unwrap(), false))
            .collect::<Value>()
    };
    let settings =
        json!({"tornado": {"lenses": all_off("lenses"), "diagnostics": all_off("diagnostics")}});
    editor.notify("workspace/didChangeConfiguration", json!({"settings": settings}));
    editor.until("silence", |editor| {
        editor.all_diagnostics().is_empty() && editor.lenses("src/a.ts").is_empty()
    });
}

#[test]
fn a_lens_that_changes_before_its_file_is_first_published_is_refreshed() {
    const MODEL: &str = "a.tornado.json";
    let model = |driver: &str| {
        let drivers = json!([{"name": driver, "low": 1, "base": 2, "high": 3}]);
        json!({"output": "profit", "formula": driver, "drivers": drivers}).to_string()
    };
    let project = Project::without_git();
    project.write(MODEL, model("price"));
    let wire = Wire::spawn(&mut project.command(binary()));
    let mut editor =
        Editor::before_initialized(wire, project.root.clone(), Abilities::Plugin, json!({}));
    editor.open(MODEL);
    editor.await_lens(MODEL, "price");
    editor.type_text(MODEL, &model("cost"));
    editor.until("the edit", |it| it.hover(MODEL, 0).is_some_and(|card| card.contains("cost")));
    editor.notify("initialized", json!({}));
    editor.take("workspace/codeLens/refresh");
}
