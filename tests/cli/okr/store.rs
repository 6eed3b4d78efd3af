//! The store: damage, repair, other writers, and crashes.

use super::*;

fn without_last_line(text: &str) -> &str {
    &text[..=text.trim_end().rfind('\n').unwrap()]
}

#[test]
fn verify_names_each_kind_of_damage() {
    let goal = Goal::new(DRAFT);
    goal.ok("move admit m\nmove commit m");
    let (ledger, pointer) = (goal.read(LEDGER), ".okra/runs/g/frame/current");
    let moved =
        std::fs::read_dir(goal.path(".okra/runs/g/moves")).unwrap().next().unwrap().unwrap().path();
    for (file, content, said) in [
        (LEDGER, without_last_line(&ledger), "cut short"),
        (LEDGER, &ledger.replace("10.0", "11.0"), "ledger.jsonl:2: this record does not match"),
        (LEDGER, ledger.split_once('\n').unwrap().1, "removed or replaced"),
        (LEDGER, &format!("{ledger}{{\"type\":\"note\"}}\n"), "not chained"),
        (pointer, "frame.v7.json\n", "does not exist"),
        (moved.to_str().unwrap(), "{}", "does not match its hashes"),
    ] {
        let original = goal.read(file);
        goal.write(file, content);
        goal.okr("verify").exits(1).says(said);
        assert_ne!(goal.status()["damage"][0], Value::Null);
        goal.write(file, original);
        goal.ok("verify");
    }
}

#[test]
fn a_torn_line_is_repaired_by_anyone_and_a_loss_only_by_a_person() {
    let goal = Goal::new(DRAFT);
    let ledger = goal.read(LEDGER);
    goal.write(LEDGER, format!("{ledger}{{\"payl"));
    goal.refuses("read cost --value 1", "store_is_intact");
    goal.ok("repair\nread cost --value 1\nverify");
    assert!(
        goal.read(".okra/runs/g/repairs/1/ledger.jsonl.orig").ends_with("payl")
            && goal.read(LEDGER).starts_with(&ledger)
    );

    goal.write(LEDGER, &ledger);
    goal.refuses("repair", "human_only");
    goal.confirmed("repair", "--run g");
    goal.ok("verify");
}

#[test]
fn a_log_saved_in_another_encoding_is_named_and_repaired_without_loss() {
    let goal = Goal::new(DRAFT);
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for resave in
        [utf16, |text: &str| text.replace('\n', "\r").into_bytes()] as [fn(&str) -> Vec<u8>; 2]
    {
        let ledger = goal.read(LEDGER);
        goal.write(LEDGER, resave(&ledger));
        goal.okr("read cost --value 1").exits(1).says("saved as UTF-16, or with CR");
        goal.ok("repair\nverify");
        assert!(goal.read(LEDGER).starts_with(&ledger));
    }
}

#[test]
fn a_checkout_with_autocrlf_verifies_and_goes_on() {
    let goal = Goal::planned(DRAFT);
    goal.ok("move admit m\nmove commit m");
    goal.commit("Set a goal", &[]);
    let check_out = || goal.shell("rm -r .okra; git -c core.autocrlf=true checkout .okra").exits(0);
    check_out();
    assert!(goal.read(LEDGER).contains("\r\n"));
    goal.ok("verify\nread cost --value 1\nverify");
    assert!(goal.flags().is_empty());

    goal.write(&format!(".okra/content/sha256/{}", sha256("seen\n")), "seen\n");
    goal.commit("Keep evidence", &[]);
    check_out();
    goal.okr("verify").exits(1).says("CRLF line ends");
}

#[test]
fn a_log_that_another_tool_extended_passes_and_its_summary_is_kept_current() {
    let goal = Goal::new(DRAFT);
    let (head, summary) = (format!("{LEDGER}.head"), ".okra/runs/g/status.md");
    let earlier = goal.read(&head);
    goal.ok("read cost --value 11");
    goal.write(&head, earlier);
    goal.ok("verify");
    assert!(!goal.path(summary).exists());
    goal.write(summary, "old");
    goal.ok("read cost --value 12\nverify");
    assert!(goal.read(summary).contains("| ledger | 4 |"));
}

#[test]
fn a_run_in_an_older_shape_is_shown_but_does_not_verify() {
    let goal = Goal(Project::without_git());
    goal.write(FRAME, r#"{"frame_version": "frame.v1", "frame_hash": "x", "status": "ratified", "action_envelope": {},
        "objective": {"metric": "gates", "target": "10 of 10"}, "metric_contracts": [{"metric_id": "lint", "max_age": "each commit"}],
        "anti_goals": [{"metric": "lint", "target": "<= 0"}]}"#);
    goal.write(LEDGER, r#"{"type": "anti_goal_read", "metric": "lint", "value": "0", "observed_at": "2026-01-01T00:00:00Z"}"#);
    assert_eq!(
        (goal.wall(), goal.status()["approval"].clone()),
        ("stale".into(), "confirmed".into())
    );
    goal.okr("verify").exits(1).says("not chained");
}

#[test]
fn eight_writers_lose_nothing() {
    let goal = Goal::new(DRAFT);
    goal.shell("for writer in {1..8}; do for n in {1..5}; do tornado okr read sales --value $writer$n; done & done; wait").exits(0);
    goal.okr("verify").exits(0).says("42 records");
}

#[cfg(unix)]
#[test]
fn a_kill_or_a_full_disk_loses_no_acknowledged_record() {
    let goal = Goal::new(DRAFT);
    let killed = goal.shell("for n in {10..49}; do tornado okr read sales --value $n >/dev/null & sleep 0.0$n; kill -9 $!; wait $! && echo $n; done; true");
    let full = "trap '' XFSZ; ulimit -f 1; tornado okr read sales --value 7";
    let ledger = goal.read(LEDGER);
    goal.shell(full).exits(2).says("cannot append");
    assert_eq!(goal.read(LEDGER), ledger);
    goal.ok("verify\nread sales --value 50");
    assert!(killed.stdout.lines().all(|value| ledger.contains(&format!("\"value\":{value}.0"))));
}

#[cfg(unix)]
#[test]
fn a_link_leads_no_write_outside() {
    let goal = Goal::planned(DRAFT);
    goal.shell("mkdir outside; ln -s ../../../outside .okra/runs/g/workers; ln -s ../../outside .okra/runs/h").exits(0);
    goal.okr("progress P1 finish --worker w --run g").exits(2).says("symbolic link");
    goal.okr("frame record goal.toml --run h").exits(2).says("symbolic link");
    assert_eq!(std::fs::read_dir(goal.path("outside")).unwrap().count(), 0);
}

#[test]
fn cleanup_previews_and_removes_only_duplicates() {
    let goal = Goal::new(DRAFT);
    let (copy, own) = (".okra/runs/g/drafts/copy.json", ".okra/runs/g/drafts/own.json");
    goal.write(copy, goal.read(FRAME)).write(own, "{}");
    goal.refuses("cleanup", "run_has_ended");
    goal.ok("close --stop 'no time'");
    goal.okr("doctor").exits(0).says("1 spare file");
    goal.okr("cleanup").exits(0).says("drafts/copy.json");
    assert!(goal.path(copy).exists());
    goal.ok("cleanup --apply\nverify");
    assert!(!goal.path(copy).exists() && goal.path(own).exists());
}

#[test]
fn a_file_saved_again_with_the_same_values_is_not_an_edit() {
    let goal = Goal::new(DRAFT);
    file_a_move(&goal, "m", r#"{"rows":3,"share":1.0}"#);
    goal.ok("close --stop 'no time'");
    let whole_numbers = r"s/([0-9])\.0([],}]|$)/\1\2/g";
    let resave = format!("sed -E '{whole_numbers}' $file > new; mv new $file");
    goal.shell(&format!("for file in .okra/runs/g/{{*/*.json,*.jsonl}}; do {resave}; done"))
        .exits(0);
    assert!(goal.read(FRAME).contains("\"threshold\": 80,"));
    goal.ok("verify");
    goal.write(FRAME, goal.read(FRAME).replace("\"threshold\": 80,", "\"threshold\": 81,"));
    goal.okr("verify").exits(1).says("edited");
}

/// Writes a move's file as okra does, and gives its path. `payload` is canonical.
fn file_a_move(goal: &Goal, key: &str, payload: &str) -> String {
    let (key_hash, hash) = (sha256(key), sha256(payload));
    let file = format!(".okra/runs/g/moves/{key_hash}.json");
    let hashes = format!(r#""key_sha256":"{key_hash}","payload_sha256":"{hash}""#);
    goal.write(&file, format!(r#"{{"idempotency_key":"{key}",{hashes},"payload":{payload}}}"#));
    file
}

#[test]
fn a_move_that_another_tool_filed_is_done_and_its_file_is_never_replaced() {
    let goal = Goal::new(DRAFT);
    goal.ok("move admit admitted\nmove admit damaged");
    goal.okr("move admit vetoed --project cost=99").exits(1);
    for key in ["unknown", "admitted", "vetoed"] {
        let file = file_a_move(&goal, key, r#"{"rows":3,"spread":NaN}"#);
        let filed = goal.read(&file);
        goal.ok("read cost --value 10");
        let admission = goal.json(&format!("okr move admit {key}"));
        assert_eq!(
            (&admission["replayed"], &admission["result"]["rows"]),
            (&true.into(), &3.into())
        );
        goal.okr(&format!("move commit {key} --result other")).exits((key == "vetoed").into());
        goal.ok("verify");
        assert_eq!(goal.read(&file), filed);
    }
    assert_eq!(goal.read(LEDGER).matches("move_commit").count(), 1);

    let damaged = format!(".okra/runs/g/moves/{}.json", sha256("damaged"));
    goal.write(&damaged, "{}");
    assert_ne!(goal.okr("move commit damaged").status, 0);
    assert_eq!(goal.read(&damaged), "{}");
}

#[test]
fn what_only_python_writes_is_no_damage_and_outlasts_a_repair() {
    for oddity in ["NaN", "[-Infinity,{\"a\":Infinity}]", r#""\ud83c""#, r#"{"\udf2a":1}"#] {
        let goal = Goal::new(DRAFT);
        let read =
            format!(r#"{{"metric_id":"cost","note":{oddity},"type":"metric_read","value":99}}"#);
        goal.append(LEDGER, &now(&goal), &read);
        goal.ok("verify");
        goal.write(LEDGER, goal.read(LEDGER) + "{\"payl");
        goal.ok("repair\nverify");
        assert!(goal.read(LEDGER).contains(&read));
        assert_eq!((goal.wall(), goal.flags()), ("breached".into(), vec!["breaking open".into()]));
    }
}

#[test]
fn another_tools_frame_is_guarded_though_it_holds_nan() {
    let goal = Goal(Project::with_git());
    let frame = r#"{"frame_version": 1, "frame_hash": "x", "status": "ratified", "action_envelope": {},
        "objective": {"metric": "gates", "target": 10, "baseline": NaN}, "metric_contracts": [],
        "anti_goals": [{"metric": "lint", "target": 0, "max_age": "1d", "note": "\ud83c", "cap": Infinity}]}"#;
    goal.write(FRAME, frame).write(LEDGER, "");
    goal.ok("read lint --value 0\nverify");
    assert_eq!(goal.wall(), "held");
    goal.write(FRAME, frame.replace("\"target\": 0", "\"target\": 9"));
    goal.okr("verify").exits(1).says("edited");
}

/// The time of the ledger's last record.
fn now(goal: &Goal) -> String {
    let last: Value = serde_json::from_str(goal.read(LEDGER).lines().last().unwrap()).unwrap();
    last["recorded_at"].as_str().unwrap().into()
}

#[test]
fn a_wall_does_not_hold_once_a_repair_gave_up_what_may_be_a_breach() {
    let goal = Goal::new(DRAFT);
    goal.append(LEDGER, &now(&goal), r#"{"metric_id":"cost","type":"metric_read","value":99}"#);
    goal.write(LEDGER, goal.read(LEDGER).replace(":99}", ":99,}"));
    goal.refuses("repair", "human_only");
    goal.confirmed("repair", "--run g");
    assert_eq!(goal.wall(), "stale");
    goal.ok("read cost --value 10");
    assert_eq!(goal.wall(), "held");
}

#[test]
fn a_new_id_is_one_that_every_system_can_check_out() {
    let goal = Goal::planned(DRAFT);
    goal.ok("progress P1 heartbeat --worker g");
    for id in ["con", "NUL", "com1.old", "a.", "G"] {
        goal.okr(&format!("frame record goal.toml --run {id}")).exits(2).says("cannot be an id");
        goal.okr(&format!("progress P1 finish --worker {id}")).exits(2).says("cannot be an id");
    }
    goal.ok("progress P1 heartbeat --worker console");
}
