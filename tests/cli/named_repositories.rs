//! Repositories that `GIT_DIR`, `GIT_WORK_TREE`, `GIT_INDEX_FILE` or `core.worktree` name.
#![cfg(unix)]

use std::collections::BTreeSet;

use serde_json::{Value, json};
use tornado_testkit::{Abilities, Editor, Project, Wire, binary};

/// Twenty changes, then one edited file and one new one. Both the files and the subjects hold `name`.
fn fill(project: &Project, name: &str) {
    let file = format!("src/{name}.ts");
    project.commit_many((0..20).map(|number| (format!("Change {name} {number}"), vec![&file])));
    project.edit([file.clone(), format!("src/{name}-new.ts")]);
}

/// `project` holds the files of `store`, and `other` is a repository of its own.
fn apart() -> Project {
    let project = Project::with_git();
    fill(&project, "ours");
    project.git("init -q ../other");
    fill(&project.at("../other"), "theirs");
    project.shell("mv .git ../store; mkdir ../empty").exits(0);
    project
}

/// Runs a line in which `TOOL` stands for git or tornado, and `$top` for the folder above all.
fn run(project: &Project, line: &str, tool: &str, arguments: &str) -> tornado_testkit::Run {
    project.shell(&format!("top=${{PWD%/*}}; {} {arguments}", line.replace("TOOL", tool)))
}

/// The newest commit, and the files of the current change.
fn ours(project: &Project, line: &str) -> (String, BTreeSet<String>) {
    let json = |command| run(project, line, "tornado", command).exits(0).json();
    let newest = json("changes --limit 1 --format json")["changes"][0]["id"].take();
    (newest.as_str().unwrap().into(), paths(&json("check --fail-on none --format json")))
}

fn paths(checked: &Value) -> BTreeSet<String> {
    let files = checked["review"]["files"].as_array().unwrap().iter();
    files.map(|file| file.as_str().unwrap().into()).collect()
}

fn gits(project: &Project, line: &str) -> (String, BTreeSet<String>) {
    let git = |command| run(project, line, "git", command).exits(0).stdout;
    let changed = git("status --porcelain --untracked-files=all");
    (git("rev-parse HEAD").trim().into(), changed.lines().map(|line| line[3..].into()).collect())
}

#[track_caller]
fn assert_as_git(project: &Project, lines: &[&str]) {
    for line in lines {
        let expected = gits(project, line);
        assert!(!expected.1.is_empty(), "{line}");
        assert_eq!(ours(project, line), expected, "{line}");
    }
}

#[test]
fn the_variables_mean_what_they_do_to_git() {
    assert_as_git(
        &apart(),
        &[
            "GIT_DIR=$top/store TOOL",
            "GIT_DIR=../store TOOL",
            "GIT_DIR=$top/store GIT_WORK_TREE=$top/project TOOL",
            "cd src; GIT_DIR=../../store GIT_WORK_TREE=.. TOOL",
            "cd ../empty; GIT_DIR=../store GIT_WORK_TREE=../project TOOL",
            "cd ../other; GIT_DIR=../store GIT_WORK_TREE=../project TOOL",
            "cd ..; GIT_DIR=../store TOOL -C project",
            "cd ..; GIT_DIR=../../store GIT_WORK_TREE=.. TOOL -C project/src",
            "cd ../other; GIT_DIR=$top/store GIT_WORK_TREE=$top/project TOOL -C ../project/src",
            "cd ../store; GIT_WORK_TREE=../project TOOL",
            "cd ../other; GIT_WORK_TREE=../project TOOL",
            "GIT_DIR=../other/.git TOOL",
            "ln -sfn store ../link; GIT_DIR=../link/ TOOL",
            "echo 'gitdir: store' >../file; GIT_DIR=../file TOOL",
        ],
    );
}

#[test]
fn core_worktree_names_the_files_unless_the_variable_does() {
    let project = apart();
    project.git("config --file ../store/config core.worktree ../project");
    project.git("-C ../other config core.worktree ../../project");
    assert_as_git(
        &project,
        &[
            "cd src; GIT_DIR=$top/store TOOL",
            "cd ../empty; GIT_DIR=../store TOOL",
            "GIT_DIR=../store GIT_WORK_TREE=../other TOOL",
            "TOOL -C ../store",
            "TOOL -C ../other",
        ],
    );
}

#[test]
fn a_name_that_leads_nowhere_is_an_error_and_no_other_repository_stands_in() {
    let other = apart().at("../other");
    other.shell("GIT_DIR=../empty tornado check").exits(2).says("GIT_DIR names").says("empty");
    other.at("../empty").shell("GIT_DIR=gone tornado status").exits(2).says("GIT_DIR names");
    other.shell("GIT_DIR=.git tornado -C ../empty trend").exits(2).says("GIT_DIR names");
    other.shell("GIT_DIR=.git tornado -C src changes").exits(0);
    other.shell("GIT_WORK_TREE=../gone tornado status").exits(2).says("GIT_WORK_TREE names");
    other.shell("GIT_DIR=../empty tornado schema config").exits(0);
}

#[test]
fn dotfiles_are_the_tracked_files_and_not_the_rest_of_the_home_folder() {
    let project = apart();
    project.shell("mv ../store .dotfiles; git --git-dir=.dotfiles config core.bare true").exits(0);
    let line = "cd src; GIT_DIR=$top/project/.dotfiles GIT_WORK_TREE=$top/project TOOL";
    assert_eq!(ours(&project, line).1, ["src/ours-new.ts", "src/ours.ts"].map(String::from).into());
    project.shell("GIT_DIR=.dotfiles tornado trend").exits(0);

    project.edit(["parser", "types", "validator"].map(|part| format!("downloads/tax_{part}.ts")));
    let status = || run(&project, line, "tornado", "status --format json").exits(0).stdout;
    assert!(status().contains("flat_prefix_cluster"));
    project.git("--git-dir=.dotfiles config status.showUntrackedFiles no");
    assert_eq!(ours(&project, line).1, ["src/ours.ts".into()].into());
    assert!(!status().contains("flat_prefix_cluster"));
    run(&project, line, "git", "add ../downloads").exits(0);
    assert!(status().contains("flat_prefix_cluster"));
}

#[test]
fn a_hook_sees_its_own_commit_from_any_folder_and_other_repositories_as_they_are() {
    let project = apart();
    project.shell("mv ../store .git; git worktree add -q ../linked").exits(0);
    let hook = "#!/bin/sh\n\
        check='check --staged --fail-on none --format json'\n\
        tornado $check >~/top; tornado -C src $check >~/inside; (cd src; tornado $check >~/moved)\n\
        tornado -C ../other $check >~/other; exit 1\n";
    project.write(".git/hooks/pre-commit", hook).shell("chmod +x .git/hooks/pre-commit").exits(0);
    project.git("-C ../other add src/theirs.ts");
    for folder in [".", "../linked"] {
        for commit in [
            "git commit -am All",
            "git commit -m One src/ours.ts",
            "git add src/ours.ts; git commit -m Staged",
            "git --git-dir=$PWD/.git --work-tree=$PWD commit -am Named",
        ] {
            project.shell("rm -f ~/top ~/inside ~/moved ~/other").exits(0);
            project.at(folder).edit(["src/ours.ts"]).shell(commit).exits(1);
            let seen = |name| {
                paths(&serde_json::from_str(&project.read(&format!("../home/{name}"))).unwrap())
            };
            for name in ["top", "inside", "moved"] {
                assert_eq!(seen(name), ["src/ours.ts".into()].into(), "{name}: {folder}: {commit}");
            }
            assert_eq!(seen("other"), ["src/theirs.ts".into()].into(), "{folder}: {commit}");
        }
    }
}

#[test]
fn a_repository_inside_a_named_work_tree_is_still_its_own_to_dash_c() {
    let project = apart();
    project.shell("mv ../other nested").exits(0);
    for work_tree in [".", "$top/project"] {
        let line = format!("GIT_DIR=$top/store GIT_WORK_TREE={work_tree} TOOL -C nested/src");
        assert_eq!(ours(&project, &line), gits(&project, "TOOL -C nested"), "{line}");
    }
}

#[test]
fn a_server_follows_the_named_repository_and_is_not_misled_in_another() {
    let project = apart();
    let serve = |folder: &Project, work_tree: &str| {
        let mut server = folder.command(binary());
        server.env("GIT_DIR", project.path("../store")).env("GIT_WORK_TREE", work_tree);
        let wire = Wire::spawn(server.env("GIT_INDEX_FILE", project.path("../store/index.lock")));
        Editor::attach(wire, folder.root.clone(), Abilities::Plugin, json!({}))
    };
    let await_card = |editor: &mut Editor, file: &str, subject: &str| {
        editor.until(subject, |it| it.hover(file, 0).is_some_and(|card| card.contains(subject)));
    };
    let root = project.root.to_str().unwrap();
    let mut editor = serve(&project, root);
    editor.await_lens("src/ours.ts", "yours 2");
    project.git("--git-dir=../store add --all");
    project.git("--git-dir=../store commit -qm 'Made outside'");
    await_card(&mut editor, "src/ours.ts", "Made outside");

    for work_tree in [root, "."] {
        let mut editor = serve(&project.at("../other"), work_tree);
        editor.await_lens("src/theirs.ts", "yours 2");
        await_card(&mut editor, "src/theirs.ts", "Change theirs 19");
    }
}
