//! What reaches a run after it has ended.

use super::*;

/// A clone runs `theirs` while this one runs `ours`, and they are merged.
fn merged(theirs: &str, ours: &str) -> Goal {
    let goal = Goal::new(DRAFT);
    goal.commit("Set a goal", &[]);
    // The gate judges nothing without some history.
    goal.commit_many((0..20).map(|_| ("Work", vec!["src/a.rs"])));
    let theirs = theirs.replace('\n', " && tornado okr ");
    let work = format!("tornado okr {theirs} && git add -A && git commit -qm Read");
    goal.shell(&format!("git clone -q . ../b && cd ../b && {work}")).exits(0);
    goal.ok(ours);
    goal.commit("Close", &[]);
    goal.shell("git pull -q --no-rebase ../b main").exits(1);
    goal.ok("repair");
    goal.commit("Merge", &[]);
    goal
}

const CLOSE: &str = "read cost --value 2\nread sales --value 100\nclose";
const MEND: &str = "read cost --value 3\nflag resolve breaking --reason mended";

#[test]
fn a_breach_that_the_end_never_saw_fails_the_gate_until_it_is_waived() {
    for ours in [CLOSE.into(), format!("read cost --value 81\n{MEND}\n{CLOSE}")] {
        let goal = merged("read cost --value 99", &ours);
        goal.tornado("check --fail-on flags").exits(1).says("ended without knowing");
        goal.tornado("status").says("cost was measured at 99");
        assert_eq!(goal.status()["win"], false);
        assert_ne!(goal.wall(), "held");
        goal.refuses("flag resolve breaking --reason hope", "cause_is_gone");
        goal.ok("flag waive breaking --reason 'their branch was dropped'");
        goal.tornado("check --fail-on flags").exits(0);
    }
}

#[test]
fn a_new_breach_is_news_though_its_flag_was_open_at_the_end() {
    let goal = merged("read cost --value 900", "read cost --value 99\nclose --stop broken");
    goal.tornado("check --fail-on flags").exits(1).says("cost was measured at 900");
    goal.ok("flag waive breaking --reason 'their branch was dropped'");
    goal.tornado("check --fail-on flags").exits(0);
}

#[test]
fn a_later_read_that_misses_a_reached_target_fails_the_gate_until_it_is_waived() {
    for (sales, status) in [(100, 0), (60, 1)] {
        let goal = Goal::new(DRAFT);
        goal.ok(CLOSE);
        let read = format!(r#"{{"metric_id":"sales","type":"metric_read","value":{sales}}}"#);
        goal.commit_many((0..20).map(|_| ("Work", vec!["src/a.rs"])));
        goal.append(LEDGER, "2020-01-01T00:00:00Z", &read);
        goal.tornado("check --fail-on flags").exits(status);
        if status == 1 {
            goal.tornado("okr status").says("sales was measured at 60, which misses its target");
            goal.ok("flag waive pointless --reason 'of another branch'");
            goal.tornado("check --fail-on flags").exits(0);
        }
    }
}

#[test]
fn a_breach_that_was_answered_or_known_at_the_end_is_not_news() {
    for (theirs, ours) in [
        (&*format!("read cost --value 99\n{MEND}"), CLOSE),
        ("read sales --value 60", "read cost --value 99\nclose --stop broken"),
    ] {
        merged(theirs, ours).tornado("check --fail-on flags").exits(0);
    }
}

#[test]
fn another_tools_breach_or_flag_after_the_end_fails_the_gate() {
    for (log, record) in [
        (LEDGER, r#"{"metric_id":"cost","type":"metric_read","value":99}"#),
        (".okra/runs/g/flags.jsonl", r#"{"status":"open","type":"authority_drift"}"#),
    ] {
        let goal = Goal::new(DRAFT);
        goal.ok(CLOSE);
        goal.append(log, "2020-01-01T00:00:00Z", record);
        goal.tornado("check --fail-on flags").exits(1).says("ended without knowing");
    }
}
