//! `tornado check`, and the recipes that the manual gives for it.

mod review;
mod services;
mod staged;
mod stop_hook;

use serde_json::json;
use tornado_testkit::{Editor, Project};

/// Changes of the given widths in one folder.
fn land(project: &Project, folder: &str, widths: impl IntoIterator<Item = usize>) {
    project.commit_many(
        widths
            .into_iter()
            .enumerate()
            .map(|(number, width)| (format!("Change {folder} (#{number})"), files(folder, width))),
    );
}

/// Commits of the given widths in `pay`, all with one subject.
fn commit_in_pay(project: &Project, subject: &str, widths: impl IntoIterator<Item = usize>) {
    project.commit_many(widths.into_iter().map(|width| (subject, files("pay", width))));
}

fn files(folder: &str, width: usize) -> Vec<String> {
    (0..width).map(|file| format!("{folder}/f{file}.rs")).collect()
}

fn calm_widths() -> impl Iterator<Item = usize> {
    (0..80).map(|number| 1 + number % 3)
}

fn dismissal(commit: &str) -> String {
    format!("[[history.dismissed]]\ncommits = ['{commit}']\nreason = 'the repair itself'\n")
}

fn calm() -> Project {
    let project = Project::with_git();
    land(&project, "other", [1, 2, 1]);
    land(&project, "pay", calm_widths());
    project
}

fn alarmed() -> Project {
    let project = calm();
    land(&project, "pay", [9; 10]);
    project
}

/// The first shell block after a heading of docs/ci.md.
#[cfg(unix)]
fn recipe(heading: &str) -> String {
    let page = std::fs::read_to_string(tornado_testkit::checkout("docs/ci.md")).unwrap();
    page.split_once(heading)
        .unwrap()
        .1
        .split_once("```sh\n")
        .unwrap()
        .1
        .split_once("```")
        .unwrap()
        .0
        .into()
}

#[test]
fn on_the_default_branch_the_alarm_fails_it() {
    calm().tornado("check").exits(0).says("Passed: this repository's history up to HEAD");
    let project = alarmed();
    project.tornado("check").exits(1).says("getting wider");
    project.tornado("check --fail-on none").exits(0).says("getting wider");
    project.git("switch -q --detach");
    project.tornado("check").exits(1);
}

#[test]
fn its_findings_are_the_editors() {
    let project = Project::demo();
    let findings = project.json("check")["findings"].clone();
    assert_eq!(findings, project.json("status")["findings"]);
    let mut editor = Editor::start(&project);
    for finding in findings.as_array().unwrap() {
        let path = project.path(finding["path"].as_str().unwrap());
        let is_shown = |editor: &mut Editor| {
            editor
                .all_diagnostics()
                .get(&path)
                .is_some_and(|all| all.iter().any(|one| one["message"] == finding["message"]))
        };
        editor.until(&finding.to_string(), is_shown);
    }
}

#[test]
fn an_inherited_alarm_passes_unless_the_branch_is_wide_inside_it() {
    let project = alarmed();
    project.git("switch -qc topic");
    project.tornado("check").exits(0).says("was there before");
    land(&project, "pay", [2]);
    project.tornado("check").exits(0).says("this branch, against main");
    land(&project, "pay", [8]);
    project.tornado("check").exits(1).says("This branch touches 8 files where an alarm is on");

    let commit = project.git("rev-parse HEAD");
    project.write("tornado.toml", dismissal(&commit));
    project.tornado("check").exits(0).says("For the reviewer").says("the repair itself");
    project.commit("Dismiss", &[]);
    project.git("switch -q --detach main");
    project.git("merge -q --no-ff --no-edit topic");
    project
        .tornado("check --format github")
        .exits(0)
        .says("::notice file=tornado.toml,line=1,title=tornado added_by_branch::");
}

#[test]
fn a_branch_fails_if_it_would_start_an_alarm() {
    let project = calm();
    project.git("switch -qc topic");
    land(&project, "pay", [12]);
    project.tornado("check").exits(0);
    project.tornado("check --fail-on wide").exits(1);
    // Land such changes until the alarm is on. The last of them must have failed as a branch.
    let mut verdicts = Vec::new();
    project.git("switch -q main");
    while project.tornado("check").status == 0 {
        land(&project, "pay", [12]);
        verdicts.push(project.tornado("check --base HEAD~1"));
    }
    verdicts.pop().unwrap().exits(1).says("would start an alarm");
    assert!(!verdicts.is_empty() && verdicts.iter().all(|verdict| verdict.status == 0));
}

#[test]
fn single_commits_are_judged_as_they_would_land() {
    let project = Project::with_git();
    commit_in_pay(&project, "Work", calm_widths());
    project.git("switch -qc topic");
    project.commit_many((0..12).map(|file| ("Work", vec![format!("pay/f{file}.rs")])));
    project.tornado("check --fail-on wide").exits(0);
    commit_in_pay(&project, "Work", [9; 10]);
    project.tornado("check").exits(1).says("would start an alarm");
    project.git("switch -q --detach main");
    project.git("merge -q --no-ff --no-edit topic");
    project.tornado("check --base main").exits(1).says("would start an alarm");
    project.git("update-ref refs/remotes/origin/main main");
    project.git("switch -qC main topic");
    project.tornado("check --base origin/main").exits(1).says("would start an alarm");
}

#[test]
fn a_commit_that_the_mainline_has_picked_is_not_the_branchs() {
    let project = Project::with_git();
    project.commit_many((0..30).map(|_| ("Work", vec!["a.rs"])));
    project.git("switch -qc topic");
    project.edit((0..20).map(|file| format!("pay/f{file}.rs"))).commit("Wide", &[]);
    project.tornado("check --fail-on wide").exits(1);
    project.git("switch -q main");
    project.git("cherry-pick -x topic");
    project.git("switch -q topic");
    project.commit("Narrow", &["b.rs"]);
    project.tornado("check --fail-on wide").exits(0);
}

#[test]
fn a_configured_base_does_not_make_the_default_branch_a_topic() {
    let project = alarmed();
    project.git("update-ref refs/remotes/origin/main HEAD");
    project.write("tornado.toml", "base = 'origin/main'").commit("Configure", &[]);
    project.tornado("check").exits(1);
}

#[test]
fn a_base_hides_no_work_on_the_default_branch_or_on_a_detached_head() {
    let project = alarmed();
    let wide = || project.edit(files("pay", 9));
    project.git("update-ref refs/remotes/origin/main HEAD");
    wide().commit("Not pushed", &[]);
    project.write("tornado.toml", "base = 'origin/main'");
    project.tornado("check").exits(1).says("This branch touches 9 files");

    project.shell("rm tornado.toml; git switch -q --detach").exits(0);
    project.tornado("check --base main").exits(0).says("was there before");
    wide().tornado("check --base main").exits(1).says("This branch touches 9 files");
}

#[test]
fn a_stopped_merge_or_rebase_is_judged_as_its_branch() {
    for subject in ["Work (#1)", "Work"] {
        let project = Project::with_git();
        commit_in_pay(&project, subject, calm_widths().chain([9; 10]));
        project.git("switch -qc topic");
        project.commit("Narrow", &["pay/f0.rs"]);
        project.git("switch -q main");
        commit_in_pay(&project, subject, [9]);
        project.git("switch -q topic");
        for operation in ["merge", "rebase", "rebase --apply"] {
            project.shell(&format!("git {operation} main")).exits(1);
            project.write("pay/f0.rs", "resolved\n").git("add --all");
            project.tornado("check --fail-on wide").exits(0).says("was there before");
            assert_eq!(project.json("partners")["files"], json!(["pay/f0.rs"]));
            project.git(&format!("{} --abort", operation.trim_end_matches(" --apply")));
        }
    }
}

#[test]
fn a_merge_under_way_brings_a_topics_commits_and_a_pull_the_mainlines_alarm() {
    let project = Project::with_git();
    commit_in_pay(&project, "Work", calm_widths());
    project.git("switch -qc wide");
    commit_in_pay(&project, "Work", [9; 10]);
    for (branch, said) in [("-c topic main", "would start an alarm"), ("main", "are getting wider")]
    {
        project.git(&format!("switch -q {branch}"));
        project.commit("Narrow", &["other.rs"]);
        project.git("merge --no-commit wide");
        if branch == "main" {
            project.git("update-ref refs/remotes/origin/main wide");
            assert_eq!(project.json("partners")["files"], json!(["other.rs"]));
        }
        project.tornado("check").exits(1).says(said);
        project.git("merge --abort");
    }
}

#[test]
fn a_wrong_clock_on_the_mainline_makes_none_of_its_commits_the_branchs() {
    let project = Project::with_git();
    commit_in_pay(&project, "Work", calm_widths().chain([9; 10]));
    project.git("branch topic");
    project.edit(["a.rs"]).git("add --all");
    project.shell("GIT_COMMITTER_DATE=2001-01-01T00:00:00 git commit -m Early").exits(0);
    project.commit("Later", &["b.rs"]);
    project.git("switch -q topic");
    project.commit("Narrow", &["c.rs"]);
    project.git("merge -q --no-edit main");
    project.tornado("check").exits(0);
}

#[test]
fn a_dismissal_follows_its_branch_through_a_rebase_but_not_the_one_stacked_on_it() {
    let project = alarmed();
    project.git("switch -qc repair");
    land(&project, "pay", [9]);
    let commit = project.git("rev-parse HEAD");
    project.write("tornado.toml", dismissal(&commit)).commit("Dismiss", &[]);
    project.git("switch -qc stacked");
    project.edit((10..30).map(|file| format!("pay/f{file}.rs"))).commit("Wide", &[]);
    project.git("switch -q main");
    land(&project, "other", [1]);
    project.git("rebase -q main repair");
    project.tornado("check").exits(0);
    project
        .shell("git switch main && git merge --squash repair && git commit -m 'Repair (#9)'")
        .exits(0);
    project.git("switch -q stacked");
    project.tornado("check").exits(1);
    project.git("merge -q --no-edit main");
    project.tornado("check").exits(1).says("touches 20 files");
}

#[test]
fn a_dismissal_is_for_the_branch_that_it_names_unless_a_branch_commits_it() {
    let project = alarmed();
    for (branch, width) in [("other", 10), ("repair", 9)] {
        project.git(&format!("switch -qc {branch} main"));
        land(&project, "pay", [width]);
    }
    let commit = project.git("rev-parse HEAD");
    let dismiss = |id: &str| project.write("tornado.toml", dismissal(id));
    dismiss(&commit[..8]).git("switch -q other");
    project.tornado("check").exits(1);
    project.git("switch -q main");
    project.commit("Dismiss the repair (#9)", &[]);
    for (branch, status) in [("repair", 0), ("other", 1)] {
        project.shell(&format!("git switch {branch} && git merge --no-edit main")).exits(0);
        project.tornado("check").exits(status);
    }
    dismiss(&commit).commit("Spell the id out", &[]);
    project.tornado("check").exits(1);

    project.git("config uploadpack.allowFilter true");
    project
        .git(&format!("clone -q --filter=blob:none file://{} ../partial", project.root.display()));
    project.at("../partial").tornado("check --base origin/main").exits(1).says(&commit);
}

#[test]
fn a_branchs_dismissal_holds_once_it_has_landed() {
    for landing in ["git merge --no-ff --no-commit topic", "git merge --squash topic"] {
        let project = calm();
        let dismiss = |commit: &str| {
            let entries = std::fs::read_to_string(project.path("tornado.toml")).unwrap_or_default();
            project.write("tornado.toml", entries + &dismissal(commit))
        };
        let newest = || project.json("changes --limit 1")["changes"][0]["set_aside"].take();
        project.git("switch -qc topic");
        land(&project, "pay", [12]);
        dismiss(&project.git("rev-parse HEAD")).commit("Dismiss", &[]);
        let forget =
            "git branch -D topic; git reflog expire --expire=now --all; git gc --prune=now";
        project
            .shell(&format!("set -e; git switch main; {landing}; git commit -m Land; {forget}"))
            .exits(0);
        assert_eq!(newest(), "dismissed");

        dismiss(&project.git("rev-parse HEAD~3")).commit("Dismiss another", &["pay/f0.rs"]);
        assert_eq!(newest(), json!(null));
    }
}

#[test]
fn a_branch_cannot_hide_its_width_from_the_reviewer() {
    let project = alarmed();
    project.git("switch -qc topic");
    project.write("pay/f1.rs", "// @generated\n").commit("Mark", &[]);
    project.tornado("check").says("pay/f1.rs: a marker that says it is generated");
    project.write("tornado.toml", "base = 'HEAD'").commit("Move the base", &[]);
    project.tornado("check").says("base = \"HEAD\"");
}

#[test]
fn quiet_work_elsewhere_does_not_end_an_alarm_that_was_handed_on() {
    let project = alarmed();
    project.tornado("alarm hand-on pay --decision 'Every module knows the rates'").exits(0);
    land(&project, "other", [1; 12]);
    project.tornado("check").exits(1).says("Changes in pay");
}

#[test]
fn it_judges_the_detached_merge_commit_that_ci_checks_out() {
    let origin = alarmed();
    for (branch, width) in [("narrow", 2), ("wide", 9)] {
        origin.git(&format!("switch -qc {branch} main"));
        land(&origin, "pay", [width]);
    }
    origin.git("switch -q main");
    land(&origin, "other", [1]);
    origin.git("clone -q . ../ci");
    let ci = origin.at("../ci");
    for (branch, status) in [("narrow", 0), ("wide", 1)] {
        ci.git("switch -q --detach origin/main");
        ci.git(&format!("merge -q --no-ff --no-edit origin/{branch}"));
        ci.tornado("check --base origin/main").exits(status);
        ci.tornado("check").exits(status);
    }
    ci.tornado("check --base origin/nowhere").exits(2).says("names no commit");
}

#[test]
fn what_cannot_be_judged_is_never_green() {
    let origin = calm();
    for depth in [1, 30] {
        origin.git(&format!(
            "clone -q --depth {depth} file://{} ../depth{depth}",
            origin.root.display()
        ));
        let clone = origin.at(&format!("../depth{depth}"));
        clone.tornado("check").exits(2).says("git fetch --unshallow");
        clone.tornado("check --format github").exits(2).says("::error ");
        assert_eq!(
            clone.tornado("check --format sarif").exits(2).json()["runs"][0]["invocations"][0]["executionSuccessful"],
            false
        );
    }
    Project::with_git().tornado("check").exits(2).says("15");
    Project::without_git().tornado("check").exits(2).says("not in a git repository");
    origin.tornado("check --fail-on none,wide").exits(2);
}

#[test]
fn fail_on_adds_clusters_hazard_areas_and_flags() {
    let project = calm();
    project.tornado("check --fail-on clusters,hazards,flags").exits(0);

    project
        .edit((0..6).map(|part| format!("shop/invoice_part{part}.ts")))
        .edit((0..20).map(|number| format!("shop/unit{number}.ts")));
    project.tornado("check --fail-on clusters").exits(1).says("invoice");
    project.tornado("hunt probe pay --lens correctness").exits(0);
    project.tornado("check --fail-on hazards").exits(1).says("pay");
    let draft = "intent = 'Faster'\n[objective]\nmetric = 'a'\ncomparator = '<='\ntarget = 3\n\
        [[wall]]\nmetric = 'b'\ncomparator = '<='\nthreshold = 8\nkind = 'tripwire'\n\
        [metric.a]\nmanual = 'a clock'\nmax_age = '1d'\n[metric.b]\nmanual = 'a bill'\nmax_age = '1d'\n";
    project
        .write("../draft.toml", draft)
        .tornado("okr frame record ../draft.toml --run faster")
        .exits(0);
    project.tornado("check --fail-on flags").exits(0);
    project.tornado("okr read b --value 9");
    project.tornado("check --fail-on flags").exits(1).says("A limit was broken");
    project.tornado("check").exits(0);
}

#[cfg(unix)]
#[test]
fn a_folders_name_stays_text_in_every_format() {
    let project = calm();
    project.edit(
        ["a", "b", "c"].map(|part| format!("x\n::error::y,\u{1b}[2J <b>%/billing_{part}.ts")),
    );
    let annotations = project.tornado("check --format github").exits(0).stdout;
    assert!(
        annotations.starts_with(
            r"::notice file=x\n%3A%3Aerror%3A%3Ay%2C\u{1b}[2J <b>%25/billing_a.ts,line=1"
        ) && annotations.lines().count() == 1,
        "{annotations}"
    );
    assert!(!project.tornado("check").stdout.contains('\u{1b}'));
    project.tornado("check --format markdown").says("# tornado check").says("\\<b>");
}
