//! Working on a goal in an editor: from its page, and by the questions of the palette.

use serde_json::json;

use super::*;

const ERROR: u8 = 1;

/// With a second limit.
fn with_two_limits(draft: &str) -> String {
    format!(
        "{draft}\n[[wall]]\nmetric = 'wait_days'\ncomparator = '<'\nthreshold = 5\nkind = 'tripwire'\n\
         [metric.wait_days]\nmanual = 'the diary'\nmax_age = '1d'\n"
    )
}

pub(super) fn delegated(draft: &str) -> String {
    let owned = draft.replace("max_age", "owner = 'shop'\ndefinition = 'as it says'\nmax_age");
    format!(
        "delegated = true\n{owned}\n[envelope]\nallowed = ['edit']\npaths = ['src']\n\
         rollback = 'git revert'\npermission_owner = 'shop'\n"
    )
}

/// Runs a command as the palette does, and gives these answers, all of which have to be asked for.
#[track_caller]
fn palette(editor: &mut Editor, command: &str, answers: &[&str]) -> Value {
    editor.answers.extend(answers.iter().map(ToString::to_string));
    let result = editor.execute(&format!("tornado.okr.{command}"), Value::Null).unwrap();
    assert!(editor.answers.is_empty(), "never asked for {:?}: {result}", editor.answers);
    assert!(!result.is_null(), "it asked for more: {:?}", editor.all("tornado/prompt").last());
    result
}

/// Presses a button of the page that was last opened.
#[track_caller]
fn press(editor: &mut Editor, button: &str, answers: &[&str]) -> Value {
    let (page, _) = editor.take_shown();
    editor.answers.extend(answers.iter().map(ToString::to_string));
    let result = editor.act(&page, 0, button).unwrap();
    assert!(editor.answers.is_empty(), "never asked for {:?}: {result}", editor.answers);
    result
}

fn overview(editor: &mut Editor, text: &str) -> Value {
    let goal_section = |editor: &mut Editor| {
        let newest = editor.all("tornado/overview").pop()?.to_string();
        let projects: Value = serde_json::from_str(&newest).ok()?;
        let projects = projects.get("projects").unwrap_or(&projects);
        let sections = projects[0]["sections"].as_array()?;
        sections.iter().find(|it| it["title"] == "Goal" && it.to_string().contains(text)).cloned()
    };
    editor.until(text, |editor| goal_section(editor).is_some());
    goal_section(editor).unwrap()
}

#[test]
fn a_first_goal_takes_at_most_eight_actions_and_ends_as_a_success() {
    const FILE: &str = "src/storefront/checkout-form.ts";
    let project = Project::demo();
    let editor = &mut Editor::start(&project);
    editor.await_diagnostic("src/storefront", "flat_prefix_cluster");

    editor.open(FILE);
    editor.act(FILE, 0, "Draft a goal: no clusters").unwrap();
    let (draft, _) = editor.take_shown();
    editor.open(&draft);
    let record = editor.await_lens(&draft, "Record this goal");
    editor.answers.push_back("Confirm".into());
    editor.click(&record).unwrap();
    let (goal_page, _) = editor.take_shown();
    editor.answers.push_back("Confirm".into());
    editor.open(&goal_page);
    editor.act(&goal_page, 0, "Move into a folder").unwrap();
    assert!(project.path("src/storefront/checkout/form.ts").exists());
    editor.until("the preview, then the result", |it| it.all("window/showDocument").len() == 2);
    let (moved, _) = editor.take_shown();
    editor.open(&moved);
    editor.act(&moved, 0, "Close the goal").unwrap();

    // Opening the file and its menu, then each click and each answer. Two of them are the work itself.
    let questions = ["tornado/prompt", "window/showMessageRequest"].map(|it| editor.all(it).len());
    assert_eq!(2 + editor.commands_run + questions.iter().sum::<usize>(), 8);
    assert!(
        editor.take_message().starts_with("Goal reached: the cluster count in src/storefront is 0")
    );
    let (_, page) = editor.take_shown();
    assert!(page.contains("## ✓ Goal reached") && !page.contains("tornado okr"), "{page}");
}

#[test]
fn a_mistyped_figure_is_an_error_and_is_put_right_from_the_page() {
    let goal = Goal::unread(&DRAFT.replace("80", "8"));
    let editor = &mut Editor::start(&goal);
    palette(editor, "status", &[]);
    press(editor, "Enter cost", &["70"]);
    assert_eq!(editor.take("tornado/prompt")["prompt"], "What does the books show for cost?");
    let said = editor.take("window/showMessageRequest");
    assert_eq!(
        (&said["type"], &said["actions"][0]["title"]),
        (&json!(ERROR), &json!("Enter cost…"))
    );
    let said = said["message"].as_str().unwrap();
    assert!(said.starts_with("A limit is broken: cost is 70, and must be at most 8."), "{said}");

    press(editor, "Enter cost", &["7"]);
    press(editor, "Resolve the warning about cost", &["by mistake"]);
    assert_eq!((goal.wall(), goal.flags()), (json!("held"), vec!["breaking resolved".into()]));

    for (sales, verdict) in [("60", "moved"), ("100", "reached")] {
        assert_eq!(press(editor, "Enter sales", &[sales])["objective"]["verdict"], verdict);
    }
    press(editor, "Close the goal", &[]);
    assert_eq!(goal.status()["state"], "target_reached");
}

#[test]
fn a_script_is_told_first_of_a_broken_limit_and_goes_on() {
    let goal = Goal::new(DRAFT);
    let said = goal.okr("read cost --value 99").exits(0).says("okr read cost --value N --run g");
    assert!(said.stdout.starts_with("A limit is broken"), "{}", said.stdout);
}

#[test]
fn a_goal_that_is_closed_while_another_is_open_shows_as_reached() {
    let goal = Goal::new(DRAFT);
    goal.ok("read sales --value 100\nframe record goal.toml --run h\nclose --run g");
    let editor = &mut Editor::start(&goal);
    let section = overview(editor, "The goal g reached its target");
    let row = section["rows"].as_array().unwrap().last().unwrap().clone();
    assert_eq!((&row["detail"], &row["tone"]), (&json!("reached its target"), &json!("good")));
    assert_eq!(editor.click(&row["command"]).unwrap()["run"], "g");

    assert_eq!(palette(editor, "status", &["g"])["state"], "target_reached");
    let asked = editor.take("tornado/prompt");
    assert_eq!(
        asked["choices"][1],
        json!({"value": "g", "detail": "Sell more (reached its target)"})
    );
    assert_eq!((&asked["optional"], &asked["free"]), (&json!(false), &json!(false)));
    // Only the open one can be measured, so that is not asked.
    assert_eq!(palette(editor, "read", &["cost", "1"])["run"], "h");

    goal.tornado("report --output report.html").exits(0);
    assert!(goal.read("report.html").contains("The goal g reached its target"));
}

#[test]
fn a_step_is_asked_about_each_limit_and_finished_without_retyping_its_name() {
    let goal = Goal::new(&with_two_limits(DRAFT));
    goal.ok("read wait_days --value 1");
    let editor = &mut Editor::start(&goal);
    let refused = palette(editor, "move.admit", &["hire", "70", "9"]);
    assert_eq!(refused["refusals"][0]["cause"], "wait days would be 9, and must be under 5");
    assert_eq!(palette(editor, "move.admit", &["stock hats", "", "2"])["verdict"], "admitted");
    press(editor, "Mark the step stock hats as done", &[]);

    goal.ok("read cost --value 1\nread wait_days --value 1\nmove admit again");
    palette(editor, "move.commit", &["aga"]);
    assert_eq!(editor.take("tornado/prompt")["choices"].as_array().unwrap().len(), 1);
    assert!(editor.take_message().starts_with("The step again is done"));
}

#[test]
fn the_palette_asks_for_all_that_a_delegated_goal_needs() {
    let goal = Goal::new(&delegated(&with_two_limits(DRAFT)));
    goal.ok("read wait_days --value 1");
    let editor = &mut Editor::start(&goal);
    let check = "hats sell | notes.md | true";
    for (command, answers) in [
        ("unit.add", &["dkr", "What sells?", "30", "demand", "one answer", "notes.md"][..]),
        ("unit.estimate", &["D1", "20"]),
        ("move.admit", &["survey", "D1", "edit", "src/a.rs", "", "20", "2"]),
        ("checkin", &["go on", check, check, check, check, "D1", "a", "b", "c", "d", "e"]),
        ("progress", &["D1", "heartbeat", "scout", "5"]),
        ("introspect", &["critic", "intact", "hats", "Who?", "When?", "Why?", ""]),
        ("unit.add", &["ckr", "Hats cost less", "D1", "cost", "<=", "5"]),
        ("unit.update", &["D1", "0.8", ""]),
        ("signal", &["rework", "D1", "lost notes"]),
    ] {
        assert_eq!(palette(editor, command, answers)["refusals"], json!([]), "{command}");
    }
}

#[test]
fn a_changed_draft_is_recorded_from_the_palette_with_its_reason() {
    let goal = Goal::new(DRAFT);
    let editor = &mut Editor::start(&goal);
    palette(editor, "status", &[]);
    press(editor, "Change the goal", &[]);
    let (draft, text) = editor.take_shown();
    editor.open(&draft);
    let changed = text.replace("= 80", "= 70");
    editor.type_text(&draft, &changed);
    assert!(
        editor
            .execute("tornado.okr.frame.record", json!({"draft": draft}))
            .unwrap_err()
            .contains("not saved")
    );

    goal.write(&draft, changed);
    palette(editor, "frame.record", &["g.okr.toml", "costs fell", "Confirm"]);
    assert_eq!(editor.take("tornado/prompt")["prompt"], "Why does the goal g change?");
    assert_eq!(goal.status()["frame_version"], 2);
}

#[test]
fn every_answer_that_drafting_offers_works() {
    let project = Project::demo();
    let editor = &mut Editor::start(&project);
    editor.cursor = Some(("src/mail/receipt.ts".into(), 0));
    editor.execute("tornado.okr.frame.draft", Value::Null).unwrap();
    for aim in editor.take("tornado/prompt")["choices"].as_array().unwrap() {
        let aim = aim["value"].as_str().unwrap();
        if aim == "other" {
            let drafted = palette(editor, "frame.draft", &[aim, "Ship weekly"]);
            assert!(drafted["text"].as_str().unwrap().contains("Ship weekly"));
            continue;
        }
        editor.answers.push_back(aim.into());
        editor.execute("tornado.okr.frame.draft", Value::Null).unwrap();
        let places = editor.take("tornado/prompt")["choices"].as_array().unwrap().clone();
        assert!(!places.is_empty(), "{aim}");
        for place in places {
            let arguments = json!({"metric": aim, "path": place["value"]});
            let drafted = editor.execute("tornado.okr.frame.draft", arguments).unwrap();
            assert!(drafted["text"].as_str().unwrap().contains("baseline = "), "{aim} {place}");
        }
    }
    project.tornado("okr frame draft --metric lines").exits(2).says("name the file");
    project.write("notes/plan.md", "");
    project.tornado("okr frame draft notes --metric clusters").exits(2).says("no source file");
}

#[test]
fn with_nothing_to_choose_from_the_refusal_comes_before_any_question() {
    let goal = Goal::new(DRAFT);
    let editor = &mut Editor::start(&goal);
    let refusal = editor.execute("tornado.okr.flag.resolve", Value::Null).unwrap_err();
    assert!(refusal.contains("no goal has an open warning"), "{refusal}");
    editor.execute("tornado.okr.move.commit", Value::Null).unwrap();
    assert_eq!(editor.take("window/showMessageRequest")["actions"][0]["title"], "Check a step…");
    assert!(editor.all("tornado/prompt").is_empty());
}
