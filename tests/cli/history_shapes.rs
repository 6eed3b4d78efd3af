//! Histories as teams make them: releases, queues, stacks and imports, under any names.

use serde_json::json;
use tornado_testkit::Project;

fn started() -> Project {
    let project = Project::with_git();
    project.commit("Start", &["src/a.rs", "src/b.rs"]);
    project
}

/// Each change that has a row, as its subject and its paths.
fn measured(project: &Project, options: &str) -> Vec<String> {
    let listed = project.json(&format!("changes {options}"));
    let changes = listed["changes"].as_array().unwrap().iter();
    let rows = changes.filter(|it| it["set_aside"].is_null() && it["files"] != 0).map(|change| {
        let paths = change["paths"].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
        format!("{}: {}", change["subject"].as_str().unwrap(), paths.collect::<Vec<_>>().join(" "))
    });
    rows.collect()
}

fn files(name: &str, count: usize) -> Vec<String> {
    (0..count).map(|file| format!("src/{name}_{file}.rs")).collect()
}

fn squash(project: &Project, numbers: std::ops::Range<usize>) {
    project.commit_many(numbers.map(|it| (format!("Fix (#{it})"), files(&format!("f{it}"), 2))));
}

fn merge(project: &Project, from: &str, into: &str, subject: &str) {
    project.git(&format!("switch -q {into}"));
    project.git(&format!("merge -q --no-ff {from} -m \"{subject}\""));
}

/// A topic of two commits and two files, merged into the branch that HEAD is on.
fn merge_topic(project: &Project, name: &str) {
    let into = project.git("branch --show-current");
    project.git(&format!("switch -qc {name}"));
    project.commit_many(files(name, 2).into_iter().map(|file| ("Work", vec![file])));
    merge(project, name, &into, name);
}

fn clone(origin: &Project) -> Project {
    origin.git("switch -q main");
    origin.git("clone -q . ../clone");
    origin.at("../clone")
}

#[test]
fn a_release_stands_for_the_changes_in_it_once_each() {
    for subject in ["Merge branch 'release/1.0'", "Ship it"] {
        let project = started();
        project.git("switch -qc integration");
        let mut expected = Vec::new();
        for release in 0..3 {
            for topic in (0..3).map(|topic| format!("t{release}{topic}")) {
                merge_topic(&project, &topic);
                expected.push(format!("{topic}: {}", files(&topic, 2).join(" ")));
            }
            project.git("switch -qC candidate");
            project.commit("Polish", &["src/a.rs"]);
            expected.push("Polish: src/a.rs".into());
            merge(&project, "candidate", "main", subject);
            assert_eq!(measured(&project, ""), expected, "{subject}");
            merge(&project, "main", "integration", "Catch up");
        }
        project.git("switch -q main");
        assert_eq!(measured(&project, "--limit 5"), expected[7..]);
        assert_eq!(project.json("changes --raw")["changes"].as_array().unwrap().len(), 4);
    }
}

#[test]
fn a_branch_that_is_released_again_and_again_needs_no_pull_requests() {
    let project = started();
    project.git("branch work");
    for release in 0..3 {
        project.git("switch -q work");
        project
            .commit_many(files(&format!("r{release}"), 5).into_iter().map(|it| ("Do", vec![it])));
        merge(&project, "work", "main", "Ship it");
    }
    assert_eq!(measured(&project, "").len(), 15);
}

#[test]
fn a_topics_sequels_among_other_topics_are_one_change_each() {
    let project = started();
    (0..6).for_each(|topic| merge_topic(&project, &format!("t{topic}")));
    project.git("branch work");
    for sequel in 0..3 {
        project.git("switch -q work");
        project.commit_many(files(&format!("s{sequel}"), 5).into_iter().map(|it| ("Do", vec![it])));
        merge(&project, "work", "main", "More");
    }
    assert_eq!(measured(&project, "").len(), 9);
}

#[test]
fn a_backport_that_is_merged_back_does_not_count_again() {
    let project = started();
    project.git("branch 1.x");
    project.commit_many([("Wide", files("wide", 6))]);
    project.git("switch -q 1.x");
    project.git("cherry-pick -x main");
    project.commit("Only here", &["src/a.rs"]);
    merge(&project, "1.x", "main", "Merge branch '1.x'");
    assert_eq!(measured(&project, "")[1..], ["Only here: src/a.rs"]);
}

#[test]
fn the_mainline_is_found_behind_a_merge_with_any_subject() {
    let project = started();
    project.git("branch stale");
    squash(&project, 0..5);
    project.git("switch -q stale");
    project.commit("Mine", &["src/a.rs"]);
    merge(&project, "main", "stale", "Merge PR #9: mine");
    project.git("switch -qC main");
    let rows = measured(&project, "");
    assert!(rows.len() == 6 && rows.iter().all(|row| row.matches("src/").count() <= 2), "{rows:?}");
}

#[test]
fn a_long_topic_that_kept_up_with_the_mainline_is_one_change() {
    let project = started();
    project.git("branch topic");
    for round in 0..4 {
        project.git("switch -q main");
        squash(&project, round..round + 1);
        merge(&project, "main", "topic", "Catch up");
        project.commit_many([("Part (#70)", files(&format!("part{round}"), 2))]);
    }
    merge(&project, "topic", "main", "Large");
    let rows = measured(&project, "");
    assert!(rows.len() == 5 && rows[4].matches("src/part").count() == 8, "{rows:?}");
}

#[test]
fn the_base_is_the_branch_that_work_lands_on_whatever_its_name() {
    let origin = started();
    origin.git("switch -qc integration");
    squash(&origin, 0..12);
    let landed = origin.git("rev-parse HEAD");
    origin.git("switch -qc another");
    origin.commit("Someone else's", &["src/b.rs"]);
    let clone = clone(&origin);
    clone.git("switch -q integration");
    assert_eq!(clone.json("changes")["base"]["name"], "HEAD");
    for (start, files) in [("integration", 1), ("origin/another", 2)] {
        clone.git(&format!("switch -qC topic {start}"));
        clone.commit("Mine", &["src/a.rs"]);
        clone.git("push -qf origin topic topic:copy");
        assert_eq!(clone.json("changes")["base"]["commit"], landed);
        assert_eq!(clone.json("partners")["files"].as_array().unwrap().len(), files);
    }
}

#[test]
fn a_queues_pull_requests_are_judged_one_by_one() {
    let origin = started();
    squash(&origin, 0..30);
    origin.git("switch -qc issues");
    squash(&origin, 30..35);
    origin.git("switch -qc squashes main");
    for number in 30..35 {
        origin.edit(files(&format!("f{number}"), 2)).git("add --all");
        origin.git(&format!("commit -qm 'Fix (#{number})' --author 'Other <other@example.com>'"));
    }
    origin.git("switch -qc merge-queue main");
    squash(&origin, 40..45);
    origin.git("switch -qc wide-queue");
    origin.commit_many([("Wide (#35)", files("wide", 9))]);
    origin.git("switch -qc merges main");
    (0..5).for_each(|topic| merge_topic(&origin, &format!("t{topic}")));
    origin.git("switch -qc topic main");
    origin.commit_many((0..5).map(|part| ("Part (#36)", files(&format!("p{part}"), 2))));
    origin.git("branch gh-readonly-queue/main/pr-36");
    let ci = clone(&origin);
    ci.git("switch -q gh-readonly-queue/main/pr-36");
    ci.tornado("check --fail-on wide").exits(0);
    for (branch, status) in [
        ("squashes", 0),
        ("merge-queue", 0),
        ("merges", 0),
        ("wide-queue", 1),
        ("topic", 1),
        ("issues", 1),
    ] {
        for how in ["", "--detach origin/"] {
            ci.git(&format!("switch -q {how}{branch}"));
            ci.tornado("check --fail-on wide").exits(status);
            ci.tornado("check --fail-on wide --base origin/main").exits(status);
        }
    }
}

#[test]
fn a_stacked_pull_request_is_only_its_own_files() {
    let project = started();
    squash(&project, 0..30);
    for (branch, start, width) in
        [("parent", "main", 12), ("narrow", "parent", 2), ("wide", "parent", 9)]
    {
        project.git(&format!("switch -qc {branch} {start}"));
        project.commit_many([(branch, files(branch, width))]);
    }
    project.git("switch -q main");
    squash(&project, 30..35);
    for (branch, status) in [("narrow", 0), ("wide", 1)] {
        for merged in [vec!["parent", branch], vec![branch]] {
            project.git("switch -q --detach main");
            merged.iter().for_each(|it| _ = project.git(&format!("merge -q --no-ff -m Try {it}")));
            project.tornado("check --base parent --fail-on wide").exits(status);
            project.tornado("check --base main --fail-on wide").exits(1);
        }
    }
}

#[test]
fn imported_history_belongs_to_its_folder() {
    for import in [
        "git merge -s ours --no-commit --allow-unrelated-histories pay
         git read-tree --prefix=packages/pay/ -u pay; git commit -m Import",
        "git switch pay; mkdir -p packages/pay; git mv src packages/pay; git commit -m Move
         git switch main; git merge --allow-unrelated-histories -m Import pay",
    ] {
        let project = started();
        project.commit("Host", &["src/a.rs"]);
        project.git("switch -q --orphan pay");
        project.commit_many([("Begin", files("pay", 4)), ("Guest", vec!["src/a.rs".into()])]);
        project.git("switch -q main");
        project.shell(&format!("set -e; {import}")).exits(0);
        assert_eq!(measured(&project, ""), ["Host: src/a.rs"]);
        project.tornado("changes").says("another project merged in");
        assert_eq!(
            measured(&project, "--grain commit"),
            ["Host: src/a.rs", "Guest: packages/pay/src/a.rs"]
        );
        for path in ["src/a.rs", "packages/pay"] {
            project.tornado(&format!("trend {path} --grain commit")).says("Measured 1 change");
        }
    }
}

#[test]
fn a_feature_counts_whatever_it_is_called() {
    let project = started();
    project.write("src/features/vendors/chart.js", "/*! chart 1.0 */\n");
    project.write("src/api.ts", "/**\n * Generated by a tool\n * Do not edit manually.\n */\n");
    let features =
        ["ab-test", "fixtures", "vendors"].map(|it| format!("src/features/{it}/list.tsx"));
    project.edit(&features).commit("Mixed", &["playground/main.js", "ShopTests/Mocks.swift"]);
    assert_eq!(measured(&project, ""), [format!("Mixed: {}", features.join(" "))]);
}

#[test]
fn trend_shows_what_is_left_out_by_folder_until_it_is_overruled() {
    let project = started();
    project.commit("One", &["src/a.rs", "src/a_test.rs", "vendor/ours/x.rs", "vendor/y.rs"]);
    project.commit("Two", &["vendor/ours/x.rs"]);
    let left_out = |path: &str| {
        project.tornado(&format!("trend {path} --format json")).json()["left_out"].take()
    };
    let tests = json!({"path": "src", "reason": "test", "files": 1, "changes": 1});
    let vendor = json!({"path": "vendor", "reason": "vendored", "files": 2, "changes": 2});
    assert_eq!(left_out(""), json!([vendor, tests]));
    assert_eq!(left_out("src"), json!([tests]));
    project
        .tornado("trend")
        .says("Left out 3 files")
        .says("vendor: vendored, 2 files in 2 changes");
    project.write("tornado.toml", "[history.count]\npaths = ['vendor']\n");
    assert_eq!(left_out(""), json!([tests]));
}
