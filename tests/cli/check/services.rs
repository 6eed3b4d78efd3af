//! `check` in the checkouts that GitHub Actions and GitLab CI make, with the variables that they set.

use serde_json::{Value, json};
use tornado_testkit::{Project, Run};

use super::{alarmed, calm, land};

/// As actions/checkout with `fetch-depth: 0`, and GitLab's runner with `GIT_DEPTH: 0`: every branch
/// and the job's commit are fetched into an empty repository, which gets no `origin/HEAD`.
fn checkout(origin: &Project, revision: &str, how: &str) -> Project {
    let commit = origin.git(&format!("rev-parse {revision}"));
    origin.git(&format!("update-ref refs/job {commit}"));
    let script = format!(
        "set -e; rm -rf ../ci; git init -q -b master ../ci; cd ../ci; git remote add origin file://{}
         git fetch -q origin '+refs/heads/*:refs/remotes/origin/*' +refs/job:refs/job
         git checkout -q --force {how} {commit}",
        origin.root.display()
    );
    origin.shell(&script).exits(0);
    origin.at("../ci")
}

/// The commit that a service makes to try `branch` on top of `onto`.
fn merged(origin: &Project, onto: &str, branch: &str) -> String {
    origin.git(&format!("switch -q --detach {onto}"));
    origin.git(&format!("merge -q --no-ff --no-edit {branch}"));
    origin.git("rev-parse HEAD")
}

fn github(ci: &Project, variables: &str, event: Value, line: &str) -> Run {
    ci.write("../event.json", event.to_string()).shell(&format!(
        "GITHUB_ACTIONS=true GITHUB_WORKSPACE=$PWD GITHUB_SHA=$(git rev-parse HEAD) \
         GITHUB_EVENT_PATH=$PWD/../event.json {variables} tornado {line}"
    ))
}

fn pull_request(origin: &Project, ci: &Project, [target, branch]: [&str; 2], line: &str) -> Run {
    let head = origin.git(&format!("rev-parse {branch}"));
    let event = json!({"pull_request": {"base": {"ref": target}, "head": {"sha": head}}});
    github(ci, &format!("GITHUB_BASE_REF={target} GITHUB_REF=refs/pull/1/merge"), event, line)
}

fn gitlab(ci: &Project, variables: &str) -> Run {
    ci.shell(&format!(
        "GITLAB_CI=true CI_PROJECT_DIR=$PWD CI_COMMIT_SHA=$(git rev-parse HEAD) {variables} tornado check"
    ))
}

/// An alarm on `target`, which has had another wide change since `narrow` and `wide` left it.
fn requests(target: &str) -> Project {
    let origin = alarmed();
    origin.git(&format!("branch -M {target}"));
    for (branch, files) in [("narrow", 20..21), ("wide", 30..39)] {
        origin.git(&format!("switch -qc {branch} {target}"));
        origin.edit(files.map(|file| format!("pay/f{file}.rs"))).commit("Work", &[]);
    }
    origin.git(&format!("switch -q {target}"));
    land(&origin, "pay", [9]);
    origin
}

#[test]
fn a_pull_request_is_judged_against_its_target_under_any_name() {
    let origin = requests("stable");
    for (branch, status, said) in [("narrow", 0, "1 source file"), ("wide", 1, "9 source files")] {
        // The trial merge, the branch itself, and a fork's branch that is named like the target.
        let merge = merged(&origin, "stable", branch);
        for (revision, how) in [(&*merge, ""), (branch, ""), (branch, "-B stable")] {
            let ci = checkout(&origin, revision, how);
            let run = pull_request(&origin, &ci, ["stable", branch], "check");
            run.exits(status).says("against origin/stable").says(said);
        }
    }
}

#[test]
fn a_trial_merge_needs_no_copy_of_its_target() {
    let origin = requests("main");
    let ci = checkout(&origin, &merged(&origin, "main", "wide"), "");
    let against = format!("against {}.", origin.git("rev-parse --short=8 main"));
    // A job that is run again after the request has landed, and one that fetched only its own commit.
    for change in ["update-ref refs/remotes/origin/main HEAD", "branch -rD origin/main"] {
        ci.git(change);
        pull_request(&origin, &ci, ["main", "wide"], "check").exits(1).says(&against);
    }
}

#[test]
fn a_checkout_without_the_request_or_its_base_is_not_judged() {
    let origin = requests("main");
    let ci = checkout(&origin, "main", "-B main");
    pull_request(&origin, &ci, ["main", "wide"], "check").exits(2).says("pull_request_target");

    origin.git(&format!("clone -q --depth 1 -b wide file://{} ../shallow", origin.root.display()));
    let run =
        pull_request(&origin, &origin.at("../shallow"), ["main", "wide"], "check --format github");
    run.exits(2).says("::error ").says("fetch-depth: 0");
    let run =
        pull_request(&origin, &origin.at("../shallow"), ["main", "wide"], "check --fail-on none");
    run.exits(0).says("Not judged");
}

#[test]
fn a_queued_request_is_not_blamed_for_those_ahead_of_it() {
    let origin = requests("main");
    for ([first, second], status) in [(["wide", "narrow"], 0), (["narrow", "wide"], 1)] {
        let ahead = merged(&origin, "main", first);
        let queued = merged(&origin, &ahead, second);
        let ci = checkout(&origin, &queued, "-B gh-readonly-queue/main/pr-2");
        let event = json!({"merge_group": {"base_ref": "refs/heads/main", "base_sha": ahead}});
        github(&ci, "GITHUB_BASE_REF=", event, "check").exits(status);

        let train = format!(
            "CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main CI_MERGE_REQUEST_TARGET_BRANCH_SHA={ahead}"
        );
        gitlab(&checkout(&origin, &queued, ""), &train).exits(status);
    }
}

#[test]
fn a_merge_request_is_not_blamed_for_its_targets_commits() {
    let origin = requests("stable");
    let (left_at, tip) = (origin.git("rev-parse stable~1"), origin.git("rev-parse stable"));
    let request = format!(
        "CI_MERGE_REQUEST_TARGET_BRANCH_NAME=stable CI_MERGE_REQUEST_DIFF_BASE_SHA={left_at} \
         CI_MERGE_REQUEST_TARGET_BRANCH_SHA="
    );
    for (branch, status, said) in [("narrow", 0, "1 source file"), ("wide", 1, "9 source files")] {
        let ci = checkout(&origin, &merged(&origin, "stable", branch), "");
        gitlab(&ci, &format!("{request}{tip}")).exits(status).says("origin/stable").says(said);
        let ci = checkout(&origin, branch, "");
        gitlab(&ci, &request).exits(status).says(said);
        // In a fork, whose copy of the target is old.
        ci.git("update-ref refs/remotes/origin/stable origin/stable~5");
        gitlab(&ci, &request).exits(status).says(said);
    }
}

#[test]
fn a_push_knows_the_default_branch_under_any_name() {
    for default in ["main", "stable"] {
        let origin = requests(default);
        origin.git("branch master HEAD~30");
        for (branch, status, said) in
            [(default, 1, "history up to"), ("narrow", 0, "1 source file")]
        {
            let ci = checkout(&origin, branch, &format!("-B {branch}"));
            let event = json!({"repository": {"default_branch": default}});
            github(&ci, &format!("GITHUB_REF=refs/heads/{branch}"), event, "check")
                .exits(status)
                .says(said);
            let variables = format!("CI_COMMIT_BRANCH={branch} CI_DEFAULT_BRANCH={default}");
            gitlab(&checkout(&origin, branch, ""), &variables).exits(status).says(said);
        }
    }
}

#[test]
fn a_jobs_base_yields_to_a_given_one_and_is_not_for_another_repository() {
    let origin = requests("main");
    let ci = checkout(&origin, "wide", "");
    pull_request(&origin, &ci, ["main", "wide"], "check --base HEAD").exits(0);
    let other = calm();
    other.commit("Another project", &["a.rs"]);
    let line = format!("-C {} check", other.root.display());
    pull_request(&origin, &ci, ["main", "wide"], &line).exits(0).says("history up to HEAD");
}

#[test]
fn findings_are_on_lines_that_the_request_changed() {
    let origin = alarmed();
    let lines: String = (1..=30).map(|number| format!("step{number}();\n")).collect();
    origin.write("pay/f0.rs", &lines).commit("Grow (#1)", &[]);
    origin.git("switch -qc wide");
    origin.write("pay/f0.rs", lines.replace("step20();\n", "step20();\n\nadded();\n"));
    origin.edit((1..9).map(|file| format!("pay/f{file}.rs"))).commit("Wide", &[]);
    origin.git("switch -q main");
    origin.write("pay/f0.rs", format!("one();\ntwo();\n{lines}")).commit("Move it down (#2)", &[]);
    let ci = checkout(&origin, &merged(&origin, "main", "wide"), "");
    let run = |format| {
        pull_request(&origin, &ci, ["main", "wide"], &format!("check --format {format}")).exits(1)
    };

    // Annotations go by the request's own commit, and code scanning by the merge that it was given.
    run("github").says("::error file=pay/f0.rs,line=22,title=tornado change_amplification");
    let sarif = run("sarif").json();
    let place = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(
        (&place["artifactLocation"]["uri"], &place["region"]),
        (&json!("pay/f0.rs"), &json!({"startLine": 24}))
    );

    // A file that only loses lines is marked beside them, and one that is gone is passed over.
    ci.git("switch -q --detach origin/main");
    ci.write("pay/f1.rs", "").write("pay/f0.rs", ci.read("pay/f0.rs").replace("step9();\n", ""));
    ci.edit((2..9).map(|file| format!("pay/f{file}.rs")));
    ci.tornado("check --base origin/main --format github").says("::error file=pay/f0.rs,line=11,");
    ci.git("rm -qf pay/f0.rs");
    ci.tornado("check --base origin/main --format github").says("::error file=pay/f1.rs,line=1,");
}

#[test]
fn a_checkout_of_another_branch_is_not_taken_for_the_request() {
    let origin = requests("stable");
    let ci = checkout(&origin, "narrow", "");
    let run = pull_request(&origin, &ci, ["stable", "wide"], "check");
    run.exits(2).says("without the pull request");

    let [base, head] = ["stable~", "wide"].map(|it| origin.git(&format!("rev-parse {it}")));
    let queue = json!({"base_ref": "refs/heads/stable", "base_sha": base, "head_sha": head});
    let ci = checkout(&origin, &base, "");
    github(&ci, "", json!({"merge_group": queue}), "check").exits(2).says("without the pull");
}
