//! Work trees in the states that people leave them in: the current change is what git says it is.

use std::collections::BTreeSet;

use tornado_testkit::Project;

const CONFLICTING: &str = "git switch -c topic HEAD~2; echo x > src/a.ts; git commit -am Clash";

fn after(script: &str) -> Project {
    let project = Project::with_git();
    let files = vec!["src/a.ts", "src/c.ts", "lib/deep/b.ts"];
    project.commit_many((0..4).map(|number| (format!("Change {number}"), files.clone())));
    project.shell(&format!("set -e; {script}")).exits(0);
    project
}

#[cfg(unix)]
#[test]
fn the_current_change_is_what_git_status_lists() {
    for script in [
        &format!("{CONFLICTING}; git switch main; ! git merge topic"),
        &format!("{CONFLICTING}; ! git rebase main"),
        "git sparse-checkout set src; echo x >> src/a.ts",
        "git sparse-checkout set --sparse-index src; echo x >> src/a.ts",
        "git update-index --split-index; echo n > n.ts; git add n.ts; git rm src/c.ts",
        "git update-index --index-version 4 --untracked-cache; git status; echo x >> src/a.ts",
        "echo n > n.ts; touch empty.ts; git add -N n.ts empty.ts",
        "git update-index --assume-unchanged src/a.ts; echo x | tee -a src/*",
        "git config core.autocrlf true; rm src/*; git checkout .; touch src/*; echo x >> src/c.ts",
        "git config core.ignoreCase true; cp src/a.ts src/A.ts; touch n.ts",
        r"printf '\xef\xbb\xbfone.ts\r\ntwo.ts\r\n' > .gitignore; touch one.ts two.ts",
        "ln -s . src/loop; ln -s nowhere n.ts; ln -s /dev/zero .gitattributes; mkfifo pipe.ts",
        "rm -r src/a.ts lib; mkdir src/a.ts; echo x > src/a.ts/index.ts; echo y > lib",
        "mv lib ..; ln -s ../lib lib",
        "git switch --orphan new; touch n.ts",
        "git init --separate-git-dir ../elsewhere; echo x >> src/a.ts",
    ] {
        let project = after(script);
        // Before git, which would refresh the index.
        let ours: BTreeSet<String> =
            serde_json::from_value(project.json("partners")["files"].take()).unwrap();
        let status = project.shell("git status --porcelain -uall --no-renames").stdout;
        let gits: BTreeSet<_> = status.lines().map(|line| line[3..].to_owned()).collect();
        assert!(!gits.is_empty() && ours == gits, "{script}: {ours:?} against {gits:?}");
    }
}

#[test]
fn what_cannot_be_read_as_git_would_is_refused_by_name() {
    for (script, cause) in [
        (": > .git/index", "git's index"),
        ("echo junk > .git/HEAD", "HEAD"),
        ("echo '[core' >> .git/config", "cannot open the repository"),
        ("git config core.repositoryFormatVersion 1; git config extensions.future 1", "future"),
        ("mkdir ../files; git config core.worktree ../../files", "core.worktree"),
    ] {
        let project = after(script);
        project.tornado("partners").exits(2).says(cause);
        project.tornado("status").exits(0).says("unknown").says(cause);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_ignored_folder_is_never_entered() {
    let project = after("echo node_modules > .gitignore; mkdir node_modules");
    project
        .shell("cd node_modules; seq -f %g.js 50000 | xargs touch; touch -a -d @0 . ../src")
        .exits(0);
    project.tornado("status").exits(0);
    // Listing a folder moves its access time, unless the file system keeps none.
    let was_listed = |folder| project.shell(&format!("stat -c %X {folder}")).stdout.trim() != "0";
    assert!(!was_listed("node_modules"));
    if !was_listed("src") {
        eprintln!("!!! SKIPPED: this file system keeps no access times");
    }
}
