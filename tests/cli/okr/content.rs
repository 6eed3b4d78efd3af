//! A read speaks only for the content that it measured.

use super::*;

#[test]
fn any_change_to_the_files_makes_a_read_stale_until_it_is_undone() {
    let goal = Goal::new(DRAFT);
    goal.commit("Set a goal", &[]);
    for change in [
        "echo more >>src/a.rs",
        "echo new >src/b.rs",
        "git mv src/a.rs src/b.rs",
        "rm notes.md",
        #[cfg(unix)]
        "chmod +x src/a.rs",
        "echo more >>notes.md; git commit -qam Note; git tag noted",
    ] {
        goal.shell(change).exits(0);
        assert_eq!(goal.wall(), "stale", "{change}");
        goal.refuses("move admit --project cost=1", "read_after_change");
        goal.shell(
            "git reset -q --hard; git clean -qf; ! git tag -d noted || git revert --no-edit HEAD",
        )
        .exits(0);
        assert_eq!(goal.wall(), "held", "{change}");
    }
}

#[test]
fn committing_ignored_files_and_our_own_records_change_nothing_in_any_clone() {
    let goal = Goal::unread(DRAFT);
    goal.write(".gitignore", "out\n").edit(["src/a.rs", "src/new.rs"]);
    goal.ok("read cost --value 1\nread sales --value 100");
    goal.write("out/build.js", "built").write("tornado.toml", "hunt.default-value = 1");
    goal.tornado("hunt probe src --lens drift").exits(0);
    goal.commit("Work", &[]);
    assert_eq!(goal.wall(), "held");
    goal.shell("git clone -q . ../clone && cd ../clone && tornado okr close").exits(0);
}

#[test]
fn an_edit_that_git_is_told_to_overlook_makes_a_read_stale_too() {
    for flag in ["--assume-unchanged", "--skip-worktree"] {
        let goal = Goal::new(DRAFT);
        goal.git(&format!("update-index {flag} src/a.rs"));
        assert_eq!(goal.wall(), "held");
        goal.write("src/a.rs", "rewritten");
        assert_eq!(goal.wall(), "stale");
    }
}

#[test]
fn what_tornado_writes_changes_nothing_until_someone_edits_it() {
    let goal = Goal::unread(DRAFT);
    goal.edit(["a", "b", "c"].map(|name| format!("src/pay_{name}.ts")));
    goal.ok("read cost --value 1");
    for line in ["cluster accept", "report --output r.html", "topology --output out"] {
        goal.tornado(line).exits(0);
        assert_eq!(goal.wall(), "held", "{line}");
    }
    goal.commit("Share", &[]);
    for file in ["r.html", "out/scan.json"] {
        assert_eq!(goal.wall(), "held");
        goal.write(file, format!("edited {}", goal.read(file)));
        assert_eq!(goal.wall(), "stale", "{file}");
        goal.git("checkout -q .");
    }
}

#[test]
fn a_merge_of_work_that_a_read_never_saw_makes_it_stale() {
    let goal = Goal::new(DRAFT);
    goal.commit("Set a goal", &[]);
    goal.git("switch -qc earlier");
    goal.commit("Earlier work", &["src/b.rs"]);
    goal.git("switch -q main");
    goal.ok("read cost --value 1\nread sales --value 100");
    goal.git("merge -q earlier");
    assert_eq!(goal.status()["objective"]["verdict"], "stale");
    goal.okr("close").exits(1).says("tornado okr read sales --value N");
    goal.ok("read sales --value 100");
    goal.okr("close").exits(1).says("tornado okr read cost --value N");
    goal.ok("read cost --value 2\nclose");
    goal.edit(["src/a.rs"]);
    assert_eq!(goal.wall(), "held", "an ended run is shown as it was");
}

#[test]
fn a_run_that_is_stopped_over_an_old_read_does_not_show_it_held() {
    let goal = Goal::new(DRAFT);
    goal.edit(["src/a.rs"]);
    goal.ok("close --stop enough");
    assert_eq!(goal.wall(), "stale");
}

#[test]
fn a_value_seen_before_the_last_edit_is_not_of_these_files() {
    let goal = Goal::unread(&DRAFT.replace("1d", "99999d"));
    goal.ok("read sales --value 100\nread cost --value 1 --observed-at 2020-01-01T00:00Z");
    assert_eq!(goal.wall(), "stale");
    goal.refuses("close", "read_after_change");
}

#[test]
fn work_inside_a_submodule_is_a_change() {
    let goal = Goal::unread(DRAFT);
    let inner = "git init -q lib && cd lib && echo a >a.rs && git add . && git commit -qm Start";
    goal.shell(inner).exits(0);
    goal.shell("git add lib").exits(0);
    goal.ok("read cost --value 1");
    assert_eq!(goal.wall(), "held");
    goal.write("lib/a.rs", "more");
    assert_eq!(goal.wall(), "stale");
}

#[test]
fn a_read_that_names_only_its_commit_shows_by_that_commit_and_closes_nothing() {
    let goal = Goal::unread(DRAFT);
    goal.commit("Set a goal", &[]);
    let commit = goal.shell("git rev-parse HEAD").stdout;
    let read = format!(
        r#"{{"commit":"{}","metric_id":"cost","type":"metric_read","value":1}}"#,
        commit.trim()
    );
    goal.append(LEDGER, goal.status()["as_of"].as_str().unwrap(), &read);
    goal.ok("read sales --value 100");
    assert_eq!(goal.wall(), "held");
    goal.refuses("close", "read_after_change");
    goal.edit(["src/a.rs"]);
    assert_eq!(goal.wall(), "stale");
}

#[cfg(unix)]
mod programs {
    use super::*;

    fn with_program(script: &str) -> Goal {
        let goal = Goal::unread(&DRAFT.replace("manual = \"the books\"", "command = 'sh cost.sh'"));
        goal.write("cost.sh", script).write("price", "7");
        goal.commit("Measure", &[]);
        goal.confirmed("allow", "cost");
        goal
    }

    #[test]
    fn closing_and_claiming_run_it_again() {
        let goal = with_program("cat price");
        goal.ok("read\nunit add dkr Why --turns 1");
        goal.write("price", "70");
        goal.ok("claim D1 --conclusion Hats --confidence 1 --evidence notes.md");
        assert_eq!(goal.status()["walls"][0]["value"], 70.0);
        goal.write("price", "99");
        goal.ok("read sales --value 100");
        goal.okr("close").exits(1).says("the limit on cost is broken");
        assert_eq!(goal.flags(), ["breaking open"]);
    }

    #[test]
    fn closing_runs_nothing_that_is_not_allowed() {
        let goal = with_program("cat price");
        goal.ok("read");
        goal.write("cost.sh", "touch ran; echo 1");
        goal.ok("read sales --value 100");
        goal.okr("close").exits(1).says("before the files changed").says("a person has to confirm");
        assert!(!goal.path("ran").exists());
    }

    #[test]
    fn a_log_that_it_leaves_is_no_change_but_an_edit_while_it_runs_is() {
        let goal = with_program("echo ran >>cost.log; cat price");
        goal.ok("read\nread sales --value 100");
        assert_eq!(goal.wall(), "held");
        goal.ok("close");
        assert_eq!(goal.status()["win"], true);

        for file in ["notes.md", "src/new.rs"] {
            let goal = with_program(&format!("cat price; echo more >>{file}"));
            goal.okr("read").exits(2).says(&format!("{file} changed while a program ran"));
            assert_eq!(goal.wall(), "stale");
        }
    }

    #[test]
    fn what_it_prints_is_shown_and_never_stored() {
        for script in ["rev word >&2; exit 1", "rev word; exit 1", "rev word"] {
            let goal = with_program(&script.replace("rev word", "tr a-z A-Z <word"));
            goal.write("word", "hunter");
            goal.ok("unit add dkr Why --turns 1");
            goal.okr("read").exits(2).says("HUNTER");
            goal.okr("close").exits(1).says("HUNTER");
            let claim = "claim D1 --conclusion Hats --confidence 1 --checker 'sh cost.sh'";
            goal.okr(claim).exits(1).says("HUNTER");
            goal.ok("close --stop broken");
            goal.shell("grep -r HUNTER .okra").exits(1);
        }
    }
}
