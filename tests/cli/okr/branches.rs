//! A run that two git branches write to.

use serde_json::json;

use super::*;

/// Writes on the branch `side`, then on `main`, and merges them.
fn forked(side: &str, main: &str) -> Goal {
    let goal = Goal::new(DRAFT);
    goal.commit("Set a goal", &[]);
    goal.git("branch side");
    for (branch, lines) in [("side", side), ("main", main)] {
        goal.git(&format!("switch -q {branch}"));
        goal.ok(&format!("switch\n{lines}"));
        goal.commit("Work", &[]);
        // Records are dated to the second.
        goal.pass_seconds(1);
    }
    goal.shell("git merge side").exits(1);
    goal.okr("verify").exits(1).says("two branches each added records");
    goal
}

fn units(goal: &Goal) -> Value {
    let row =
        |unit: &Value| json!([unit["id"], unit["title"], unit["under"], unit["spent"]["turns"]]);
    goal.status()["units"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn a_write_from_another_branch_stops_first() {
    let goal = Goal::new(DRAFT);
    goal.commit("Set a goal", &[]);
    goal.git("switch -qc side");
    let ledger = goal.read(LEDGER);
    goal.okr("read sales --value 61").exits(1).says("last written on the branch main");
    goal.ok("move admit --project cost=1");
    assert_eq!(goal.read(LEDGER), ledger);
    goal.ok("switch\nread sales --value 61\nread sales --value 62");
    goal.commit("Read", &[]);

    goal.git("switch -q main");
    goal.refuses("read sales --value 63", "one_branch_writes");
    goal.git("merge -q side");
    goal.ok("read sales --value 63\nverify");
}

#[test]
fn a_detached_head_is_another_branch() {
    let goal = Goal::new(DRAFT);
    goal.commit("Set a goal", &[]);
    goal.git("switch -q --detach");
    goal.refuses("read sales --value 61", "one_branch_writes");
    goal.ok("switch\nread sales --value 61");
}

#[test]
fn stashing_a_first_flag_is_no_damage() {
    let goal = Goal::new(DRAFT);
    goal.commit("Set a goal", &[]);
    goal.okr("read cost --value 1000000").says("A limit is broken");
    goal.git("stash -q");
    goal.ok("verify");
}

#[test]
fn a_person_is_asked_once_and_then_the_rules_own_question() {
    let goal = Goal::new(DRAFT);
    goal.git("switch -qc side");
    let mut editor = Editor::start(&goal);
    editor.answers.extend(["Confirm".into(), "Confirm".into()]);
    editor.execute("tornado.okr.frame.approve", "").unwrap();
    assert!(editor.answers.is_empty());
    assert_eq!(goal.status()["approval"], "confirmed");
    goal.ok("read cost --value 1");
}

#[test]
fn a_repair_keeps_both_sides_in_order_of_time() {
    let goal = forked("read sales --value 61", "read sales --value 62");
    goal.ok("repair\nverify");
    let history = goal.status()["objective"]["history"].clone();
    assert_eq!([&history[0]["value"], &history[1]["value"]], [61.0, 62.0]);
}

#[test]
fn units_of_one_name_stay_apart_with_all_that_belongs_to_them() {
    let plan = |title| {
        format!("unit add dkr {title} --turns 3\nunit add ckr Sells --under D1 --metric sales")
    };
    let goal = forked(
        &format!("{}\nprogress D1 heartbeat --worker a --turns 1", plan("Hats")),
        &format!("{}\nprogress D1 heartbeat --worker b --turns 3", plan("Shoes")),
    );
    goal.okr("repair")
        .exits(0)
        .says("the work item C1 is now C1-2 and the work item D1 is now D1-2");
    goal.ok("verify");
    let status = goal.status();
    assert_eq!(
        units(&goal),
        json!([
            ["D1", "Hats", null, 1.0],
            ["C1", "Sells", "D1", null],
            ["D1-2", "Shoes", null, 3.0],
            ["C1-2", "Sells", "D1-2", null],
        ])
    );
    assert_eq!((goal.flags().len(), &status["flags"][0]["id"]), (1, &json!("cannot:D1-2")));
    assert_eq!(status["edges"][0]["edge_id"], "D1-2:proposes:C1-2");
    assert!(goal.path(".okra/runs/g/repairs/1/workers/b/progress.jsonl.orig").exists());
}

#[test]
fn a_side_that_arrives_commit_by_commit_counts_once_under_its_new_names() {
    let merges = "for commit in side~3 side~2 side~ side; do git merge $commit || mend; done";
    let rebase = "git switch side; git rebase main; for _ in 1 2 3 4; do mend; git rebase --continue || :; done";
    for script in [merges, rebase] {
        let goal = Goal::new(DRAFT);
        goal.commit("Set a goal", &[]);
        goal.git("branch side");
        goal.ok("unit add dkr Hats --turns 30\nprogress D1 heartbeat --worker w --turns 1");
        goal.commit("Hats", &[]);
        goal.pass_seconds(1);
        goal.git("switch -q side");
        goal.ok("switch");
        for lines in [
            "read sales --value 61",
            "unit add dkr Shoes --turns 30\nprogress D1 heartbeat --worker w --turns 2",
            "unit add ckr Sells --under D1 --metric sales\nprogress D1 heartbeat --worker w --turns 4",
            "progress D1 heartbeat --worker w --turns 8",
        ] {
            goal.ok(lines);
            goal.commit("Shoes", &[]);
        }
        goal.git("switch -q main");
        let mend = "mend() { tornado okr repair && git add -A && git commit --no-edit || exit 1; }";
        goal.shell(&format!("export GIT_EDITOR=true; {mend}; {script}")).exits(0);
        goal.ok("verify");
        assert_eq!(
            units(&goal),
            json!([
                ["D1", "Hats", null, 1.0],
                ["D1-2", "Shoes", null, 14.0],
                ["C1", "Sells", "D1-2", null]
            ])
        );
    }
}

/// Two clones each add a unit `D1` within one second, and each repairs the fork with its own first.
/// `here` and `there` then run in each.
fn repaired_twice(here: &str, there: &str) -> Goal {
    let goal = Goal::new(DRAFT);
    goal.commit("Set a goal", &[]);
    goal.git("branch side");
    for (branch, title, turns) in [("side", "Shoes", 2), ("main", "Hats", 1)] {
        goal.git(&format!("switch -q {branch}"));
        let unit = format!(r#"{{"budget":{{"turns":99}},"decision_target":"{title}"}}"#);
        let node = r#""node_id":"D1","node_kind":"dkr","status":"active","type":"node_event""#;
        goal.append(LEDGER, "2026-01-01T00:00:00Z", &format!(r#"{{{node},"unit":{unit}}}"#));
        goal.ok(&format!("switch\nprogress D1 heartbeat --worker w --turns {turns}"));
        goal.commit("Work", &[]);
        goal.git(&format!("branch old-{branch}"));
    }
    for (branch, other, lines) in [("side", "main", there), ("main", "side", here)] {
        goal.git(&format!("switch -q {branch}"));
        merge(&goal, &format!("old-{other}"));
        work(&goal, lines);
    }
    goal
}

fn merge(goal: &Goal, branch: &str) {
    goal.shell(&format!("git merge {branch}")).exits(1);
    work(goal, "repair\nverify");
}

fn work(goal: &Goal, lines: &str) {
    goal.ok(&format!("switch\n{lines}"));
    goal.commit("Work", &[]);
}

/// Each unit's title, with the title of the one above it and the turns that it took.
fn by_title(goal: &Goal) -> Vec<String> {
    let units = units(goal).as_array().unwrap().clone();
    let title = |id: &Value| units.iter().find(|unit| unit[0] == *id).map(|unit| unit[1].clone());
    let row = |unit: &Value| json!([unit[1], title(&unit[2]), unit[3]]).to_string();
    let mut rows: Vec<_> = units.iter().map(|unit| row(unit).replace('"', "")).collect();
    rows.sort();
    rows
}

#[test]
fn two_repairs_that_gave_opposite_names_are_joined_again_and_again() {
    let plan = |title, turns| {
        format!(
            "progress D1 heartbeat --worker w --turns {turns}
            unit add ckr {title} --under D1 --metric sales\nread sales --value 6{turns}"
        )
    };
    let goal = repaired_twice(&plan("Caps", 4), &plan("Boots", 8));
    goal.git("branch before-joining");
    merge(&goal, "side");
    let expected = |hats, shoes| {
        let (hats, shoes) = (format!("[Hats,null,{hats}.0]"), format!("[Shoes,null,{shoes}.0]"));
        ["[Boots,Shoes,null]", "[Caps,Hats,null]", &hats, &shoes].map(String::from)
    };
    assert_eq!(by_title(&goal), expected(5, 10));
    assert_eq!(goal.status()["objective"]["history"].as_array().unwrap().len(), 2);

    // Each branch goes on under its own names, and comes again.
    for (branch, line, hats, shoes) in [
        ("side", "progress D1 heartbeat --worker w --turns 16", 5, 26),
        (
            "before-joining",
            "read sales --value 70\nprogress D1 heartbeat --worker w --turns 32",
            37,
            26,
        ),
        ("old-side", "read sales --value 71\nprogress D1 heartbeat --worker w --turns 10", 37, 36),
        ("old-main", "read sales --value 72\nprogress D1 heartbeat --worker w --turns 20", 57, 36),
    ] {
        goal.git(&format!("switch -q {branch}"));
        work(&goal, line);
        goal.git("switch -q main");
        merge(&goal, branch);
        assert_eq!(by_title(&goal), expected(hats, shoes), "{branch}");
    }
}

#[test]
fn two_repairs_are_joined_alike_from_either_side_and_keep_a_breach() {
    let goal = repaired_twice("read cost --value 11", "read sales --value 61");
    goal.git("switch -q side");
    goal.ok("switch");
    goal.okr("read cost --value 99").says("A limit is broken");
    goal.commit("Breach", &[]);
    goal.git("branch breached");
    merge(&goal, "main");
    let there = units(&goal);
    goal.git("switch -q main");
    merge(&goal, "breached");
    assert_eq!(units(&goal), there);
    goal.shell("git merge side");
    goal.ok("repair\nverify");
    assert_eq!(by_title(&goal), ["[Hats,null,1.0]", "[Shoes,null,2.0]"]);
    assert_eq!(goal.flags(), ["breaking open"]);
}

#[test]
fn two_repairs_are_joined_when_one_saw_more_of_the_fork() {
    let goal = forked("unit add dkr Shoes --turns 3", "unit add dkr Hats --turns 3");
    work(&goal, "repair");
    goal.git("switch -q side");
    work(&goal, "unit add dkr Socks --turns 3\nprogress D2 heartbeat --worker w --turns 2");
    merge(&goal, "main~");
    merge(&goal, "main");
    assert_eq!(by_title(&goal), ["[Hats,null,null]", "[Shoes,null,null]", "[Socks,null,2.0]"]);
}

#[test]
fn a_record_that_gets_its_first_name_back_is_still_counted() {
    let goal = repaired_twice("verify", "verify");
    for (old, other, worker) in [("old-main", "side", "a"), ("old-side", "main", "b")] {
        goal.git(&format!("switch -q {old}"));
        work(&goal, &format!("progress D1 heartbeat --worker {worker} --turns 10"));
        goal.git(&format!("switch -q {other}"));
        goal.git(&format!("merge -q --no-edit {old}"));
        work(&goal, "repair");
    }
    goal.git("branch before-joining");
    merge(&goal, "side");
    for (branch, worker) in [("side", "a"), ("before-joining", "b")] {
        goal.git(&format!("switch -q {branch}"));
        let progress = format!("progress D1-2 heartbeat --worker {worker} --turns 20");
        work(&goal, &format!("read sales --value 61\n{progress}"));
        goal.git("switch -q main");
        merge(&goal, branch);
    }
    assert_eq!(by_title(&goal), ["[Hats,null,31.0]", "[Shoes,null,32.0]"]);
}

#[test]
fn a_late_record_under_an_old_name_is_noticed_though_git_sees_no_conflict() {
    let goal = forked("unit add dkr Shoes --turns 3", "unit add dkr Hats --turns 3");
    work(&goal, "repair");
    goal.git("switch -qc late main~");
    work(&goal, "progress D1 heartbeat --worker w --turns 2");
    goal.git("switch -q main");
    goal.git("merge -q --no-edit late");
    goal.okr("verify").exits(1).says("a name that a repair has changed");
    work(&goal, "repair\nverify");
    assert_eq!(by_title(&goal), ["[Hats,null,2.0]", "[Shoes,null,null]"]);
}

#[test]
fn a_wall_that_one_side_added_is_not_dropped_unasked() {
    let wall = "[[wall]]\nmetric = 'time'\ncomparator = '<='\nthreshold = 5\nkind = 'drift'\n\
        [metric.time]\nmanual = 'a clock'\nmax_age = '1d'\n";
    let goal = Goal::new(DRAFT);
    goal.commit("Set a goal", &[]);
    goal.git("branch side");
    let record = |draft: String| {
        goal.write("../draft.toml", draft);
        goal.ok("switch");
        goal.confirmed("frame.record", "../draft.toml --reason needed");
    };
    for (branch, draft) in [("main", DRAFT.replace("100", "120")), ("side", [DRAFT, wall].concat())]
    {
        goal.git(&format!("switch -q {branch}"));
        record(draft);
        goal.commit("Change the frame", &[]);
        goal.pass_seconds(1);
    }
    goal.shell("git merge main").exits(1);
    goal.okr("repair").exits(0).says("the one in force removes the limit on time");
    goal.okr("flag resolve authority_drift --reason fine")
        .exits(1)
        .says("removes the limit on time");
    record(DRAFT.replace("100", "120") + wall);
    goal.confirmed("flag.resolve", "authority_drift --reason 'both are kept'");
    assert_eq!(goal.status()["walls"][1]["metric"], "time");
}

#[test]
fn a_key_that_each_side_used_differently_becomes_two() {
    let moves = |cost, result| {
        format!(
            "move admit asked --project cost={cost}\nmove admit done\nmove admit same
            move commit done --result {result}\nmove commit same"
        )
    };
    let goal = forked(&moves(1, "hats"), &moves(2, "shoes"));
    goal.okr("repair")
        .exits(0)
        .says("the step asked is now asked-2 and the step done is now done-2");
    goal.ok("verify\nmove admit asked --project cost=1\nmove admit asked-2 --project cost=2");
    goal.okr("move admit asked --project cost=2").exits(2).says("a different step");
    for (key, result) in
        [("done", json!("hats")), ("done-2", json!("shoes")), ("same", json!(null))]
    {
        assert_eq!(goal.json(&format!("okr move admit {key}"))["result"]["result"], result);
        let file = goal.read(&format!(".okra/runs/g/moves/{}.json", sha256(key)));
        assert!(file.contains(&format!("\"result\": {result}")), "{file}");
    }
}

#[test]
fn a_move_is_not_done_because_the_other_side_committed_under_its_key() {
    let goal =
        forked("move admit m --project cost=1", "move admit m --project cost=2\nmove commit m");
    let file = format!(".okra/runs/g/moves/{}.json", sha256("m"));
    let theirs = goal.read(&file);
    goal.okr("repair").exits(0).says("the step m is now m-2");
    assert!(!goal.path(&file).exists());

    // The first version's repair left the file there.
    goal.write(&file, theirs);
    goal.ok("verify\nread cost --value 10");
    assert_eq!(goal.json("okr move admit m --project cost=1")["result"], Value::Null);
    goal.ok("move commit m --result mine\nverify");
    assert!(goal.read(&file).contains("mine"));
}

#[test]
fn a_repair_does_not_guess_whose_unit_another_tool_meant() {
    let goal = forked("unit add dkr Hats --turns 3", "unit add dkr Shoes --turns 3");
    let report = r#"{"spent":{"turns":9},"type":"worker_progress","unit_id":"D1"}"#;
    goal.append(".okra/runs/g/workers/w/progress.jsonl", "2999-01-01T00:00:00Z", report);
    let (ledger, way_out) = (goal.read(LEDGER), "checkout --no-overlay BRANCH -- .okra/runs/g");
    goal.okr("repair").exits(1).says("its own work item D1").says(way_out);
    assert_eq!(goal.read(LEDGER), ledger);
    goal.git(&way_out.replace("BRANCH", "main"));
    goal.ok("verify");
}
