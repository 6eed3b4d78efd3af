//! How little work a change makes for the server.

use super::*;

#[test]
fn typing_idling_and_ignored_folders_cost_nothing() {
    let project = started();
    project.write(".gitignore", "node_modules\n*.log\n").edit(["node_modules/pkg/index.js"]);
    let (mut editor, logged) = with_log(&project);
    let before = logged(REFRESH);
    editor.open("src/a.ts");
    (0..500).for_each(|number| editor.type_text("src/a.ts", &number.to_string()));
    add_cluster(&project, "node_modules/pkg");
    project.edit(["dev.log", "src/dev.log"]);
    editor.hover("src/a.ts", 0).unwrap();
    editor.listen(4 * SETTLED);
    assert_eq!(logged(REFRESH), before);
}

#[test]
fn a_new_file_costs_its_own_folder_and_no_history() {
    let project = started();
    project.commit("Spread", &["lib/a.ts", "lib/deep/b.ts"]);
    let (mut editor, logged) = with_log(&project);
    let counts = || ["clusters in lib", "::Position in"].map(&logged);
    let before = counts();
    add_cluster(&project, "src");
    editor.await_diagnostic("src", CLUSTER);
    assert!(before[0] > 0 && counts() == before);
}

#[test]
fn an_edit_beside_a_cluster_reads_the_names_of_that_file_alone() {
    let project = started();
    project.edit((0..20).map(|number| format!("lib/unit{number}.ts")));
    add_cluster(&project, "lib");
    let (mut editor, logged) = with_log(&project);
    editor.await_diagnostic("lib", CLUSTER);
    let counts = || ["names in lib/unit0.ts", "names in src/"].map(&logged);
    let before = counts();
    project.write("lib/billing_all.ts", "export * from './billing_types';\n");
    editor.until("the new file is read", |_| logged("names in lib/billing_all.ts") > 0);
    assert!(before[0] > 0 && before[1] == 0 && counts() == before);
}

#[test]
fn saving_a_changed_file_again_reads_no_commit_and_judges_nothing_anew() {
    let project = started();
    project.git("switch -qc topic");
    project.commit("On the topic", &["src/a.ts"]);
    let (mut editor, logged) = with_log(&project);
    let counts = || ["::Branch in", "::Trend in"].map(&logged);
    let before = counts();
    project.edit(["src/b.ts"]);
    editor.await_lens("src/a.ts", "yours 2");
    editor.listen(SETTLED);
    assert!(before[0] > 0 && counts()[0] == before[0]);
    let (before, refreshes) = (counts(), logged(REFRESH));
    project.edit(["src/b.ts"]);
    editor.until("a refresh", |_| logged(REFRESH) > refreshes);
    assert_eq!(counts(), before);
}

#[test]
fn a_burst_of_commits_is_not_a_refresh_each() {
    let project = started();
    project.git("switch -qc later");
    project.commit_many((0..50).map(|number| (format!("Burst {number}"), vec!["src/a.ts"])));
    project.git("switch -q main");
    let commits = project.git("rev-list --reverse main..later");
    let (mut editor, logged) = with_log(&project);
    let before = logged(REFRESH);
    commits
        .lines()
        .for_each(|commit| _ = project.write(".git/refs/heads/main", format!("{commit}\n")));
    editor.until("the last commit", |editor| {
        editor.hover("src/a.ts", 0).unwrap().contains("Burst 49")
    });
    assert!(logged(REFRESH) - before < 25);
}

#[cfg(target_os = "linux")]
#[test]
fn very_many_folders_get_few_watches_and_are_polled() {
    let project = started();
    (0..20_000).for_each(|number| {
        std::fs::create_dir_all(project.path(&format!("data/{}/{number}", number % 100))).unwrap()
    });
    let mut editor = Editor::start(&project);
    editor.await_lens("src/a.ts", "files/change");
    editor.listen(SETTLED);
    add_cluster(&project, "src");
    editor.await_diagnostic("src", CLUSTER);
    assert!((1..50).contains(&watches(&project, &editor)));
}
