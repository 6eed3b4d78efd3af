//! One goal from its alarm to its successor, over the protocol.

use serde_json::json;

use super::*;

const FILE: &str = "src/billing/rates.ts";
const WALL: &str = "
[[wall]]
metric = 'test_minutes'
comparator = '<='
threshold = 8
kind = 'tripwire'

[metric.test_minutes]
manual = 'the CI dashboard'
max_age = '12h'
";

#[track_caller]
fn okr(editor: &mut Editor, run: &Value, command: &str, line: &str) -> Value {
    editor.execute(&format!("tornado.okr.{command}"), format!("{line} --run {run}")).unwrap()
}

fn record(editor: &mut Editor, draft: &str) {
    let lens = editor.await_lens(draft, "Record this goal");
    editor.answers.push_back("Confirm".into());
    assert_eq!(editor.click(&lens).unwrap()["refusals"], json!([]));
}

#[test]
fn a_goal_runs_from_the_alarm_to_a_successor() {
    let project = Project::demo();
    let editor = &mut Editor::start(&project);
    editor.await_diagnostic("src/billing", "change_amplification");
    editor.open(FILE);
    let run = &editor.act(FILE, 0, "Draft a goal: narrower changes").unwrap()["run"].clone();
    let (draft, text) = editor.take_shown();
    editor.open(&draft);
    editor.type_text(&draft, &text.replace("target =", "targte ="));
    editor.await_diagnostic(&draft, "invalid_goal_draft");
    editor.type_text(&draft, &(text.clone() + WALL));
    editor.await_no_diagnostic(&draft, "invalid_goal_draft");
    let unsaved = editor.await_lens(&draft, "Record this goal");
    assert!(editor.click(&unsaved).unwrap_err().contains("not saved"));
    project.write(&draft, text + WALL);
    record(editor, &draft);

    let frame = format!(".okra/runs/{}/frame/frame.v1.json", run.as_str().unwrap());
    editor.await_diagnostic(&frame, "stale_read");
    okr(editor, run, "read", "test_minutes --value 6");
    okr(editor, run, "unit.add", "dkr 'Where does tax belong?' --minutes 30");
    okr(
        editor,
        run,
        "claim",
        "D1 --conclusion 'in one module' --confidence 0.8 --evidence README.md",
    );
    okr(
        editor,
        run,
        "unit.add",
        "ckr 'Narrow billing' --under D1 --metric src_billing_files_per_change",
    );
    okr(editor, run, "unit.add", "pkr 'Gather the tax rules' --under C1");
    okr(editor, run, "unit.promote", "C1");
    okr(editor, run, "unit.promote", "P1");
    assert_eq!(
        okr(editor, run, "move.admit", "rewrite --unit P1 --project test_minutes=12")["verdict"],
        "vetoed"
    );
    assert_eq!(
        okr(editor, run, "move.admit", "gather --unit P1 --project test_minutes=7")["verdict"],
        "admitted"
    );
    project.commit("Gather the tax rules", &[FILE, "src/billing/tax.ts", "src/main.ts"]);
    okr(editor, run, "move.commit", "gather");

    // The breach is read by another process.
    project.tornado(&format!("okr read test_minutes --value 9 --run {run}")).exits(0);
    editor.await_diagnostic(&frame, "goal_flag");
    okr(editor, run, "read", "test_minutes --value 7");
    editor.answers.push_back("the slow test is mended".into());
    editor.act(&frame, 0, "Resolve the warning about test minutes").unwrap();
    editor.await_no_diagnostic(&frame, "goal_flag");

    project.catch_up();
    for _ in 0..5 {
        assert_eq!(okr(editor, run, "claim", "P1")["decision"], "refused");
        assert_eq!(okr(editor, run, "read", "")["objective"]["verdict"], "waiting_for_measurement");
        project.commit("Change a tax rate", &["src/billing/tax.ts"]);
    }
    assert_eq!(okr(editor, run, "claim", "P1")["refusals"][0]["rule"], "read_after_change");
    okr(editor, run, "read", "test_minutes --value 7");
    assert_eq!(okr(editor, run, "claim", "P1")["decision"], "accepted");
    let status = okr(editor, run, "status", "");
    assert_eq!(
        (&status["objective"]["verdict"], &status["win"]),
        (&json!("reached"), &json!(true))
    );
    assert!(status["objective"]["note"].as_str().unwrap().contains("changes a week"));
    editor.take_shown();
    okr(editor, run, "close", "");
    assert_eq!(project.json(&format!("okr status --run {run}"))["state"], "target_reached");
    assert_eq!(okr(editor, run, "verify", "")["intact"], true);

    project.edit([FILE]);
    editor.await_diagnostic(FILE, "standing_wall");
    let successor = editor.act(FILE, 0, "Draft a follow-up goal").unwrap();
    let draft = successor["file"].as_str().unwrap();
    editor.open(draft);
    record(editor, draft);
    editor.await_no_diagnostic(FILE, "standing_wall");
    let walls = okr(editor, &successor["run"], "status", "")["walls"].clone();
    assert!(
        walls
            .as_array()
            .unwrap()
            .iter()
            .any(|wall| wall["metric"] == "test_minutes" && wall["verdict"] == "unread")
    );
}

#[test]
fn a_lens_from_before_the_last_keystrokes_records_the_draft_as_it_is_saved() {
    let project = Project::demo();
    let editor = &mut Editor::start(&project);
    editor.execute("tornado.okr.frame.draft", "src/billing --metric files_per_change").unwrap();
    let (draft, text) = editor.take_shown();
    editor.open(&draft);
    let lens = editor.await_lens(&draft, "Record this goal");
    editor.type_text(&draft, &(text.clone() + WALL));
    project.write(&draft, text + WALL);
    editor.answers.push_back("Confirm".into());
    assert_eq!(editor.click(&lens).unwrap()["refusals"], json!([]));
    let status = project.json("okr status --run src-billing-files-per-change");
    assert!(status["walls"].to_string().contains("test_minutes"));
}
