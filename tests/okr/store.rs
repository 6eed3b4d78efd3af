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
