//! `check --staged`, and the commit hook.

use serde_json::json;
use tornado_testkit::Project;

use super::{alarmed, dismissal, files, land};

fn on_a_branch() -> Project {
    let project = alarmed();
    project.git("switch -qc topic");
    project
}

#[test]
fn unstaged_and_untracked_work_plays_no_part() {
    let project = on_a_branch();
    project.edit(files("pay", 12)).edit(["README.md", "a/tax_a.ts", "a/tax_b.ts", "a/tax_c.ts"]);
    project.git("add README.md");
    project.git("add --intent-to-add a pay/f11.rs");
    project.tornado("check").exits(1);
    project.write("tornado.toml", "not TOML").tornado("check --staged").exits(0);
    let checked = project.json("check --staged");
    assert_eq!(checked["review"]["files"], json!(["README.md"]));
    assert!(!checked.to_string().contains("tax"));
}

#[test]
fn nothing_on_disk_hides_what_is_staged() {
    let project = on_a_branch();
    project.commit("Narrow", &["pay/f0.rs"]);
    let commit = project.git("rev-parse HEAD");
    project.edit(files("pay", 9)).edit(["a/tax_a.ts", "a/tax_b.ts", "a/tax_c.ts"]).git("add --all");
    project.shell("rm -r a; for file in pay/*; do echo '// @generated' >$file; done").exits(0);
    project
        .write(".gitattributes", "* linguist-generated\n")
        .write("tornado.toml", dismissal(&commit));
    project.write(".gitignore", "a\n");
    let run = project.tornado("check --staged").exits(1).says("12 source files and 13 lines");
    run.says("starts a cluster");
    project.git("add tornado.toml");
    project.tornado("check --staged").exits(0).says("the repair itself");
}

#[test]
fn a_commit_is_blamed_for_its_branch_only_if_it_edits_source() {
    let project = on_a_branch();
    land(&project, "pay", [4]);
    project.edit((4..8).map(|file| format!("pay/f{file}.rs"))).git("add --all");
    project.tornado("check --staged").exits(1).says("touches 8 files where an alarm is on");
    project.commit("Wide all the same", &[]);
    project.edit(["README.md"]).git("add --all");
    project.tornado("check --staged").exits(0).says("what is staged, against HEAD");
}

#[test]
fn a_commit_that_changes_the_rules_is_no_bystander_and_one_of_records_is() {
    let project = on_a_branch();
    land(&project, "pay", [9]);
    let wide = project.git("rev-parse HEAD");
    project.tornado("hunt probe pay --lens drift").exits(0);
    project.git("add --all");
    project.tornado("check --staged").exits(0);
    project.write("tornado.toml", dismissal(&wide)).commit("Dismiss", &[]);
    project.tornado("check").exits(0);
    project.git("rm -q tornado.toml");
    project.edit(["README.md"]).git("add --all");
    project.tornado("check --staged").exits(1);
}

#[test]
fn records_outside_a_sparse_checkout_are_not_taken_for_none() {
    let project = on_a_branch();
    project.tornado("hunt probe pay --lens correctness").exits(0);
    project.commit("Probe", &[]);
    project.git("sparse-checkout set pay");
    project.shell("rm -rf .forward").exits(0);
    project.tornado("check --staged --fail-on hazards").exits(2).says("sparse checkout");
    project.tornado("check --staged --fail-on hazards --pass-unjudged").exits(2);
}

#[test]
fn a_history_that_cannot_be_read_is_not_excused_as_a_short_one() {
    let (whole, project) = (Project::with_git(), Project::with_git());
    whole.commit("Start", &["a.rs"]);
    whole.tornado("check --pass-unjudged").exits(0).says("the alarm needs 15 changes");
    // Nothing reads this one beforehand, or the cache would stand in for the lost commit.
    let first = project.commit("Start", &["a.rs"]);
    project.commit("Next", &["a.rs"]);
    std::fs::remove_file(project.path(&format!(".git/objects/{}/{}", &first[..2], &first[2..])))
        .unwrap();
    project.tornado("check --pass-unjudged").exits(2);
    project.tornado("check --staged --pass-unjudged").exits(2);
    Project::without_git().tornado("check --pass-unjudged").exits(2);
}

#[test]
fn a_conflict_is_named() {
    let project = on_a_branch();
    project.commit("Ours", &["pay/f0.rs"]);
    project.git("switch -q main");
    land(&project, "pay", [1]);
    project.shell("git merge topic").exits(1);
    project.tornado("check --staged --pass-unjudged").exits(2).says("pay/f0.rs has a conflict");
    Project::without_git().tornado("check --staged").exits(2).says("not in a git repository");
}

#[cfg(unix)]
#[test]
fn the_hook_judges_each_way_of_committing_on_any_branch() {
    let install = |project: &Project| {
        let hook = ".git/hooks/pre-commit";
        project
            .write(hook, super::recipe("## Before each commit"))
            .shell(&format!("chmod +x {hook}"))
            .exits(0);
    };
    let main = alarmed();
    install(&main);
    main.git("worktree add -q ../topic");
    for project in [main.at("../topic"), main] {
        project.edit(files("pay", 9)).edit(["README.md"]);
        project.shell("git add README.md && git commit -m Docs").exits(0);
        project.shell("git commit -am Wide").exits(1).says("where an alarm is on");
        project.shell("cd pay && git commit -m Wide .").exits(1).says("where an alarm is on");
        project.shell("git add pay && git commit -m Narrow pay/f0.rs").exits(0);
    }
    let young = Project::with_git();
    install(&young);
    young.edit(["a.rs"]).shell("git add a.rs && git commit -m Start").exits(0).says("Not judged");
}
