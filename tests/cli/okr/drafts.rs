//! Drafts, frames, and what only a person does to them.

use serde_json::json;
use tornado_testkit::Abilities;

use super::*;

#[test]
fn every_proposal_records_as_it_is_drafted_and_drafting_writes_nothing() {
    let project = Project::demo();
    for metric in ["files_per_change", "clusters", "unreleased_areas", "open_finds"] {
        let before = project.git("status --porcelain --ignored --untracked-files=all");
        let draft = project.json(&format!("okr frame draft src/storefront --metric {metric}"));
        assert_eq!(project.git("status --porcelain --ignored --untracked-files=all"), before);
        project.tornado(&format!("okr frame record {}", draft["file"])).exits(0);
        project
            .tornado(&format!("okr read --run {}", draft["run"]))
            .exits(0)
            .says("Every limit is kept");
        let again = project.json(&format!("okr frame draft --run {}", draft["run"]));
        project
            .tornado(&format!("okr frame record {}", again["file"]))
            .exits(0)
            .says("already has this definition");
    }
}

#[test]
fn a_cluster_and_a_hazard_area_each_offer_a_draft() {
    let project = Project::demo();
    let mut editor = Editor::start(&project);
    // A cluster is found by its names, and is strong only once its files are read.
    editor.until("a strong cluster", |editor| {
        editor
            .diagnostic("src/storefront", "flat_prefix_cluster")
            .is_some_and(|it| it["severity"] == 2)
    });
    for (file, title, baseline) in [
        ("src/storefront/checkout-form.ts", "no clusters", 1),
        ("src/ingest/dedup.ts", "enough reviews", 1),
    ] {
        editor.open(file);
        editor.await_lens(file, "hazard");
        editor.act(file, 0, title).unwrap();
        let (_, text) = editor.take_shown();
        assert!(text.contains(&format!("target = 0\nbaseline = {baseline}\n")), "{text}");
    }
}

#[test]
fn mistakes_are_placed_and_start_no_run() {
    let project = Project::with_git();
    for (from, to, said) in [
        ("target = 100", "target = nan", "d.toml:6:10: write a finite number"),
        ("\"drift\"", "\"drfit\"", "d.toml:13:8"),
        ("[metric.cost]", "[metric.costs]", "d.toml:10:10: add [metric.cost]"),
        ("manual = \"the till\"", "command = \"cat a | wc\"", "without a shell"),
        ("\"1d\"", "\"soon\"", "not a length of time"),
        ("intent", "delegated = true\nintent", "needs an [envelope]"),
    ] {
        project
            .write("d.toml", DRAFT.replace(from, to))
            .tornado("okr frame record d.toml --run g")
            .exits(2)
            .says(said);
    }
    project
        .write("d.toml", DRAFT)
        .tornado("okr frame record d.toml --run ../out")
        .exits(2)
        .says("cannot be an id");
    assert!(!project.path(".okra").exists());
}

#[test]
fn a_draft_saved_on_windows_is_the_same_frame() {
    let goal = Goal::unread(DRAFT);
    goal.write(
        "goal.toml",
        format!(
            "\u{feff}{}",
            DRAFT.replace('\n', "\r\n").replace("drift", " Drift").replace("1d", "PT24H")
        ),
    );
    goal.okr("frame record goal.toml").exits(0).says("already has this definition");
}

#[test]
fn a_name_is_the_same_in_any_letter_case_and_either_form_of_accent() {
    let spelt = |wall, table| {
        DRAFT.replace("\"cost\"", &format!("'{wall}'")).replace(".cost", &format!(".'{table}'"))
    };
    let goal = Goal::unread(&spelt("coût", "coût"));
    for (wall, table) in [(" COÛT", "coût"), ("coût", "cou\u{302}t "), ("cou\u{302}t", "coût")]
    {
        goal.write("goal.toml", spelt(wall, table));
        goal.okr("frame record goal.toml").exits(0).says("already has this definition");
    }
    goal.write("goal.toml", spelt("coût", "coût") + "[metric.'Coût']\nmanual = 'a guess'");
    goal.okr("frame record goal.toml").exits(2).says("is defined already");

    goal.ok("read Cou\u{302}t --value 99\nflag acknowledge Breaking:COÛT --reason seen");
    goal.ok("unit add DKR Why --turns 9\nprogress d1 Heartbeat --worker w --role Discovery");
    goal.ok("close --stop done");
    goal.confirmed("wall.retire", "COÛT --reason gone");
    goal.okr("wall list").says("No ended goal has left a limit");
}

#[test]
fn a_frame_changes_only_with_a_reason_and_a_person() {
    let goal = Goal::new(DRAFT);
    assert_eq!(goal.status()["approval"], "pending");
    goal.refuses("frame approve", "human_only");
    goal.confirmed("frame.approve", "--run g");
    assert_eq!(goal.status()["approved_via"], "editor");

    let first = goal.read(FRAME);
    goal.write("goal.toml", DRAFT.replace("80", "70"));
    goal.refuses("frame record goal.toml", "frame_is_write_once");
    goal.refuses("frame record goal.toml --reason tighter", "human_only");
    goal.confirmed("frame.record", "goal.toml --reason tighter");
    assert_eq!((goal.status()["frame_version"].clone(), goal.read(FRAME)), (json!(2), first));
    goal.ok("verify");
}

#[test]
fn an_editor_without_dialogs_records_a_first_frame_as_pending() {
    let project = Project::with_git();
    project.write("goal.toml", DRAFT);
    let mut editor = Editor::start_with(&project, Abilities::Bare, json!({}));
    editor.execute("tornado.okr.frame.record", "goal.toml --run g").unwrap();
    assert_eq!(project.json("okr status")["approval"], "pending");
}

#[test]
fn an_unanswered_question_goes_with_its_project() {
    let goal = Goal::unread(DRAFT);
    let mut editor = Editor::start_with(&goal, Abilities::Bare, json!({}));
    editor.execute("tornado.okr.frame.approve", "").unwrap_err();
    let (page, _) = editor.take_shown();
    let confirm = editor.actions(&page, 0).remove(0);
    let event = json!({"added": [], "removed": [{"uri": editor.uri("."), "name": "project"}]});
    editor.notify("workspace/didChangeWorkspaceFolders", json!({"event": event}));
    assert!(editor.click(&confirm).unwrap_err().contains("no longer open"));
}

#[test]
fn a_standing_wall_is_loosened_or_retired_only_by_a_person() {
    let goal = Goal::new(DRAFT);
    goal.refuses("close", "target_is_met");
    goal.ok("read sales --value 100");
    goal.refuses("close --retire cost", "human_only");
    goal.ok("close");
    goal.okr("read sales --value 1").exits(2).says("reached its target, and is closed");
    goal.edit(["src/a.rs"]).tornado("status").says("to protect src");

    goal.write("goal.toml", DRAFT.replace("80", "90"));
    goal.refuses("frame record goal.toml --run next", "human_only");
    goal.refuses("wall retire cost --reason gone", "human_only");
    goal.confirmed("wall.retire", "cost --reason gone");
    goal.okr("wall list").says("No ended goal has left a limit");
    goal.ok("frame record goal.toml --run next\nverify --run g");
}

#[test]
fn an_editor_asks_which_goal_when_several_are_open() {
    let goal = Goal::unread(DRAFT);
    goal.ok("frame record goal.toml --run h");
    let mut editor = Editor::start(&goal);
    for (command, line) in [("status", ""), ("read", "cost --value 1"), ("move.admit", "m")] {
        editor.answers.push_back("h".into());
        assert_eq!(editor.execute(&format!("tornado.okr.{command}"), line).unwrap()["run"], "h");
        assert_eq!(editor.take("tornado/prompt")["choices"].as_array().unwrap().len(), 2);
    }
    let mut bare = Editor::start_with(&goal, Abilities::Bare, json!({}));
    assert!(bare.execute("tornado.okr.status", "").unwrap_err().contains("needs run"));
    assert!(bare.take_shown().1.contains("h  Sell more"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_person_confirms_in_a_terminal_by_typing_yes() {
    let goal = Goal::unread(DRAFT);
    let answer = |typed| {
        goal.shell(&format!("echo {typed} | script -qec 'tornado okr frame approve' /dev/null"))
    };
    answer("no").exits(2).says("nothing was changed");
    assert_eq!(goal.status()["approval"], "pending");
    answer("yes").exits(0).says("Approve the goal g");
    assert_eq!(goal.status()["approved_via"], "terminal");
}

/// The demo, with the first goal recorded as `g`.
fn first_goal() -> Project {
    let project = Project::demo();
    let draft = project.json("okr frame draft src/storefront --metric clusters --run g");
    project.tornado(&format!("okr frame record {}", draft["file"])).exits(0);
    project
}

#[test]
fn a_cluster_that_is_only_moved_next_door_still_counts() {
    let project = first_goal();
    project.shell("mv src/storefront/checkout-* src/money").exits(0);
    project.tornado("okr close --run g").exits(1).says("is 1, and must be at most 0");
    project.shell("mkdir src/checkout && mv src/money/checkout-* src/checkout").exits(0);
    project.tornado("okr close --run g").exits(0).says("Goal reached");
}

#[test]
fn a_goal_whose_folder_was_renamed_offers_to_be_changed() {
    let project = first_goal();
    project.shell("mv src/storefront src/front").exits(0);
    let read = project.tornado("okr read --run g").exits(2);
    read.says("Could not measure the cluster count in src/storefront").says("Change the goal: ");
}

#[test]
fn a_limit_that_was_once_broken_is_not_said_to_have_been_kept() {
    let goal = Goal::new(DRAFT);
    goal.ok("read cost --value 99
        read cost --value 10
        flag resolve breaking:cost --reason Mended
        read sales --value 100");
    goal.okr("close").exits(0).says("every limit is kept again");
    goal.okr("status").says("kept at the end, though not all the way");
}

#[test]
fn when_every_goal_has_ended_the_way_on_is_a_new_one() {
    let goal = Goal::new(DRAFT);
    goal.ok("close --stop Enough
        frame record goal.toml --run h
        close --stop Enough");
    goal.okr("read").exits(2).says("To see one that has ended").says("Draft a goal");
}
